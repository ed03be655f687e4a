"""Checks on a piece of production code itself, where its result was meant."""

from speclint import Assertion, Call, Fail, Related, Test, Value, has_role
from speclint_rules.smell._shared.steps import is_literal, is_production_call, short_name


def unevaluated(test: Test, check: Assertion) -> Fail | None:
    value = check.actual
    if value is None or value.origin != "production" or not _passes_any_object(check):
        return None
    if isinstance(value, Call) and (value.use != "used" or has_role(value, "constructor")):
        return None
    if (found := test.file.definition_of(value)) is None or _is_replaced(test, value):
        return None
    name = short_name(value)
    if isinstance(value, Call):
        if found.form != "async function":
            return None
        reason, help = f"`{name}` is not awaited, and a coroutine is true", "Await it"
    elif value.form == "attribute" and check.kind == "truthiness" and found.form != "class":
        reason, help = f"`{name}` is not called, and a method is true", "Call it"
    elif value.frame.kind == "definition" and not any(map(is_production_call, test.calls)):
        reason = f"`{name}` is imported, so it is there before the test starts"
        help = "Use it, and assert on what it does"
    else:
        return None
    related = [Related(found.span.first_line(), "defined here")]
    message = f"This check cannot fail: {reason}"
    return Fail(check.span.first_line(), message, help, related=related, kind="unevaluated")


def _passes_any_object(check: Assertion) -> bool:
    if check.kind == "truthiness":
        return not check.negated
    is_nil = any(is_literal(value, None) for value in check.expected)
    return check.kind in ("identity", "equality") and check.negated and is_nil


def _is_replaced(test: Test, value: Value) -> bool:
    name = short_name(value)
    is_set = any(
        has_role(call, "setter") and call.receiver is value.receiver for call in test.calls
    )
    return is_set or any(double.method == name for double in test.doubles)
