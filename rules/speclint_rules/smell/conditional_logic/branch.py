"""Checks behind a condition: the kinds `branch` and `dead-branch`."""

from speclint import Fail, Gap, Guard, Parameters, Test
from speclint_rules.smell._shared.steps import is_literal, is_production_call

from .gap import fault_at, may_check_elsewhere


def branch(test: Test, gap: Gap, given: Parameters, none_checks: bool) -> tuple[Fail, bool] | None:
    """Returns the fault and whether it is proven, or None if the silent arm must only not raise.

    `none_checks` says that no parameter set reaches a check.
    """
    guard = gap.guard
    if guard is None:
        return None
    is_dead = gap.kind == "never"
    if gap.check.kind == "raises" and not none_checks and _acts_without(test, guard):
        return None
    if not is_dead:
        message = "Depending on this, the test may pass without checking anything"
        help = "Make the setup decide which way the test goes, and assert without a condition"
        return fault_at(gap, "branch", message, help), False
    if given:
        row = ", ".join(f"{name}={value.span.brief(20)}" for name, value in given.items())
        message = f"With `{row}`, this test reaches no check"
        help = "Assert something on that path, or skip that parameter set"
        # A single set, or one that expects nothing, may be there to show that nothing raises.
        is_lost = none_checks and not any(is_literal(value, None) for value in given.values())
    else:
        message = "This condition never holds, so the test checks nothing"
        help = "Remove the condition, or make it true in the setup"
        is_lost = _is_decided_by(test, guard)
    is_proven = is_lost and not _opts_out(test, gap, guard) and not may_check_elsewhere(test, gap)
    return fault_at(gap, "dead-branch", message, help), is_proven


def _acts_without(test: Test, guard: Guard) -> bool:
    """Returns whether the test runs production code outside an arm."""
    calls = (call for call in test.calls if call.in_body and guard not in call.guards)
    return any(map(is_production_call, calls))


def _is_decided_by(test: Test, guard: Guard) -> bool:
    """Returns False for a switch: a bare flag, a constant of the file, or an includer's value."""
    conditions = [arm.subject for arm in guard.arms if arm.subject]
    if any(is_literal(flag, True, False) and flag.frame.kind == "body" for flag in conditions):
        return False
    parts = (part for condition in conditions for part in condition.parts())
    return not test.included_at and all(part.frame.kind in ("body", "let") for part in parts)


def _opts_out(test: Test, gap: Gap, guard: Guard) -> bool:
    """Returns whether a helper decides, or an arm was written that does nothing."""
    busy = {arm for step in test.steps for arm in step.guards}
    is_idle = any(arm.written and arm not in busy for arm in guard.arms)
    return is_idle or gap.check.frame.kind != "body"
