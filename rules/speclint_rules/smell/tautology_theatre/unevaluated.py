"""Checks on a piece of production code itself, where its result was meant."""

from speclint import Assertion, Call, Fail, Related, Test, Unsure, Value, has_role
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import is_production_call, rules_out_nil, short_name

_QUESTION = "This checks that a method is there, and does not call it. Which bug gets through?"
_OF_AN_IMPORT = "This checks only that a name is imported. Which bug gets through?"


def unevaluated(test: Test, check: Assertion) -> Fail | Unsure | None:
    value = check.actual
    passes_any_object = rules_out_nil(check) or (check.kind == "truthiness" and not check.negated)
    if value is None or value.origin != "production" or not passes_any_object:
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
    fault = Fail(check.span.first_line(), message, help, related=related, kind="unevaluated")
    if value.form == "constant" and states_intent(test, "import"):
        return Unsure(_OF_AN_IMPORT, fault, fault.kind)  # the claim is then that it asserts nothing
    may_check_existence = value.form == "attribute" and not has_role(value, "predicate")
    return Unsure(_QUESTION, fault, fault.kind) if may_check_existence else fault


def _is_replaced(test: Test, value: Value) -> bool:
    name = short_name(value)
    is_set = any(
        has_role(call, "setter") and call.receiver is value.receiver for call in test.calls
    )
    return is_set or any(double.method == name for double in test.doubles)
