"""RSpec, Minitest and the gems that come with them."""

WORDS: dict[str, str] = {}
