"""Constant checks that mark a place or state a premise, and do not pose as the test's claim."""

import re

from speclint import Assertion, Call, Test, Value, settled, truth
from speclint_rules.smell._intent import NOT_RAISING, is_a_sample, notes, says_not_raising

_GOT_HERE = rf"{NOT_RAISING}|(get|got|reach\w*) (here|this)|no assert|nothing to assert"
_FINISHED = rf"{_GOT_HERE}|^.(it )?(finished|completed|survived)\b"
_ABOUT_HOOKS = r"(?i)tester|set_?up|tear_?down|life_?cycle"


def ends_a_smoke_test(test: Test, check: Assertion) -> bool:
    """An `assert True` that stands for "it got here", if the test says so or can fail earlier."""
    actual = check.actual
    if check.kind != "truthiness" or actual is None:
        return False
    is_text = actual.name == "string" and check.message is None
    is_said = is_text and re.search(_FINISHED, actual.span.text) is not None
    if actual.literal is not True and not is_said:
        return False
    if not any(call.callee in ("production", "unresolved") and call.in_body for call in test.calls):
        return False
    said = f"{notes(test)} {check.message.string if check.message else ''}"
    can_fail = any(one.kind == "failure" for one in test.assertions)
    return is_said or can_fail or says_not_raising(test) or re.search(_GOT_HERE, said) is not None


def stands_in(test: Test) -> bool:
    """A test in place of those that cannot run here or of an inherited one, or a specimen."""
    opening = test.span.source.line_span(test.group.header.line).text if test.group else ""
    is_conditional = opening.lstrip().startswith(("els", "if ", "unless "))
    is_override = "inherited" in notes(test) and test.header.text.startswith("def ")
    is_stand_in = is_conditional or is_override or is_a_sample(test)
    return is_stand_in and not any(call.in_body for call in test.calls)


def marks_progress(test: Test, value: Value) -> bool:
    """A flag that is given another value elsewhere shows how far the test got."""
    flag = value.args[0] if (value.form, value.name) == ("operator", "not") else value
    names = {binding.name for binding in test.bindings if binding.value is flag}
    if any(one.name in names and one.value is not flag for one in test.bindings):
        return True
    # A callback that the reader has not followed may set it too.
    settings = (
        re.findall(rf"(?<![\w.]){re.escape(one)} [-+|]?= ", test.span.text) for one in names
    )
    return any(len(found) > 1 for found in settings)


def must_fail(check: Assertion) -> bool:
    """As it is read. So it fails on purpose, or code that is not followed changes a value."""
    if check.actual is None or check.each:
        return False
    actual, *expected = map(_answer, (check.actual, *check.expected))
    if check.kind == "truthiness":
        return truth(actual) == check.negated
    if check.kind not in ("equality", "identity") or len(expected) != 1:
        return False
    forms = {actual.form, expected[0].form}
    if forms == {"literal"}:
        return (actual.literal == expected[0].literal) == check.negated
    is_data = forms <= {"literal", "list", "mapping"}
    return is_data and not check.negated and len(actual.args) != len(expected[0].args)


def _answer(value: Value) -> Value:
    stub = value.stub if isinstance(value, Call) else None
    return settled(stub.returns[0] if stub and len(stub.returns) == 1 else value)


def guards_a_helper(test: Test, check: Assertion) -> bool:
    """A helper may check what it is given, for the sake of its other callers."""
    is_given = check.actual is not None and check.actual.frame is not check.frame
    does_more = any(call.callee == "production" and call.order > check.order for call in test.calls)
    if check.frame.kind != "helper":
        return False
    if is_given:
        return does_more or len(test.assertions) > 1
    # A default, `*args` and `**kwargs` are made in the helper.
    signature = check.frame.span.text.partition(")")[0]
    is_taken = "*" in signature or check.actual_span.text in re.findall(r"(\w+) ?[=:]", signature)
    return is_taken and len(test.assertions) > 1


def guards_a_subclass(test: Test, sides: tuple[Value, ...]) -> bool:
    """An inherited test may check what each subclass declares."""
    parts = (part for side in sides for part in side.parts())
    return bool(test.included_at) and any(part.frame.kind == "definition" for part in parts)


def watches_its_hooks(test: Test, check: Assertion, value: Value) -> bool:
    """Tests of a base class or a plugin for tests show by such a value that the setup has run."""
    if value.frame.root.kind != "before":
        return False
    return check.frame.root.kind == "after" or re.search(_ABOUT_HOOKS, test.name) is not None


def states_a_precondition(test: Test, check: Assertion) -> bool:
    """A check on the setup, before production code runs and is checked."""
    named = {binding.value for binding in test.bindings}
    if check.actual is None:
        return False
    if any(part.frame.kind == "definition" for one in check.expected for part in one.parts()):
        return len(test.assertions) > 1  # it ties the test's figures to a constant of the file
    if _recalls_a_stub(test, check):
        return True
    if check.kind == "ordering" and named.issuperset((check.actual, *check.expected)):
        return not all(map(_is_made_up, test.assertions))  # it says how two inputs relate
    ran = any(c.callee == "production" and c.in_body and c.order < check.order for c in test.calls)
    if (ran or check.actual.form != "operator") and named.isdisjoint(check.actual.parts()):
        return False
    later = [one for one in test.assertions if one.order > check.order and one.actual]
    is_about_input = not ran or check.actual.form == "operator" or check.negated
    acts = (c.callee == "production" and c.in_body and c.order > check.order for c in test.calls)
    if not ran and check is not test.assertions[-1] and any(acts):
        return True
    return is_about_input and any(
        one.kind == "interaction" or not _is_made_up(one) for one in later
    )


def _recalls_a_stub(test: Test, check: Assertion) -> bool:
    """It repeats what the shared setup has stubbed, for the sake of a real check after it."""
    stub = check.actual.stub if isinstance(check.actual, Call) else None
    if stub is None or (stub.in_body and stub.frame.kind != "let"):
        return False
    later = (one.actual for one in test.assertions if one.order > check.order)
    return any(actual and actual.origin == "production" for actual in later)


def _is_made_up(check: Assertion) -> bool:
    return check.actual is not None and check.actual.origin in ("literal", "double")
