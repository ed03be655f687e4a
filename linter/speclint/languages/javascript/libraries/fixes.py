"""Fixes for a missing call, matcher or `await`. None is safe: the check may then fail."""

from tree_sitter import Node

from speclint.languages.javascript.syntax.nodes import enclosing_function, has_keyword, operands
from speclint.model.source import Source, Span
from speclint.model.verdicts import Edit, Fix


def call_it(span: Span) -> Fix:
    return Fix("Call it", [Edit(span._replace(start_byte=span.end_byte), "()")])


def add_matcher(span: Span, is_chai: bool) -> Fix:
    """Returns the fix for `expect(a === b)`."""
    matcher = ".to.equal(true)" if is_chai else ".toBe(true)"
    return Fix(f"Add `{matcher}`", [Edit(span._replace(start_byte=span.end_byte), matcher)])


def await_it(source: Source, node: Node) -> Fix | None:
    """Returns the fix for a statement that drops a promise, if its function is or may be async."""
    function = enclosing_function(node)
    if function is None or node.parent is None or node.parent.type != "expression_statement":
        return None
    edits = [Edit(Span(source, node.start_byte, node.start_byte), "await ")]
    if not has_keyword(function, "async"):
        if not _may_become_async(source, function):
            return None
        edits.insert(0, Edit(Span(source, function.start_byte, function.start_byte), "async "))
    return Fix("Await it", edits)


def _may_become_async(source: Source, function: Node) -> bool:
    """Returns True for a test's own body, with no `done` and no return type."""
    parameters = function.child_by_field_name("parameters")
    call = function.parent.parent if function.parent else None
    if call is None or parameters is None or operands(parameters) or has_keyword(function, "*"):
        return False
    is_a_body = source.data.startswith((b"it(", b"test("), call.start_byte)
    return is_a_body and function.child_by_field_name("return_type") is None
