"""What a branch without a check means, and how a path without one is explained."""

from collections.abc import Sequence

from speclint import (
    Assertion,
    Call,
    Fail,
    Gap,
    Guard,
    Parameters,
    Related,
    Test,
    Value,
    same,
)

_QUESTIONS = ("nil?", "present?", "blank?", "empty?", "any?", "not", "is", "is not")


def explain(test: Test, gap: Gap, parameters: Parameters) -> Fail:
    check = gap.check.span.first_line()
    span = gap.guard.span.first_line() if gap.guard else check
    related = [Related(check, "this may never run")] if span != check else []
    if gap.kind == "loop" and gap.collection is not None:
        name = test.name_of(gap.collection) if gap.collection.form != "unknown" else ""
        what = f"`{name}` is empty" if name else "the loop never runs"
        message = f"If {what}, this test checks nothing and passes"
        help = "Assert how many items there are, or compare the whole collection"
    elif gap.kind == "handler":
        message = "The only checks are in this handler: if nothing is raised, the test passes"
        help = "Assert that the error is raised, then check it"
    elif gap.kind == "never" and parameters:
        given = ", ".join(f"{name}={value.span.brief(20)}" for name, value in parameters.items())
        message = f"With `{given}`, this test reaches no check"
        help = "Assert something on that path, or skip that parameter set"
    elif gap.kind == "never":
        message = "This condition never holds, so the test checks nothing"
        help = "Remove the condition, or make it true in the setup"
    else:
        message = "Depending on this, the test may pass without checking anything"
        help = "Make the setup decide which way the test goes, and assert without a condition"
    return Fail(span, message, help, related=related)


def is_oversight(test: Test, gap: Gap, parameters: Parameters) -> bool:
    """Whether a condition that does not hold is a slip, and not a way to switch the test off."""
    guard = gap.guard
    if guard is None or gap.check.frame.kind != "body":
        return False
    busy = {one for step in test.steps for one in step.guards}
    if any(arm.written and arm not in busy for arm in guard.arms):  # `pass`, or `return`
        return False
    if parameters:
        return True
    parts = (part for arm in guard.arms if arm.subject for part in arm.subject.parts())
    return not test.included_at and all(one.frame.kind in ("body", "let") for one in parts)


def only_chooses_to_raise(test: Test, found: Sequence[Gap], never_checks: bool) -> bool:
    """One arm expects an error, and the other runs the code and expects none."""
    for gap in found:
        if gap.kind not in ("never", "arm") or gap.check.kind != "raises" or gap.guard is None:
            continue
        if _asks_which_error(gap.check, gap.guard):
            return True
        others = set(gap.guard.arms) - {gap.guard}
        if any(others.intersection(call.guards) for call in test.calls):
            # If no set expects the error, what the sets do expect goes unused.
            return not (never_checks and found[0].kind == "never")
    return False


def _asks_which_error(check: Assertion, guard: Guard) -> bool:
    """`if error:` around `raises(error)`, where the parameter may name none."""
    asked = {part for arm in guard.arms if arm.subject for part in arm.subject.parts()}
    return any(one.form == "parameter" and one in asked for one in check.expected)


def accepted_failure(checks: Sequence[Assertion]) -> Fail | None:
    """`if value` checks the value, and its `else` only confirms that there is none."""
    arms = {check.guards[0] for check in checks if check.guards}
    if len({arm.arms for arm in arms}) != 1:
        return None
    for arm in arms:
        inside = [check for check in checks if check.guards[:1] == (arm,)]
        if arm.kind == "branch" and all(_restates(arm, check) for check in inside):
            message = "This arm accepts the missing value that the other arm is there to check"
            help = "Remove the condition, so that a missing value fails the test"
            related = [Related(arm.arms[0].span.first_line(), "the condition")]
            return Fail(inside[0].span.first_line(), message, help, related=related)
    return None


def _restates(arm: Guard, check: Assertion) -> bool:
    if arm.subject is None or arm.subject.origin not in ("production", "response", "record"):
        return False
    if check.actual is not None and check.kind != "failure" and check.actual.form == "literal":
        sides = [check.actual, *check.expected]  # `expect(true).to be(true)`
        return not check.negated and all(one.literal is True for one in sides)
    denials = [one for one in check.expected if one.name == "nil" or one.literal is False]
    is_nil = bool(denials) and not check.negated
    is_absent = check.kind in ("truthiness", "presence") and check.negated
    return (is_nil or is_absent) and any(_is(one, check.actual) for one in _tested(arm.subject))


def _is(one: Value, other: Value | None) -> bool:
    has_block = isinstance(one, Call) and one.block is not None  # which `same` does not compare
    return one is other or (same(one, other) and not has_block)


def _tested(condition: Value) -> list[Value]:
    if condition.name not in _QUESTIONS:
        return [condition]
    return [condition, *_tested(condition.receiver or condition.args[0])]
