"""Passes over a finished trace, which find the checks that cannot fail in any language."""

from speclint.interpret.dead_checks.after_raise import after_raise
from speclint.interpret.dead_checks.discarded import discarded
from speclint.interpret.dead_checks.marking import Pass, mark
from speclint.interpret.dead_checks.never_awaited import never_awaited
from speclint.interpret.dead_checks.swallowed import swallowed
from speclint.interpret.dead_checks.unreached import unreached
from speclint.model.steps import DeadCheck
from speclint.model.tests import Trace

# Each sees only the assertions that the earlier ones have left alive.
PASSES: tuple[Pass, ...] = (never_awaited, after_raise, swallowed, unreached, discarded)


def mark_dead_checks(trace: Trace) -> list[DeadCheck]:
    """Runs every pass, and returns the dead and suspect checks that they add to the trace."""
    return [mark(trace, found) for find in PASSES for found in list(find(trace))]
