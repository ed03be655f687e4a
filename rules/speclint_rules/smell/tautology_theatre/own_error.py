"""A test that itself raises the error that it expects."""

from speclint import Assertion, Exit, Fail, Test, Unsure

_QUESTION = "The test itself raises the error that it expects. Which bug gets through?"


def own_error(test: Test, check: Assertion) -> Unsure | None:
    if check.kind != "raises" or check.negated or len(test.assertions) > 1:
        return None
    if len(check.expected) > 1 or len(check.chain) > 1:
        return None  # the error's own message is under test
    if any(call.use == "entered" for call in test.calls if call.in_body):
        return None  # what a context manager does with the error is under test
    exits = (step for step in test.steps if isinstance(step, Exit) and step.kind == "raise")
    direct = (step for step in exits if test.span.contains(step.span))
    if not any([guard.kind for guard in step.guards] == ["raises"] for step in direct):
        return None
    message = "The test raises this error itself, so the check holds whatever the code does"
    fault = Fail(check.span.first_line(), message, "Let the code raise it", kind="own-error")
    return Unsure(_QUESTION, fault, fault.kind)
