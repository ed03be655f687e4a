"""Finds a quote in the excerpts that a judge was shown."""

import re
from collections.abc import Iterator, Sequence

from speclint.judge.secrets import secrets_in
from speclint.model.results import Excerpt, Question
from speclint.model.source import Location

MASK = r"\[SECRET-\d+\]"


def places(question: Question, quote: str) -> Iterator[Location]:
    """Each place that reads as the quote does, white space aside.

    An excerpt whose role starts with "given " says what is expected, and so is evidence of nothing.
    """
    excerpts = [part for part in (*question.excerpts, *question.evidence) if not is_given(part)]
    excerpts.sort(key=lambda part: part.role != "test")
    if not any(char.isalnum() for char in quote):
        return
    spellings = dict.fromkeys((quote, quote.strip().strip("`")))
    for pattern in (_pattern(spelling, excerpts, question.secrets) for spelling in spellings):
        for excerpt in excerpts:
            for match in pattern.finditer(excerpt.text):
                start, end = (_position(excerpt, offset) for offset in match.span())
                yield Location(excerpt.path, *start, *end)


def is_given(excerpt: Excerpt) -> bool:
    return excerpt.role.startswith("given ")


def _pattern(quote: str, excerpts: Sequence[Excerpt], known: Sequence[str]) -> re.Pattern[str]:
    any_secret = ""
    if re.search(MASK, quote):
        secrets = secrets_in((excerpt.text for excerpt in excerpts), known)
        any_secret = "".join(f"|{re.escape(secret)}" for secret in secrets)
        # A whole string may have been masked because of another question in the request.
        any_secret += r"""|(?<=["'])[^"'\n]+(?=["'])"""
    parts = [
        f"(?:{re.escape(part)}{any_secret})" if re.fullmatch(MASK, part) else re.escape(part)
        for part in re.findall(rf"{MASK}|\w+|\S", quote)
    ]
    # Whole words only: `eq(1` is no evidence of `eq(10)`.
    before = r"(?<!\w)" if re.match(r"\s*\w", quote, re.ASCII) else ""
    after = r"(?!\w)" if re.match(r"\s*\w", quote[::-1], re.ASCII) else ""
    return re.compile(before + r"(?u:\s*)".join(parts) + after, re.ASCII)


def _position(excerpt: Excerpt, offset: int) -> tuple[int, int]:
    text = excerpt.text
    return excerpt.line + text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset)
