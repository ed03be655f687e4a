"""Tests that run code and check nothing."""

from speclint import Assertion, Fail, Pass, Related, Test, Unsure, Verdict
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import own_calls
from speclint_rules.smell.rotten_green.swallowed_action import swallowed_action
from speclint_rules.smell.rotten_green.unread_result import (
    is_result,
    uncompared_pair,
    unread_bindings,
)

_ADD_A_CHECK = "Assert the outcome, or say in the title that not raising is the point"
_WHICH_BUG = "Which bug gets through, or is running without an error all that it claims?"


def live_checks(test: Test) -> list[Assertion]:
    """Returns the checks of the test's outcome: not the suite's own, nor a helper's guard."""
    checks = [check for check in test.assertions if _is_for(test, check)]
    if all(check.kind == "failure" and check.frame.kind == "helper" for check in checks):
        return [check for check in checks if not _guards_the_input(test, check)]
    return checks


def no_assertion(test: Test, is_required: bool) -> Verdict:
    """Returns the verdict on a test without a live check."""
    fault = Fail(test.header, "This test asserts nothing", _ADD_A_CHECK, kind="no-assertion")
    calls = own_calls(test)
    unread = unread_bindings(test)
    results = [binding for binding in unread if is_result(binding)]
    promises_little = states_intent(test, "no-error") and not states_intent(test, "outcome")
    if pair := uncompared_pair(test, unread):
        message = f"{fault.message}, and never compares `{pair[0].name}` with `{pair[1].name}`"
        related = [Related(binding.span.first_line(), "never read") for binding in pair]
        return fault._replace(message=message, related=related, kind="unread-result")
    if swallowed := swallowed_action(test):
        question = f"{swallowed.message}. Which bug gets through?"
        return Unsure(question, swallowed) if promises_little and not is_required else swallowed
    if promises_little and not is_required:
        return Pass("it says that not raising is the point", near_miss=True)
    if unknown := next((call for call in calls if call.callee == "unresolved"), None):
        return Unsure(f"Unless `{unknown.name}` asserts, this test does not. {_WHICH_BUG}", fault)
    if expected := next((d for d in test.doubles if d.kind == "expectation" and d.in_body), None):
        message = f"The mock is never verified, so the test passes without `{expected.method}`"
        help = "Verify the mock after the action"
        return Fail(expected.span.first_line(), message, help, kind="unverified-mock")
    if results:
        message = f"{fault.message}, and never reads `{results[-1].name}`"
        related = [Related(results[-1].span.first_line(), "never read")]
        fault = fault._replace(message=message, related=related)
    return fault if is_required else Unsure(f"{fault.message}. {_WHICH_BUG}", fault)


def _is_for(test: Test, check: Assertion) -> bool:
    """Returns false for a check that the suite's setup, in another file, makes on every test."""
    root = check.frame.root
    return not root.everywhere or root.source.path == test.file.path


def _guards_the_input(test: Test, failure: Assertion) -> bool:
    """Returns whether a helper fails on some condition, and only then runs its action."""
    if not failure.guards or any(guard.kind != "branch" for guard in failure.guards):
        return False
    later = (call for call in test.calls if call.order > failure.order)
    return any(
        call.callee == "production" and failure.frame in call.frame.chain() for call in later
    )
