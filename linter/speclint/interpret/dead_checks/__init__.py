"""Passes over a finished trace, which find the checks that cannot fail in any language."""

from speclint.interpret.dead_checks.after_raise import after_raise
from speclint.interpret.dead_checks.discarded import discarded
from speclint.interpret.dead_checks.enclosed import (
    dropped_functions,
    interrupted,
    never_iterated,
    ruled_out_error,
)
from speclint.interpret.dead_checks.later_cases import later_cases
from speclint.interpret.dead_checks.marking import Pass, mark
from speclint.interpret.dead_checks.never_awaited import never_awaited
from speclint.interpret.dead_checks.swallowed import swallowed
from speclint.interpret.dead_checks.unconnected import unconnected
from speclint.interpret.dead_checks.unreached import unreached
from speclint.model.steps import DeadCheck
from speclint.model.tests import Trace

# Each sees only the assertions that the earlier ones have left alive.
PASSES: tuple[Pass, ...] = (
    never_awaited,
    never_iterated,
    dropped_functions,
    interrupted,
    after_raise,
    ruled_out_error,
    swallowed,
    unconnected,
    unreached,
    later_cases,
    discarded,
)


def mark_dead_checks(trace: Trace, *own: Pass) -> list[DeadCheck]:
    """Runs a language's own passes and then the rest. Returns the dead and suspect checks added."""
    return [mark(trace, found) for find in (*own, *PASSES) for found in list(find(trace))]
