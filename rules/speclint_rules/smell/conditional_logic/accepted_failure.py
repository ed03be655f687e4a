"""`if value` checks the value, and its `else` only confirms that there is none."""

from collections.abc import Sequence

from speclint import Assertion, Call, Fail, Guard, Related, Value, has_role, same
from speclint_rules.smell._shared.steps import is_literal, is_operator


def accepted_failure(checks: Sequence[Assertion]) -> Fail | None:
    arms = dict.fromkeys(check.guards[0] for check in checks if check.guards)
    if len({arm.arms for arm in arms}) != 1:
        return None
    for arm in arms:
        inside = [check for check in checks if check.guards[:1] == (arm,)]
        # If the other arm only rules something out, a missing value is a right answer too.
        demands = any(not check.negated for check in checks if check.guards[:1] != (arm,))
        if demands and arm.kind == "branch" and all(_restates(arm, check) for check in inside):
            return Fail(
                inside[0].span.first_line(),
                "This arm accepts the missing value that the other arm is there to check",
                "Remove the condition, so that a missing value fails the test",
                related=[Related(arm.arms[0].span.first_line(), "the condition")],
                kind="accepted-failure",
            )
    return None


def _restates(arm: Guard, check: Assertion) -> bool:
    condition, actual = arm.subject, check.actual
    if actual is None or condition is None or len(arm.arms) != 2:
        return False
    if condition.origin not in ("production", "response", "record"):
        return False
    if all(is_literal(side, True) for side in (actual, *check.expected)):
        return not check.negated
    is_nil = not check.negated and any(is_literal(value, None, False) for value in check.expected)
    is_absent = check.kind in ("truthiness", "presence") and check.negated
    has_block = isinstance(actual, Call) and actual.block is not None  # `same` compares none
    matches = (
        value is actual or (same(value, actual) and not has_block) for value in _tested(condition)
    )
    return (is_nil or is_absent) and any(matches)


def _tested(condition: Value) -> list[Value]:
    """Returns a condition and the value that it asks about: `x` for `x.nil?` or `not x`."""
    if is_operator(condition, "not", "is", "is not"):
        return [condition, *_tested(condition.args[0])]
    is_question = has_role(condition, "predicate") and not condition.args
    return [condition, condition.receiver] if is_question and condition.receiver else [condition]
