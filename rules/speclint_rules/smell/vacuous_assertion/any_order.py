"""A test about order, whose comparison ignores order."""

from speclint import Assertion, Fail, Test, Unsure
from speclint_rules.smell._shared.intent import states_intent

_QUESTION = "This comparison passes with the items in any order. Which bug gets through?"


def any_order(test: Test, checks: list[Assertion]) -> Unsure | None:
    unordered = test.file.vocabulary["unordered-matchers"]
    comparisons = [check for check in checks if check.kind in ("equality", "identity")]
    if not comparisons or any(check.matcher not in unordered for check in comparisons):
        return None
    if not states_intent(test, "order"):
        return None
    first = comparisons[0]
    message = f"`{first.matcher}` ignores order, which is what this test is about"
    fault = Fail(first.span.first_line(), message, "Compare for equality", kind="any-order")
    return Unsure(_QUESTION, fault, fault.kind)
