"""Tests that find nothing, and never run the code that could have put something there."""

from collections.abc import Iterator

from speclint import (
    Assertion,
    Call,
    Fail,
    Group,
    Span,
    Test,
    TestFile,
    Unsure,
    Value,
    has_role,
    memoised,
)
from speclint_rules.smell._shared.steps import inputs_of, plain, values_in
from speclint_rules.smell.pseudo_tested.effects import (
    ask,
    builds,
    finds_nothing,
    is_action,
    object_behind,
)

_State = tuple[Span, tuple[str, ...]]
# In the place of the members: such an action is taken to bear on all of an object's state.
_BY_A_LET, _BY_A_HOOK = ("<let>",), ("<hook>",)


def never_validated(test: Test, checks: list[Assertion]) -> Fail | None:
    """Returns a finding if each check finds no errors on an unsaved record that nothing used."""
    if not all(finds_nothing(check) and _reads_untouched_errors(test, check) for check in checks):
        return None
    message = "Validation never runs, so `errors` is always empty"
    help = "Validate the record before the check"
    return Fail(checks[0].span.first_line(), message, help, kind="never-validated")


def missing_action(test: Test, checks: list[Assertion]) -> Unsure | None:
    """Returns a question if the test is set up for an action that only its neighbours run."""
    state = _state_read(checks[0]) if all(map(finds_nothing, checks)) else None
    if state is None or test.group is None or not checks[0].in_body:
        return None
    own = [call for call in test.calls if call.in_body]
    arranging = set(values_in([*test.doubles, *(c for c in own if has_role(c, "setter"))]))
    read = set(values_in(checks))
    if any(is_action(call) and call not in read and call not in arranging for call in own):
        return None
    actions = _actions_in(test.file, test.group.parent or test.group)
    # With no setup of its own, a test may be about the state before any action.
    is_arranged = any(value.in_body for value in arranging)
    members = (state[1], _BY_A_HOOK, _BY_A_LET) if is_arranged else (_BY_A_LET,)
    action = next(filter(None, (actions.get((state[0], read)) for read in members)), None)
    if action is None or any(call.span == action.span for call in test.calls):
        return None
    doubt = f"it never runs `{action.span.brief(40)}`, as its neighbours do"
    return ask(checks[0], doubt, "missing-action")


def _state_read(check: Assertion) -> _State | None:
    """Returns where the shared object that a check reads is made, and the members read on it."""
    members: list[str] = []
    for link in plain(check.actual).chain() if check.actual else ():
        if link.frame.kind != "body":
            return None if link.form == "constant" else (link.span, tuple(members))
        if inputs_of(link) and not has_role(link, "lookup"):
            break  # the check itself gives the code under test something to do
        members.append(link.name)
    return None


@memoised
def _actions_in(file: TestFile, group: Group) -> dict[_State, Call]:
    """Returns the action that the group's tests run before they check each state."""
    tests = (test for test in file.tests if group in test.groups and test.state == "runs")
    return dict(pair for test in tests for pair in _acts(test))


def _acts(test: Test) -> Iterator[tuple[_State, Call]]:
    """Yields each action of a test, with the state that it bears on."""
    for call in test.calls:
        if call.callee != "production" or not is_action(call) or call.frame.root.everywhere:
            continue
        if call.frame.kind == "before" and call.use == "discarded" and call.receiver:
            yield (plain(call.receiver).span, _BY_A_HOOK), call
        elif call.in_body and call.frame.kind == "let":
            yield from (((plain(given).span, _BY_A_LET), call) for given in inputs_of(call))
        elif call.in_body and call.use == "discarded":
            states = (_state_read(check) for check in test.assertions if check.order > call.order)
            yield from ((state, call) for state in states if state)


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
