"""Checks that run only if the code under test calls back, which nothing requires."""

from speclint import Assertion, Call, Fail, Guard, Related, Test, Unsure, has_role
from speclint_rules.smell._shared.steps import values_in

_QUESTION = "Which bug would let this test end without its callback having been called?"


def unrequired_callback(test: Test, checks: list[Assertion]) -> Fail | Unsure | None:
    """Returns a finding for a listener, and a question for any other callback that may be late."""
    language = test.span.source.roles
    if language is None or not language.has_event_loop or test.purpose != "test":
        return None
    takers = [_taker(test, check) for check in checks]
    first = next((check for check in checks if check.kind != "failure"), None)
    if first is None or None in takers or any(call.callee == "unresolved" for call in test.calls):
        return None
    taker = _taker(test, first)
    if taker is None or not test.span.contains(first.span):
        return None
    is_listener = all(
        call and has_role(call, "listener") and len(call.args) == 2 for call in takers
    )
    if not is_listener and not taker.span.contains(first.span):
        return None
    fault = Fail(
        taker.span.first_line(),
        "The only checks are in this callback: if it is not called in time, the test passes",
        "Make the test wait for the call, or count its checks",
        related=[Related(first.span.first_line(), "this may never run")],
        kind="callback",
    )
    waits = any(
        call.use in ("awaited", "returned") and call.order > taker.order and not _callback_of(call)
        for call in test.calls
        if call.in_body
    )
    return fault if is_listener and not waits else Unsure(_QUESTION, fault)


def unrequired_stub(test: Test, checks: list[Assertion]) -> Unsure | None:
    """Returns a question if every check is in the answer of a stub, which need not be called."""
    if not all(map(_callback_of, checks)) or all(check.kind == "failure" for check in checks):
        return None
    stubs = (double for double in test.doubles if double.kind == "stub")
    answers = [value.span for value in values_in(stubs) if value.form == "function"]
    if not all(any(answer.contains(check.span) for answer in answers) for check in checks):
        return None
    fault = Fail(
        checks[0].span.first_line(),
        "The only checks are in a stub: if it is not called, the test passes",
        "Expect the call, or assert afterwards that it was made",
        kind="callback",
    )
    return Unsure(_QUESTION, fault)


def _callback_of(step: Assertion | Call) -> Guard | None:
    return next((guard for guard in step.guards if guard.kind == "callback"), None)


def _taker(test: Test, check: Assertion) -> Call | None:
    """Returns the call that is given the check's function, if the test does not wait for it."""
    guard = _callback_of(check)
    call = guard.subject if guard else None
    if not isinstance(call, Call) or call.callee != "production" or not call.in_body:
        return None
    # A plain function, such as `act`, mostly calls its argument at once.
    is_method = call.receiver is not None and call.receiver.form != "constant"
    is_kept = call.use == "used" and any(binding.value is call for binding in test.bindings)
    is_left = call.use == "discarded" or is_kept
    return call if has_role(call, "listener") or (is_left and is_method) else None
