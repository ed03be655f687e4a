"""What every assertion library shares: recording a check, and running a block that must throw."""

from typing import NamedTuple

from tree_sitter import Node

from speclint.interpret.escape import escape_functions
from speclint.languages.javascript.scopes import Arguments, Function
from speclint.languages.javascript.syntax.functions import run
from speclint.languages.javascript.tracer import ANY_FAILURE, Tracer
from speclint.model.context import Catch
from speclint.model.steps import Assertion, MatcherKind
from speclint.model.values import Scalar, Value

_LITERALS: dict[str, tuple[str, Scalar]] = {
    "undefined": ("nil", None),
    "null": ("null", None),
    "true": ("boolean", True),
    "false": ("boolean", False),
}


class Signature(NamedTuple):
    """What a matcher or an assertion function checks."""

    kind: MatcherKind
    negated: bool = False
    operands: int = 1  # how many expected values it takes; what follows them is a message
    implied: str = ""  # the literals that it compares with, an ordering's operator, or `length`


def table(*rows: tuple[str, Signature]) -> dict[str, Signature]:
    return {name: signature for names, signature in rows for name in names.split()}


def check(
    t: Tracer,
    at: Node,
    name: str,
    signature: Signature,
    actual: Value,
    args: Arguments,
    negated: bool = False,
    actual_at: Node | None = None,
) -> Assertion:
    """Records a check of a value, and returns it."""
    kind, expected = signature.kind, args[: signature.operands]
    negated ^= signature.negated
    if kind == "ordering":
        name = signature.implied
    elif signature.implied == "length":
        actual = Value("attribute", actual.origin, at, t.context, "length", None, actual)
    elif signature.implied:
        expected = tuple(t.literal(at, *_LITERALS[word]) for word in signature.implied.split())
    if kind == "raises":
        return _raises(t, at, name, actual, expected, negated)
    if kind == "interaction":
        return _interaction(t, at, name, actual, args, negated)
    if kind == "type" and expected and expected[0].name == "Object":
        expected = ()  # here not everything is one
    if kind == "other":
        escape_functions(t, (actual, *args), None)
    step = t.assertion(at, kind, name, actual, expected, negated, actual_at)
    if actual.form in ("literal", "template") or actual.name == "exception":
        _read_marker(t, step, actual)
    elif actual.receiver is not None and actual.receiver.form == "double":
        _read_spy_property(step, actual, actual.receiver)
    return step


def fail(t: Tracer, at: Node, name: str) -> Assertion:
    return t.assertion(at, "failure", name, None)


def opaque_check(t: Tracer, at: Node, name: str, subject: Value) -> Assertion:
    """Records a call that throws if something is wrong. To catch that error is no fault."""
    step = t.assertion(at, "other", name, subject)
    step.failure = "error"
    return step


def _raises(
    t: Tracer, at: Node, name: str, code: Value, expected: Arguments, negated: bool
) -> Assertion:
    if isinstance(code, Function) and negated:
        run(t, at, code, (), t.new_guard("action", at))
    elif isinstance(code, Function):
        caught = tuple(e.name.rpartition(".")[2] for e in expected if e.form == "constant")
        is_narrow = bool(caught) and caught[0] != "Error" and "Assert" not in caught[0]
        catches = frozenset() if is_narrow else ANY_FAILURE
        run(t, at, code, (), Catch("raises", t.context.frame, at, caught, catches))
    escape_functions(t, expected, None)
    return t.assertion(at, "raises", name, code, () if negated else expected, negated)


def _interaction(
    t: Tracer, at: Node, name: str, mock: Value, args: Arguments, negated: bool
) -> Assertion:
    is_never = name.endswith(("Times", "callCount")) and bool(args) and args[0].literal == 0
    step = t.assertion(at, "interaction", name, mock, args, negated != is_never)
    step.chain = (t.matcher(at, name, None, args),)
    return step


def _holds(step: Assertion, value: Scalar) -> bool | None:
    """Returns whether a check passes for a plain value, or None if that is not known."""
    if step.kind == "truthiness":
        return bool(value) != step.negated
    if step.kind not in ("identity", "equality") or not step.expected:
        return None
    if any(expected.form != "literal" for expected in step.expected):
        return None
    return any(expected.literal == value for expected in step.expected) != step.negated


def _read_marker(t: Tracer, step: Assertion, actual: Value) -> None:
    """Tells apart the checks that only mark a place as one to reach, or not to reach."""
    if actual.name == "exception":
        is_failure = _holds(step, None) is True and (step.kind == "truthiness" or not step.negated)
    elif actual.frame is step.frame and step.span.contains(actual.span):
        is_failure = _holds(step, actual.literal) is False and actual.literal is not None
        is_text = actual.name == "string" and actual.literal != ""
        if step.kind == "truthiness" and is_text and not _is_followed_by_more(step, actual):
            step.actual = t.literal(actual.at, "boolean", True)  # `assert.ok("got here")`
        if t.is_counted:
            step.kind = "other"
    else:
        return
    if is_failure:
        step.kind, step.actual, step.expected, step.negated = "failure", None, (), False


def _is_followed_by_more(step: Assertion, actual: Value) -> bool:
    return step.span.source.data[actual.at.end_byte : step.at.end_byte].lstrip().startswith(b",")


def _read_spy_property(step: Assertion, actual: Value, spy: Value) -> None:
    """Makes `expect(spy.called).toBe(false)` a check on the spy's calls."""
    if (
        actual.name in ("called", "callCount")
        and (passes_unused := _holds(step, False)) is not None
    ):
        step.kind, step.actual, step.negated = "interaction", spy, passes_unused
