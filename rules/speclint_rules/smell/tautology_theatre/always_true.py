"""Checks that hold for any value."""

from speclint import Assertion, Call, Fail, ProductionCode, Test, Value, has_role, same, truth

_NEVER_NEGATIVE = {(">=", 0), (">", -1)}
_OPPOSITES = {"==": "!=", "is": "is not", "in": "not in"}


def always_true(test: Test, check: Assertion) -> Fail | None:
    actual = check.actual
    if actual is None or check.negated:
        return None
    help = "Assert the value that you expect"
    if check.kind != "truthiness":
        reason = _holds_for_any_value(test, check, actual)
    elif reason := _lost_to_precedence(check, actual):
        help = "Put the conditional expression in parentheses"
    elif not (reason := _written_true(check, actual) or _made_true(test, actual)):
        return None
    elif check.message and check.message.string is None and actual.form == "literal":
        reason = f"it asserts only `{actual.span.brief(30)}`, with the other value as its message"
        help = "Compare the two values"
    message = f"This check cannot fail: {reason}"
    return Fail(check.span.first_line(), message, help, kind="always-true") if reason else None


def _holds_for_any_value(test: Test, check: Assertion, actual: Value) -> str:
    if len(check.expected) != 1:
        return ""
    [expected] = check.expected
    if check.frame.kind == "helper" and expected.frame is not check.frame:
        return ""  # its other callers give other values
    if check.kind == "type" and expected.name in test.file.vocabulary["root-classes"]:
        is_exact = check.matcher in test.file.vocabulary["exact-type-matchers"]
        return "" if is_exact else f"everything is an `{expected.name}`"
    if check.kind == "ordering" and (check.matcher, expected.literal) in _NEVER_NEGATIVE:
        is_a_range = sum(other.span == check.span for other in test.assertions) > 1
        return "a size is never negative" if has_role(actual, "size") and not is_a_range else ""
    return ""


def _written_true(check: Assertion, actual: Value) -> str:
    """Returns why a condition that the check itself spells out is true."""
    is_local = actual.frame is check.frame and check.frame.kind == "body"
    if not is_local and not check.span.contains(actual.span):
        return ""  # a helper may check what it is given, for the sake of its other callers
    if actual.form == "list" and actual.name == "tuple" and actual.args:
        return "a tuple that is not empty is true"
    if actual.form == "template" and any(part.string for part in actual.args):
        return "a string with text in it is true"
    if not check.span.contains(actual.span):
        return ""
    if actual.form in ("literal", "list", "mapping") and truth(actual):
        if any(check.span.contains(guard.span) for guard in check.guards):
            return f"every item that it checks is `{actual.span.brief(30)}`"
        return "" if actual.literal is True else f"`{actual.span.brief(30)}` is always true"
    if actual.form == "operator" and actual.name == "or":
        return _true_side(check, _alternatives(actual))
    return ""


def _made_true(test: Test, actual: Value) -> str:
    """Returns why a value is true, from the kind of thing that it is."""
    if actual.form == "function" and actual.name != "block":
        return "a function is true, and this one is not called"
    if actual.form == "comprehension" and actual.name == "generator":
        return "a generator is true, whatever it would yield"
    invented = test.file.vocabulary["invented-mock-attributes"]
    if actual.origin == "double" and actual.receiver and actual.name in invented:
        return f"a mock has no `{actual.name}`, and answers with another mock"
    if _is_true_if_empty(test, actual):
        return f"what `{actual.name}` gives is true even when it holds nothing"
    return ""


def _is_true_if_empty(test: Test, value: Value) -> bool:
    language = value.frame.source.roles
    if not isinstance(value, Call) or language is None:
        return False
    if has_role(value, "iterator"):
        return value.callee != "production"
    if language.empty_is_false or not has_role(value, "collection"):
        return False
    # A name such as `reject` is the collection's method for sure only when it is given a block.
    if value.block is not None or any(given.form == "function" for given in value.args):
        return True
    return has_role(value, "query") and not test.file.facts(ProductionCode).members(value.name)


def _alternatives(condition: Value) -> list[Value]:
    """Returns the sides of an `or`, and of those nested in it."""
    sides, pending = [], [condition]
    while pending:
        side = pending.pop()
        is_nested = (side.form, side.name) == ("operator", "or") and condition.span.contains(
            side.span
        )
        if is_nested:
            pending += side.args
        else:
            sides.append(side)
    return sides


def _true_side(check: Assertion, sides: list[Value]) -> str:
    for side in sides:
        is_fixed = side.form in ("literal", "list", "mapping") and truth(side)
        if (is_fixed or _is_size_at_least_zero(side)) and check.span.contains(side.span):
            return f"`{side.span.brief(30)}` makes the `or` true"
        if any(_is_opposite(side, other) for other in sides):
            return f"either `{side.span.brief(30)}` or its opposite holds"
    return ""


def _is_size_at_least_zero(condition: Value) -> bool:
    if condition.form != "operator" or len(condition.args) != 2:
        return False
    size, bound = condition.args
    return has_role(size, "size") and (condition.name, bound.literal) in _NEVER_NEGATIVE


def _is_opposite(condition: Value, other: Value) -> bool:
    if other.form != "operator":
        return False
    if other.name == "not":
        return condition is other.args[0]
    is_negation = condition.form == "operator" and _OPPOSITES.get(condition.name) == other.name
    return is_negation and all(map(same, condition.args, other.args))


def _lost_to_precedence(check: Assertion, actual: Value) -> str:
    """Returns the fault of `assert total == 1 if ripe else 2`."""
    if actual.form != "choice" or actual.receiver is None or len(actual.args) != 2:
        return ""
    compared, other = actual.args
    is_value = other.form in ("literal", "list", "mapping") and other.literal is not True
    if (
        compared.form == "operator"
        and is_value
        and truth(other)
        and check.span.contains(other.span)
    ):
        return f"on its `else` side, precedence leaves it asserting only `{other.span.brief(30)}`"
    return ""
