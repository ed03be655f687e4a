"""A case that is pasted within a test, and never edited."""

from speclint import Fail, Related, Test, Unsure, repeated_case
from speclint_rules.smell._shared.intent import states_intent

_QUESTION = (
    "This test runs the same action and check twice in a row. Pass it if the repeat is the point. "
    "Otherwise, which case was the copy meant to run, and which bug gets through?"
)


def ask_about_repeat(test: Test) -> Unsure | None:
    found = repeated_case(test)
    if not found or states_intent(test, "same-result") or states_intent(test, "call-count"):
        return None
    message, help = "This repeats the case before it", "Change the copy's input, or delete it"
    first, copy = (check.first_line() for check in found)
    related = [Related(first, "the same case")]
    fault = Fail(copy, message, help, related=related, tests=[test], kind="repeated-case")
    return Unsure(_QUESTION, fault, fault.kind)
