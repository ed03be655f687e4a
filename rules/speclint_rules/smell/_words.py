"""Reading the titles of tests."""

import re

from speclint import Test

_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
_CONDITION = r" (?:when|if|unless|given|after|before|because|while|even|but|until|once|on|for|with|without) "


def words(text: str) -> list[str]:
    """In lower case, from prose, `snake_case` or `CamelCase`. `isn't` is `is` and `not`."""
    text = re.sub(r"(?i)n['’]t\b|(?<=does|ould)nt(?![a-z])|(?<=can)not", " not", text)
    return [word.lower() for word in re.findall(_WORD, text)]


def phrase(text: str) -> str:
    """The words with single spaces between, and without the `test` that starts a function."""
    return " ".join(words(text)).removeprefix("test ")


def claim_of(test: Test) -> str:
    """What the title promises, without the conditions that follow."""
    return re.split(_CONDITION, f" {phrase(test.title)} ", maxsplit=1)[0].strip()


def says(text: str, alternatives: str) -> bool:
    """Whether a phrase holds one of the alternatives of a pattern, as whole words."""
    return re.search(rf"\b(?:{alternatives})\b", text) is not None
