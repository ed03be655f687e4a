"""The keyword proxy: a guess at activation that needs no model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from speclint.evals.subject import Listing

_NEEDED_OVERLAP = 2
# Scripts that put no spaces between words are compared by pairs of characters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"


class KeywordMatch(NamedTuple):
    is_named: bool
    shared: Sequence[str]

    @property
    def strength(self) -> tuple[bool, int]:
        return self.is_named, len(self.shared)


def guess(skill: Listing, siblings: Sequence[Listing], request: str) -> tuple[bool, str]:
    """Whether the skill fires, and why. A sibling that matches better takes the request."""
    if not request.strip():
        return False, "the input is empty"
    own = _match(skill, request)
    reason = f"overlap {len(own.shared)}" + (
        f" ({', '.join(own.shared[:6])})" if own.shared else ""
    )
    reason += f", {'name hit' if own.is_named else 'no name hit'}"
    if not own.is_named and len(own.shared) < _NEEDED_OVERLAP:
        return False, reason
    best = max([skill, *siblings], key=lambda listing: _match(listing, request).strength)
    if best is not skill:
        return False, f"{reason}, but `{best.name}` matches better"
    return True, reason


def _match(skill: Listing, request: str) -> KeywordMatch:
    name, padded = skill.name.lower(), f" {' '.join(request.lower().split())} "
    is_named = any(f" {form} " in padded for form in (name, name.replace("-", "")))
    shared = _tokens(f"{skill.name} {skill.description}") & _tokens(request)
    return KeywordMatch(is_named, sorted(shared))


def _tokens(text: str) -> set[str]:
    words = re.findall(rf"[^\W_{_UNSPACED}]{{4,}}", text.lower())
    return {*words, *re.findall(f"(?=([{_UNSPACED}]{{2}}))", text)}
