"""Tests with no check, whose action is under a handler that drops every error."""

from speclint import AnyStep, Assertion, Call, Catch, Exit, Fail, Related, Test, has_role
from speclint_rules.smell._shared.steps import values_in


def swallowed_action(test: Test) -> Fail | None:
    """Returns a finding if nothing that the test tries can fail it."""
    stubbed = set(values_in(test.doubles))
    actions = [
        call
        for call in test.calls
        if call.in_body and call.callee in ("production", "unresolved") and call not in stubbed
        if not has_role(call, "constructor", "setter", "output")
    ]
    handlers = [_silencer(test, call) for call in actions]
    if not all(handlers) or not handlers or handlers[-1] is None:
        return None
    return Fail(
        test.header,
        "This test asserts nothing, and drops any error from the code that it runs",
        "Remove the handler, or expect the error and assert the outcome",
        related=[Related(handlers[-1].span.first_line(), "caught here")],
        kind="swallowed-action",
    )


def _silencer(test: Test, call: Call) -> Catch | None:
    """Returns the handler that takes any error from a call, if no handler beside it reacts."""
    broad = test.file.vocabulary["broad-errors"]
    for guard in call.guards:
        handlers = [arm for arm in guard.arms if isinstance(arm, Catch) and guard.kind == "try"]
        last = handlers[-1] if handlers else None
        if last is None or last.frame.kind != "body" or call.order not in last.protects:
            continue
        takes_any = not last.caught or not broad.isdisjoint(last.caught)
        if takes_any and all(_is_idle(test, handler) for handler in handlers):
            return last
    return None


def _is_idle(test: Test, handler: Catch) -> bool:
    steps = (step for step in test.steps if handler in step.guards)
    return not handler.reraises and not any(map(_may_fail, steps))


def _may_fail(step: AnyStep) -> bool:
    if not isinstance(step, Call):
        return isinstance(step, Assertion | Exit)
    return has_role(step, "exit") or not (step.callee == "builtin" or has_role(step, "output"))
