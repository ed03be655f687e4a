"""Checks in an async helper whose result nothing awaits."""

from collections.abc import Iterator

from speclint.interpret.dead_checks.marking import Dead, dead_assertion
from speclint.model.tests import Trace
from speclint.model.values import Promise


def never_awaited(trace: Trace) -> Iterator[Dead]:
    lost = [promise for promise in trace.promises if _is_lost(trace, promise)]
    for check in trace.assertions if lost else ():
        # An inner call returns first, so the last one that holds the check is the outermost.
        if holders := [promise for promise in lost if check.order in promise.runs]:
            yield dead_assertion(check, "never-awaited", holders[-1].span, holders[-1].frame)


def _is_lost(trace: Trace, promise: Promise) -> bool:
    """Returns whether it is thrown away, or given only to a variable that nothing reads."""
    if promise.use != "used":
        return promise.use == "discarded"
    names = [binding for binding in trace.bindings if binding.value is promise]
    return bool(names) and all(name.scope == "local" and not name.read for name in names)
