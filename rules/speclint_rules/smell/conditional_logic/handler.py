"""Checks that run only if an error is raised."""

from speclint import Exit, Fail, Gap, Guard, Test
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import is_production_call

from .gap import fault_at, may_check_elsewhere


def handler(test: Test, gap: Gap) -> tuple[Fail, bool] | None:
    """Returns the fault and whether it is proven, or None if the test raises the error itself."""
    if gap.guard is None:
        return None
    tried = [step for step in test.steps if gap.guard.arms[0] in step.guards]
    calls = [call for call in test.calls if gap.guard.arms[0] in call.guards]
    runs_production = any(map(is_production_call, calls))
    raises = any(isinstance(step, Exit) for step in tried) or any(call.stub for call in calls)
    if raises and not runs_production:
        return None
    message = "The only checks are in this handler: if nothing is raised, the test passes"
    fault = fault_at(gap, "handler", message, "Assert that the error is raised, then check it")
    is_proven = (
        runs_production
        and _expects_the_error(test, gap.guard)
        and not may_check_elsewhere(test, gap, gap.check.order)
        and not states_intent(test, "no-error")
    )
    return fault, is_proven


def _expects_the_error(test: Test, clause: Guard) -> bool:
    """A test that only limits how the code may fail says what the error is not, or is vague."""
    checks = [check for check in test.assertions if clause in check.guards]
    return any(not check.negated and check.kind != "truthiness" for check in checks)
