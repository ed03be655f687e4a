"""Words that the smell rules look for."""

WORDS: dict[str, str] = {}
