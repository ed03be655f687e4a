"""Checks that run only if an error is raised."""

from speclint import Catch, Exit, Fail, Gap, Guard, Test, has_role
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import is_production_call

from .gap import fault_at, may_check_elsewhere


def handler(test: Test, gap: Gap) -> tuple[Fail, bool] | None:
    """Returns the fault and whether it is proven, or None if the test raises the error itself."""
    if gap.guard is None:
        return None
    tried = [step for step in test.steps if gap.guard.arms[0] in step.guards]
    calls = [call for call in test.calls if gap.guard.arms[0] in call.guards]
    runs_production = any(
        is_production_call(call) and not has_role(call, "import") for call in calls
    )
    calls_a_double = any(call.callee == "double" for call in calls)
    if not runs_production and (calls_a_double or any(isinstance(step, Exit) for step in tried)):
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
    """Returns whether the handler is where the test means to end up."""
    broad = test.file.vocabulary["broad-errors"]
    if not isinstance(clause, Catch):
        return False
    language = clause.source.roles
    has_types = language is None or language.handlers_have_types
    if has_types and clause.variable and not set(clause.caught) - broad:
        return False  # it limits which errors may come, and requires none
    tried = clause.arms[0]
    # An error that is optional comes with a comment that says so, or with an early return.
    acted = max((c.span.end_byte for c in test.calls if tried.span.contains(c.span)), default=0)
    remarks = (note for note in tried.span.comments if note.span.start_byte >= acted)
    is_excused = any(note.span.start_byte < clause.span.start_byte for note in remarks)
    if tried.span.first_line().comments or is_excused or tried.ending:
        return False
    direct = (check for check in test.assertions if check.guards[-1:] == (clause,))
    return any(not check.negated and check.kind != "failure" for check in direct)
