"""Blocks that must raise, warn or log, and the checks that are dead inside them."""

from collections.abc import Callable

from tree_sitter import Node

from speclint.languages.python.scopes import Function, Reference
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.control_flow import CATCHES_FAILURES, caught_names
from speclint.languages.python.syntax.functions import invoke
from speclint.languages.python.syntax.literals import pattern
from speclint.languages.python.tracer import Tracer
from speclint.model.context import Frame
from speclint.model.source import Extent
from speclint.model.steps import Assertion, Binding, MatcherKind
from speclint.model.values import NO_KEYWORDS, Call, Value
from speclint.model.verdicts import Fix, Rewrite

# How many arguments say what is expected, before the function to call.
_RAISING = {"raises": 1, "raisesregex": 2, "raisesregexp": 2, "raisesmessage": 2, "raisesgroup": 99}
_WARNING = {"warns": 1, "warnsregex": 2, "warnsmessage": 2, "deprecatedcall": 0}
_TYPE_KEYWORDS = ("expected_exception", "expected_warning", "exception")
_TEXT_KEYWORDS = ("match", "expected_regex", "expected_message")
_RUNS_CODE = ("production", "unresolved")


class Expectation(Call):
    """What `raises(...)` and its like return: a check that waits for its block."""

    __slots__ = ("expected", "key")
    expected: tuple[Value, ...]
    key: str


def expectation_kind(key: str) -> MatcherKind | None:
    return "raises" if key in _RAISING or key in _WARNING else None


def expect(t: Tracer, call: Call, key: str) -> Value:
    """Makes the expectation, and with a function among its arguments runs it at once."""
    args, keywords = call.args, call.keywords
    made = Expectation(
        "production", call.at, t.context, call.name, call.receiver, args, keywords, "framework", -1
    )
    made.key = key
    count = (_RAISING | _WARNING).get(key, len(args))
    expected = [*args[:count], *(keywords[name] for name in _TYPE_KEYWORDS if name in keywords)]
    if count == 2 and len(expected) == 2:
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
    if len(args) <= count:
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


def under(
    t: Tracer, expectation: Expectation, at: Extent, action: Extent, run: Callable[[], Value | None]
) -> Assertion:
    """Runs the action of an expectation, then records the check."""
    raises = expectation.key in _RAISING
    start = len(t.trace.calls)
    context = t.guard(t.new_guard("raises" if raises else "action", at, expectation))
    result = run()
    if result is None and len(t.trace.calls) > start:
        result = t.trace.calls[-1]
    t.context = context
    if raises and t.ended != "skip":  # what would have left the block has raised instead
        t.ended = None
    block = Value("function", "production", action, context, args=(result,) if result else ())
    kind = expectation_kind(expectation.key) or "other"
    assertion = t.assertion(at, kind, expectation.name, block, expectation.expected, False, action)
    assertion.chain = (expectation,)
    return assertion


def run_raising(t: Tracer, expectation: Expectation, body: Node) -> None:
    """Runs the block of a `raises`, and kills the checks that follow the call that raises."""
    statements = g.operands(body)
    if len(statements) == 1 or expectation.key not in _RAISING:
        t.execute(body)
        return
    names = caught_names(expectation.expected)
    # The check itself may be what is expected to fail.
    may_be_a_check = bool(names & CATCHES_FAILURES) or any(
        one.form not in ("constant", "class", "pattern", "literal", "template", "call")
        for one in expectation.expected[:1]
    )
    raiser: Node | None = None
    is_action = False
    after: list[tuple[Node, Assertion]] = []
    frame, depth = t.context.frame, len(t.context.guards)
    for statement in statements:
        start = len(t.trace.steps)
        t.execute(statement)
        steps = t.trace.steps[start:]
        checks = [
            one for one in steps if isinstance(one, Assertion) and _is_direct(one, frame, depth)
        ]
        calls = [one for one in steps if isinstance(one, Call)]
        if t.ended == "raise" and not checks:
            return
        reads_error = any(_is_about(one, expectation) for one in checks)
        if not checks and _may_raise(statement, calls):
            raiser, after = statement, []
            is_action = not isinstance(steps[-1] if steps else None, Binding)
        elif raiser and (reads_error or not may_be_a_check):
            checks = [one for one in checks if one.kind != "failure"]
            is_harmless = _cannot_raise(calls, checks, is_action) and not _raises_its_own(checks)
            is_harmless &= statement is not statements[-1] or not any(map(_is_productions, checks))
            if reads_error or (is_harmless and not _is_lookup_expected(names, checks)):
                after += [(statement, one) for one in checks]
            else:
                after = []
        if t.ended:
            break
    _kill(t, raiser, after)


