"""Slips in the use of mock, asyncio and unittest, which leave a check or an action undone."""

from collections.abc import Iterator
from difflib import get_close_matches

from tree_sitter import Node

from speclint.interpret.dead_checks.marking import Dead, dead_assertion, own_assertions
from speclint.languages.python.libraries.doubles import is_mock
from speclint.languages.python.scopes import Instance, dotted
from speclint.languages.python.syntax import grammar as g
from speclint.model.context import Guard
from speclint.model.steps import Assertion, DeadCheck
from speclint.model.tests import Trace
from speclint.model.values import Call
from speclint.model.verdicts import Edit, Fix

MOCK_ASSERTIONS = """assert_called assert_called_once assert_called_with assert_called_once_with
    assert_not_called assert_any_call assert_has_calls assert_awaited assert_awaited_once
    assert_awaited_with assert_awaited_once_with assert_not_awaited assert_any_await
    assert_has_awaits""".split()
_BY_WORDS = {frozenset(name.split("_")): name for name in MOCK_ASSERTIONS}
_WORDS = sorted({word for words in _BY_WORDS for word in words})
_COROUTINES = frozenset(
    "asyncio.sleep asyncio.wait asyncio.wait_for asyncio.to_thread anyio.sleep trio.sleep".split()
)
_ASYNC_EXPECT = "playwright.async_api.expect"
_NOT_CALLABLE = frozenset({"TypeError", "Exception"})


def misspelt_assertions(trace: Trace) -> Iterator[Dead]:
    """Yields the calls that a mock takes for one more method, and assignments to its assertions."""
    for check in trace.assertions:
        call = check.chain[0] if check.kind == "other" and check.chain else None
        is_foreign = call and call.receiver and not isinstance(call.receiver, Instance)
        if call and is_foreign and (meant := _assertion_meant(call.name)):
            yield Dead(_misspelt(call, meant, check.order), check)
        elif check.matcher in ("assert_has_calls", "assert_has_awaits") and _expects_none(check):
            yield Dead(DeadCheck(check.at, check.context, check.order, "no-calls"), check)
    for call in trace.calls:
        if call.use == "discarded" and call.receiver is not None and is_mock(call.receiver):
            meant = _assertion_meant(call.name) or _assertion_meant(f"assert_{call.name}")
            if meant or (call.stub is None and "called" in call.name.lower()):
                yield Dead(_misspelt(call, meant, call.order))
    for double in trace.doubles:
        is_replaced = any(value.origin != "literal" for value in double.returns)
        if double.method.rpartition(".")[2] in MOCK_ASSERTIONS and not is_replaced:
            yield Dead(DeadCheck(double.at, double.context, double.order, "assigned-mock"))


def dropped_coroutines(trace: Trace) -> Iterator[Dead]:
    """Yields the coroutines that a statement makes and throws away."""
    for statement in trace.statements:
        call = statement.value
        if not isinstance(call, Call) or call.use != "discarded" or not call.in_body:
            continue
        is_check = call.receiver is not None and dotted(call.receiver) == _ASYNC_EXPECT
        is_watched = any(guard.kind in ("raises", "action") for guard in call.guards)
        if (is_check or dotted(call) in _COROUTINES) and not is_watched:
            live = next((check for check in trace.assertions if call in check.chain), None)
            yield Dead(DeadCheck(call.at, call.context, call.order, "never-awaited"), live)


def called_too_early(trace: Trace) -> Iterator[Dead]:
    """Yields `assertRaises(TypeError, f(x))`, which passes as the result cannot be called."""
    for check in trace.assertions:
        if _calls_a_result(check):
            dead = DeadCheck(check.at, check.context, check.order, "called-early")
            dead.doubt = "may-be-callable"
            yield Dead(dead, check)


def checks_in_threads(trace: Trace) -> Iterator[Dead]:
    """Yields the first check of a test whose every check runs in a thread of its own."""
    checks = own_assertions(trace)
    if checks and all(any(map(_starts_a_thread, check.guards)) for check in checks):
        first = checks[0]
        yield dead_assertion(first, "in-thread", None, first.frame, "may-be-reported")


def _starts_a_thread(guard: Guard) -> bool:
    starter = guard.subject if guard.kind == "callback" else None
    return starter is not None and dotted(starter) == "threading.Thread"


def _expects_none(check: Assertion) -> bool:
    calls = check.expected[0] if check.expected else None
    is_empty = calls is not None and calls.form == "list" and not calls.args
    return is_empty and check.span.contains(check.expected[0].span)


def _calls_a_result(check: Assertion) -> bool:
    given = check.chain[0].args if check.kind == "raises" and check.chain else ()
    if len(given) != 2 or given[0].name not in _NOT_CALLABLE or not isinstance(given[1], Call):
        return False
    return given[1].callee == "production" and check.span.contains(given[1].span)


def _assertion_meant(name: str) -> str:
    """Returns the mock's assertion that has the same words, but for their order or a typo."""
    if "cal" not in name and "await" not in name:
        return ""
    words = [(get_close_matches(word, _WORDS, 1, 0.8) or [word])[0] for word in name.split("_")]
    return _BY_WORDS.get(frozenset(words), "")


def _misspelt(call: Call, meant: str, order: int) -> DeadCheck:
    check = DeadCheck(call.at, call.context, order, "misspelt-mock", None, call)
    callee = g.part(call.at, g.CALLEE) if isinstance(call.at, Node) else None
    takes_arguments = meant.endswith(("_with", "_call", "_await", "_calls", "_awaits"))
    fits = takes_arguments or not (call.args or call.keywords)
    if meant and fits and callee and callee.kind_id == g.ATTRIBUTE:
        member = call.frame.source.span(g.part(callee, g.MEMBER))
        check.fix = Fix(f"Call `{meant}`", (Edit(member, meant),))
    return check


SLIPS = (misspelt_assertions, dropped_coroutines, called_too_early, checks_in_threads)
