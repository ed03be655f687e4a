"""Checks that hold for any value."""

from speclint import Assertion, Call, Fail, ProductionCode, Test, Value, has_role, same, truth
from speclint_rules.smell._shared.steps import is_literal, is_operator, rules_out_nil

_NEVER_NEGATIVE = {(">=", 0), (">", -1)}
_OPPOSITES = {"==": "!=", "is": "is not", "in": "not in"}
_EQUALITIES = (*_OPPOSITES, *_OPPOSITES.values())
_DATA = ("literal", "list", "mapping")


def always_true(test: Test, check: Assertion) -> Fail | None:
    actual = check.actual
    if actual is None:
        return None
    help = "Assert the value that you expect"
    if rules_out_nil(check):
        reason = _never_nil(test, actual)
    elif check.negated:
        return None
    elif check.kind != "truthiness":
        reason = _holds_for_any_value(test, check, actual)
    elif reason := _lost_to_precedence(check, actual):
        help = "Put the conditional expression in parentheses"
    elif (reason := _written_true(check, actual)) and check.message and actual.form in _DATA:
        help = "The second value is only the failure message: compare the two"
    else:
        reason = reason or _made_true(test, actual)
    message = f"This check cannot fail: {reason}"
    return Fail(check.span.first_line(), message, help, kind="always-true") if reason else None


def _holds_for_any_value(test: Test, check: Assertion, actual: Value) -> str:
    if len(check.expected) != 1:
        return ""
    [expected], vocabulary = check.expected, test.file.vocabulary
    if check.frame.kind == "helper" and expected.frame is not check.frame:
        return ""  # its other callers give other values
    if check.kind == "type" and expected.name in vocabulary["root-classes"]:
        is_exact = check.matcher in vocabulary["exact-type-matchers"]
        return "" if is_exact else f"everything is an `{expected.name}`"
    is_bound = check.kind == "ordering" and (check.matcher, expected.literal) in _NEVER_NEGATIVE
    if is_bound and sum(other.span == check.span for other in test.assertions) > 1:
        return ""  # one end of a range
    is_spelt_out = is_literal(expected, True) and _is_size_at_least_zero(actual)
    holds = is_spelt_out or (is_bound and has_role(actual, "size"))
    return "a size is never negative" if holds else ""


def _written_true(check: Assertion, actual: Value) -> str:
    """Returns why a condition that the test spells out is true."""
    is_in_check = check.span.contains(actual.span)
    if not is_in_check and not (actual.frame is check.frame and check.frame.kind == "body"):
        return ""  # a helper may check what it is given, for the sake of its other callers
    if actual.form == "list" and actual.name == "tuple" and actual.args:
        return "a tuple that is not empty is true"
    if actual.form == "template" and any(part.string for part in actual.args):
        return "a string with text in it is true"
    if is_in_check and actual.form in _DATA and truth(actual):
        if any(check.span.contains(guard.span) for guard in check.guards):
            return f"every item that it checks is `{actual.span.brief(30)}`"
        return "" if actual.literal is True else f"`{actual.span.brief(30)}` is always true"
    return _true_side(check, _sides(actual)) if is_in_check and is_operator(actual, "or") else ""


def _made_true(test: Test, actual: Value) -> str:
    """Returns why a value is true, from the kind of thing that it is."""
    language = actual.frame.source.roles
    if actual.form == "function" and actual.name != "block":
        return "a function is true, and this one is not called"
    if actual.form == "comprehension" and actual.name == "generator":
        return "a generator is true, whatever it would yield"
    if actual.form == "comprehension" and is_operator(actual.args[0], *_EQUALITIES):
        return "a list of comparisons is true even if they are all false"
    invented = test.file.vocabulary["invented-mock-attributes"]
    if actual.origin == "double" and actual.receiver and actual.name in invented:
        return f"a mock has no `{actual.name}`, and answers with another mock"
    is_a_count = has_role(actual, "size") and has_role(actual.receiver, "collection", "query")
    if is_a_count and language and not language.zero_is_false:
        return "a size is true even when it is zero"
    is_lazy = isinstance(actual, Call) and actual.callee != "production"
    if (is_lazy and has_role(actual, "iterator")) or (
        language and not language.empty_is_false and _is_collection(test, actual)
    ):
        return f"what `{actual.name}` gives is true even when it holds nothing"
    return ""


def _never_nil(test: Test, actual: Value) -> str:
    if is_operator(actual, *_EQUALITIES):
        return "a comparison gives true or false, so there is always a value"
    is_there = actual.form == "comprehension" or _is_collection(test, actual)
    return "a collection is there even when it holds nothing" if is_there else ""


def _is_collection(test: Test, value: Value) -> bool:
    if not isinstance(value, Call) or not has_role(value, "collection"):
        return False
    # A name such as `reject` is the collection's method for sure only when it is given a block.
    if value.block is not None or any(given.form == "function" for given in value.args):
        return True
    return has_role(value, "query") and not test.file.facts(ProductionCode).members(value.name)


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
