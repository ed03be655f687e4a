"""Checks that the block of another check, or an iterator that nothing reads, keeps from failing."""

from collections.abc import Iterator

from speclint.analysis.roles import has_role
from speclint.interpret.dead_checks.after_raise import must_raise
from speclint.interpret.dead_checks.marking import Dead, dead_assertion
from speclint.model.context import Catch, Guard
from speclint.model.steps import Assertion, DeadCheck
from speclint.model.tests import Trace
from speclint.model.values import Call, Value


def ruled_out_error(trace: Trace) -> Iterator[Dead]:
    """Yields the checks in a block that must not raise one named error, and so may raise others."""
    for outer in trace.assertions:
        if outer.kind == "raises" and outer.negated and outer.expected:
            for check in trace.assertions:
                if check.failure == "assertion" and _is_in_block_of(outer, check.guards):
                    cause = outer.chain[0].span if outer.chain else outer.span.first_line()
                    yield dead_assertion(check, "swallowed", cause, outer.frame)


def interrupted(trace: Trace) -> Iterator[Dead]:
    """Yields the checks that look only after their block, where that block is expected to raise."""
    for check in trace.assertions:
        block = check.guards[-1] if check.context.guards else None
        if not isinstance(block, Catch) or not must_raise(block) or check.failure in block.catches:
            continue
        # A helper's check is sound for its other callers, and here the helper is only the action.
        if check.chain and has_role(check.chain[0], "block-check") and check.frame is block.frame:
            calls = [call for call in trace.calls if block in call.guards]
            is_last = not any(call.order > check.order for call in calls)
            if is_last and any(_is_in_block_of(check, call.guards) for call in calls):
                yield dead_assertion(check, "interrupted", block.span.first_line(), block.frame)


def never_iterated(trace: Trace) -> Iterator[Dead]:
    """Yields the checks in a generator or a lazy `map` that a statement throws away."""
    for statement in trace.statements:
        if statement.value is not None and _is_lazy(statement.value):
            depth = len(statement.guards)
            for check in trace.assertions:
                if statement.start <= check.order < statement.end and check.guards[depth:]:
                    yield dead_assertion(check, "never-iterated", None, statement.frame)


def dropped_functions(trace: Trace) -> Iterator[Dead]:
    """Yields each lambda that a statement of the test's body makes and throws away."""
    for statement in trace.statements:
        value = statement.value
        if value and value.form == "function" and value.frame is statement.frame and value.in_body:
            dead = DeadCheck(statement.at, statement.context, statement.start, "never-called")
            inside = [check for check in trace.assertions if value.span.contains(check.span)]
            yield from [Dead(dead, check) for check in inside] or [Dead(dead)]


def _is_lazy(value: Value) -> bool:
    if isinstance(value, Call):
        return value.callee == "builtin" and has_role(value, "lazy")
    return (value.form, value.name) == ("comprehension", "generator")


def _is_in_block_of(check: Assertion, guards: tuple[Guard, ...]) -> bool:
    depth = len(check.guards)
    if len(guards) <= depth or guards[:depth] != check.guards:
        return False
    return guards[depth].kind == "action" and check.span.contains(guards[depth].span)
