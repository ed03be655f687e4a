"""Checks that run only if an error is raised."""

from speclint import Catch, Exit, Fail, Gap, Guard, Test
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
    """Returns False if it only limits how the code may fail: by any error, or by what it is not."""
    broad = test.file.vocabulary["broad-errors"]
    if not isinstance(clause, Catch) or not clause.caught or not broad.isdisjoint(clause.caught):
        return False
    direct = (check for check in test.assertions if check.guards[-1:] == (clause,))
    is_left_on_purpose = clause.arms[0].ending is not None
    return not is_left_on_purpose and any(not check.negated and check.in_body for check in direct)
