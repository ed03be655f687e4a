"""A test whose only check is a constant, such as `assert True`."""

from speclint import Assertion, Fail, Test, Unsure
from speclint_rules.smell._shared.files import is_commented
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import has_own_base, is_literal

from .provenance import production_calls

_QUESTION = (
    "The only check is a constant, so the test fails only if it raises. Which bug gets through?"
)


def is_placeholder(test: Test, check: Assertion) -> bool:
    """Returns whether the check holds nothing but literals."""
    entered = (frame.call_span for frame in test.trace.frames if frame.call_span)
    if any(map(check.span.contains, (*entered, *(call.span for call in test.calls)))):
        return False
    sides = (check.actual, *check.expected)
    return all(side and side.form == "literal" and check.span.contains(side.span) for side in sides)


def placeholder(test: Test, check: Assertion) -> Fail | Unsure | None:
    message = "The only check is a constant, which cannot fail"
    help = "Assert on what production code returns or does"
    fault = Fail(check.span.first_line(), message, help, kind="placeholder")
    calls = production_calls(test)
    is_true = all(side and is_literal(side, True) for side in (check.actual, *check.expected))
    if not is_true and (calls or not is_commented(test)):
        return fault
    is_explained = test.docstring or any(test.span.contains(note.span) for note in test.comments)
    if not calls and not is_explained and _stands_among_real_tests(test):
        return fault
    # `assert True` may stand for "it got here", try the runner, or switch off an inherited test.
    if calls and states_intent(test, "no-error"):
        return None
    return Unsure(_QUESTION, fault, fault.kind)


def _stands_among_real_tests(test: Test) -> bool:
    """Returns whether a neighbour runs production code, and it can override no inherited test."""
    if test.decorators or has_own_base(test):
        return False
    neighbours = (other for other in test.file.tests if other.group is test.group)
    return any(other.state == "runs" and production_calls(other) for other in neighbours)
