"""What Python's libraries make of a value that is thrown away, and the fixes for dead checks."""

import re

from tree_sitter import Node

from speclint.interpret.dead_checks import mark_dead_checks
from speclint.interpret.dead_checks.discarded import COMPARISONS
from speclint.languages.python.libraries.doubles import is_mock, is_recorded
from speclint.languages.python.libraries.expectations import Expectation
from speclint.languages.python.libraries.implicit_checks import add_implicit_checks
from speclint.languages.python.libraries.slips import MOCK_ASSERTIONS, SLIPS
from speclint.languages.python.scopes import Instance, Reference, TestSelf, dotted, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.tracer import PythonTracer
from speclint.model.steps import DeadCheck, Statement
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS, Call, Matcher, Value
from speclint.model.verdicts import Fix, Rewrite

_OPERATOR_METHODS = "__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __contains__ __bool__".split()
_NOT_BOOLEAN = ("approx", "isclose")  # the second gives an array for arrays
_AWAIT = g.kind("await")


def discard(t: PythonTracer, node: Node, value: Value) -> None:
    """Handles a statement that is only an expression."""
    node = computing_node(node)
    if is_uncalled_assertion(value) and (value.at == node or node.kind_id == g.IDENTIFIER):
        report_uncalled(t, node, value)
        return
    t.discard(value, node)
    if t.statement is None or t.statement.value is None:
        return
    t.statement.has_effect = _has_effect(value)
    if isinstance(value, Call):
        _check_call(t, node, value)
    elif value.form == "attribute" and value.name == "called" and is_recorded(value):
        t.dead(node, "discarded", value, Fix("Assert it", rewrite=Rewrite("assert", t.span(node))))
    elif value.origin != "literal" and value.form in ("attribute", "operator", "constant"):
        # It runs code: a property, or an operator's method.
        owner, name = (
            value.split() if isinstance(value, Reference) else (value.receiver, value.name)
        )
        t.call(node, name, owner, value.args, NO_KEYWORDS, "production", value.origin)


def computing_node(node: Node) -> Node:
    """Returns an expression without the parentheses and the `await` around it."""
    node = g.unwrapped(node)
    return g.unwrapped(g.operands(node)[0]) if node.kind_id == _AWAIT else node


def _check_call(t: PythonTracer, node: Node, call: Call) -> None:
    name = call.name
    if isinstance(call, Expectation):  # `pytest.raises(Error)`, without its `with`
        if not t.is_behind("raises", "action"):
            t.dead(node, "no-block", call)
    elif name in ("expect", "assert_that") and dotted(call).startswith(("playwright", "expects.")):
        t.dead(node, "no-matcher", call)


def _has_effect(value: Value) -> bool:
    """Returns whether it asserts, validates, or runs an operator that the test has defined."""
    if isinstance(value, Call):
        return isinstance(value, Matcher) or value.name.startswith("is_valid")
    operands = [item for arg in value.args for item in (arg.args if arg.form == "list" else (arg,))]
    return value.form == "operator" and any(map(_has_own_operators, operands))


def _has_own_operators(value: Value) -> bool:
    if value.form == "double":
        return value.name == "MagicMock"
    return isinstance(value, Instance) and any(map(value.cls.member, _OPERATOR_METHODS))


def finish_checks(trace: Trace) -> None:
    """Marks the dead checks of a finished trace, and gives them their fixes."""
    add_implicit_checks(trace)
    _add_fixes(mark_dead_checks(trace, *SLIPS))


def _add_fixes(checks: list[DeadCheck]) -> None:
    moved = set()  # one fix moves all that follows a raising call
    for check in checks:
        statement, cause = check.statement, check.cause
        if statement is None:
            continue
        if check.reason == "unraised":
            check.fix = Fix("Raise it", rewrite=Rewrite("raise", statement.span))
        elif check.reason == "discarded" and _can_be_asserted(statement):
            check.fix = Fix("Assert it", rewrite=Rewrite("assert", statement.span))
        elif check.reason == "after-raise" and cause and cause not in moved:
            moved.add(cause)
            if statement.span.line > cause.line and _leaves_only_one_manager(statement):
                rewrite = Rewrite("move-out-of-raises", statement.span)
                check.fix = Fix("Move it after the `with` block", rewrite=rewrite)


def _leaves_only_one_manager(statement: Statement) -> bool:
    """Returns False if a patch or the like would end, too, before the moved statement runs."""
    holder = statement.parent.at if statement.parent else None
    if not isinstance(holder, Node) or holder.type != "with_statement":
        return False
    return len(g.operands(holder.named_children[0])) == 1


def _can_be_asserted(statement: Statement) -> bool:
    value = statement.value
    if value is None or value.name in _NOT_BOOLEAN or (statement.ending and statement.guards):
        return False
    if value.form == "operator" and any(
        is_mock(side) and not is_recorded(side) for side in value.args[:1]
    ):
        return False  # `=` is as likely to be meant
    others = value.args[1:] if value.form == "list" else ()
    return len(others) <= 1 and not any(other.name in COMPARISONS for other in others)


def is_uncalled_assertion(value: Value) -> bool:
    if value.form == "attribute":
        if isinstance(value.receiver, TestSelf):
            return re.match(r"assert[A-Z]|fail$", value.name) is not None
        return value.name in MOCK_ASSERTIONS
    if isinstance(value, Reference):
        return value.name == "pytest.fail" or last_name(value) in MOCK_ASSERTIONS
    return False


def report_uncalled(t: PythonTracer, node: Node, value: Value, fixable: bool = True) -> None:
    fix = None
    needs_arguments = value.name.endswith(("_with", "_call", "_await", "_calls", "_awaits"))
    if fixable and not needs_arguments and not re.match("assert[A-Z]", value.name):
        fix = Fix("Call it", rewrite=Rewrite("call", t.span(node)))
    t.dead(node, "uncalled-mock", value, fix)
