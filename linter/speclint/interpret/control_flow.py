"""Sequences, branches and exception handling."""

from collections.abc import Callable, Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.recorder import Recorder
from speclint.model.context import Catch, DeadReason, Guard
from speclint.model.source import Extent, Span
from speclint.model.steps import Statement, Unreached
from speclint.model.tests import Trace
from speclint.model.values import Value

Run = Callable[[], Value | None]
Arm = tuple[Guard, Run | None]


def run_statements(t: Recorder, nodes: Sequence[Node], is_void: bool = True) -> Value | None:
    """Runs statements until one leaves. Returns the last one's value, unless `is_void`."""
    parent, result, last = t.statement, None, len(nodes) - 1
    for index, node in enumerate(nodes):
        trace = t.trace  # the statement may start a teardown, which has a trace of its own
        start = trace.first_order + len(trace.steps)
        statement = t.statement = Statement(node, t.context, parent, is_void or index < last, start)
        trace.statements.append(statement)
        result = t.execute(node)
        if result is not None and statement.is_void:
            t.discard(result, node)
            result = None
        statement.end = trace.first_order + len(trace.steps)
        if t.ended:
            statement.ending = t.ended
            if index < last and t.ended in ("return", "next"):
                rest = partial(run_statements, t, nodes[index + 1 :])
                read_unreached(t, "after-return", t.span(node).first_line(), rest)
            break
    t.statement = parent
    return result


def read_unreached(t: Recorder, reason: DeadReason, cause: Span, run: Run) -> Unreached:
    """Reads code that never runs, and returns what it would have done."""
    live, context, ended = t.trace, t.context, t.ended
    t.trace, t.ended = Trace(), None
    run()
    unrun = t.trace
    t.trace, t.context, t.ended = live, context, ended
    found = Unreached(cause, context, t.order, reason, cause, unrun.assertions, unrun.calls)
    live.unreached += (found,)
    return found


def fork(t: Recorder, arms: Sequence[Arm]) -> list[Value | None]:
    """Runs each arm behind its guard, and returns their values.

    If only one arm goes on, what follows is behind its guard too.
    """
    outer = t.context
    guards = tuple(guard for guard, _ in arms)
    results = []
    survivors = []
    ending = None
    for guard, run in arms:
        guard.arms = guards
        t.guard(guard)
        results.append(run() if run else None)
        guard.ending = t.ended
        if t.ended is None:
            survivors.append(t.context)
        ending = t.ended or ending
        t.ended, t.context = None, outer
    if not survivors:
        t.ended = ending
    elif len(survivors) == 1 and ending in ("return", "next"):
        t.context = survivors[0]
    return results


def attempt(
    t: Recorder,
    at: Extent,
    body: Run,
    handlers: Sequence[tuple[Catch, Run | None]],
    otherwise: Run | None = None,
) -> list[Value | None]:
    """Runs a `try` with its `else` and its handlers, and returns the value of each arm."""

    def run_body() -> Value | None:
        start = t.order
        result = body()
        for handler, _ in handlers:
            handler.protects = range(start, t.order)
        return otherwise() if otherwise and not t.ended else result

    return fork(t, [(Guard("try", t.context.frame.source, at), run_body), *handlers])


def with_finally(t: Recorder, body: Run, clause: Extent, cleanup: Run) -> Value | None:
    """Runs some code, then its `finally` clause. Returns the value of the first."""
    outer = t.context
    result = body()
    ended, context = t.ended, t.context
    t.ended, t.context = None, outer
    t.guard(Guard("finally", outer.frame.source, clause))
    cleanup()
    t.ended, t.context = t.ended or ended, context
    return result
