"""Reading the titles of tests."""

import re
from functools import cache, lru_cache

from speclint import Test

_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
_CONDITION = (
    r" (?:when|if|unless|given|after|before|because|while|even|but|until|once|on|for|with|without) "
)


def words(text: str) -> list[str]:
    """In lower case, from prose, `snake_case` or `CamelCase`. `isn't` is `is` and `not`."""
    if "nt" in text or "n'" in text or "n’" in text or "cannot" in text:
        text = re.sub(r"n['’]t\b|(?<=does|ould)nt(?![a-z])|(?<=can)not", " not", text)
    return " ".join(re.findall(_WORD, text)).lower().split()


@lru_cache(maxsize=64)  # each rule asks about the same few titles
def phrase(text: str) -> str:
    """The words with single spaces between, and without the `test` that starts a function."""
    return " ".join(words(text)).removeprefix("test ")


def claim_of(test: Test) -> str:
    """What the title promises, without the conditions that follow."""
    return re.split(_CONDITION, f" {phrase(test.title)} ", maxsplit=1)[0].strip()


def says(text: str, alternatives: str) -> bool:
    """Whether a phrase holds one of the alternatives of a pattern, as whole words."""
    return _whole_words(alternatives).search(text) is not None


@cache
def _whole_words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b")
