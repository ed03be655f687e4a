"""Code fences as their author meant them. An agent reads them so; Markdown sometimes does not."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from speclint.model.source import Span

_FENCE = re.compile(rb"^[ \t]*+(`{3,}+(?=[^`\n]*+$)|~{3,}+)[ \t]*+(\S*+).*", re.MULTILINE)
_HOLDS_MARKDOWN = ("", "markdown", "md", "mdx", "text")


class FenceLine(NamedTuple):
    span: Span
    marks: str  # its backticks or tildes
    language: str


class FencedSample(NamedTuple):
    span: Span  # to the end of the text, if it is not closed
    language: str
    is_closed: bool
    has_inner_fence: bool  # of its own length: to Markdown, the end of that one ends this


def fence_lines(text: Span) -> Iterator[FenceLine]:
    """Each line that could open or close a fence."""
    source, start, end = text
    for found in _FENCE.finditer(source.data, start, end):
        yield FenceLine(Span(source, *found.span()), found[1].decode(), found[2].decode().lower())


def fenced_samples(text: Span) -> Iterator[FencedSample]:
    """The outermost samples. In one that holds Markdown, a fence with a language opens another."""
    opening: FenceLine | None = None
    is_in_inner = has_inner = False
    for line in fence_lines(text):
        if opening is None:
            opening, has_inner = line, False
        elif not line.marks.startswith(opening.marks):
            continue
        elif line.language:
            is_in_inner = opening.language in _HOLDS_MARKDOWN
            has_inner |= is_in_inner
        elif is_in_inner:
            is_in_inner = False
        else:
            whole = opening.span._replace(end_byte=line.span.end_byte)
            yield FencedSample(whole, opening.language, True, has_inner)
            opening = None
    if opening:
        rest = opening.span._replace(end_byte=text.end_byte)
        yield FencedSample(rest, opening.language, False, has_inner)


def nested_samples(text: Span) -> list[Span]:
    """The samples whose later part Markdown takes for prose."""
    samples = fenced_samples(text)
    return [sample.span for sample in samples if sample.is_closed and sample.has_inner_fence]