def _kill(t: Tracer, raiser: Node | None, after: list[tuple[Node, Assertion]]) -> None:
    for index, (statement, assertion) in enumerate(after):
        assert raiser is not None
        check = t.kill(assertion, "after-raise", t.span(raiser).first_line())
        if index == 0 and statement.start_point.row > raiser.end_point.row:
            rewrite = Rewrite("move-out-of-raises", t.span(statement))
            check.fix = Fix("Move it after the `with` block", rewrite=rewrite)


def _is_productions(check: Assertion) -> bool:
    """The code under test may have an `assert_` method of its own, which is there to raise."""
    owner = check.chain[0].receiver if check.kind == "other" and check.chain else None
    return owner is not None and owner.form != "constant" and owner.origin == "production"


def _is_direct(assertion: Assertion, frame: Frame, depth: int) -> bool:
    """Whether the statement itself checks, and not a callback or the helper that will raise."""
    guards = assertion.guards[depth:]
    return assertion.frame is frame and not any(guard.kind == "callback" for guard in guards)


def _may_raise(statement: Node, calls: list[Call]) -> bool:
    if statement.kind_id == g.EXPRESSION:
        kind = statement.named_children[0].kind_id
        if kind != g.CALL:
            return bool(calls) or kind != g.ASSIGNMENT
        if calls and calls[-1].name in ("print", "debug"):
            return False
    return any(call.origin != "literal" for call in calls)


def _cannot_raise(calls: list[Call], checks: list[Assertion], is_action: bool) -> bool:
    """Whether a statement is there to check, and is not itself the operation that raises."""
    if not is_action:  # behind an assignment, even reading an attribute may be what raises
        return not calls and all(not one.actual or one.actual.form != "attribute" for one in checks)
    only_reads = all(map(_only_reads, calls))
    compares = all(one.kind == "interaction" or one.expected for one in checks)
    return only_reads and compares and not any(one.kind == "raises" for one in checks)


def _raises_its_own(checks: list[Assertion]) -> bool:
    """A call such as `raise_for_status` checks by raising its library's error."""
    return any(one.kind == "other" and "assert" not in one.matcher.lower() for one in checks)


def _only_reads(call: Call) -> bool:
    if call.callee not in _RUNS_CODE:
        return call.name not in ("next", "list") or call.origin != "production"
    is_method = call.receiver is not None and call.receiver.form != "constant"
    return call.name == "[]" or (is_method and not call.args)


def _is_lookup_expected(names: set[str], checks: list[Assertion]) -> bool:
    """Whether a check reads an attribute or an item, and a missing one is the expected error."""
    for value in [part for one in checks if one.actual for part in one.actual.chain()]:
        if value.form == "attribute" and "AttributeError" in names:
            return True
        if value.name == "[]" and names & {"KeyError", "IndexError", "LookupError"}:
            return True
    return False


def _is_about(assertion: Assertion, expectation: Expectation) -> bool:
    sides = (assertion.actual, *assertion.expected)
    return any(part is expectation for side in sides if side for part in side.parts())


def warn_as_error(t: Tracer, at: Extent, name: str) -> None:
    t.assertion(at, "other", name, None).chain = (
        Call("unknown", at, t.context, name, None, (), NO_KEYWORDS, "framework", -1),
    )
