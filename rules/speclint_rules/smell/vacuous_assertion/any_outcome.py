"""A check that accepts success and failure alike."""

from speclint import Assertion, Fail, Test, Unsure, Value, settled
from speclint_rules.smell._shared.steps import is_literal, is_operator

_QUESTION = "This check admits nearly any outcome. Which bug gets through?"
_HTTP_SUCCESS, _HTTP_FAILURE = range(200, 300), range(400, 600)
_NEGATIONS = ("not", "!=", "is not", "not in")


def any_outcome(test: Test, check: Assertion) -> Unsure | None:
    if check.actual is None or not (what := _admitted(test, check, settled(check.actual))):
        return None
    help = "Arrange for one outcome, and assert that"
    fault = Fail(check.span.first_line(), f"This check accepts {what}", help, kind="any-outcome")
    return Unsure(_QUESTION, fault, fault.kind)


def _admitted(test: Test, check: Assertion, actual: Value) -> str:
    if check.kind == "containment" and actual.form == "list" and actual.name != "range":
        return _admitted_by_list(actual.args) if actual.origin == "literal" else ""
    if check.matcher == ">=" and len(check.expected) == 1:
        is_zero = is_literal(check.expected[0], 0) and check.span.contains(check.expected[0].span)
        # Earlier in a test it is mostly a sanity check, or one end of a range.
        return "any count, even zero" if is_zero and check is test.assertions[-1] else ""
    if check.alternative and any(is_literal(value, None, False) for value in check.expected):
        return "a missing or false value too"
    if check.kind == "truthiness" and is_operator(actual, "or"):
        negated = [is_operator(side, *_NEGATIONS) for side in actual.args]
        if all(negated):
            return "every outcome but one"
        if not any(negated) and any(map(_is_nil_test, actual.args)):
            return "a missing value too"
    return ""


def _admitted_by_list(items: tuple[Value, ...]) -> str:
    literals = [item.literal for item in items]
    if all(any(code in codes for code in literals) for codes in (_HTTP_SUCCESS, _HTTP_FAILURE)):
        return "the status of a success and that of a failure"
    has_both = all(any(is_literal(item, answer) for item in items) for answer in (True, False))
    return "both true and false" if has_both else ""


def _is_nil_test(condition: Value) -> bool:
    return is_operator(condition, "is", "==") and is_literal(condition.args[-1], None)
