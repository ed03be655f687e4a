"""The named Python rewrites, as text edits.

libcst reads only the statement that changes, which tree-sitter finds. So a rewrite is quick in a
long file, and still works while another part of the file is half typed.
"""

from collections.abc import Callable, Iterator

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from tree_sitter import Node

from speclint.interpret.syntax import parser
from speclint.model.errors import FixError
from speclint.model.results import TextEdit
from speclint.model.source import Location, Source, Span

_HEADER = "if True:\n"  # lets an indented statement be parsed as it is written
_ERROR_WORDS = (b"raise", b"warn")


class PythonFile:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._root = parser("python").parse(source.data + b"\n").root_node

    def rewrite(self, name: str, at: Location) -> list[TextEdit]:
        around = list(_statements_around(self._root, self._source.offset(at.line, at.column)))
        if not around or around[0].has_error:
            raise FixError("there is no whole statement to rewrite")
        try:
            if name == "move-out-of-raises":
                return [self._move_out(around[0], around[1:])]
            span = self._source.span(around[0])
            changed = _CHANGES[name](_parse_simple(span.text))
        except cst.ParserSyntaxError:
            raise FixError("libcst cannot parse the statement") from None
        return [_edit(span, cst.Module([]).code_for_node(changed))]

    def _move_out(self, statement: Node, around: list[Node]) -> TextEdit:
        blocks = [node for node in around if node.type == "with_statement"]
        if not blocks:
            raise FixError("the statement is not in a `with` block")
        # An alias of `raises` has no telling name; then the nearest block is the one.
        holder = next(filter(_expects_an_error, blocks), blocks[0])
        if around[0] != holder:
            raise FixError("the statement would leave another block too")
        whole = self._source.span(holder)
        span = self._source.line_span(whole.line, whole.end_line)
        header = _HEADER if holder.start_point.column else ""
        module = cst.parse_module(f"{header}{span.text}\n")
        positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        outer = cst.ensure_type(module.body[0], cst.If).body if header else module
        block = cst.ensure_type(outer.body[0], cst.With)
        body = block.body.body
        line = statement.start_point.row - holder.start_point.row + 1 + bool(header)
        starts = [(positions[inner].start.line, positions[inner].start.column) for inner in body]
        place = (line, statement.start_point.column)
        if not isinstance(block.body, cst.IndentedBlock) or place not in starts[1:]:
            raise FixError("the statement does not follow the one that raises, on its own line")
        index = starts.index(place)
        kept = block.with_changes(body=block.body.with_changes(body=body[:index], footer=()))
        footer = (*block.body.footer, *getattr(outer, "footer", ()))
        moved = outer.with_changes(body=[kept, *body[index:]], footer=footer)
        if header:
            moved = module.with_changes(body=[module.body[0].with_changes(body=moved)])
        return _edit(span, cst.ensure_type(moved, cst.Module).code[len(header) : -1])


def _statements_around(root: Node, offset: int) -> Iterator[Node]:
    """Yields the statements that hold an offset, from the innermost outwards."""
    node = root.descendant_for_byte_range(offset, offset + 1)
    while node is not None and node.parent is not None:
        if node.parent.type in ("block", "module"):
            yield node
        node = node.parent


def _expects_an_error(block: Node) -> bool:
    clause = (block.named_children[0].text or b"").lower()
    return any(word in clause for word in _ERROR_WORDS)


def _parse_simple(code: str) -> cst.BaseExpression:
    """Returns the value of an expression statement or of a `return`."""
    line = cst.parse_statement(code)
    statement = line.body[0] if isinstance(line, cst.SimpleStatementLine) else None
    if isinstance(statement, cst.Expr | cst.Return) and statement.value is not None:
        return statement.value
    if isinstance(statement, cst.Assert):  # `assert mock.assert_called`
        return statement.test
    raise FixError("the statement is not an expression")


def _as_assertion(value: cst.BaseExpression) -> cst.BaseSmallStatement:
    if not isinstance(value, cst.Tuple):
        return cst.Assert(value)
    # A tuple is always true. `a == b, "why"` is an assertion that has lost its keyword.
    parts = [item.value for item in value.elements if isinstance(item, cst.Element)]
    if len(parts) != len(value.elements) or not 0 < len(parts) <= 2:
        raise FixError("a tuple cannot become an assertion")
    if len(parts) == 2 and isinstance(parts[1], cst.Comparison | cst.BooleanOperation):
        raise FixError("the second comparison would become the message")
    test, *message = (_parenthesised(part) for part in parts)
    return cst.Assert(test, msg=message[0] if message else None)


def _parenthesised(value: cst.BaseExpression) -> cst.BaseExpression:
    """Returns the expression, in parentheses if it spans lines."""
    if value.lpar or "\n" not in cst.Module([]).code_for_node(value):
        return value
    return value.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


def _as_call(value: cst.BaseExpression) -> cst.BaseSmallStatement:
    # An `assert` goes too: a mock's assertion returns None when it holds.
    if not isinstance(value, cst.Attribute | cst.Name):
        raise FixError("there is nothing to call")
    bare = value.with_changes(lpar=(), rpar=())
    return cst.Expr(cst.Call(bare, lpar=value.lpar, rpar=value.rpar))


_CHANGES: dict[str, Callable[[cst.BaseExpression], cst.BaseSmallStatement]] = {
    "assert": _as_assertion,
    "call": _as_call,
    "raise": cst.Raise,
}


def _edit(span: Span, new: str) -> TextEdit:
    """Returns the smallest edit that turns the span's text into `new`."""
    old = span.text
    tail = _shared(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    head = _shared(old, new)
    start, end = (span.start_byte + len(part.encode()) for part in (old[:head], old))
    return TextEdit(Span(span.source, start, end).location, new[head:])


def _shared(first: str, other: str) -> int:
    """Returns the length of the start that two texts have in common."""
    differences = (n for n, (a, b) in enumerate(zip(first, other, strict=False)) if a != b)
    return next(differences, min(len(first), len(other)))
