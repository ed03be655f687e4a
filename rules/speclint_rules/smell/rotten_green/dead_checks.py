"""Checks that cannot fail the test. The interpreter finds them, and this words them."""

from typing import NamedTuple

from speclint import (
    DeadCheck,
    DeadReason,
    Fail,
    Matcher,
    Related,
    Test,
    Unsure,
    Verdict,
    has_role,
)
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import own_checks
from speclint_rules.smell.rotten_green.not_awaited import dropped_async_calls


class _Wording(NamedTuple):
    kind: str
    message: str
    help: str
    cause: str = ""


_WORDINGS: dict[DeadReason, _Wording] = {
    "no-matcher": _Wording(
        "no-matcher",
        "This expectation has no matcher, so it checks nothing",
        "Finish it with a matcher",
    ),
    "no-block": _Wording(
        "no-matcher",
        "`{code}` guards no code, so it checks nothing",
        "Put the code that it should watch inside it",
    ),
    "matcher-in-block": _Wording(
        "no-matcher",
        "The matcher is inside `expect`, so the expectation is never applied",
        "Close `expect` first, then apply the matcher to it",
    ),
    "plain-method": _Wording(
        "no-matcher",
        "An ordinary method is called on the expectation, so no matcher runs",
        "Apply a matcher instead",
    ),
    "unapplied-matcher": _Wording(
        "no-matcher",
        "The matcher `{code}` is never applied",
        "Give it its own expectation, or join the two with `.and`",
    ),
    "called-early": _Wording(
        "no-matcher",
        "`{code}` is given a call's result, and passes because that cannot be called",
        "Make the call inside a block that expects the error",
    ),
    "unset-variable": _Wording(
        "unset-variable",
        "Nothing sets `{name}` for this test, so it is nil",
        "Use the value that the test means",
    ),
    "ignored-argument": _Wording(
        "ignored-argument",
        "`{value}` is a second locator, and is ignored",
        "Pass it by a keyword, such as `text:`",
    ),
    "lost-operand": _Wording(
        "ignored-argument",
        "`{value}` is never checked, as `&&` gives only its right side",
        "Check each value by itself",
    ),
    "stolen-block": _Wording(
        "uncalled-check",
        "The `do` block goes to the assertion and not to `{name}`, so it never runs",
        "Write the block in braces",
    ),
    "discarded": _Wording(
        "discarded-check",
        "The result of `{code}` is thrown away, so it cannot fail the test",
        "Assert the result",
    ),
    "unraised": _Wording("discarded-check", "This exception is built but never raised", "Raise it"),
    "uncalled-mock": _Wording(
        "misspelt-assertion", "This assertion is named but never called", "Add the parentheses"
    ),
    "assigned-mock": _Wording(
        "misspelt-assertion", "This assertion is assigned to, and never called", "Call it"
    ),
    "misspelt-mock": _Wording(
        "misspelt-assertion",
        "A mock has no assertion `{name}`, so this checks nothing",
        "Call one of the mock's own assertions",
    ),
    "no-calls": _Wording(
        "misspelt-assertion",
        "Any calls include those of an empty list, so this checks nothing",
        "Assert that the mock was not called",
    ),
    "unconnected": _Wording(
        "unconnected-mock",
        "The code under test never gets this mock, so it cannot call it",
        "Pass the mock in, or patch it in place",
        "made here",
    ),
    "later-case": _Wording(
        "unreachable-check",
        "The block ends at its first error, so a later case of `{code}` is not tried",
        "Expect the error for each case by itself",
    ),
    "in-thread": _Wording(
        "swallowed-check",
        "This check runs in a thread, so its failure does not reach the test",
        "Keep the value, and check it after joining the thread",
    ),
    "after-return": _Wording(
        "unreachable-check",
        "This check is never reached",
        "Remove the early exit, or the check",
        "the code always leaves here",
    ),
    "after-raise": _Wording(
        "unreachable-check",
        "This check comes after the call that raises, so it never runs",
        "Move it out of the block that expects the error",
        "the block ends here",
    ),
    "interrupted": _Wording(
        "unreachable-check",
        "This check is skipped when its block raises, and the test expects it to",
        "Put the check for the error inside this one",
        "the error is expected here",
    ),
    "never-called": _Wording(
        "uncalled-check",
        "This code is in a function that is never called",
        "Make the test reach the function, or move the code into the test",
        "defined here",
    ),
    "ignored-block": _Wording(
        "uncalled-check",
        "This check is in a block that its receiver never calls",
        "Move the check out of the block",
        "this ignores the block",
    ),
    "never-iterated": _Wording(
        "uncalled-check",
        "This check is in a lazy iterator that nothing reads, so it never runs",
        "Use a loop",
    ),
    "never-awaited": _Wording(
        "not-awaited",
        "Nothing awaits this call, so the test goes on without it",
        "Await it",
    ),
    "too-late": _Wording(
        "not-awaited",
        "The test ends before the checks in this callback run",
        "Await each step in the test's own body",
    ),
    "unknown-matcher": _Wording(
        "misspelt-assertion",
        "There is no assertion `{name}`, so this checks nothing",
        "Use one of the library's own assertions",
    ),
    "swallowed": _Wording(
        "swallowed-check",
        "If this check fails, the failure is caught and dropped",
        "Catch only the error that you expect, or move the check out of the protected code",
        "caught here",
    ),
}


