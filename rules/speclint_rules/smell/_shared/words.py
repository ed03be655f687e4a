"""Splits titles and names into words, so that they can be compared with each other."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")


def words(text: str) -> list[str]:
    """Returns the words of prose, `snake_case` or `CamelCase`, in lower case."""
    return [word.lower() for word in _WORD.findall(text)]
