"""Finds a quote in the excerpts that a judge was shown."""

import re
from collections.abc import Iterator, Sequence

from speclint.model.results import Excerpt, Question
from speclint.model.source import Location

MASK = r"\[SECRET-\d+\]"
_COMMENT_LINE = r"\s*(?:#(?![\[!])|//|/\*|\*(?:[\s/]|$)|--\s|<!--|$)"


def locate(question: Question, quote: str) -> Location | None:
    """Where a quote stands, or None if it was made up. A place in the test itself comes first."""
    return next(places(question, quote), None)


def places(question: Question, quote: str) -> Iterator[Location]:
    """Each place that reads as the quote does, white space aside.

    An excerpt whose role starts with "given " says what is expected, and so is evidence of nothing.
    """
    excerpts = [one for one in (*question.excerpts, *question.evidence) if not is_given(one)]
    excerpts.sort(key=lambda one: one.role != "test")
    if not any(char.isalnum() for char in quote):
        return
    spellings = dict.fromkeys((quote, quote.strip().strip("`")))
    for pattern in (_pattern(spelling, excerpts) for spelling in spellings):
        for excerpt in excerpts:
            for match in pattern.finditer(excerpt.text):
                start, end = (_position(excerpt, offset) for offset in match.span())
                yield Location(excerpt.path, *start, *end)


def is_given(excerpt: Excerpt) -> bool:
    return excerpt.role.startswith("given ")


def is_comment(question: Question, place: Location) -> bool:
    """Whether a place holds only comment lines, in a language that speclint does not parse."""
    if place.path.endswith((".rb", ".py", ".md")):
        return False
    for excerpt in (*question.excerpts, *question.evidence):
        first, last = place.line - excerpt.line, place.end_line - excerpt.line
        lines = excerpt.text.split("\n")
        if excerpt.path == place.path and first >= 0 and last < len(lines):
            return all(re.match(_COMMENT_LINE, line) for line in lines[first : last + 1])
    return False


def _pattern(quote: str, excerpts: Sequence[Excerpt]) -> re.Pattern[str]:
    any_secret = ""
    if re.search(MASK, quote):
        from speclint.judge.secrets import secrets_in

        secrets = secrets_in(excerpt.text for excerpt in excerpts)
        any_secret = "".join(f"|{re.escape(secret)}" for secret in secrets)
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
