"""What lies within a block: code spans, comments and links."""

import re
from collections.abc import Iterator
from functools import cache

from speclint.model.pages import Block, Page
from speclint.model.source import Source, Span

_TICKS = re.compile(rb"\\[\\`]|`+")
COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_BRACKET = re.compile(rb"\\.|[\[\]]", re.DOTALL)
_DESTINATION = re.compile(
    rb"""\(\s*+(?:<([^<>\n]++)>|((?:[^\s()<\\]|\\.|\([^\s()]*+\))++))"""
    rb"""(?:\s++(?:"[^"]{0,999}+"|'[^']{0,999}+'|\([^()]*+\)))?\s*+\)"""
)
_DEFINITION = re.compile(rb"[ \t]*+\[(?!\^)[^\]\n]{1,999}+\]:\s*+(?:<([^<>\n]++)>|(\S++))")
_DEFINED_LINE = re.compile(rb"(?:\n|\A)[ \t>*+-]*+" + _DEFINITION.pattern)
_ATTRIBUTE = re.compile(rb"""<(a|img)\s[^<>]*?\b(?:href|src)=["']([^"'<>]++)["']""", re.IGNORECASE)


def code_spans(block: Span) -> Iterator[Span]:
    """Each run of backticks with the next of its length, backticks included."""
    data, offset, end = block.source.data, block.start_byte, block.end_byte
    unmatched: set[bytes] = set()
    while opening := _TICKS.search(data, offset, end):
        ticks, offset = opening[0], opening.end()
        if ticks.startswith(b"\\") or ticks in unmatched:
            continue
        if closing := _run_of(len(ticks)).search(data, offset, end):
            offset = closing.end()
            yield Span(block.source, opening.start(), offset)
        else:
            unmatched.add(ticks)


@cache
def _run_of(length: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?<!`)`{%d}(?!`)" % length)


def without_code(block: Span) -> bytes:
    """The block's bytes, with each code span overwritten in place."""
    base = block.start_byte
    text = bytearray(block.source.data[base : block.end_byte])
    for _, start, end in code_spans(block):
        text[start - base : end - base] = b"x" * (end - start)
    return bytes(text)


def comments(page: Page) -> list[Span]:
    """The HTML comments outside code."""
    source = page.source
    return [
        Span(source, span.start_byte + found.start(), span.start_byte + found.end())
        for kind, span, *_ in page.blocks
        if kind != "code" and source.data.find(b"<!--", span.start_byte, span.end_byte) >= 0
        for found in COMMENT.finditer(without_code(span))
    ]


def destinations(block: Block) -> Iterator[tuple[Span, bool]]:
    """Where a block's links and images lead, each with whether it is an image.

    Emphasis cannot change what is a link, so one pass over the brackets finds them all. The inline
    grammar would too, but it is superlinear on runs of `*`.
    """
    source, base, end = block.span
    text = source.data[base:end]
    if block.kind == "code" or not (b"](" in text or b"<" in text or block.kind == "definition"):
        return
    text = COMMENT.sub(lambda comment: b" " * len(comment[0]), without_code(block.span))

    def last_group(match: re.Match[bytes]) -> Span:
        group = match.lastindex or 0
        return Span(source, base + match.start(group), base + match.end(group))

    if block.kind == "definition" and (defined := _DEFINITION.match(text)):
        yield last_group(defined), False
    for tag in _ATTRIBUTE.finditer(text):
        yield last_group(tag), tag[1].lower() == b"img"
    opened: list[int] = []
    for mark in () if block.kind == "html" else _BRACKET.finditer(text):
        if mark[0] == b"[":
            opened.append(mark.start())
        elif mark[0] == b"]" and opened:
            start = opened.pop()
            if target := _DESTINATION.match(text, mark.end()):
                yield last_group(target), text[start - 1 : start] == b"!"


def possible_destinations(source: Source) -> Iterator[Span]:
    """What `destinations` would find in the file, and look-alikes in code, without a parse."""
    data = source.data
    inline = (_DESTINATION.match(data, mark.end() - 1) for mark in re.finditer(rb"\]\(", data))
    defined = _DEFINED_LINE.finditer(data) if b"]:" in data else ()
    for found in filter(None, (*inline, *defined, *_ATTRIBUTE.finditer(data))):
        yield Span(source, *found.span(found.lastindex or 0))
