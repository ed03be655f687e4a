"""Checks after a `return`, or in a function that nothing calls."""

from collections.abc import Iterator

from speclint.interpret.dead_checks.marking import Dead, dead_assertion, own_assertions
from speclint.model.steps import DeadCheck, Unreached
from speclint.model.tests import Trace


def unreached(trace: Trace) -> Iterator[Dead]:
    for code in trace.unreached:
        # A bare failure there only marks the place as one that must not be reached.
        first = next((check for check in code.assertions if check.kind != "failure"), None)
        if first is not None:
            check = dead_assertion(first, code.reason, code.cause, code.frame).check
            check.order = code.order - 1
            yield Dead(check)
        elif _holds_the_scenario(code) and not own_assertions(trace):
            at, order = code.cause, code.order - 1
            yield Dead(DeadCheck(at, code.context, order, code.reason, at, code.function))


def _holds_the_scenario(code: Unreached) -> bool:
    """Returns whether an uncalled function does what the test was meant to do."""
    if code.function is None or code.frame.kind != "body":
        return False
    return sum(call.callee == "production" for call in code.calls) > 1
