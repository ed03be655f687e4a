"""pytest, unittest and the libraries that come with them."""

WORDS: dict[str, str] = {}
