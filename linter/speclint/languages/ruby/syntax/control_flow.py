"""Sequences, conditions, loops, rescues and operators."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import (
    Run,
    attempt,
    branch,
    fork,
    leave,
    run_behind,
    run_statements,
    with_finally,
)
from speclint.interpret.joins import write
from speclint.interpret.variables import forget_in_loop
from speclint.languages.ruby.libraries.actions import failures_caught
from speclint.languages.ruby.libraries.expectations import compare_target
from speclint.languages.ruby.routines import RubyRoutine
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.calls import send
from speclint.languages.ruby.syntax.nodes import CLAUSES
from speclint.languages.ruby.syntax.variables import assign
from speclint.languages.ruby.tracer import ExpectTarget, Handler, RubyTracer
from speclint.model.context import Catch, Guard
from speclint.model.values import NO_KEYWORDS, Matcher, Value

_LOGICAL = {"&&": "and", "and": "and", "||": "or", "or": "or"}
_SEQUENCES = nodes.kinds("parenthesized_statements begin then else do ensure in pattern")


def run_body(t: RubyTracer, routine: RubyRoutine, is_void: bool) -> Value:
    return statements(t, routine.statements, is_void) if routine.statements else t.nil(routine.node)


def statements(t: RubyTracer, body: Sequence[Node], is_void: bool) -> Value:
    code = nodes.code_in(body)
    if code and code[-1].kind_id in CLAUSES:
        return _protected(t, code, is_void)
    return run_statements(t, code, is_void) or t.nothing


def _sequence(t: RubyTracer, node: Node) -> Value:
    return _arm(t, node, t.is_void(node))


def _arm(t: RubyTracer, node: Node, is_void: bool) -> Value:
    """Runs a sequence, or a lone statement such as the one before a trailing `if`."""
    body = node.named_children if node.kind_id in _SEQUENCES else [node]
    return statements(t, body, is_void) if body else t.nil(node)


def _protected(t: RubyTracer, body: Sequence[Node], is_void: bool) -> Value:
    plain = [node for node in body if node.kind_id not in CLAUSES]
    clauses = {node.type: node for node in body if node.kind_id in CLAUSES}
    handlers = [_handler(t, node, is_void) for node in body if node.type == "rescue"]

    def run() -> Value:
        if not handlers:
            return statements(t, plain, is_void)
        otherwise = partial(_arm, t, clauses["else"], is_void) if "else" in clauses else None
        at = plain[0] if plain else body[0]
        return attempt(t, at, partial(statements, t, plain, is_void), handlers, otherwise)

    if "ensure" not in clauses:
        return run()
    ensure = clauses["ensure"]
    return with_finally(t, run, ensure, partial(_arm, t, ensure, True)) or t.nothing


def _handler(t: RubyTracer, node: Node, is_void: bool) -> tuple[Catch, Run]:
    exceptions, variable, body = map(node.child_by_field_name, ("exceptions", "variable", "body"))
    types = exceptions.named_children if exceptions else []
    caught = tuple(t.text(name).rpartition("::")[2] for name in types)
    name = t.text(variable).lstrip("=> ") if variable else ""

    def run() -> Value | None:
        if variable:
            write(t, t.env, name, t.caught_error(variable))
        return _arm(t, body, is_void) if body else None

    return Catch("handler", t.context.frame, node, caught, failures_caught(caught), name), run


def _rescue_modifier(t: RubyTracer, node: Node) -> Value:
    body, *_, rescue = nodes.code_in(node.named_children)
    handler = Catch("handler", t.context.frame, rescue, (), failures_caught(()))
    return attempt(t, body, partial(t.evaluate, body), [(handler, partial(t.evaluate, rescue))])


def _conditional(t: RubyTracer, node: Node) -> Value:
    field = node.child_by_field_name
    test, otherwise = field("condition"), field("alternative")
    condition = t.evaluate(test) if test else t.nothing
    first, second = (
        partial(_arm, t, arm, t.is_void(node)) if arm else None
        for arm in (field("consequence") or field("body"), otherwise)
    )
    at, negated = test or node, node.type.startswith("unless")
    value = branch(t, condition, (at, first), (otherwise or at, second), negated)
    value.at = node
    return value


def _case(t: RubyTracer, node: Node) -> Value:
    source = t.context.frame.source
    value_node = node.child_by_field_name("value")
    value = t.evaluate(value_node) if value_node else None
    arms: list[tuple[Guard, Run | None]] = []
    for clause in node.named_children:
        body = clause.child_by_field_name("body")
        if clause.type == "when":
            patterns = tuple(map(t.evaluate, clause.children_by_field_name("pattern")))
            tests = tuple(
                t.operator(clause, "===", pattern, value) for pattern in patterns if value
            )
            subject = t.operator(clause, "or", *(tests or patterns))
        elif clause.type == "in_clause":
            subject = t.unknown(clause)
        elif clause.type == "else":
            subject, body = None, clause
        else:
            continue
        guard = Guard("branch", source, t.span(clause).first_line(), subject)
        arms.append((guard, partial(_arm, t, body, t.is_void(node)) if body else None))
    if node.type == "case" and (not arms or arms[-1][0].subject is not None):
        arms.append((Guard("branch", source, value_node or node, written=False), None))
    return t.choice(node, tuple(result or t.nil(node) for result in fork(t, arms)))


def _loop(t: RubyTracer, node: Node) -> Value:
    field = node.child_by_field_name
    head, body, variable = field("condition") or field("value"), field("body"), field("pattern")
    subject = t.evaluate(head) if head else t.nothing
    if variable is None:  # how often a `while` runs is unknown, whatever its condition is made of
        subject = t.unknown(head or node, "while")

    def run() -> None:
        if variable is not None:
            assign(t, variable, t.element(variable, subject), variable)
        if body is not None:
            _arm(t, body, True)

    forget_in_loop(t, node)
    run_behind(t, t.new_guard("loop", head or node, subject), run)
    return t.nothing


def _jump(t: RubyTracer, node: Node) -> Value:
    given = [t.evaluate(child) for group in node.named_children for child in group.named_children]
    value = given[0] if given else t.nil(node)
    is_return = node.type == "return"
    if given and t.context.frame.kind == "body" and not t.is_behind("callback", "loop"):
        t.discard(value, node.named_children[0].named_children[0])  # the runner ignores it
    is_of_while = not (is_return or given or t.env.is_block)
    leave(t, "return" if is_return else "next", None if is_of_while else value)
    return value


def _binary(t: RubyTracer, node: Node) -> Value:
    parts = node.named_children
    left_node, right_node = parts[0], nodes.code_in(parts)[-1]
    name = t.text(node.child_by_field_name("operator") or node)
    left = t.evaluate(left_node)
    if name in _LOGICAL:
        name = _LOGICAL[name]
        run = partial(t.evaluate, right_node)
        options = branch(t, left, (left_node, run), (left_node, None), name == "or").args
        right = options[name == "or"]
        return t.operator(node, name, left, right)
    right = t.evaluate(right_node)
    if isinstance(left, ExpectTarget):
        return compare_target(t, node, left, name, right)
    if name == "<<" or isinstance(left, Matcher):
        return send(t, node, left, name, (right,), NO_KEYWORDS, None)
    return t.operator(node, name, left, right)


def _unary(t: RubyTracer, node: Node) -> Value:
    name = t.text(node.children[0])
    operands = nodes.code_in(node.named_children)
    if name == "defined?" or not operands:
        return t.unknown(node, t.text(node))
    operand = t.evaluate(operands[0])
    if name == "-" and operand.name in ("integer", "float") and operand.form == "literal":
        return t.literal(node, operand.name, -operand.literal)  # type: ignore[operator]
    return t.operator(node, "not" if name == "!" else name, operand)


def _splat(t: RubyTracer, node: Node) -> Value:
    inner = statements(t, node.named_children, False)
    is_known_hash = inner.form == "mapping" and node.kind_id == nodes.HASH_SPLAT
    return inner if is_known_hash else t.operator(node, "splat", inner)


def _pattern_match(t: RubyTracer, node: Node) -> Value:
    """Evaluates `value => pattern`, which is a check, or `value in pattern`, which is none."""
    value = t.evaluate(node.named_children[0])
    if node.type == "match_pattern":
        t.assertion(node, "pattern", "=>", value, actual_at=node.named_children[0])
        return t.nothing
    return t.operator(node, "=~", value, t.unknown(node.named_children[-1]))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("parenthesized_statements", "begin", "then", "else", "do"), _sequence),
    **dict.fromkeys(("in", "pattern"), _sequence),
    **dict.fromkeys(("if", "unless", "elsif", "conditional"), _conditional),
    **dict.fromkeys(("if_modifier", "unless_modifier"), _conditional),
    **dict.fromkeys(("while", "until", "while_modifier", "until_modifier", "for"), _loop),
    **dict.fromkeys(("return", "next", "break", "retry", "redo"), _jump),
    **dict.fromkeys(("case", "case_match"), _case),
    **dict.fromkeys(("match_pattern", "test_pattern"), _pattern_match),
    **dict.fromkeys(("splat_argument", "hash_splat_argument"), _splat),
    "rescue_modifier": _rescue_modifier,
    "binary": _binary,
    "unary": _unary,
}
