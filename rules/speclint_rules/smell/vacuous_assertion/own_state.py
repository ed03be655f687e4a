"""A test that reads back what it has just set, with no action in between."""

from speclint import Assertion, Fail, ProductionCode, Test, Unsure, Value, has_role, same
from speclint_rules.smell._shared.steps import is_production_call, plain

_QUESTION = "The test sets this value and reads it straight back. Which bug gets through?"


def reads_own_state(test: Test, check: Assertion) -> bool:
    if check.kind not in ("equality", "identity") or check.negated or len(check.expected) != 1:
        return False
    read = plain(check.actual) if check.actual else None
    if read is None or read.receiver is None or read.args:
        return False
    reads = {other.actual for other in test.assertions}
    for call in reversed(test.calls):
        if call.order > check.order or call in reads:
            continue
        if given := _set_by(call, read):
            has_writer = bool(test.file.facts(ProductionCode).members(f"{read.name}="))
            return same(given, check.expected[0]) and not has_writer
        if is_production_call(call) and not has_role(call, "setter"):
            break
    return False


def own_state(check: Assertion) -> Unsure:
    message = f"`{check.actual_span.brief(40)}` is only what the test has just set it to"
    help = "Check something that the code under test works out"
    fault = Fail(check.span.first_line(), message, help, kind="own-state")
    return Unsure(_QUESTION, fault, fault.kind)


def _set_by(call: Value, read: Value) -> Value | None:
    """Returns what an assignment or a factory gives to the member that is read."""
    if has_role(call, "setter") and call.receiver is read.receiver:
        return call.args[-1] if call.args and call.name == f"{read.name}=" else None
    return (
        call.keywords.get(read.name) if call is read.receiver and call.origin == "record" else None
    )
