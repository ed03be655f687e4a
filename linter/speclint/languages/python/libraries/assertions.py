"""The `assert` statement: what kind of check an expression makes."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.escape import escape_functions, reachable
from speclint.languages.python.libraries.dead_checks import is_uncalled_assertion, report_uncalled
from speclint.languages.python.libraries.doubles import is_recorded
from speclint.languages.python.scopes import dotted
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.literals import pattern
from speclint.languages.python.tracer import Executor, PythonTracer
from speclint.model.source import Extent
from speclint.model.steps import Assertion, MatcherKind
from speclint.model.tests import Trace
from speclint.model.values import Call, Value

_COMPARISONS: dict[str, tuple[MatcherKind, bool]] = {
    "==": ("equality", False),
    "!=": ("equality", True),
    "is": ("identity", False),
    "is not": ("identity", True),
    "in": ("containment", False),
    "not in": ("containment", True),
    "<": ("ordering", False),
    "<=": ("ordering", False),
    ">": ("ordering", False),
    ">=": ("ordering", False),
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_NOT_EMPTY = {(">", 0), (">=", 1), ("!=", 0)}
_BUILTIN_CHECKS: dict[str, MatcherKind] = {
    "isinstance": "type",
    "issubclass": "type",
    "hasattr": "shape",
    "callable": "shape",
}
_SEARCHES = ("search", "match", "fullmatch")


def _assert(t: PythonTracer, node: Node) -> None:
    children = node.named_children
    if len(children) > 1 or children[0].kind_id in g.EXTRAS:
        children = g.operands(node)
    test = children[0]
    parts = test.children if test.kind_id == g.COMPARISON else ()
    if len(parts) == 3:  # by far the commonest
        left, sign, right = parts
        left_value, other = t.evaluate(left), t.evaluate(right)
        made = [compare(t, node, sign.type, left_value, other, False, left, right)]
    else:
        value = t.evaluate(test)
        if is_uncalled_assertion(value):
            report_uncalled(t, node, value)
            return
        made = check(t, node, value, False, test)
    sides = [side for each in made for side in (each.actual, *each.expected) if side]
    escape_functions(t, [value for value in reachable(t, sides) if value.name], None)
    if len(children) > 1:
        message = _message(t, children[1])
        for assertion in made:
            assertion.message = message
    if made[0].kind == "failure":
        t.ended = "raise"


def _message(t: PythonTracer, node: Node) -> Value:
    """Returns an assertion's message. It runs only on failure, so its calls are no steps."""
    if node.kind_id == g.STRING and b"(" not in t.code(node):
        return t.evaluate(node)
    trace, t.trace = t.trace, Trace()
    message = t.evaluate(node)
    t.trace, t.ended = trace, None
    return message


def check(
    t: PythonTracer,
    at: Extent,
    value: Value,
    negated: bool,
    written: Node | None,
    matcher: str = "assert",
) -> list[Assertion]:
    """Returns the assertions that a value is true, or with `negated` false. `written` spells it."""
    written = written and g.unwrapped(written)
    name, args = value.name, value.args if value.form in ("operator", "call") else ()
    if value.form == "operator":
        nodes: Sequence[Node | None] = (
            g.operands(written) if written and written == value.at else ()
        )
        if len(nodes) != len(args):
            nodes = [None] * len(args)
        if name == "not":
            return check(t, at, args[0], not negated, nodes[0], matcher)
        if name == ("or" if negated else "and"):
            pairs = list(zip(args, nodes, strict=True))
            last = args[-1]
            is_empty = last.form in ("list", "mapping") and not last.args
            is_plain = last.form == "literal" or is_empty
            if is_plain and bool(last.literal) != negated:  # `not (note or "")`
                del pairs[-1]
            return [
                made_check
                for arg, node in pairs
                for made_check in check(t, at, arg, negated, node, matcher)
            ]
        if name in _COMPARISONS:
            return [compare(t, at, name, args[0], args[1], negated, nodes[0], nodes[1])]
    elif isinstance(value, Call) and (made := _check_call(t, at, value, negated, written)):
        return made
    elif value.form == "literal" and bool(value.literal) == negated and written == value.at:
        return [t.assertion(at, "failure", matcher, None)]
    kind: MatcherKind = (
        "interaction" if t.state.has_doubles and is_recorded(value) else "truthiness"
    )
    return [t.assertion(at, kind, matcher, value, (), negated, written)]


