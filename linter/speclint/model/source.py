"""A file's text, and ranges within it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple, Protocol

from speclint.model.roles import RoleTable

# `new_span(Span, fields)` skips the Python-level constructor, for code that makes many spans.
new_span: Callable[[type["Span"], tuple["Source", int, int]], "Span"] = tuple.__new__


class Extent(Protocol):
    """A range of bytes. Syntax nodes are extents, so a span is built only when it is asked for."""

    @property
    def start_byte(self) -> int: ...
    @property
    def end_byte(self) -> int: ...


class Location(NamedTuple):
    """A range as people count it: from 1, in code points, with an exclusive end column."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class Comment(NamedTuple):
    span: "Span"
    text: str  # without its marker
    is_suppression: bool  # it silences a linter


class Source:
    """A file as UTF-8 with LF line ends and no byte order mark, however it was saved."""

    __slots__ = ("_line_starts", "comment_finder", "data", "encoding", "path", "roles", "tokenizer")

    def __init__(self, path: str, data: bytes, encoding: str = "utf-8") -> None:
        self.path = path  # from the project root, with `/`
        self.data = data
        self.encoding = encoding  # of the file on disk
        # The language that parses the file sets these three.
        self.tokenizer: Callable[[int, int], Sequence[str]] | None = None
        self.comment_finder: Callable[[Span], Sequence[Comment]] | None = None
        self.roles: RoleTable | None = None
        self._line_starts: list[int] | None = None

    def __repr__(self) -> str:
        return f"Source({self.path!r})"

    @property
    def text(self) -> str:
        return self.data.decode()

    @property
    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            ended_lines = BytesIO(self.data[: self.data.rfind(b"\n") + 1])
            self._line_starts = list(accumulate(map(len, ended_lines), initial=0))
        return self._line_starts

    @property
    def line_count(self) -> int:
        return len(self.line_starts) - (not self.data or self.data.endswith(b"\n"))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts or self.line_starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        starts = self._line_starts or self.line_starts
        line = bisect_right(starts, offset)
        before = self.data[starts[line - 1] : offset]
        return line, len(before if before.isascii() else before.decode(errors="ignore")) + 1

    def offset(self, line: int, column: int = 1) -> int:
        whole = self.line_span(line)
        return whole.start_byte + len(whole.text[: column - 1].encode())

    def span(self, extent: Extent) -> "Span":
        start, end = extent.start_byte, extent.end_byte
        if end > len(self.data):  # parsers are given a final newline that the file may lack
            start, end = min(start, len(self.data)), len(self.data)
        return new_span(Span, (self, start, end))

    def line_span(self, line: int, end_line: int | None = None) -> "Span":
        """Returns whole lines, without the last line end. Lines past the end are clamped."""
        starts = self.line_starts
        last = max(end_line or line, line)
        end = starts[last] - 1 if last < len(starts) else len(self.data)
        return Span(self, starts[min(line, len(starts)) - 1], end)

    def whole(self) -> "Span":
        return Span(self, 0, len(self.data))


class Span(NamedTuple):
    """A range of one source, in bytes."""

    source: Source
    start_byte: int
    end_byte: int

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def text(self) -> str:
        source, start, end = self
        return source.data[start:end].decode("utf-8", "replace")

    @property
    def line(self) -> int:
        return self.source.line_at(self.start_byte)

    @property
    def end_line(self) -> int:
        return self.source.line_at(max(self.start_byte, self.end_byte - 1))

    @property
    def location(self) -> Location:
        source, start, end = self
        return Location(source.path, *source.position(start), *source.position(end))

    @property
    def line_above(self) -> str:
        """Where a comment on it would stand. Empty for the first line."""
        return self.source.line_span(self.line - 1).text if self.line > 1 else ""

    @property
    def comments(self) -> Sequence[Comment]:
        """The comments on its lines, and those that stand alone directly above it."""
        finder = self.source.comment_finder
        return finder(self) if finder else ()

    @property
    def tokens(self) -> Sequence[str]:
        """The code without its comments and layout."""
        tokenizer = self.source.tokenizer
        return tokenizer(self.start_byte, self.end_byte) if tokenizer else self.text.split()

    def brief(self, width: int = 60) -> str:
        """Returns the text on one line, cut to fit a message."""
        text = " ".join(self.text.split())
        return text if len(text) <= width else text[: width - 1] + "…"

    def first_line(self) -> "Span":
        end = self.source.data.find(b"\n", self.start_byte, self.end_byte)
        return self if end < 0 else Span(self.source, self.start_byte, end)

    def contains(self, other: "Span") -> bool:
        (source, start, end), (its_source, its_start, its_end) = self, other
        return start <= its_start and its_end <= end and source.path == its_source.path
