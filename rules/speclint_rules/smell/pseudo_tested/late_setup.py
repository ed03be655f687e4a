"""Expectations and records that come to exist only after the action."""

from speclint import (
    AnyStep,
    Assertion,
    Binding,
    Call,
    Double,
    Fail,
    Related,
    Test,
    Unsure,
    Value,
    has_role,
    same,
)
from speclint_rules.smell.pseudo_tested.effects import finds_nothing, is_action


def late_expectation(test: Test, checks: list[Assertion]) -> Fail | None:
    """Returns a finding if a message is forbidden when nothing is left to send it."""
    for check in checks:
        is_plain = check.frame.kind == "body" and not check.guards
        if not (is_plain and check.negated and _expects_a_message(test, check)):
            continue
        later = (s for s in test.steps if s.order > check.order and not s.frame.root.everywhere)
        # Any other check may run code too: its matcher can call a predicate.
        if all(isinstance(step, Double) or _expects_a_message(test, step) for step in later):
            message = "Nothing runs after this expectation, so the message cannot arrive"
            help = "Run the action after setting the expectation"
            return Fail(check.span.first_line(), message, help, kind="late-expectation")
    return None


def late_spy(test: Test, checks: list[Assertion]) -> Fail | None:
    """Returns a finding if a spy is found uncalled, and was put in place only after the action."""
    for check in checks:
        spied = check.actual if check.kind == "interaction" and check.negated else None
        if spied is None or check.frame.kind != "body" or _expects_a_message(test, check):
            continue
        stubs = [d for d in test.doubles if d.at == spied.root.at or same(d.target, spied)]
        if not stubs or any(stub.frame is not check.frame for stub in stubs):
            continue
        is_put_in_place = spied.root.form != "double" or stubs[0].at == spied.root.at
        later = (step for step in test.steps if stubs[0].order < step.order < check.order)
        acts_first = any(c.callee == "production" and c.order < stubs[0].order for c in test.calls)
        is_last = not any(call.in_body and call.order > check.order for call in test.calls)
        if is_put_in_place and acts_first and is_last and all(map(_runs_nothing, later)):
            message = "Nothing runs between setting up this spy and finding that it got no call"
            help = "Set the spy up before the action"
            return Fail(check.span.first_line(), message, help, kind="late-expectation")
    return None


def late_listener(test: Test, checks: list[Assertion]) -> Fail | None:
    """Returns a finding if the test ends by adding a spy as a listener, and finds it uncalled."""
    last = next((call for call in reversed(test.calls) if call.in_body), None)
    if last is None or last.guards or not has_role(last, "listener"):
        return None
    for check in checks:
        is_on_the_spy = check.actual in last.args and check.order > last.order
        if check.kind != "interaction" or not check.negated or not is_on_the_spy:
            return None
    message = "Nothing runs between adding this listener and finding that it got no call"
    help = "Run the action after adding the listener"
    return Fail(checks[0].span.first_line(), message, help, kind="late-expectation")


def _runs_nothing(step: AnyStep) -> bool:
    if isinstance(step, Binding):
        return step.value.form == "double"
    return isinstance(step, Double) or (isinstance(step, Assertion) and step.kind == "interaction")


def _expects_a_message(test: Test, step: AnyStep) -> bool:
    is_check = isinstance(step, Assertion) and step.kind == "interaction"
    return is_check and any(d.kind == "expectation" and d.at == step.at for d in test.doubles)


def late_record(test: Test, checks: list[Assertion]) -> Fail | Unsure | None:
    """Returns a finding if the record that should be left out, or left alone, is made too late."""
    for check in checks:
        record = _ruled_out_record(check)
        if record and check.actual and (action := _action_before(test, check.actual, record)):
            message = f"`{test.name_of(record)}` is created after the action, so it cannot show"
            fault = Fail(
                check.span.first_line(),
                message,
                "Create the record before the action",
                related=[Related(action.span.first_line(), "the action")],
                kind="late-record",
            )
            # A query may wait to be read, and then it does see the record.
            is_read = check.actual.origin == "response" or has_role(check.actual, "view")
            return fault if is_read else Unsure(f"{message}. Which bug gets through?", fault)
    if action := _action_before_the_record(test, checks):
        message = f"`{action.span.brief(40)}` runs before the record that is checked exists"
        help = "Create the record before the action"
        return Fail(action.span.first_line(), message, help, kind="late-record")
    return None


def _ruled_out_record(check: Assertion) -> Call | None:
    """Returns the stored record that a check says is not in its value."""
    if not check.negated or check.kind not in ("containment", "pattern"):
        return None
    links = (link for expected in check.expected for link in expected.chain())
    return next((link for link in links if isinstance(link, Call) and _creates(link)), None)


def _action_before(test: Test, result: Value, record: Call) -> Call | None:
    """Returns the call that gave a result, if that was over before the record was made."""
    if result.origin != "response":
        if isinstance(result, Call) and result.callee == "production":
            return result if result.order < record.order else None
        return None
    actions = [sent.call for sent in test.requests if sent.phase != "teardown"]
    if not actions and record.frame.kind == "let":  # one made by hand may be pushed to an open page
        browsing = test.file.vocabulary["browser-actions"]
        actions = [call for call in test.calls if call.name in browsing and call.in_body]
    later = (call for call in test.calls if call.order > record.order and call.in_body)
    if not actions or any(call.callee == "unresolved" for call in later):
        return None
    return actions[-1] if actions[-1].order < record.order else None


def _action_before_the_record(test: Test, checks: list[Assertion]) -> Call | None:
    """Returns the last action, if every check finds nothing on a record that is made after it."""
    if not all(map(finds_nothing, checks)):
        return None
    reads = [list(check.actual.chain()) if check.actual else [] for check in checks]
    record = next(filter(_creates, reads[0]), None)
    if not isinstance(record, Call) or not all(record in links for links in reads):
        return None
    parts = {part for links in reads for part in links[0].parts()}
    actions = [
        call for call in test.calls if call.in_body and call not in parts and is_action(call)
    ]
    if not actions or actions[-1].order > record.order or actions[-1].callee != "production":
        return None
    # A reload shows that the test expects the action to have reached the stored record.
    return actions[-1] if any(has_role(part, "reload") for part in parts) else None


def _creates(value: Value) -> bool:
    return value.origin == "record" and has_role(value, "factory") and has_role(value, "saver")
