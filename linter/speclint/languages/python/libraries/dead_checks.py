"""Expressions that are written as checks, and whose result nothing looks at."""

import builtins
import re

from tree_sitter import Node

from speclint.languages.python.libraries.doubles import INVENTED, is_mock, is_recorded
from speclint.languages.python.scopes import Instance, Reference, TestSelf, dotted, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.tracer import Tracer
from speclint.model.values import NO_KEYWORDS, Call, Value
from speclint.model.verdicts import Edit, Fix, Rewrite

MOCK_ASSERTION = re.compile(
    r"assert_(?:not_(?:called|awaited)|(?:called|awaited)(?:_once)?(?:_with)?"
    r"|any_(?:call|await)|has_(?:calls|awaits))"
)
_COMPARING = frozenset({"==", "!=", "is", "is not", "in", "not in", "<", "<=", ">", ">="})
_BUILTIN_PREDICATES = frozenset({"isinstance", "issubclass", "callable"})
_PREDICATES = frozenset(
    """startswith endswith allclose isclose array_equal array_equiv equals issubset issuperset
    isdisjoint""".split()
)
# `is_valid` often validates, and raises.
_QUESTION = re.compile(r"(?:is|has|can)_(?!valid)\w+|exists")
_ABOUT_ERRORS = re.compile(rb"(?i)rais|crash|error|exception|throw|fail|smoke|hang")
_OPERATOR_METHODS = "__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __contains__ __bool__".split()
_EXCEPTIONS = frozenset(
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
)
_ON_PURPOSE = re.compile(
    rb"#.*(?:B015|B018|pointless|expression-not-assigned|unused-?expr|type: *ignore"
    rb"|(?:not|n't|no|never|without) +(?:\w+ +)?"
    rb"(?:rais|crash|error|exception|throw|fail|warn|segf))",
    re.IGNORECASE,
)


def check_discarded(t: Tracer, node: Node, value: Value) -> None:
    """A statement that is only an expression."""
    if isinstance(value, Call):
        if value.at is node or value.at == node or value.at == _inner(node):
            _check_call(t, node, value)
    elif value.at != _inner(node) and node.kind_id != g.IDENTIFIER:
        return
    elif is_uncalled_assertion(value):
        report_uncalled(t, node, value)
    elif (_is_comparison(value) and not _is_for_effect(t, node, value)) or (
        value.form == "attribute" and value.name == "called" and is_recorded(value)
    ):
        t.dead(node, "discarded", value, _assert_fix(t, node, value))
    elif value.origin != "literal" and value.form in ("attribute", "operator", "constant"):
        # It is there to be run: a property, or an operator that is meant to raise.
        owner, name = (
            value.split() if isinstance(value, Reference) else (value.receiver, value.name)
        )
        t.call(node, name, owner, value.args, NO_KEYWORDS, "production", value.origin)


def check_returned(t: Tracer, statement: Node, node: Node, value: Value) -> None:
    is_question = isinstance(value, Call) and _QUESTION.fullmatch(value.name)
    if value.at == _inner(node) and value.form != "list" and (is_question or _is_comparison(value)):
        is_last = not t.context.guards
        t.dead(statement, "discarded", value, _assert_fix(t, statement, value) if is_last else None)


def _inner(node: Node) -> Node:
    node = g.unwrapped(node)
    return g.unwrapped(g.operands(node)[0]) if node.type == "await" else node


def _check_call(t: Tracer, node: Node, call: Call) -> None:
    name = call.name
    if call.order < 0:
        # `pytest.raises(Error)`, without its `with`
        if hasattr(call, "expected") and not t.is_behind("raises", "action"):
            t.dead(node, "no-matcher", call)
    elif name in _EXCEPTIONS or (name.endswith(("Error", "Exception")) and name[0].isupper()):
        is_builtin = call.callee == "builtin" and name in _EXCEPTIONS
        innermost = t.context.guards[-1].kind if t.context.guards else None
        if (is_builtin or innermost == "handler") and not t.is_behind("raises", "action"):
            fix = Fix("Raise it", rewrite=Rewrite("raise", t.span(node)))
            t.dead(node, "unraised", call, fix)
    elif name in INVENTED and call.receiver is not None and is_mock(call.receiver):
        member = t.span(g.part(g.part(_inner(node), g.CALLEE), g.MEMBER))
        fix = Fix(f"Call `assert_{name}`", (Edit(member, f"assert_{name}"),))
        t.dead(node, "discarded", call, fix)
    elif name in ("expect", "assert_that") and len(call.args) == 1:
        if dotted(call).startswith(("playwright", "expects.")):
            t.dead(node, "no-matcher", call)
    elif (_is_comparison(call) or _is_last_word(t, node, call)) and not _is_for_effect(
        t, node, call
    ):
        t.dead(node, "discarded", call, _assert_fix(t, node, call))


