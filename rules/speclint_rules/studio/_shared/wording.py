"""Searches what a skill says."""

import re
from collections.abc import Iterable

from speclint import Sentence

NOT = r"(?:not|never|no|nor|cannot|\w+n't|forbid\w*|prohibit\w*|without)"
_DENIAL = re.compile(rf"\b{NOT}\b[^;:—]*$", re.IGNORECASE)


def phrase(*alternatives: str) -> re.Pattern[str]:
    """Any of some patterns, as whole words in any letter case. `…` stands for a few words."""
    pattern = "|".join(alternatives).replace(" … ", r"\b.{0,90}?\b")
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


def saying(pattern: re.Pattern[str], sentences: Iterable[Sentence]) -> Sentence | None:
    return next((sentence for sentence in sentences if pattern.search(sentence.text)), None)


def affirming(pattern: re.Pattern[str], sentences: Iterable[Sentence]) -> list[Sentence]:
    """The sentences that hold a phrase with no denial before it in its clause."""
    return [
        sentence
        for sentence in sentences
        if any(
            not _DENIAL.search(sentence.text, 0, found.start())
            for found in pattern.finditer(sentence.text)
        )
    ]
