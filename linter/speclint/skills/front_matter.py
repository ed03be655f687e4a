"""Reads front matter as the hosts do: as YAML, and failing that with some values put in quotes."""

import re
from collections.abc import Iterator
from itertools import islice

from speclint.fs.view import View
from speclint.model.front_matter import Field, Flaw, FrontMatter
from speclint.model.source import Source, Span
from speclint.model.tree import Node
from speclint.skills import yaml
from speclint.skills.tree import LimitError, ParseError

_DELIMITER = re.compile(rb"^---[ \t]*$\n?", re.MULTILINE)
_OPENING = re.compile(rb"[ \t]*---[ \t]*(?:\n|\Z)")
_INDENTED_DELIMITER = re.compile(rb"^[ \t]+---[ \t]*$\n?", re.MULTILINE)
_OWN_KEY = re.compile(rb"^(?:name|description):", re.MULTILINE)
_FIRST_KEY = re.compile(rb"[\w-]+:")  # text or a blank line there makes the `---` a rule
_FENCE = re.compile(rb"(?<=\n) {0,3}(?:```|~~~)")  # one on line 1 wraps the whole file
_PAIR = re.compile(rb"( *)[\w-]+:[ \t]+(\S(?:.*\S)?)[ \t]*")
# Claude Code also repairs a value that goes on after its quotes, if it holds one of YAML's signs.
_REPAIRABLE = re.compile(
    rb"[\[{@`*&!%]|[^\"'|>#].*?:[ \t]|(?:\"[^\"]*\"|'[^']*')(?=.).*?(?:[][{}*&!|>%@`]|:[ \t])"
)
_BLOCK_SCALAR = re.compile(rb"[|>][-+0-9]{0,2}(?:\s+#.*)?")
_LINES_SEARCHED = 20  # for front matter that something has pushed down
_MAX_REPAIRS = 200


def body_start(source: Source) -> int:
    """Where the Markdown starts, without reading the YAML."""
    delimiters = _delimiters(source)
    return delimiters[1].end() if delimiters else 0


def front_matter_at(path: str, view: View) -> FrontMatter:
    """Read once, for the skill itself and for all its siblings. Raises UnreadableError."""
    return view.memo(("front matter", path), lambda: read_front_matter(view.source(path)))


def read_front_matter(source: Source, tabs_may_indent: bool = False) -> FrontMatter:
    """Claude Code takes a tab for an indent. Codex does not, so a skill may not have one."""
    delimiters = _delimiters(source)
    if delimiters is None:
        return FrontMatter(Span(source, 0, 0), flaw=_why_absent(source))
    opening, closing = delimiters
    whole, inside = Span(source, 0, closing.end()), Span(source, opening.end(), closing.start())
    repairs: list[Span] = []
    try:
        try:
            root = yaml.load(inside)
        except LimitError:
            raise  # it is valid YAML, which no host repairs
        except ParseError:
            repairs = list(islice(_repairable(inside), _MAX_REPAIRS))
            text = _masked(inside, repairs)
            root = yaml.load(inside, text.replace("\t", " ") if tabs_may_indent else text)
    except ParseError as error:
        return FrontMatter(whole, flaw=Flaw("invalid", error.span, error.problem))
    if root.value is not None and root.style != "map":
        return FrontMatter(whole, flaw=Flaw("not a map", root.span.first_line()))
    written = [
        Field(key.value, _value(node, repairs), key.span, node) for key, node in root.entries
    ]
    fields = {field.key: field for field in written}
    overridden = [field for field in written if fields[field.key] is not field]
    return FrontMatter(whole, fields, None, repairs, overridden)


def _delimiters(source: Source) -> tuple[re.Match[bytes], re.Match[bytes]] | None:
    data = source.data
    if not (opening := _OPENING.match(data)):
        return None
    start = opening.end()
    closing = _DELIMITER.search(data, start) or _INDENTED_DELIMITER.search(data, start)
    return (opening, closing) if closing else None


def _why_absent(source: Source) -> Flaw:
    data = source.data
    if _OPENING.match(data):
        return Flaw("unclosed", source.line_span(1))
    opening = _DELIMITER.search(data, 0, source.line_span(_LINES_SEARCHED).end_byte)
    closing = opening and _DELIMITER.search(data, opening.end())
    is_sample = opening and len(_FENCE.findall(data, 0, opening.start())) % 2
    if (
        opening
        and closing
        and not is_sample
        and _FIRST_KEY.match(data, opening.end())
        and _OWN_KEY.search(data, opening.end(), closing.start())
    ):
        line = source.line_at(opening.start())
        return Flaw("misplaced", source.line_span(1), f"line {line}")
    return Flaw("missing", source.line_span(1))


def _repairable(inside: Span) -> Iterator[Span]:
    source, offset = inside.source, inside.start_byte
    block_indent = None
    for line in source.data[inside.start_byte : inside.end_byte].split(b"\n"):
        start, offset = offset, offset + len(line) + 1
        indent = len(line) - len(line.lstrip())
        if block_indent is not None and (indent > block_indent or not line.strip()):
            continue
        block_indent = None
        if not (pair := _PAIR.fullmatch(line)):
            continue
        if _BLOCK_SCALAR.fullmatch(pair[2]):
            block_indent = indent
        elif _REPAIRABLE.match(pair[2]) and not yaml.is_valid(f"key: {pair[2].decode()}"):
            yield Span(source, start + pair.start(2), start + pair.end(2))


def _masked(inside: Span, repairs: list[Span]) -> str:
    """Each value as a quoted string of the same length, so that every position holds."""
    data = bytearray(inside.source.data[: inside.end_byte])
    for _, start, end in repairs:
        data[start:end] = b"'%s'" % (b"x" * (end - start - 2)) if end - start > 1 else b"x"
    return data[inside.start_byte :].decode()


def _value(node: Node, repairs: list[Span]) -> object:
    if node.span in repairs:
        return node.span.text
    if repairs and node.style == "map":
        return {key.value: _value(child, repairs) for key, child in node.entries}
    return node.value
