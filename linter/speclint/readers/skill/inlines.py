"""What lies within a block: code spans, comments and links."""

import re
from collections.abc import Iterator

from speclint.model.pages import Page
from speclint.model.source import Span

_TICKS = re.compile(rb"\\[\\`]|`+")
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)


def code_spans(block: Span) -> Iterator[Span]:
    """Each run of backticks with the next of its length, backticks included."""
    data, offset, end = block.source.data, block.start_byte, block.end_byte
    unmatched: set[bytes] = set()
    while opening := _TICKS.search(data, offset, end):
        ticks, offset = opening[0], opening.end()
        if ticks.startswith(b"\\") or ticks in unmatched:
            continue
        if closing := re.compile(rb"(?<!`)`{%d}(?!`)" % len(ticks)).search(data, offset, end):
            offset = closing.end()
            yield Span(block.source, opening.start(), offset)
        else:
            unmatched.add(ticks)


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
        for found in _COMMENT.finditer(without_code(span))
    ]
