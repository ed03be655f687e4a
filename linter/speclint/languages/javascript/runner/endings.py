"""Whether a test waits for its checks, which depends on how it ends and on its runner."""

from collections.abc import Iterator

from tree_sitter import Node

from speclint.interpret.dead_checks.marking import Dead, mark
from speclint.languages.javascript.libraries.expectations import TYPE_CHECKS
from speclint.languages.javascript.libraries.fixes import await_it
from speclint.languages.javascript.tracer import Pending, Tracer
from speclint.model.steps import DeadCheck
from speclint.model.values import Call

# They wait for an `expect(…).resolves` that the test does not, or fail the test for it.
_AWAIT_MATCHERS = ("vitest", "bun")
_MOVE_THE_CLOCK = ("advanceTimers", "runAll", "runOnlyPending", "runToLast", "tick", "next")


def finish(t: Tracer) -> None:
    """Settles what the body or the hook that has just run leaves unfinished."""
    _spare_signalled_checks(t)
    for check in t.trace.assertions if t.is_counted else ():
        if check.in_body:  # if its failure is caught, the count is wrong
            check.failure = "deferred"
    for dead in list(_floating(t)):
        mark(t.trace, dead)


def is_held_open(t: Tracer) -> bool:
    """Returns whether the test fails unless it reaches a callback, or a number of checks."""
    is_signalled = any(not signal.is_a_pause for signal in t.timing.signals)
    return is_signalled or t.timing.awaits_done or t.is_counted or t.project.suite.counts_checks


def _spare_signalled_checks(t: Tracer) -> None:
    """A caught failure still fails the test, if it keeps the `done` after it from being called."""
    for signal in t.timing.signals:
        tried = [guard for guard in signal.context.guards if guard.kind == "try"]
        handlers = {arm for guard in tried for arm in guard.arms[1:]}
        if tried and all(handlers.isdisjoint(other.context.guards) for other in t.timing.signals):
            for check in t.trace.assertions:
                if tried[-1] in check.guards and check.order < signal.order:
                    check.failure = "deferred"


def _floating(t: Tracer) -> Iterator[Dead]:
    reported: list[range] = []
    for promise in reversed(t.timing.floating):  # an outer one comes after those inside it
        if not _is_lost(t, promise) or any(promise.runs.start in runs for runs in reported):
            continue
        checks = [check for check in t.trace.assertions if check.order in promise.runs]
        if all(check.kind == "failure" or check.matcher in TYPE_CHECKS for check in checks):
            continue
        reported.append(promise.runs)
        dead = DeadCheck(promise.at, promise.context, promise.runs.stop - 1, "never-awaited")
        if promise.kind in ("each", "timer"):
            dead.reason = "too-late"
        elif isinstance(promise.at, Node):
            dead.fix = await_it(promise.frame.source, promise.at)
        if _may_finish_in_time(t, promise):
            dead.doubt = "may-finish"
            yield Dead(dead)
        else:
            yield from (Dead(dead, check) for check in checks)


def _is_lost(t: Tracer, promise: Pending) -> bool:
    if promise.use != "discarded":
        names = [binding for binding in t.trace.bindings if binding.value is promise]
        if promise.use != "used" or any(name.scope != "local" or name.read for name in names):
            return False
    if promise.kind == "matcher" and t.runner in _AWAIT_MATCHERS:
        return False
    if any(guard.kind in ("callback", "raises", "action") for guard in promise.guards):
        return False
    later = (call.name for call in t.trace.calls if call.order >= promise.runs.stop)
    if promise.kind == "timer" and any(name.startswith(_MOVE_THE_CLOCK) for name in later):
        return False
    signals = t.timing.signals
    if any(promise.runs.start <= signal.order <= promise.runs.stop for signal in signals):
        return False
    return promise.kind == "watch" or not (t.is_counted or t.timing.awaits_done)


def _may_finish_in_time(t: Tracer, promise: Pending) -> bool:
    """Returns whether the test goes on to wait, or to run code that may settle the promise."""
    if promise.kind == "watch":
        return False
    # With `node:test`, a late failure leaves the test green and still fails the run.
    if t.runner in ("unknown", "node:test") or t.timing.is_wrapped or not promise.in_body:
        return True
    later = (call for call in t.trace.calls if call.order >= promise.runs.stop and call.in_body)
    others = [other.runs for other in t.timing.floating]
    own = (call for call in later if not any(call.order in runs for runs in others))
    return any(_may_settle(call, promise) for call in own)


def _may_settle(call: Call, promise: Pending) -> bool:
    if call.use in ("awaited", "returned"):
        return not any(guard.kind == "callback" for guard in call.guards)
    return call.use == "discarded" and promise.kind != "matcher" and call.callee != "builtin"
