"""What the kinds of this rule ask about actions and checks."""

from speclint import Assertion, Call, Fail, Unsure, Value, has_role
from speclint_rules.smell._shared.steps import is_literal, plain


def builds(call: Value) -> bool:
    """Returns whether a call makes an object or a record."""
    return has_role(call, "constructor", "factory")


def is_action(call: Call) -> bool:
    """Returns whether a call may be what a test tries: it neither builds, sets nor reloads."""
    may_run_production = call.callee in ("production", "unresolved", "framework")
    return may_run_production and not builds(call) and not has_role(call, "setter", "reload")


def object_behind(value: Value) -> Value:
    """Returns the object itself, behind calls that read it again from the database."""
    value = plain(value)
    while has_role(value, "reload") and value.receiver is not None:
        value = plain(value.receiver)
    return value


def finds_nothing(check: Assertion) -> bool:
    """Returns whether a check expects absence: nothing, zero, or an empty collection."""
    if check.kind in ("presence", "containment", "shape"):
        return check.negated
    if check.kind not in ("equality", "identity") or check.negated or not check.expected:
        return False
    value = check.expected[0]
    return is_literal(value, None, 0, "") or (value.form in ("list", "mapping") and not value.args)


def ask(check: Assertion, doubt: str, kind: str) -> Unsure:
    """Returns the question whether a test would notice that its action did nothing."""
    message = f"The test would pass if its action did nothing: {doubt}"
    help = "Check something that only the action can cause"
    fault = Fail(check.span.first_line(), message, help, kind=kind)
    return Unsure(f"Which bug gets through, given that {doubt}?", fault)
