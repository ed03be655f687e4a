"""RSpec and Minitest."""
