"""What it takes for one test to be a witness of another's change."""

from collections.abc import Iterator

from speclint import AnyStep, Call, Test, Value
from speclint_rules.smell._shared.steps import has_own_base, own_checks


def pinned_values(test: Test) -> Iterator[Value]:
    """Yields all that goes into its checks against fixed values, which a change can break."""
    seen: set[Value] = set()
    for check in own_checks(test):
        if check.actual and all(value.origin == "literal" for value in check.expected):
            yield from check.actual.parts(seen)


def always_runs(step: AnyStep) -> bool:
    return all(guard.kind == "loop" for guard in step.guards)


def runs_unread_cleanup(test: Test) -> bool:
    """Returns whether code that was not read runs around the test, and so may reset anything."""
    decorators = [*test.decorators, *(d for group in test.groups for d in group.decorators)]
    if not all(d.from_framework for d in decorators) or has_own_base(test):
        return True
    if any(b.scope == "fixture" and b.value.form == "unknown" for b in test.bindings):
        return True
    return any(map(_may_reset, test.calls))


def _may_reset(call: Call) -> bool:
    if call.callee != "production":
        return call.callee == "unresolved"
    is_bare_command = call.use == "discarded" and not call.args  # such as `Cache.reset`
    return is_bare_command or call.use == "entered" or call.phase == "teardown"
