"""Ruby source to a syntax tree, around the valid Ruby that the grammar gets wrong."""

import re
from collections.abc import Callable
from functools import cached_property

from tree_sitter import Node

from speclint.model.errors import UnreadableError
from speclint.model.source import Source, Span
from speclint.readers import syntax

# The grammar's scanner keeps open heredocs in a fixed buffer, and overruns it near 128.
MAX_HEREDOCS_ON_A_LINE = 48

_HEREDOC = rb"""<<[~-]?(?:[A-Z_][A-Za-z0-9_]*|"[^"\n]+"|'[^'\n]+')"""
_HEREDOC_START = re.compile(_HEREDOC)
_NESTED_HEREDOC = re.compile(rb"#\{[^}\n]*?(" + _HEREDOC + rb")")
_ENDLESS_COMMAND = re.compile(
    rb"\bdef [\w.?!]+(?:\([^\n]*?\))? += +[\w.:@?!]*[\w?!]( +[\"':@\w\[][^\n]*)"
)
_ANONYMOUS_BLOCK = re.compile(rb"[(,]\s*(&)[ \t]*(?:#[^\n]*)?\n")
_LEADING_OPERATOR = re.compile(rb"(\n[ \t]*)(?:&&|\|\||and |or )")
_SPELLINGS = {
    "do_block": "block",
    "body_statement": "",
    "block_body": "",
    "argument_list": "",
    "parenthesized_statements": "",
    "then": "",
    "program": "",
    "heredoc_end": "",
}


class Parsed:
    """A Ruby file's tree. Offsets hold for `source`, since masks keep every length."""

    def __init__(self, source: Source, root: Node) -> None:
        self.source = source
        self.data = source.data
        self.root = root
        source.tokenizer = syntax.tokenizer(source.data, root, _SPELLINGS)

    @cached_property
    def damage(self) -> list[Span]:
        return syntax.damage(self.source, self.root)

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def heredoc_body(self, beginning: Node) -> Node | None:
        """A heredoc's body follows the line that opens it, after those opened earlier there."""
        data = self.data
        line_start = data.rfind(b"\n", 0, beginning.start_byte) + 1
        offset = data.find(b"\n", beginning.end_byte) + 1
        body = None
        for _ in range(len(_HEREDOC_START.findall(data, line_start, beginning.start_byte)) + 1):
            body = self.root.descendant_for_byte_range(offset, offset + 1)
            while body is not None and body.type != "heredoc_body":
                body = body.parent
            if body is None:
                return None
            offset = body.end_byte + 1
        return body


def parse(source: Source) -> Parsed:
    data = source.data + b"\n"
    if b"<<" in data:
        _refuse_heredoc_pileup(data)
        data = _masked(data, _NESTED_HEREDOC, lambda size: b"'" + b" " * (size - 2) + b"'")
    root = syntax.parser("ruby").parse(data).root_node
    if root.has_error:
        mended = _masked(data, _ENDLESS_COMMAND, lambda size: b" " * size)
        mended = _masked(mended, _ANONYMOUS_BLOCK, lambda size: b"_")
        mended = _masked(mended, _LEADING_OPERATOR, lambda size: b" " * size)
        if mended != data:
            retried = syntax.parser("ruby").parse(mended).root_node
            if len(syntax.damage(source, retried)) < len(syntax.damage(source, root)):
                root = retried
    return Parsed(source, root)


def _masked(data: bytes, pattern: re.Pattern[bytes], mask: Callable[[int], bytes]) -> bytes:
    masked = bytearray(data)
    for match in pattern.finditer(data):
        if pattern is not _NESTED_HEREDOC or _in_heredoc(data, match.start()):
            masked[match.start(1) : match.end(1)] = mask(len(match[1]))
    return bytes(masked)


def _in_heredoc(data: bytes, offset: int) -> bool:
    line_start = data.rfind(b"\n", 0, offset) + 1
    for opening in _HEREDOC_START.finditer(data, 0, line_start):
        closing = re.compile(rb"^[ \t]*%b$" % re.escape(opening[0].strip(b"<~-\"'")), re.MULTILINE)
        closed = closing.search(data, opening.end())
        if closed and closed.start() > offset:
            return True
    return False


def _refuse_heredoc_pileup(data: bytes) -> None:
    if data.count(b"<<") <= MAX_HEREDOCS_ON_A_LINE:
        return
    for number, line in enumerate(data.split(b"\n"), 1):
        if b"<<" in line and len(_HEREDOC_START.findall(line)) > MAX_HEREDOCS_ON_A_LINE:
            limit = MAX_HEREDOCS_ON_A_LINE
            raise UnreadableError(f"line {number} opens more than {limit} heredocs")