def dead_checks(test: Test) -> list[Verdict]:
    """Returns a verdict on each dead check, or else a question about the first suspect one."""
    is_alone = test.state == "unincluded"  # then only its own text is certain
    dead = {
        check.span: check
        for check in (*test.dead_checks, *dropped_async_calls(test))
        if not is_alone or (test.span.contains(check.span) and check.reason != "unset-variable")
        if test.purpose == "test" or check.reason != "discarded"
    }
    proved = [check for check in dead.values() if not _may_be_meant(test, check)]
    if proved:
        return [_explain(check) for check in proved]
    suspects = [*dead.values(), *(check for check in test.suspect_checks if check.in_body)]
    if not suspects or is_alone:
        return []
    fault = _explain(suspects[0])
    question = f"{fault.message}. Which bug gets through, or is it written so on purpose?"
    return [Unsure(question, fault, subject="dead-check")]


def _may_be_meant(test: Test, check: DeadCheck) -> bool:
    """Returns whether the code shows that nothing may be lost with a dead check."""
    if check.reason == "after-raise":
        return _reads_the_missing_result(check)
    if check.reason == "no-matcher":
        return _wraps_the_action(test, check)
    if check.reason != "discarded" or check.value is None or isinstance(check.value, Matcher):
        return False
    if any(comment.is_suppression for comment in check.span.comments):
        return True
    if own_checks(test):
        return False
    # With no expected value written, the claim is no more than that the test asserts nothing.
    operands = check.value.args
    if check.value.form == "operator" and all(has_role(side, "constructor") for side in operands):
        return True
    has_expected_value = any(side.origin == "literal" for side in operands)
    return not has_expected_value and states_intent(test, "no-error")


def _reads_the_missing_result(check: DeadCheck) -> bool:
    """Returns whether it checks what the raising call would give. The error rules that out."""
    if check.value is None or check.cause is None:
        return False
    calls = (link for link in check.value.chain() if link.form == "call")
    is_of_result = any(check.cause.contains(call.span.first_line()) for call in calls)
    return is_of_result or (check.value.name, check.value.origin) == ("response", "response")


def _wraps_the_action(test: Test, check: DeadCheck) -> bool:
    """Returns whether a bare `expect` holds the call whose effects all the live checks look at."""
    calls = [call for call in test.calls if check.span.contains(call.span)]
    live = [other for other in own_checks(test) if other.in_body]
    if not (calls and live) or calls[-1].callee != "production":
        return False
    action = calls[-1]
    if has_role(action, "predicate", "lookup"):
        return False
    is_first = bool(action.args) and all(other.order > action.order for other in live)
    return is_first or all(other.kind == "interaction" for other in live)


def _explain(check: DeadCheck) -> Fail:
    kind, message, help, cause = _WORDINGS[check.reason]
    value, span = check.value, check.span
    if (
        check.reason == "discarded"
        and isinstance(value, Matcher)
        and value.frame is not check.frame
    ):
        span = value.span  # a helper ends on it, so the fault is the helper's
    code, shown = (
        place.brief().replace("`", "'") for place in (span, value.span if value else span)
    )
    message = message.format(code=code, name=value and value.name, value=shown)
    related = [Related(check.cause, cause)] if check.cause and cause else []
    return Fail(span.first_line(), message, help, related=related, fix=check.fix, kind=kind)
