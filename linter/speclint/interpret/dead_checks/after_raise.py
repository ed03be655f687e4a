"""Checks that follow the raising call, in a block that is expected to raise.

Whatever raises, the checks that end such a block never finish in a test that passes. They are
reported when an earlier statement is the one that raises, and not the check's own expression.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from speclint.analysis.roles import has_role
from speclint.interpret.dead_checks.marking import Dead, dead_assertion
from speclint.model.context import Catch
from speclint.model.steps import AnyStep, Assertion, Binding, Statement
from speclint.model.tests import Trace
from speclint.model.values import Call

# Whether a statement with a check in it is the one that raises.
_Raises = Literal["no", "perhaps", "yes"]

_LOOKUP_ERRORS = frozenset({"KeyError", "IndexError", "LookupError"})
_MEMBER_ERRORS = frozenset({"AttributeError", "NoMethodError"})


def after_raise(trace: Trace) -> Iterator[Dead]:
    guards = (guard for check in trace.assertions for guard in check.context.guards)
    blocks = [guard for guard in guards if isinstance(guard, Catch) and must_raise(guard)]
    for block in dict.fromkeys(blocks):
        sequences: dict[Statement | None, list[Statement]] = {}
        for statement in trace.statements:
            parent = statement.parent
            if block in statement.guards and (parent is None or block not in parent.guards):
                sequences.setdefault(parent, []).append(statement)
        steps = [step for step in trace.steps if block in step.guards]
        for statements in sequences.values():
            yield from _trailing_checks(block, statements, steps)


def must_raise(block: Catch) -> bool:
    """Returns False for a handler, and for `with raises(E) if fails else nullcontext()`."""
    is_chosen = isinstance(block.subject, Call) and block.subject.use != "entered"
    return block.kind == "raises" and not is_chosen


def _trailing_checks(
    block: Catch, statements: Sequence[Statement], inside: Sequence[AnyStep]
) -> list[Dead]:
    raiser: Statement | None = None
    is_action = False  # the raiser is there for its effect, and not to bind a value
    found: list[Dead] = []
    for statement in statements:
        steps = [step for step in inside if statement.start <= step.order < statement.end]
        calls = [step for step in steps if isinstance(step, Call)]
        checks = [step for step in steps if isinstance(step, Assertion) and _is_direct(step, block)]
        if not all(map(_only_reads, calls)):  # a helper that acts may check on its way
            checks = [check for check in checks if check.frame is statement.frame]
        if not checks:
            if statement.ending == "raise":
                return []
            if _may_raise(calls):
                raiser, found = statement, []
                is_action = not (isinstance(last := steps[-1], Binding) and last.scope == "local")
            continue
        checks = [check for check in checks if check.kind != "failure"]
        if raiser is None or not checks:
            continue
        raises = _raises(block, checks, calls, is_action)
        if raises == "yes":
            found = []
            continue
        for check in checks:
            cause = raiser.span.first_line()
            is_sure = raises == "no" and not any(dead.check.doubt for dead in found)
            dead = dead_assertion(
                check, "after-raise", cause, statement.frame, None if is_sure else "may-raise"
            )
            if is_sure and _can_leave(statement, statements, inside):
                dead.check.statement = statement
            found.append(dead)
    return found


def _can_leave(first: Statement, block: Sequence[Statement], inside: Sequence[AnyStep]) -> bool:
    """Returns whether the block stores nothing before `first`, so nothing moved can miss it."""
    if any(earlier.value is None for earlier in block[: block.index(first)]):
        return False
    steps = (step for step in inside if block[0].start <= step.order < first.start)
    return not any(_stores(step, step.frame is first.frame) for step in steps)


def _stores(step: AnyStep, is_own: bool) -> bool:
    if isinstance(step, Binding):
        return step.scope != "let" and (is_own or step.scope not in ("local", "parameter"))
    return is_own and isinstance(step, Call) and step.name.endswith("=")


def _is_direct(check: Assertion, block: Catch) -> bool:
    inner = check.guards[check.guards.index(block) :]
    return not any(guard.kind == "callback" for guard in inner)


def _may_raise(calls: Sequence[Call]) -> bool:
    if not calls or has_role(calls[-1], "output"):
        return False
    return any(call.origin != "literal" or call.callee == "production" for call in calls)


def _raises(
    block: Catch, checks: Sequence[Assertion], calls: Sequence[Call], is_action: bool
) -> _Raises:
    sides = [side for check in checks for side in (check.actual, *check.expected) if side]
    parts = [part for side in sides for part in side.parts()]
    if block.subject in parts:  # it reads the error, which is not there until the block has ended
        return "no"
    if any(_raises_by_itself(block, check) for check in checks):
        return "yes"
    if not is_action:  # what was bound may be lazy, so even reading a member may be what raises
        asks = any(check.kind in ("predicate", "presence") and check.chain for check in checks)
        reads = any(check.actual and check.actual.form == "attribute" for check in checks)
        return "yes" if calls or asks or reads else "no"
    only_reads = all(map(_only_reads, calls))
    compares = all(map(_compares, checks))
    if only_reads and compares:
        return "no"
    return "perhaps" if only_reads or compares else "yes"


def _raises_by_itself(block: Catch, check: Assertion) -> bool:
    """Returns whether the expected error may be the check's failure, or come of its look-up."""
    if check.failure in block.catches or check.failure == "error" or check.kind == "raises":
        return True
    owner = check.chain[0].receiver if check.kind == "other" and check.chain else None
    if owner is not None and owner.form != "constant" and owner.origin == "production":
        return True  # an `assert_` method of the code under test
    links = list(check.actual.chain()) if check.actual else []
    if not _MEMBER_ERRORS.isdisjoint(block.caught):
        return any(link.receiver is not None for link in links)
    return not _LOOKUP_ERRORS.isdisjoint(block.caught) and any(
        has_role(link, "lookup") for link in links
    )


def _compares(check: Assertion) -> bool:
    """Returns False for `assert shelf.take()`, which may be only a way to write the call."""
    is_bare = check.kind in ("truthiness", "other") and not check.expected
    return not is_bare or has_role(check.actual, "predicate")


def _only_reads(call: Call) -> bool:
    if call.callee not in ("production", "unresolved"):
        consumes = call.receiver is None and has_role(call, "view", "lookup")
        return not consumes or call.origin != "production"
    is_reader = call.receiver is not None and call.receiver.form != "constant" and not call.args
    return is_reader or has_role(call, "lookup", "query", "size", "predicate")
