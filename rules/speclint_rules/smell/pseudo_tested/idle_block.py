"""Checks that nothing changes or raises, where the block or the watched value is inert."""

from speclint import Assertion, Call, Fail, Guard, Related, Test, Value, has_role


def idle_block(test: Test, checks: list[Assertion]) -> Fail | None:
    for check in checks:
        if (
            not check.negated
            or check.kind not in ("change", "raises")
            or check.frame.kind != "body"
        ):
            continue
        if fault := _runs_nothing(test, check) or _watches_a_number(test, check):
            return fault
    return None


def _runs_nothing(test: Test, check: Assertion) -> Fail | None:
    """Returns a finding if the block only names a function, or a result that is already there."""
    result = check.block.args[0] if check.block and check.block.args else None
    if check.block is None or result is None or check.block.span.contains(result.span):
        return None
    steps = [step for step in test.steps if _is_inside(check.block, step.guards)]
    if any(isinstance(step, Call | Assertion) for step in steps):
        return None
    if result.form == "function":
        message, help = "The block gives a function, and never calls it", "Call the function"
    elif check.kind == "change" and isinstance(result, Call) and result.frame.kind == "let":
        message = f"`{result.frame.name}` has already run, so the block does nothing"
        help = "Let the block be the first to run the action"
    else:
        return None
    related = [Related(result.span.first_line(), "made here")]
    return Fail(check.span.first_line(), message, help, related=related, kind="idle-block")


def _watches_a_number(test: Test, check: Assertion) -> Fail | None:
    """Returns a finding if the watched value is a size that is taken only before the action."""
    size, block = check.actual, check.block
    if check.kind != "change" or block is None or not has_role(size, "size"):
        return None
    action = next((call for call in test.calls if _is_inside(block, call.guards)), None)
    if not isinstance(size, Call) or action is None or size.order > action.order:
        return None
    if size.frame.kind != "let" and check.span.contains(size.span):
        return None
    message = f"`{size.span.brief(40)}` is counted only once, so it cannot be seen to change"
    return Fail(check.span.first_line(), message, "Count inside the check", kind="idle-block")


def _is_inside(block: Value, guards: tuple[Guard, ...]) -> bool:
    return any(guard.kind == "action" and guard.span == block.span for guard in guards)
