"""Checks whose failure a handler catches and drops."""

from collections.abc import Iterator, Sequence

from speclint.analysis.roles import has_role
from speclint.interpret.dead_checks.marking import Dead, dead_assertion, own_assertions
from speclint.model.context import Catch
from speclint.model.steps import AnyStep, Assertion, Binding, Doubt, Exit
from speclint.model.tests import Trace
from speclint.model.values import Call

_ANY_ERROR = frozenset({"Exception", "BaseException"})


def swallowed(trace: Trace) -> Iterator[Dead]:
    reactions: dict[Catch, list[AnyStep]] = {}  # many checks can share a handler
    for check in trace.assertions:
        # To handle the ordinary error of a call such as `raise_for_status` is no fault.
        handler = _handler_of(check) if check.context.guards and check.failure != "error" else None
        if handler is None or handler.reraises:
            continue
        if handler not in reactions:
            reactions[handler] = _reaction(trace, handler)
        reaction = reactions[handler]
        if any(map(_can_fail, reaction)) or _leaves_with_the_outcome(trace, check, handler):
            continue
        others = [other for other in own_assertions(trace) if handler.arms[0] not in other.guards]
        if handler.ending == "skip" and (others or handler.frame.kind != "body"):
            continue  # it finds out whether the test can run here
        is_deferred = any(guard.kind == "callback" for guard in check.guards)
        watchers = [other for other in others if is_deferred or other.order > check.order]
        may_retry = any(guard.kind == "loop" for guard in check.guards) and any(
            isinstance(step, Binding) and step.value.name == "boolean" for step in reaction
        )
        if may_retry or (watchers and _keeps_the_outcome(trace, check, handler, reaction)):
            continue
        doubt = _doubt(trace, check, handler, reaction, bool(others))
        yield dead_assertion(check, "swallowed", handler.span.first_line(), handler.frame, doubt)


def _handler_of(check: Assertion) -> Catch | None:
    """Returns the handler that a check's failure reaches first."""
    for guard in reversed(check.guards):
        if guard.kind == "callback":
            return None
        for arm in {"try": guard.arms, "raises": (guard,)}.get(guard.kind, ()):
            if isinstance(arm, Catch) and check.failure in arm.catches:
                if arm.kind == "raises":  # the failure is what the test expects
                    return None
                if check.order in arm.protects:
                    return arm
    return None


def _leaves_with_the_outcome(trace: Trace, check: Assertion, handler: Catch) -> bool:
    """Returns whether the code tries again, or tells its caller how the check went."""
    inside = [each for each in trace.statements if not set(handler.arms).isdisjoint(each.guards)]
    endings = {each.ending for each in inside if each.frame is handler.frame}
    in_loop = any(guard.kind == "loop" for guard in check.guards)
    if handler.ending == "next" or (in_loop and not endings.isdisjoint(("next", "return"))):
        return True
    if handler.frame.kind == "body":
        return False
    last = [each for each in inside if each.guards[-1] is handler][-1:]
    gives_a_value = any(not each.is_void and each.start == each.end for each in last)
    return gives_a_value or "return" in endings


def _reaction(trace: Trace, handler: Catch) -> list[AnyStep]:
    """Returns the steps that depend on how the check went: the handler's and the `else`'s."""
    tried, end = handler.arms[0], handler.protects.stop
    return [
        step
        for step in trace.steps
        if handler in step.guards or (step.order >= end and tried in step.guards)
        if handler in step.guards or not isinstance(step, Assertion) or step.kind == "failure"
    ]


def _can_fail(step: AnyStep) -> bool:
    if isinstance(step, Call):
        is_unknown = step.callee == "unresolved" and not has_role(step, "output")
        return is_unknown or has_role(step, "exit")
    return isinstance(step, Assertion) or (isinstance(step, Exit) and step.kind == "raise")


def _keeps_the_outcome(
    trace: Trace, check: Assertion, handler: Catch, reaction: Sequence[AnyStep]
) -> bool:
    """Returns whether a flag or a list shows afterwards how the check went."""
    rest = range(check.order, handler.protects.stop)
    if any(name.order in rest and name.value.origin == "literal" for name in trace.bindings):
        return True
    return any(
        isinstance(step, Binding)
        or (isinstance(step, Call) and has_role(step, "mutator", "setter"))
        for step in reaction
    )


def _doubt(
    trace: Trace, check: Assertion, handler: Catch, reaction: Sequence[AnyStep], has_others: bool
) -> Doubt | None:
    if any(isinstance(step, Call) and _is_given_the_error(step) for step in reaction):
        return "may-be-reported"
    names_failures = not _ANY_ERROR.issuperset(handler.caught)
    helpers = set(check.frame.chain()) - set(handler.frame.chain())
    acts = any(
        call.frame in helpers and call.callee == "production" and call.args for call in trace.calls
    )
    is_let_go = has_others and (acts or names_failures or check.phase == "setup")
    return "may-be-setup" if is_let_go else None


def _is_given_the_error(call: Call) -> bool:
    # A standard object may carry it to another part of the test, as a future or a queue does.
    is_on_an_object = call.receiver is not None and call.receiver.form == "call"
    if has_role(call, "output") or (call.callee == "builtin" and not is_on_an_object):
        return False
    given = (part for value in (*call.args, *call.keywords.values()) for part in value.parts())
    return any((part.form, part.name) == ("unknown", "exception") for part in given)
