"""A failure that marks "it did not throw", and that the test's own handler takes for the error."""

from collections.abc import Iterator

from speclint.interpret.dead_checks.marking import Dead
from speclint.model.context import Catch
from speclint.model.steps import AnyStep, Assertion, DeadCheck, Exit
from speclint.model.tests import Trace
from speclint.model.values import Call


def accepted_sentinels(trace: Trace) -> Iterator[Dead]:
    """Yields each `fail()` or `throw` that ends a `try` whose handler accepts any error."""
    for step in trace.steps:
        guards = step.context.guards
        if not guards or guards[-1].kind != "try" or not _always_throws(step):
            continue
        tried, handler = guards[-1], guards[-1].arms[-1]
        if not isinstance(handler, Catch) or handler.ending or step.order not in handler.protects:
            continue
        calls = (call for call in trace.calls if tried in call.guards and call.order < step.order)
        reaction = [other for other in trace.steps if handler in other.guards]
        checks = [other for other in reaction if isinstance(other, Assertion)]
        is_only_checked = bool(checks) and len(checks) == len(reaction)
        if is_only_checked and all(map(_accepts_any_error, checks)) and any(map(_acts, calls)):
            cause = handler.span.first_line()
            dead = DeadCheck(step.at, step.context, step.order, "swallowed", cause)
            yield Dead(dead, step if isinstance(step, Assertion) else None)


def _always_throws(step: AnyStep) -> bool:
    if isinstance(step, Exit):  # `throw "text"` is no `Error`, and a subclass may be ruled out
        return step.kind == "raise" and step.span.text.startswith("throw new Error(")
    return isinstance(step, Assertion) and step.kind == "failure" and step.failure == "assertion"


def _acts(call: Call) -> bool:
    return call.callee == "production"


def _accepts_any_error(check: Assertion) -> bool:
    if check.actual is None or check.actual.name != "exception":
        return False
    names = [value.name for value in check.expected]
    if check.negated:
        return check.kind == "identity" and {"nil", "null"}.issuperset(names)
    return check.kind == "truthiness" or (check.kind == "type" and names == ["Error"])
