"""Blocks that must raise, warn or log, and the checks that are dead inside them."""

from collections.abc import Callable

from tree_sitter import Node

from speclint.interpret.functions import invoke
from speclint.interpret.values import is_splat
from speclint.languages.python.scopes import Function, Reference
from speclint.languages.python.syntax.control_flow import caught_names, failures_caught
from speclint.languages.python.syntax.literals import pattern
from speclint.languages.python.tracer import PythonTracer
from speclint.model.context import Catch
from speclint.model.source import Extent
from speclint.model.steps import Assertion, MatcherKind
from speclint.model.values import Call, Matcher, Value

# How many arguments say what is expected, before the function to call.
_RAISING = {"raises": 1, "raisesregex": 2, "raisesregexp": 2, "raisesmessage": 2, "raisesgroup": 99}
_WARNING = {"warns": 1, "warnsregex": 2, "warnsmessage": 2, "deprecatedcall": 0}
_LOGGING = {"logs": 2, "nologs": 2, "numqueries": 1}
WATCHING = _RAISING | _WARNING | _LOGGING
_TYPE_KEYWORDS = ("expected_exception", "expected_warning", "exception")
_TEXT_KEYWORDS = ("match", "expected_regex", "expected_message")


class Expectation(Matcher):
    """What `raises(...)` and its like return: a check that waits for its block."""

    __slots__ = ("expected", "key")
    expected: tuple[Value, ...]
    key: str


def expect(t: PythonTracer, call: Call, key: str) -> Value:
    """Makes the expectation, and with a function among its arguments runs it at once."""
    args, keywords = call.args, call.keywords
    made = Expectation(
        "production",
        call.at,
        t.context,
        call.name,
        call.receiver,
        args,
        keywords,
        "framework",
        t.order,
    )
    made.key = key
    count = WATCHING.get(key, len(args))
    expected = [*args[:count], *(keywords[name] for name in _TYPE_KEYWORDS if name in keywords)]
    if count == 2 and key not in _LOGGING and len(expected) == 2:
        expected[1] = expected[1] if key.endswith("message") else pattern(expected[1])
        made.keywords = {**keywords, "match": expected[1]}
    if key == "deprecatedcall":
        expected.append(Reference(call.at, t.context, "DeprecationWarning", "builtin"))
    if len(args) <= count:
        texts = [keywords[name] for name in _TEXT_KEYWORDS if name in keywords]
        if texts and texts[0].name != "nil":
            expected.append(pattern(texts[0]))
            made.keywords = {**keywords, "match": expected[-1]}
    if expected and expected[0].form == "list" and expected[0].name == "tuple":
        expected[:1] = expected[0].args
    made.expected = tuple(expected)
    if any(map(is_splat, args)):  # the function to call may be among them
        t.assertion(call.at, "other", call.name, None)
        return t.unknown(call.at)
    if len(args) <= count:
        if _is_dropped_by_and(call.at):
            t.dead(call.at, "no-block", made)
        return made
    function, given = args[count], args[count + 1 :]

    def run() -> Value:
        if isinstance(function, Function):
            return invoke(t, call.at, function, given, keywords)
        owner, name = function.receiver, function.name
        if isinstance(function, Reference):
            owner, name = function.split()
        return t.call(call.at, name, owner, given, keywords, "production", "production")

    under(t, made, call.at, call.at, run)
    return Value("unknown", "production", call.at, t.context, "exception")


def _is_dropped_by_and(node: Extent) -> bool:
    """Returns True for `a` in `with a and b:`, which enters only `b`."""
    joined = node.parent if isinstance(node, Node) else None
    if joined is None or joined.type != "boolean_operator" or joined.children[0] != node:
        return False
    is_entered = joined.parent is not None and joined.parent.type in ("with_item", "as_pattern")
    return is_entered and joined.children[1].type == "and"


def under(
    t: PythonTracer,
    expectation: Expectation,
    at: Extent,
    action: Extent,
    run: Callable[[], Value | None],
) -> Assertion:
    """Runs the action of an expectation, then records the check."""
    raises = expectation.key in _RAISING
    start = len(t.trace.calls)
    context = t.guard(
        _raising_block(t, expectation, at) if raises else t.new_guard("action", at, expectation)
    )
    result = run()
    if result is None and len(t.trace.calls) > start:
        result = t.trace.calls[-1]
    t.context = context
    if raises and t.ended != "skip":  # what would have left the block has raised instead
        t.ended = None
    block = Value("function", "production", action, context, args=(result,) if result else ())
    kind: MatcherKind = "raises" if raises else "other"
    assertion = t.assertion(at, kind, expectation.name, block, expectation.expected, False, action)
    assertion.chain, assertion.message = (expectation,), expectation.keywords.get("msg")
    assertion.failure = "assertion" if expectation.name.startswith(("assert", "fail")) else "runner"
    return assertion


def _raising_block(t: PythonTracer, expectation: Expectation, at: Extent) -> Catch:
    caught = caught_names(expectation.expected)
    # An error that a parameter or a variable gives may be any.
    is_known = bool(caught) or all(value.form == "call" for value in expectation.expected[:1])
    catches = failures_caught(caught if is_known else ["BaseException"])
    block = Catch("raises", t.context.frame, at, caught, catches)
    block.subject = expectation
    return block


def warn_as_error(t: PythonTracer, at: Extent, name: str) -> None:
    check = t.assertion(at, "other", name, None)
    check.chain, check.failure = (t.matcher(at, name),), "deferred"
