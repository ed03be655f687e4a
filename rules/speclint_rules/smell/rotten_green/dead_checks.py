"""Checks that cannot fail the test. The interpreter finds them, and this reports them."""

from speclint import (
    DeadCheck,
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
from speclint_rules.smell.rotten_green.wordings import WORDINGS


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
    kind, message, help, cause = WORDINGS[check.reason]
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
