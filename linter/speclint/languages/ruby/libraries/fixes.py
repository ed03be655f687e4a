"""Fixes that turn a dead Ruby check into a live one. Each can make a test fail, so none is safe."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.languages.ruby.routines import Closure
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.tracer import ExpectTarget, RubyTracer
from speclint.model.source import Source, Span
from speclint.model.steps import DeadCheck
from speclint.model.values import Matcher, Value
from speclint.model.verdicts import Edit, Fix

_BLOCK_MATCHERS = ("raise_e", "throw_symbol", "change", "output", "yield_")


def misplaced_matcher(target: ExpectTarget) -> Node | None:
    """Returns a call of `to` that ends an `expect`'s block or argument, and should follow it."""
    last = target.actual_at
    if isinstance(target.receiver, Closure) and last is target.receiver.node:
        last = next(reversed(nodes.code_in(nodes.block_parts(target.receiver.node)[1])), None)
    if not isinstance(last, Node) or last.kind_id != nodes.CALL:
        return None
    source = target.frame.source
    receiver, method = last.child_by_field_name("receiver"), last.child_by_field_name("method")
    if receiver is None or method is None or last.child_by_field_name("arguments") is None:
        return None
    is_applied = source.span(method).text in ("to", "not_to", "to_not")
    return last if is_applied and not source.span(receiver).text.startswith("expect") else None


def matcher_moved_out(target: ExpectTarget, call: Node) -> Fix | None:
    """Returns the fix, if the matcher suits a block or a value, whichever `expect` has."""
    source, end = target.frame.source, target.at.end_byte
    has_block = isinstance(target.receiver, Closure)
    wants_block = source.span(call.named_children[-1]).text.lstrip("(").startswith(_BLOCK_MATCHERS)
    is_alone = call.parent is not None and len(nodes.code_in(call.parent.named_children)) == 1
    if has_block != wants_block or not is_alone:  # it may read a variable of the block
        return None
    matcher = Span(source, call.named_children[0].end_byte, call.end_byte)
    edits = [Edit(matcher, ""), Edit(Span(source, end, end), matcher.text.lstrip())]
    return Fix("Move the matcher out of `expect`", edits)


def add_fixes(t: RubyTracer, checks: Sequence[DeadCheck]) -> None:
    moved = set()  # one fix moves all that follows a raising call
    for check in checks:
        node, value = check.statement and check.statement.at, check.value
        if not isinstance(node, Node):
            continue
        if check.reason == "discarded" and value and not isinstance(value, Matcher):
            check.fix = _asserted(t, check.span, value, node)
        elif check.reason == "after-raise" and check.cause not in moved:
            moved.add(check.cause)
            check.fix = _moved_after_block(check.frame.source, node)


def _moved_after_block(source: Source, first: Node) -> Fix | None:
    """Moves the checks that end a raising block to just after the statement that holds it."""
    if first.parent is None:
        return None
    body = nodes.code_in(first.parent.named_children)
    index = body.index(first)
    statement = first.parent.parent
    while statement and statement.parent and statement.parent.kind_id not in nodes.BODIES:
        statement = statement.parent
    # Under a condition or in a one-line block, the next line is not where the code goes on.
    if not index or statement is None or statement.type not in ("call", "assignment"):
        return None
    line_end = source.line_span(source.span(statement).end_line).end_byte
    rest = Span(source, statement.end_byte, line_end).text.strip()
    if rest[:1] not in ("", "#") or "<<" in source.span(statement).text:
        return None
    moved = Span(source, body[index - 1].end_byte, body[-1].end_byte)
    if not moved.text.lstrip(" ").startswith("\n") or _has_multiline_string(first.parent):
        return None
    lines = (source.line_span(source.span(node).line).text for node in (statement, body[index]))
    outer, inner = (line[: len(line) - len(line.lstrip())] for line in lines)
    text = moved.text.lstrip(" ").replace(f"\n{inner}", f"\n{outer}")
    edits = [Edit(moved, ""), Edit(Span(source, line_end, line_end), text)]
    return Fix("Move the check after the block", edits)


def _has_multiline_string(node: Node) -> bool:
    """Returns whether changing the indentation would change a string."""
    if node.kind_id in nodes.STRINGS:
        return node.start_point.row != node.end_point.row
    return any(map(_has_multiline_string, node.named_children))


def _asserted(t: RubyTracer, statement: Span, value: Value, node: Node) -> Fix | None:
    """Wraps a discarded comparison or predicate in an assertion."""
    text = statement.text
    source = statement.source
    if "<<" in text or node.kind_id not in (nodes.BINARY, nodes.CALL, nodes.IDENTIFIER):
        return None
    if value.name in ("[]", "dig"):
        return None  # the expected value is not known
    if value.form == "call" and value.receiver is None and not text.startswith("has_"):
        return None  # it asks the test itself, which is unlikely to be what was meant
    if node.kind_id == nodes.BINARY and value.name == "==":
        left, *_, right = (source.span(part).text for part in nodes.code_in(node.named_children))
        new = f"assert_equal({right}, {left})" if t.minitest else f"expect({left}).to eq({right})"
    else:
        new = f"assert({text})" if t.minitest else f"expect(({text})).to be_truthy"
        arguments = node.child_by_field_name("arguments")
        if arguments is None or source.span(arguments).text.startswith("("):
            new = new.replace(f"(({text}))", f"({text})")
        elif t.minitest:
            new = f"assert(({text}))"
    return Fix("Assert it", [Edit(statement, new)])
