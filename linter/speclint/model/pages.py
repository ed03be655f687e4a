"""A Markdown page: the body of a skill, or a file that it bundles."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from speclint.model.source import Source, Span

# A `text` is a paragraph, a `row` one line of a table, and a `definition` is `[label]: target`.
BlockKind = Literal["heading", "text", "row", "code", "html", "definition"]

_SENTENCE_END = re.compile(rb"(?<!e\.g)(?<!i\.e)(?<=[.!?])[*_)\"]*(\s+)(?=[^a-z\s])|\Z")
_LONGEST_SENTENCE = 2000  # in bytes; it bounds the work of the patterns that rules match


class Heading(NamedTuple):
    span: Span
    level: int
    title: str


class Block(NamedTuple):
    """A leaf of the page's tree."""

    kind: BlockKind
    span: Span
    heading: Heading | None = None  # the nearest one above
    lead: Span | None = None  # the paragraph that introduces its list, table or code
    language: str = ""  # of fenced code


class Sentence(NamedTuple):
    span: Span
    text: str  # on one line, without comments and the marks of emphasis
    block: Block


class Fence(NamedTuple):
    opening: Span  # the first line, from the backticks on
    language: str
    content: Span
    closed: bool


class Section(NamedTuple):
    """A heading and all that follows, up to the next heading of its level or above."""

    heading: Heading
    span: Span

    @property
    def title(self) -> str:
        return self.heading.title

    @property
    def line_count(self) -> int:
        """The lines below the heading."""
        return self.span.end_line - self.heading.span.end_line


class Page(NamedTuple):
    span: Span  # all of the file after its front matter
    blocks: Sequence[Block] = ()
    headings: Sequence[Heading] = ()
    fences: Sequence[Fence] = ()

    @property
    def source(self) -> Source:
        return self.span.source

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def line_count(self) -> int:
        source, start, end = self.span
        return source.data.count(b"\n", start, end - 1) + 1 if end > start else 0

    @property
    def prose(self) -> list[Block]:
        """What the page says, without its code samples and HTML."""
        return [block for block in self.blocks if block.kind in ("heading", "text", "row")]

    def block_at(self, span: Span) -> Block | None:
        index = bisect_right(self.blocks, span.start_byte, key=lambda block: block.span.start_byte)
        return (
            self.blocks[index - 1] if index and self.blocks[index - 1].span.contains(span) else None
        )

    def sentences(self) -> Iterator[Sentence]:
        """Yields the sentences of its prose. A heading or a table row may be one."""
        for block in self.prose:
            source, start, end = block.span
            for stop in _SENTENCE_END.finditer(source.data, start, end):
                span = Span(source, start, stop.start(1) if stop[1] else end)
                start = stop.end()
                words = re.sub(r"(?s)<!--.*?(?:-->|$)|\*+", "", span.text[:_LONGEST_SENTENCE])
                if text := " ".join(words.split()):
                    yield Sentence(span, text, block)

    def sections(self, level: int = 2) -> list[Section]:
        bounds = [heading for heading in self.headings if heading.level <= level]
        ends = [*(heading.span.start_byte for heading in bounds[1:]), self.span.end_byte]
        return [
            Section(heading, Span(self.source, heading.span.start_byte, end))
            for heading, end in zip(bounds, ends, strict=False)
            if heading.level == level
        ]
