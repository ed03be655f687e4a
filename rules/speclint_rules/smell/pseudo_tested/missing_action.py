"""Tests that find nothing, and never run the code that could have put something there."""

from speclint import Assertion, Call, Fail, Group, Span, Test, Unsure, Value, has_role
from speclint_rules.smell._shared.steps import inputs_of, plain, values_in
from speclint_rules.smell.pseudo_tested.effects import (
    ask,
    builds,
    finds_nothing,
    is_action,
    object_behind,
)


def never_validated(test: Test, checks: list[Assertion]) -> Fail | None:
    """Returns a finding if each check finds no errors on an unsaved record that nothing used."""
    if not all(finds_nothing(check) and _reads_untouched_errors(test, check) for check in checks):
        return None
    message = "Validation never runs, so `errors` is always empty"
    help = "Validate the record before the check"
    return Fail(checks[0].span.first_line(), message, help, kind="never-validated")


def missing_action(test: Test, checks: list[Assertion]) -> Unsure | None:
    """Returns a question if the test is set up for an action that only its neighbours run."""
    first = checks[0].actual
    if first is None or test.group is None or not all(map(finds_nothing, checks)):
        return None
    read = set(values_in(checks))
    own = [call for call in test.calls if call.in_body]
    if any(call.args and is_action(call) for call in first.chain() if isinstance(call, Call)):
        return None  # the check itself asks the code under test
    arranging = {part for call in own if has_role(call, "setter") for part in call.parts()}
    arranging.update(values_in(test.doubles))
    if any(is_action(call) and call not in read and call not in arranging for call in own):
        return None
    made = next((link for link in plain(first).chain() if link.frame.kind != "body"), None)
    action = _actions_in(test, test.group).get(made.span) if made else None
    if action is None or any(call.span == action.span for call in test.calls):
        return None
    is_arranged = any(value.in_body for value in arranging)
    if action.frame.kind != "let" and not is_arranged:
        return None  # it is about the state before any action
    doubt = f"it never runs `{action.span.brief(40)}`, as its neighbours do"
    return ask(checks[0], doubt, "missing-action")


def _actions_in(test: Test, group: Group) -> dict[Span, Call]:
    """Returns the last action of the group's tests on each shared object, by where that is made."""
    key = (_actions_in, group.parent or group)
    if key not in test.file.memo:
        actions = test.file.memo[key] = {}
        for other in test.file.tests:
            if other.state == "runs" and key[1] in other.groups:
                used = {call.receiver for call in other.calls}
                for call in filter(is_action, other.calls):
                    if call.in_body and call not in used and _is_statement_or_subject(other, call):
                        given = (call.receiver, *inputs_of(call))
                        actions |= {plain(value).span: call for value in given if value}
    found: dict[Span, Call] = test.file.memo[key]
    return found


def _is_statement_or_subject(test: Test, call: Call) -> bool:
    is_checked = any(check.actual is call for check in test.assertions)
    return call.callee == "production" and (call.frame.kind == "let" or not is_checked)


def _reads_untouched_errors(test: Test, check: Assertion) -> bool:
    links = plain(check.actual).chain() if check.actual else ()
    errors = next((link for link in links if has_role(link, "validation-errors")), None)
    if not isinstance(errors, Call) or errors.receiver is None:
        return False
    record = object_behind(errors.receiver)
    if not isinstance(record, Call) or not builds(record) or has_role(record, "saver"):
        return False
    between = [step for step in test.steps if record.order < step.order < errors.order]
    uses = [step for step in between if isinstance(step, Call | Assertion) and _uses(step, record)]
    # A plain constructor may validate, so for it the witness is an assignment afterwards.
    is_unvalidated = bool(uses) or has_role(record, "factory")
    return is_unvalidated and all(isinstance(s, Call) and has_role(s, "setter") for s in uses)


def _uses(step: Call | Assertion, record: Value) -> bool:
    return record in values_in([step])
