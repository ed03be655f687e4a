"""What a pass reports, and how that changes the trace."""

from bisect import insort
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import NamedTuple

from speclint.model.context import DeadReason, Frame
from speclint.model.source import Span
from speclint.model.steps import Assertion, DeadCheck, Doubt
from speclint.model.tests import Trace

_ORDER = attrgetter("order")


class Dead(NamedTuple):
    check: DeadCheck
    replaces: Assertion | None = None  # the step that was recorded as a live check


Pass = Callable[[Trace], Iterable[Dead]]


def dead_assertion(
    assertion: Assertion,
    reason: DeadReason,
    cause: Span | None,
    within: Frame,
    doubt: Doubt | None = None,
) -> Dead:
    """Returns the report for an assertion that code in the frame `within` makes dead.

    A helper's check is sound for its other callers, so the report is put at the call.
    """
    at, context, home = assertion.at, assertion.context, within.span
    while not home.contains(context.frame.source.span(at)):
        frame = context.frame
        if frame.caller is None or frame.call_site is None:
            at, context = assertion.at, assertion.context
            break
        at, context = frame.call_site, frame.caller
    check = DeadCheck(at, context, assertion.order, reason, cause, assertion.actual, doubt=doubt)
    return Dead(check, assertion)


def mark(trace: Trace, dead: Dead) -> DeadCheck:
    """Puts a report in the trace, and returns its check. A suspect assertion stays alive."""
    check, assertion = dead
    if check.doubt:
        trace.suspect_checks += (check,)
        return check
    if assertion is not None and assertion in trace.assertions:
        trace.assertions.remove(assertion)
        trace.steps.remove(assertion)
    if check not in trace.dead_checks:
        insort(trace.steps, check, key=_ORDER)
        insort(trace.dead_checks, check, key=_ORDER)
    return check


def own_assertions(trace: Trace) -> list[Assertion]:
    """Returns the live checks, but for those that the whole suite's setup makes."""
    return [check for check in trace.assertions if not check.frame.root.everywhere]
