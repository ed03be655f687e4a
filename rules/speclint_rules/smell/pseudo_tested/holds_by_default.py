"""Checks that an action which did nothing, or gave back nothing, would also satisfy."""

from speclint import Assertion, Call, Test, Unsure, has_role, same
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import plain
from speclint_rules.smell.pseudo_tested.effects import ask, finds_nothing, is_action


def holds_by_default(test: Test, checks: list[Assertion]) -> Unsure | None:
    """Returns a question if no check needs the action to have had an effect."""
    doubt = _doubt(test, checks)
    if not doubt or states_intent(test, "no-change"):
        return None
    return ask(checks[0], doubt, "holds-by-default")


def _doubt(test: Test, checks: list[Assertion]) -> str:
    if all(map(_expects_its_input, checks)):
        return "the result is compared with its own input"
    if all(map(finds_nothing, checks)) and states_intent(test, "outcome"):
        return "it checks only for default values"
    actuals = [plain(check.actual) for check in checks if check.actual and not check.negated]
    if len(actuals) == len(checks) and all(has_role(value, "file-test") for value in actuals):
        return "it checks only that a file exists"
    if all(check.kind == "interaction" and check.negated for check in checks):
        return "" if any(map(is_action, test.calls)) else "it only builds objects"
    if all(check.kind == "equality" and check.negated for check in checks):
        return "it only rules out a value"
    for binding in test.bindings if len(actuals) == len(checks) else ():
        call = binding.value
        if binding.scope == "local" and isinstance(call, Call) and is_action(call):
            inputs = [plain(given) for given in call.args if plain(given).origin == "literal"]
            if all(value.root in inputs for value in actuals) and not binding.read:
                return f"the result in `{binding.name}` is never checked"
    return ""


def _expects_its_input(check: Assertion) -> bool:
    if check.kind != "equality" or check.negated or len(check.expected) != 1:
        return False
    call = plain(check.actual) if check.actual else None
    if not isinstance(call, Call) or call.callee != "production" or len(call.args) != 1:
        return False
    given = plain(call.args[0])
    return given.origin == "literal" and same(given, plain(check.expected[0]))
