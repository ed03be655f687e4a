"""Checks that hold for any value."""

from speclint import Assertion, Fail, Test, Unsure, Value, has_role, is_unconditional, same, truth
from speclint_rules.smell._shared.steps import is_literal, is_operator, own_checks, rules_out_nil

from .true_by_nature import made_true, misplaced_comparison, never_missing, never_nil

_ANY_SIZE = "a size is never negative"
_NEVER_NEGATIVE = {(">=", 0), (">", -1)}
_OPPOSITES = {"==": "!=", "is": "is not", "in": "not in"}
_DATA = ("literal", "list", "mapping")


def always_true(test: Test, check: Assertion) -> Fail | Unsure | None:
    actual = check.actual
    if actual is None:
        return None
    help = "Assert the value that you expect"
    if reason := never_missing(test, check, actual):
        help = "Assert that it has found something"
    elif rules_out_nil(check):
        reason = "" if _is_examined(test, check, actual) else never_nil(test, actual)
    elif check.negated:
        reason, help = _never_identical(check), "Compare for equality"
    elif reason := misplaced_comparison(check, actual):
        help = "Close the parenthesis before the comparison"
    elif check.kind != "truthiness":
        reason = _holds_for_any_value(test, check, actual)
    elif reason := _lost_to_precedence(check, actual):
        help = "Put the conditional expression in parentheses"
    elif (reason := _written_true(check, actual)) and check.message and actual.form in _DATA:
        help = "The second value is only the failure message: compare the two"
    elif not reason and not (check.message is None and _is_examined(test, check, actual)):
        reason = made_true(test, actual)
    if not reason:
        return None
    message = f"This check cannot fail: {reason}"
    fault = Fail(check.span.first_line(), message, help, kind="always-true")
    if check.kind == "type":  # the class may answer for itself, and be tested for that
        return Unsure("Nearly every value is of this class. Which bug gets through?", fault)
    if reason == _ANY_SIZE and _may_accept_any_size(test, check):
        return Unsure(f"{message}. Which bug gets through, or will any size do?", fault)
    return fault


def _may_accept_any_size(test: Test, check: Assertion) -> bool:
    """Returns whether the test checks something else, or its author remarks on this check."""
    is_remarked = check.message is not None or bool(check.span.comments)
    return is_remarked or any(other.span != check.span for other in own_checks(test))


def _is_examined(test: Test, check: Assertion, value: Value) -> bool:
    """Returns whether a later check looks into the value, so that this one only leads up to it."""
    later = (other for other in test.assertions if other.order > check.order)
    sides = (
        side
        for other in later
        if is_unconditional(other) and other.kind != "truthiness" and not rules_out_nil(other)
        for side in (other.actual, *other.expected)
    )
    return any(value in side.parts() for side in sides if side)


def _never_identical(check: Assertion) -> str:
    """Returns the fault of `assert rows is not []`."""
    for side in check.expected if check.kind == "identity" else ():
        is_new = side.form in ("list", "mapping") and side.name not in ("tuple", "range")
        if is_new and check.span.contains(side.span):
            return f"`{side.span.brief(30)}` is a new object, so nothing is identical to it"
    return ""


def _holds_for_any_value(test: Test, check: Assertion, actual: Value) -> str:
    if len(check.expected) != 1:
        return ""
    [expected], vocabulary = check.expected, test.file.vocabulary
    if check.frame.kind == "helper" and expected.frame is not check.frame:
        return ""  # its other callers give other values
    if check.kind == "type" and expected.name in vocabulary["root-classes"]:
        is_exact = check.matcher in vocabulary["exact-type-matchers"]
        return "" if is_exact else f"everything is an `{expected.name}`"
    if all(has_role(side, "in-place") and _is_standard(test, side) for side in (actual, expected)):
        return f"`{actual.name}` works in place, and gives nothing on both sides"
    is_bound = check.kind == "ordering" and (check.matcher, expected.literal) in _NEVER_NEGATIVE
    if is_bound and sum(other.span == check.span for other in test.assertions) > 1:
        return ""  # one end of a range
    is_spelt_out = is_literal(expected, True) and _is_size_at_least_zero(actual)
    holds = is_spelt_out or (is_bound and has_role(actual, "size"))
    return _ANY_SIZE if holds else ""


