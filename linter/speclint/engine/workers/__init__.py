"""The supervised processes that parse and check files."""
