"""Several cases in one block that must raise, where the first error skips the rest."""

from collections.abc import Iterator

from speclint.analysis.constants import same
from speclint.interpret.dead_checks.after_raise import must_raise
from speclint.interpret.dead_checks.marking import Dead
from speclint.model.context import Catch
from speclint.model.steps import DeadCheck
from speclint.model.tests import Trace
from speclint.model.values import Call


def later_cases(trace: Trace) -> Iterator[Dead]:
    if not any(check.kind == "raises" for check in trace.assertions):
        return
    blocks: dict[Catch, list[Call]] = {}
    for call in trace.calls:
        if call.callee == "production" and call.frame.kind == "body" and call.args:
            block = next((g for g in call.guards if isinstance(g, Catch) and must_raise(g)), None)
            if block is not None:
                blocks.setdefault(block, []).append(call)
    for calls in blocks.values():
        last = calls[-1]
        if _runs_over_a_list(last) or (len(calls) > 1 and _is_another_case(calls[-2], last)):
            check = DeadCheck(last.at, last.context, last.order, "later-case", doubt="may-be-setup")
            yield Dead(check)


def _runs_over_a_list(call: Call) -> bool:
    """Returns whether a loop inside the block gives the call each item of a written list."""
    loop = call.guards[-1]
    items = loop.subject if loop.kind == "loop" else None
    if items is None or items.form != "list" or items.name == "range" or len(items.args) < 2:
        return False
    return any(given.form == "element" and given.receiver is items for given in call.args)


def _is_another_case(first: Call, second: Call) -> bool:
    """Returns whether two statements make one call with different data."""
    is_one_call = first.name == second.name and same(first.receiver, second.receiver)
    are_statements = first.use == "discarded" and first.guards == second.guards
    return is_one_call and are_statements and not same(first, second)
