"""A test that checks only that nothing is raised."""

from speclint import Assertion, Fail, Pass, Test, Unsure
from speclint_rules.smell._shared.intent import states_intent

_QUESTION = "The test checks only that nothing is raised. Which bug gets through?"


def is_no_error(check: Assertion) -> bool:
    """Returns whether a check forbids errors, or is a failure that any error leads to."""
    is_in_handler = [guard.kind for guard in check.guards] == ["handler"]
    return (check.kind == "raises" and check.negated) or (check.kind == "failure" and is_in_handler)


def no_error(test: Test, check: Assertion) -> Unsure | Pass:
    if not test.title or states_intent(test, "no-error"):
        return Pass("it claims no more than it checks", near_miss=True)
    message = "The title promises more than that nothing is raised, which is all that is checked"
    fault = Fail(
        check.span.first_line(), message, "Check the result or the effect", kind="no-error"
    )
    return Unsure(_QUESTION, fault, fault.kind)
