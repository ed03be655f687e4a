"""A value that is compared with itself."""

from speclint import Assertion, Fail, Test, Unsure, has_role

_QUESTION = "Both sides of this check are one value. Which bug gets through?"


def self_comparison(test: Test, check: Assertion) -> Fail | Unsure | None:
    value = check.actual
    if check.kind not in ("equality", "identity") or check.negated:
        return None
    if value is None or value not in check.expected or value.origin == "literal":
        return None
    # A value that is compared again is in a table of what its class takes for equal.
    others = (other for other in test.assertions if other is not check and other.kind == check.kind)
    if any(value in (other.actual, *other.expected) for other in others):
        return None
    message = f"`{check.actual_span.brief(40)}` is compared with itself"
    setters = (call for call in test.calls if has_role(call, "setter") and value in call.args)
    is_assigned = any(check.span.contains(call.span) for call in setters)
    if is_assigned:
        message = "An assignment evaluates to its right side, so both sides are one value"
    help = "Compare it with a value that the test states"
    fault = Fail(check.span.first_line(), message, help, kind="self-comparison")
    names = {binding.name for binding in test.bindings if binding.value is value}
    is_result = value.form in ("call", "attribute") and value.origin != "record"
    may_test_equality = not is_result or has_role(value, "constructor") or len(names) > 1
    # A helper, or a library's own assertion, may work each side out and vet it.
    is_borrowed = any(link.root.origin == "production" for link in check.chain[:1])
    if is_assigned or not (may_test_equality or is_borrowed or check.frame.kind == "helper"):
        return fault
    return Unsure(_QUESTION, fault, fault.kind)
