"""Sequences, branches, loops, callbacks and exception handling."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypeVar

from tree_sitter import Node

from speclint.interpret.interpreter import Interpreter
from speclint.interpret.joins import Writes, isolate, join
from speclint.model.context import Catch, DeadReason, Guard
from speclint.model.source import Extent, Span
from speclint.model.steps import Statement, Unreached
from speclint.model.tests import Trace
from speclint.model.values import Value

R = TypeVar("R")
Run = Callable[[], Value | None]
Arm = tuple[Guard, Run | None]


def run_statements(t: Interpreter, nodes: Sequence[Node], is_void: bool = True) -> Value | None:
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


def leave(t: Interpreter, ending: Literal["return", "next"], value: Value | None = None) -> None:
    """Leaves the function with a value, or else the body of the loop or block."""
    if value is not None:
        t.use(value, "returned")
        (t.env.function() if ending == "return" else t.env).returns.append(value)
    t.ended = t.ended or ending


def read_unreached(t: Interpreter, reason: DeadReason, cause: Span, run: Run) -> Unreached:
    """Reads code that never runs, and returns what it would have done."""
    live, context, ended = t.trace, t.context, t.ended
    t.trace, t.ended = Trace(), None
    returns = t.env.function().returns[:]
    isolate(t, run)
    unrun, t.env.function().returns = t.trace, returns
    t.trace, t.context, t.ended = live, context, ended
    found = Unreached(cause, context, t.order, reason, cause, unrun.assertions, unrun.calls)
    live.unreached += (found,)
    return found


def run_behind(t: Interpreter, guard: Guard, run: Callable[[], R]) -> R:
    """Runs a loop's body, a callback or a check's block. However it ends, the test goes on."""
    outer, ended, t.ended = t.guard(guard), t.ended, None
    is_callback = guard.kind == "callback"
    t.deferred += is_callback
    if is_callback or guard.kind == "loop":
        result, writes = isolate(t, run)
        join(t, [writes, {}])  # it may never run
        for env, name in writes if is_callback else ():
            env.volatile |= {name}
    else:
        result = run()
    t.deferred -= is_callback
    t.context, t.ended = outer, ended
    return result


def branch(
    t: Interpreter,
    condition: Value,
    then: tuple[Extent, Run | None],
    otherwise: tuple[Extent, Run | None],
    negated: bool = False,
) -> Value:
    """Runs the two arms of a condition, each with its place, and returns the value of the whole."""
    source = t.context.frame.source
    first = Guard("branch", source, then[0], condition, negated)
    second = Guard("branch", source, otherwise[0], condition, not negated, otherwise[1] is not None)
    results = fork(t, [(first, then[1]), (second, otherwise[1])])
    options = [result or t.nil(then[0]) for result in results]
    return t.choice(then[0], options[::-1] if negated else options, condition)


def fork(t: Interpreter, arms: Sequence[Arm]) -> list[Value | None]:
    """Runs each arm behind its guard, joins what they assign, and returns their values.

    If only one arm goes on, what follows is behind its guard too.
    """
    outer = t.context
    guards = tuple(guard for guard, _ in arms)
    results, survivors = [], []
    outcomes: list[Writes] = []
    for guard, run in arms:
        guard.arms = guards
        t.guard(guard)
        result, writes = isolate(t, partial(_run_arm, t, guard, run, outcomes))
        results.append(result)
        outcomes.append(writes)
        if t.ended is None:
            survivors.append(t.context)
        guard.ending, t.ended, t.context = t.ended, None, outer
    _join_arms(t, guards, outcomes)
    ending = next((guard.ending for guard in reversed(guards) if guard.ending), None)
    if not survivors:
        t.ended = ending
    elif len(survivors) == 1 and ending in ("return", "next"):
        t.context = survivors[0]
    return results


def _run_arm(t: Interpreter, guard: Guard, run: Run | None, earlier: list[Writes]) -> Value | None:
    if guard.kind == "handler":  # the `try` may have stopped anywhere
        join(t, [earlier[0], {}])
    return run() if run else None


def _join_arms(t: Interpreter, guards: Sequence[Guard], outcomes: Sequence[Writes]) -> None:
    if not any(outcomes):
        return
    is_caught = t.is_behind("try", "raises")
    seen = [
        writes
        for guard, writes in zip(guards, outcomes, strict=True)
        # What an arm assigns before it leaves is still seen after its loop, or by a handler.
        if guard.ending is None
        or (writes and (guard.ending == "next" or (guard.ending == "raise" and is_caught)))
    ]
    first, last = guards[0], guards[-1]
    is_decided = len(seen) == len(guards) == 2 and first.subject is last.subject
    join(t, seen[::-1] if first.negated else seen, first.subject if is_decided else None)


def attempt(
    t: Interpreter,
    at: Extent,
    body: Run,
    handlers: Sequence[tuple[Catch, Run | None]],
    otherwise: Run | None = None,
) -> Value:
    """Runs a `try` with its `else` and its handlers, and returns the value of the whole."""

    def run_body() -> Value | None:
        start = t.order
        result = body()
        for handler, _ in handlers:
            handler.protects = range(start, t.order)
        return otherwise() if otherwise and not t.ended else result

    results = fork(t, [(t.new_guard("try", at), run_body), *handlers])
    return t.choice(at, [result or t.nil(at) for result in results])


def with_finally(t: Interpreter, body: Run, clause: Extent, cleanup: Run) -> Value | None:
    """Runs some code, then its `finally` clause. Returns the value of the first."""
    outer = t.context
    result = body()
    ended, context = t.ended, t.context
    t.ended, t.context = None, outer
    t.guard(Guard("finally", outer.frame.source, clause))
    cleanup()
    t.ended, t.context = t.ended or ended, context
    return result
