"""What the kinds of gap share."""

from speclint import Fail, Gap, Related, Test
from speclint_rules.smell._shared.steps import inputs_of


def fault_at(gap: Gap, kind: str, message: str, help: str) -> Fail:
    check = gap.check.span.first_line()
    span = gap.guard.span.first_line() if gap.guard else check
    related = [Related(check, "this may never run")] if span != check else []
    return Fail(span, message, help, related=related, kind=kind)


def may_check_elsewhere(test: Test, gap: Gap, since: int = -1) -> bool:
    """Returns whether the silent path calls a helper that was not read, and drops its result."""
    used = {part for call in test.calls for part in (call.receiver, *inputs_of(call))}
    used |= {binding.value for binding in test.bindings}
    unread = (call for call in test.calls if call.callee == "unresolved" and call.in_body)
    return any(
        call.order > since and gap.guard not in call.guards and call not in used for call in unread
    )
