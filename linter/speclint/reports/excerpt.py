"""Lines of a file with labelled ranges under them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from speclint.model.source import Location
from speclint.reports.text import paint, terminal, width

_MAX_COLUMNS = 140  # of one source line; a longer one is cut around its first mark
_MAX_LINES = 4  # of one range; a longer one shows its first lines and its last


class Mark(NamedTuple):
    location: Location
    label: str
    style: str
    primary: bool = False


def last_line(at: Location) -> int:
    """A range that ends with a line end does not reach the next line."""
    return at.end_line - (at.end_column == 1 and at.end_line > at.line)


def excerpt(lines: Sequence[str], marks: Sequence[Mark], gutter: int, colour: bool) -> list[str]:
    marked: dict[int, list[Mark]] = {}
    for mark in marks:
        for number in _numbers(mark, len(lines)):
            marked.setdefault(number, []).append(mark)
    shown = set(marked)
    for mark in marks:
        if mark.primary:
            around = (mark.location.line - 1, last_line(mark.location) + 1)
            shown |= {n for n in around if 0 < n <= len(lines) and lines[n - 1].strip()}
    shown |= {number + 1 for number in shown if number + 2 in shown}
    bar = paint(f"{'':{gutter}} |", "blue", colour)
    rows = [bar]
    for number in sorted(shown):
        if len(rows) > 1 and number - 1 not in shown:
            rows.append(paint("...", "blue", colour))
        text, *underlines = _line(lines[number - 1], number, marked.get(number, ()), colour)
        rows.append(f"{paint(f'{number:>{gutter}} |', 'blue', colour)} {text}".rstrip())
        rows += [f"{bar} {underline}" for underline in underlines]
    return [*rows, bar]


def _numbers(mark: Mark, line_count: int) -> list[int]:
    first, last = mark.location.line, min(last_line(mark.location), line_count)
    if not mark.primary:
        return [first]
    if last - first < _MAX_LINES:
        return list(range(first, last + 1))
    return [*range(first, first + _MAX_LINES - 2), last]


def _line(text: str, number: int, marks: Sequence[Mark], colour: bool) -> Iterator[str]:
    """The source line, then one row for each mark on it."""
    ranges = [_columns(text, number, mark.location) for mark in marks]
    left = 0
    if len(text) > _MAX_COLUMNS and ranges and ranges[0][0] > _MAX_COLUMNS // 2:
        left = min(ranges[0][0] - 20, len(text) - _MAX_COLUMNS)
    right = left + _MAX_COLUMNS

    def upto(column: int) -> str:
        part = text[left : max(left, min(column, right))]
        return ("…" if left else "") + terminal(part.replace("\t", "    "))

    yield upto(right) + ("…" if len(text) > right else "")
    for mark, (start, end) in zip(marks, ranges, strict=True):
        closes = not mark.primary or number == last_line(mark.location)
        if not closes and not text.strip():
            continue
        indent = width(upto(start))
        rule = ("^" if mark.primary else "-") * max(width(upto(end)) - indent, 1)
        label = f" {terminal(mark.label)}" if closes and mark.label else ""
        yield " " * indent + paint(rule + label, mark.style, colour)


def _columns(text: str, number: int, at: Location) -> tuple[int, int]:
    start = at.column - 1 if number == at.line else len(text) - len(text.lstrip())
    return start, at.end_column - 1 if number == at.end_line else len(text)