def _is_standard(test: Test, call: Value) -> bool:
    return call.form == "call" and not call.args and test.file.definition_of(call) is None


def _written_true(check: Assertion, actual: Value) -> str:
    """Returns why a condition that the test spells out is true."""
    is_in_check = check.span.contains(actual.span)
    if not is_in_check and not (actual.frame is check.frame and check.frame.kind == "body"):
        return ""  # a helper may check what it is given, for the sake of its other callers
    if actual.form == "list" and actual.name == "tuple" and actual.args:
        return "a tuple that is not empty is true"
    if _holds_text(actual):
        return "a string with text in it is true"
    if is_in_check and actual.form in _DATA and truth(actual):
        if any(check.span.contains(guard.span) for guard in check.guards):
            return f"every item that it checks is `{actual.span.brief(30)}`"
        return "" if actual.literal is True else f"`{actual.span.brief(30)}` is always true"
    return _true_side(check, _sides(actual)) if is_in_check and is_operator(actual, "or") else ""


def _holds_text(value: Value) -> bool:
    """Returns whether it is a string that is filled in, with some text of its own."""
    if value.form == "template":
        return any(part.string for part in value.args)
    blank = value.args[0] if is_operator(value, "%") else None
    blank = value.receiver if has_role(value, "template") else blank
    return blank is not None and " " in (blank.string or "")


def _sides(condition: Value) -> list[Value]:
    """Returns the sides of an `or`, and of those written inside it."""
    sides, pending = [], [condition]
    while pending:
        side = pending.pop()
        if is_operator(side, "or") and condition.span.contains(side.span):
            pending += side.args
        else:
            sides.append(side)
    return sides


def _true_side(check: Assertion, sides: list[Value]) -> str:
    for side in sides:
        is_true = (side.form in _DATA and truth(side)) or _is_size_at_least_zero(side)
        if is_true and check.span.contains(side.span):
            return f"`{side.span.brief(30)}` makes the `or` true"
        if other := next((other for other in sides if _covers_the_rest(side, other)), None):
            return f"one of `{side.span.brief(30)}` and `{other.span.brief(30)}` always holds"
    return ""


def _is_size_at_least_zero(condition: Value) -> bool:
    if condition.form != "operator" or len(condition.args) != 2:
        return False
    size, bound = condition.args
    return has_role(size, "size") and (condition.name, bound.literal) in _NEVER_NEGATIVE


def _covers_the_rest(side: Value, other: Value) -> bool:
    """Returns whether `other` holds whenever `side` does not."""
    if is_operator(other, "not"):
        return side is other.args[0]
    if is_operator(side, "!=") and is_operator(other, "!=") and side.args[0] is other.args[0]:
        first, second = side.args[1], other.args[1]
        return first.form == second.form == "literal" and first.literal != second.literal
    is_opposite = side.form == "operator" and is_operator(other, _OPPOSITES.get(side.name, ""))
    return is_opposite and all(map(same, side.args, other.args))


def _lost_to_precedence(check: Assertion, actual: Value) -> str:
    """Returns the fault of `assert total == 1 if ripe else 2`."""
    if actual.form != "choice" or actual.receiver is None or len(actual.args) != 2:
        return ""
    compared, other = actual.args
    is_value = other.form in _DATA and other.literal is not True and truth(other)
    if compared.form == "operator" and is_value and check.span.contains(other.span):
        return f"on its `else` side, precedence leaves it asserting only `{other.span.brief(30)}`"
    return ""
