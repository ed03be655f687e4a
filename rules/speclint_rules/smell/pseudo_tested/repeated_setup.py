"""Checks that read back, after the action, the very value that the setup gave."""

from speclint import Assertion, Call, Test, Unsure, Value, has_role, same
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import is_literal, label, plain, values_in
from speclint_rules.smell.pseudo_tested.effects import ask, builds, is_action, object_behind


def repeated_setup(test: Test, checks: list[Assertion]) -> Unsure | None:
    """Returns a question if every check held before the test's one action."""
    action = _idle_action(test, checks[0])
    if action is None or not all(_idle_action(test, check) for check in checks[1:]):
        return None
    if states_intent(test, "no-change"):
        return None
    doubt = f"`{checks[0].actual_span.brief(40)}` had this value before `{action.span.brief(30)}`"
    return ask(checks[0], doubt, "repeated-setup")


def _idle_action(test: Test, check: Assertion) -> Call | None:
    """Returns the action between a check and the setup that already satisfies it."""
    actual = plain(check.actual) if check.actual else None
    if actual is None or actual.receiver is None or (actual.args and actual.name != "[]"):
        return None
    owner, name = object_behind(actual.receiver), label(actual)
    found = _last_set(test, owner, name, check.order) if _is_exact(check) else None
    if found is None or not _satisfies(found[0], check):
        return None
    given, setup = found
    actions = [sent.call for sent in test.requests if setup.order < sent.order < check.order]
    if not actions:
        read = set(values_in(test.assertions))
        between = (call for call in test.calls if setup.order < call.order < check.order)
        actions = [call for call in between if call not in read and _acts_on(call, owner)]
    if len(actions) != 1:  # the value may be changed, and then changed back
        return None
    sent = (part.keywords.get(name) for part in actions[0].parts())
    refuses_a_new_value = any(value and not same(plain(value), given) for value in sent)
    return None if refuses_a_new_value else actions[0]


def _is_exact(check: Assertion) -> bool:
    return check.kind in ("equality", "identity", "truthiness")


def _satisfies(given: Value, check: Assertion) -> bool:
    if check.kind == "truthiness":
        return is_literal(given, not check.negated)
    expected = plain(check.expected[0]) if len(check.expected) == 1 else None
    if given.form != "literal" or expected is None or expected.form != "literal":
        return False
    return same(given, expected) != check.negated


def _last_set(test: Test, owner: Value, name: str, before: int) -> tuple[Value, Call] | None:
    """Returns the value that the test last gave to an attribute, and the call that gave it."""
    for call in reversed(test.calls):
        if call.order >= before:
            continue
        if call.name == f"{name}=" and call.args and call.receiver:
            if object_behind(call.receiver) is owner:
                return plain(call.args[-1]), call
        elif call is owner and name in call.keywords and builds(call):
            return plain(call.keywords[name]), call
    return None


def _acts_on(call: Call, owner: Value) -> bool:
    """Returns whether a call hands the object to production code, other than to store it."""
    is_round_trip = has_role(call, "saver", "adder", "predicate")
    return call.in_body and is_action(call) and not is_round_trip and owner in call.parts()
