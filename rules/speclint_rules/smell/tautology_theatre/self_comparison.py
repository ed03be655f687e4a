"""A value that is compared with itself."""

from speclint import Assertion, Fail, Related, Test, Unsure, Value, has_role, same
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import own_checks

_QUESTION = "Both sides of this check are one value. Which bug gets through?"
_COMPARES = ("equality", "identity", "containment", "pattern")


def self_comparison(test: Test, check: Assertion) -> Fail | Unsure | None:
    value = check.actual
    if check.kind not in _COMPARES or check.negated or value is None:
        return None
    span, help = check.span.first_line(), "Compare it with a value that the test states"
    if any(same(value, expected) for expected in check.expected) and _is_assigned(test, check):
        if check is not own_checks(test)[-1] and not _is_assigned(test, own_checks(test)[-1]):
            return None  # it is the action, and a later check looks at its effect
        message = "An assignment evaluates to its right side, so both sides are one value"
        return Fail(span, message, help, kind="self-comparison")
    compared = [
        side.args[0] if has_role(side, "matcher") and side.args else side for side in check.expected
    ]
    is_one_value = value in compared
    if value.origin == "literal" or not (is_one_value or _is_read_twice(test, check, value)):
        return None
    # A value that is compared again is in a table of what its class takes for equal.
    others = (other for other in test.assertions if other is not check and other.kind == check.kind)
    if any(value in (other.actual, *other.expected) for other in others):
        return None
    name = test.name_of(value) if check.actual_span == check.span else check.actual_span.brief(40)
    message = f"`{name}` is compared with itself"
    is_apart = is_one_value and not test.span.contains(value.span)
    related = [Related(value.span.first_line(), "computed once, for both sides")] * is_apart
    fault = Fail(span, message, help, related=related, kind="self-comparison")
    # A helper, or a library's own assertion, may work each side out and vet it.
    is_borrowed = any(link.root.origin == "production" for link in check.chain[:1])
    is_direct = not is_borrowed and check.frame.kind != "helper"
    if (
        is_one_value
        and is_direct
        and check.kind in ("equality", "identity")
        and _is_a_result(test, value)
    ):
        return fault
    return Unsure(_QUESTION, fault, fault.kind)


def constant_with_itself(check: Assertion) -> Unsure | None:
    """Asks about `assertEqual(10, 10)` beside real checks. `true` only marks a place as reached."""
    value = check.actual
    if check.kind != "equality" or check.negated or value is None or value.literal is True:
        return None
    message = f"`{value.span.brief(40)}` is compared with itself"
    fault = Fail(check.span.first_line(), message, "Check the result", kind="self-comparison")
    is_same = any(same(value, expected) for expected in check.expected)
    return Unsure(_QUESTION, fault, fault.kind) if is_same else None


def _is_read_twice(test: Test, check: Assertion, value: Value) -> bool:
    """Returns whether both sides read one member of one object, as in `a.size == a.size`."""
    if check.kind == "identity" or len(check.expected) != 1 or value.receiver is None:
        return False
    [other] = check.expected
    is_written = check.span.contains(value.span) and check.span.contains(other.span)
    is_read = not any(link.args for link in value.chain() if check.span.contains(link.span))
    is_kept = value.root is other.root and not any(
        has_role(link, "constructor", "reload") and check.span.contains(link.span)
        for link in value.chain()
    )
    is_repeat = is_written and is_read and is_kept and same(value, other)
    return is_repeat and not states_intent(test, "same-result")


def _is_assigned(test: Test, check: Assertion) -> bool:
    """Returns whether the checked expression is an assignment."""
    setters = (
        call for call in test.calls if has_role(call, "setter") and check.actual in call.args
    )
    return any(check.actual_span.contains(call.span) for call in setters)


def _is_a_result(test: Test, value: Value) -> bool:
    """Returns False for an object that is built, or named twice, perhaps to try its equality."""
    names = {binding.name for binding in test.bindings if binding.value is value}
    is_built = value.origin == "record" or has_role(value, "constructor") or not value.in_body
    return value.form in ("call", "attribute") and not is_built and len(names) < 2