def _is_last_word(t: Tracer, node: Node, call: Call) -> bool:
    """Whether a test with no check ends on a predicate, whose effect nothing could then see."""
    if call.callee != "production" or not _QUESTION.fullmatch(call.name):
        return False
    if t.context.guards or t.context.frame.kind != "body" or t.has_own_checks():
        return False
    test = t.scope.node
    is_last = g.operands(g.part(test, g.BODY))[-1].end_byte == node.end_byte
    return is_last and not _ABOUT_ERRORS.search(t.data, *test.byte_range)


def _is_comparison(value: Value) -> bool:
    name = value.name
    if value.form == "operator":
        if name == "not":
            return True
        if name in ("and", "or"):  # but `a == b or fail()` is a check
            return all(map(_is_comparison, value.args))
        return name in _COMPARING
    if value.form == "list":
        return name == "tuple" and bool(value.args) and _is_comparison(value.args[0])
    if not isinstance(value, Call):
        return False
    if value.receiver is None and value.callee == "builtin":
        if name in ("all", "any") and value.args:
            items = value.args[0]
            return _is_comparison(items.args[0] if items.form == "comprehension" else items)
        return name in _BUILTIN_PREDICATES
    if name in ("all", "any") and value.receiver is not None:  # `(a == b).all()`, `np.all(a == b)`
        return _is_comparison(value.args[0] if value.args else value.receiver)
    return (name in _PREDICATES and bool(value.args)) or dotted(value) == "pytest.approx"


def _is_for_effect(t: Tracer, node: Node, value: Value) -> bool:
    """Whether the comparison is what raises or warns, or its author says that it must not."""
    for guard in t.context.guards:
        if guard.kind in ("raises", "try"):
            return True
        if guard.kind == "action" and not _compares_a_result(value):
            return True
    operands = [item for one in value.args for item in (one.args if one.form == "list" else (one,))]
    if value.form == "operator" and any(map(_has_own_operators, operands)):
        return True
    statement = node if node.kind_id == g.EXPRESSION else node.parent
    is_alone = statement and statement.parent and statement.parent.named_child_count == 1
    if t.deferred and is_alone:
        return True
    end = t.data.find(b"\n", node.end_byte)
    start = t.data.rfind(b"\n", 0, max(t.data.rfind(b"\n", 0, node.start_byte), 0))
    return _ON_PURPOSE.search(t.data, max(start, 0), end if end >= 0 else len(t.data)) is not None


def _has_own_operators(value: Value) -> bool:
    """An object that the test has given `__eq__` or the like is compared to see that run."""
    if value.form == "double":
        return value.name == "MagicMock"
    return isinstance(value, Instance) and any(map(value.cls.member, _OPERATOR_METHODS))


def _compares_a_result(value: Value) -> bool:
    """`load(x) == 3`: inside `warns`, it is the call that warns."""
    if value.name != "==" or value.form != "operator":
        return False
    left, right = value.args
    is_written_here = left.at.start_byte == value.at.start_byte and left.form == "call"
    return is_written_here and right.origin == "literal" and not left.name[:1].isupper()


def _assert_fix(t: Tracer, node: Node, value: Value) -> Fix | None:
    if value.name == "approx":
        return None
    if value.form == "list" and (len(value.args) > 2 or any(map(_is_comparison, value.args[1:]))):
        return None
    return Fix("Assert it", rewrite=Rewrite("assert", t.span(node)))


def is_uncalled_assertion(value: Value) -> bool:
    if value.form == "attribute":
        if isinstance(value.receiver, TestSelf):
            return re.match(r"assert[A-Z]|fail$", value.name) is not None
        return MOCK_ASSERTION.fullmatch(value.name) is not None
    if isinstance(value, Reference):
        return value.name == "pytest.fail" or bool(MOCK_ASSERTION.fullmatch(last_name(value)))
    return False


def report_uncalled(t: Tracer, node: Node, value: Value, fixable: bool = True) -> None:
    fix = None
    needs_arguments = value.name.endswith(("_with", "_call", "_await", "_calls", "_awaits"))
    if fixable and not needs_arguments and not re.match("assert[A-Z]", value.name):
        fix = Fix("Call it", rewrite=Rewrite("call", t.span(node)))
    t.dead(node, "uncalled-mock", value, fix)
