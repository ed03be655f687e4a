"""How each kind of dead check is explained."""

from typing import NamedTuple

from speclint import DeadCheck, DeadReason, Fail, Related


class _Wording(NamedTuple):
    message: str
    help: str
    cause: str = ""


_WORDINGS: dict[DeadReason, _Wording] = {
    "no-matcher": _Wording(
        "This expectation has no matcher, so it checks nothing",
        "Finish it with `.to` or `.not_to` and a matcher",
    ),
    "matcher-in-block": _Wording(
        "The matcher is inside `expect`, so the expectation is never applied",
        "Close `expect` first, then call `.to` on it",
    ),
    "plain-method": _Wording(
        "An ordinary method is called on the expectation, so no matcher runs",
        "Use `.to` with a matcher, such as `eq`",
    ),
    "discarded": _Wording(
        "The result of `{code}` is thrown away, so it cannot fail the test",
        "Assert the result",
    ),
    "after-return": _Wording(
        "This check is never reached",
        "Remove the early exit, or the check",
        "the code always leaves here",
    ),
    "after-raise": _Wording(
        "This check comes after the call that raises, so it never runs",
        "Move it out of the block that expects the error",
        "the block ends here",
    ),
    "never-called": _Wording(
        "This check is in a function that is never called",
        "Make the test reach the function, or move the check into the test",
        "defined here",
    ),
    "never-awaited": _Wording(
        "Nothing awaits this call, so the checks in it cannot fail the test",
        "Await it",
    ),
    "swallowed": _Wording(
        "If this check fails, the failure is caught and dropped",
        "Catch only the error that you expect, or move the check out of the protected code",
        "caught here",
    ),
    "unraised": _Wording(
        "This exception is built but never raised",
        "Raise it",
    ),
    "uncalled-mock": _Wording(
        "This assertion is named but never called",
        "Add the parentheses",
    ),
}
_UNUSED_MANAGER = _Wording(
    "`{code}` guards no code, so it checks nothing",
    "Put the call that should raise inside it",
)


def explain(check: DeadCheck) -> Fail:
    wording = _WORDINGS[check.reason]
    value = check.value
    if check.reason == "no-matcher" and value and "raises" in value.name.lower():
        wording = _UNUSED_MANAGER if value.at == check.at else wording
    elif check.reason == "never-called" and value and value.form == "function":
        wording = wording._replace(
            message="What this test runs is in a function that is never called"
        )
    span = check.span
    if check.reason == "discarded" and value and getattr(value,"order",0)<0:
        span = span if value.frame is check.frame else value.span  # a helper ends on it
    related = [Related(check.cause, wording.cause)] if check.cause and wording.cause else []
    message = wording.message.format(code=span.brief().replace("`", "'"))
    return Fail(span.first_line(), message, wording.help, related=related, fix=check.fix, kind="no-matcher")


def dead_checks(test):
    return [explain(c) for c in test.dead_checks]