def _check_call(
    t: PythonTracer, at: Extent, call: Call, negated: bool, written: Node | None
) -> list[Assertion]:
    name, args, receiver = call.name, call.args, call.receiver
    if not args:
        return []
    first = None
    if written is not None and written == call.at and written.kind_id == g.CALL:
        arguments = g.part(written, g.ARGUMENTS)
        first = arguments if arguments.kind_id == g.GENERATOR else g.operands(arguments)[0]
    if receiver is None and call.callee == "builtin":
        if name in _BUILTIN_CHECKS:
            return [t.assertion(at, _BUILTIN_CHECKS[name], name, args[0], args[1:], negated, first)]
        if name == "len":
            return [t.assertion(at, "presence", name, args[0], (), negated, first)]
        is_of_lists = any(item.form in ("list", "comprehension") for item in args[0].args)
        is_each = name == ("any" if negated else "all") and not is_of_lists
        if is_each and args[0].form == "comprehension":
            return _check_each(t, at, args[0], negated)
    elif name in ("startswith", "endswith") and receiver is not None:
        return [t.assertion(at, "containment", name, receiver, args[:1], negated, written)]
    elif name in _SEARCHES and dotted(call) == f"re.{name}" and len(args) > 1:
        return [
            t.assertion(at, "pattern", name, args[1], (_searched(name, args[0]),), negated, written)
        ]
    elif name in _SEARCHES and receiver is not None and receiver.form == "pattern":
        return [
            t.assertion(at, "pattern", name, args[0], (_searched(name, receiver),), negated, first)
        ]
    return []


def _searched(method: str, expression: Value) -> Value:
    """Returns a regular expression, with the anchors that `fullmatch` implies."""
    found = pattern(expression)
    if method != "fullmatch" or found.form != "pattern" or not isinstance(found.literal, str):
        return found
    whole = rf"\A(?:{found.literal})\Z"
    return Value(
        "pattern", found.origin, found.at, found.context, found.name, whole, None, found.args
    )


def _check_each(t: PythonTracer, at: Extent, items: Value, negated: bool) -> list[Assertion]:
    collection = items.receiver
    assert collection is not None
    # In `all(key in result for key in expected)`, the collection is not what is checked.
    if collection.origin != items.origin:
        context = t.guard(t.new_guard("loop", at, collection))
        made = check(t, at, items.args[0], negated, None, "all")
        t.context = context
        return made
    made = check(t, at, items.args[0], negated, None, "all")
    for assertion in made:
        sides = (assertion.actual, *assertion.expected)
        assertion.expected = tuple(
            side for side in sides if side and not _is_from(side, collection)
        )
        assertion.each, assertion.actual = True, collection
    return made


def _is_from(value: Value, collection: Value | None) -> bool:
    return any(part.form == "element" and part.receiver is collection for part in value.parts())


def compare(
    t: PythonTracer,
    at: Extent,
    sign: str,
    left: Value,
    right: Value,
    negated: bool,
    left_at: Extent | None,
    right_at: Extent | None,
    matcher: str = "",
) -> Assertion:
    kind, is_negative = _COMPARISONS.get(sign, ("equality", True))
    if kind == "containment" or (right.origin != "literal" and _is_expected(left, right)):
        left, right, left_at, sign = right, left, right_at, _MIRRORED.get(sign, sign)
    if left.form == "call" and left.receiver is None and len(left.args) == 1:
        if left.name == "len" and (sign, right.literal) in _NOT_EMPTY and not negated:
            if not (t.state.has_doubles and is_recorded(left)):
                return t.assertion(at, "presence", "len", left.args[0], (), False, left_at)
        elif (
            left.name == "type"
            and kind in ("equality", "identity")
            and right.name not in ("type", "object")
        ):
            kind, left = "type", left.args[0]
    if t.state.has_doubles and is_recorded(left):
        kind = "interaction"
    matcher = sign if kind == "ordering" or not matcher else matcher
    return t.assertion(at, kind, matcher, left, (right,), is_negative != negated, left_at)


def _is_expected(left: Value, right: Value) -> bool:
    """Returns whether a comparison is written the other way round, as in `assert 3 == total()`."""
    if left.origin == "literal" or left.form == "parameter":
        return right.form != "parameter" or left.origin == "literal"
    return (
        left.form == "constant"
        and right.form in ("call", "attribute")
        and (right.origin == "production")
    )


STATEMENTS: dict[str, Executor] = {"assert_statement": _assert}
