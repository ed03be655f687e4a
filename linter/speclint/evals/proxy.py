"""The keyword proxy: a guess at activation that needs no model.

It follows the `suite.yaml` harness step for step, so that the two agree on a suite.
"""

import re
from typing import NamedTuple

_HEAD_LINES = 20
_NEEDED_OVERLAP = 2


class Keywords(NamedTuple):
    """The rest of the `name:` and `description:` lines, as written."""

    name: str
    description: str


class Guess(NamedTuple):
    fires: bool
    reason: str


def keywords_of(text: str) -> Keywords:
    head = text.split("\n", _HEAD_LINES)[:_HEAD_LINES]

    def rest_of(key: str) -> str:
        return next((line[len(key) :].strip() for line in head if line.startswith(key)), "")

    return Keywords(rest_of("name:").strip("\"'"), rest_of("description:"))


def guess(keywords: Keywords, request: str) -> Guess:
    if not request.strip():
        return Guess(False, "the input is empty")
    shared = sorted(_tokens(" ".join(keywords)) & _tokens(request))
    name, padded = keywords.name.lower(), f" {' '.join(request.lower().split())} "
    named = any(form and f" {form} " in padded for form in (name, name.replace("-", "")))
    reason = f"overlap {len(shared)}" + (f" ({', '.join(shared[:6])})" if shared else "")
    reason += f", {'name hit' if named else 'no name hit'}"
    if not _tokens(keywords.description):
        reason += "; the proxy finds no keyword on the `description:` line, and reads no other"
    return Guess(named or len(shared) >= _NEEDED_OVERLAP, reason)


def _tokens(text: str) -> set[str]:
    return set(re.findall("[a-z0-9]{4,}", text.lower()))
