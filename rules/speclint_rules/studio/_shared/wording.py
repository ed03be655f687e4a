"""Finds the studio's fixed terms in a skill. Where one is absent or denied, a rule asks."""

import re
from collections.abc import Iterable

from speclint import Sentence

_NOT = r"(?:not|never|no|nor|cannot|\w+n't|forbid\w*|prohibit\w*|without)"
_DENIAL = re.compile(rf"\b{_NOT}\b[^;:—]*$", re.IGNORECASE)


def phrase(*alternatives: str) -> re.Pattern[str]:
    """Any of some patterns, as whole words in any letter case."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)", re.IGNORECASE)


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
