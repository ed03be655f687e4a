"""Operators, conditions and `await`."""

from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import branch
from speclint.languages.javascript.runner.declarers import chosen
from speclint.languages.javascript.syntax.members import set_member
from speclint.languages.javascript.syntax.nodes import first_operand, operands, part, unwrapped
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Call, Value

_OPERATORS = {"===": "==", "!==": "!=", "&&": "and", "||": "or", "!": "not"}
_LAZY = ("&&", "||", "??")


def _inner(t: Tracer, node: Node) -> Value:
    return t.evaluate(unwrapped(node))


def _await(t: Tracer, node: Node) -> Value:
    given = operands(node)
    if not given:
        return t.unknown(node)
    start, value = t.order, t.evaluate(given[0])
    if isinstance(value, Call) and value.order >= start:
        return t.awaited(value)
    t.wait_for(node, value)
    result = t.awaited(value)
    if result is value and value.origin == "production":  # what a promise gives is not the promise
        return Value("attribute", "production", node, t.context, "await", None, value)
    return result


def _yield(t: Tracer, node: Node) -> Value:
    """Whatever drives a generator may wait for what it yields, and send back anything."""
    _await(t, node)
    return Value("unknown", "production", node, t.context, "yield")


def _unary(t: Tracer, node: Node) -> Value:
    sign, operand = part(node, "operator").type, unwrapped(part(node, "argument"))
    if sign == "delete" and operand.type in ("member_expression", "subscript_expression"):
        set_member(t, node, operand, None)
        return t.unknown(node)
    value = t.evaluate(operand)
    if sign == "-" and value.form == "literal" and isinstance(value.literal, int | float):
        return t.literal(node, value.name, -value.literal)
    if sign == "void":
        t.use(value, "escaped")  # the author says that nothing is to wait for it
        return t.nil(node)
    return t.operator(node, _OPERATORS.get(sign, sign), value)


def _binary(t: Tracer, node: Node) -> Value:
    # A long sum nests to the left, deeper than the stack allows.
    spine = [node]
    while (left := part(spine[-1], "left")).type == "binary_expression":
        spine.append(left)
    value = t.evaluate(left)
    for link in reversed(spine):
        sign, operand = part(link, "operator").type, part(link, "right")
        if sign in _LAZY and any(mark in t.text(operand) for mark in "(="):
            right = _if_needed(t, link, value, operand, sign)
        else:
            right = t.evaluate(operand)
        is_loose = sign in ("==", "!=") and value.name != right.name  # `0 == ""` holds
        is_mixed = is_loose or {value.name, right.name} == {"nil", "null"}
        if is_mixed and value.form == right.form == "literal":
            right = t.unknown(operand)
        value = t.operator(link, _OPERATORS.get(sign, sign), value, right)
    return value


def _if_needed(t: Tracer, link: Node, left: Value, operand: Node, sign: str) -> Value:
    """Returns the right side of `&&`, `||` or `??`, which the left one may keep from running."""
    results: list[Value] = []
    condition = t.operator(link, "defined", left) if sign == "??" else left
    then = (link, lambda: results.append(t.evaluate(operand)))
    branch(t, condition, then, (link, None), negated=sign != "&&")
    return results[0]


def _ternary(t: Tracer, node: Node) -> Value:
    first, second = part(node, "consequence"), part(node, "alternative")
    condition = t.evaluate(part(node, "condition"))
    then, otherwise = partial(t.evaluate, first), partial(t.evaluate, second)
    return chosen(branch(t, condition, (node, then), (second, otherwise)))


def _sequence(t: Tracer, node: Node) -> Value:
    return [t.evaluate(child) for child in operands(node)][-1]


def _spread(t: Tracer, node: Node) -> Value:
    return t.operator(node, "splat", t.evaluate(first_operand(node)))


def _unread(t: Tracer, node: Node) -> Value:
    return Value("unknown", "production", node, t.context, node.type)


EXPRESSIONS = {
    """parenthesized_expression as_expression satisfies_expression non_null_expression
    type_assertion instantiation_expression""": _inner,
    "await_expression": _await,
    "yield_expression": _yield,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "sequence_expression": _sequence,
    "spread_element": _spread,
    "super meta_property": _unread,
}
