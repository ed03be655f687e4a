"""`assert total, 42`: a comparison that lost its operator."""

from speclint import (
    Assertion,
    Fail,
    Matcher,
    ProductionCode,
    Test,
    Unsure,
    Value,
    has_role,
    operand_of,
    same,
)
from speclint_rules.smell._shared.steps import (
    is_literal,
    is_operator,
    label,
    plain,
    rules_out_nil,
    values_in,
)

_QUESTION = "The second value is only the failure message. Which bug gets through?"
_ARITHMETIC = ("+", "-", "*", "/")
_DATA = ("literal", "list", "mapping")
_FROM_CODE = ("production", "response")


def value_as_message(test: Test, check: Assertion) -> Fail | Unsure | None:
    note = check.message
    if note is None or check.actual is None:
        return None
    message = f"`{note.span.brief(30)}` is only the failure message, and is never compared"
    fault = Fail(check.span.first_line(), message, "Compare the two", kind="value-as-message")
    if check.kind == "raises":
        return None if check.negated else _of_error(test, check, note, fault)
    if _is_another_check(check, note):
        return fault._replace(help="Assert it by itself")
    if check.frame is not note.frame and check.frame.kind != "body":
        return None  # a helper passes on what it is given
    if _is_constant(check) and _is_from_code(note):
        return fault
    if not _checks_truth(check):
        return None
    actual = plain(check.actual)
    is_condition = actual.form == "operator" and actual.name not in _ARITHMETIC
    if is_condition or has_role(actual, "predicate"):
        return fault if is_literal(note, False) and check.span.contains(note.span) else None
    if _is_counterpart(actual, note) or _is_text_of_an_error(test, actual, note):
        return fault
    if _is_input(test, actual, note) and (_is_word(note) or label(actual)):
        return fault
    if not _may_be_expected(test, check, actual, note):
        return None
    is_proven = _is_written_data(check, note) or _has_no_other_use(test, check, note)
    is_lost = is_proven and not _is_pinned(test, actual)
    return fault if is_lost else Unsure(_QUESTION, fault, fault.kind)


def _is_pinned(test: Test, actual: Value) -> bool:
    """Returns whether another check compares the value, or the collection that it measures."""
    value = operand_of(actual) if has_role(actual, "size") else actual
    equalities = (check for check in test.assertions if check.kind == "equality")
    return any(same(value, check.actual) for check in equalities if not check.negated)


def _checks_truth(check: Assertion) -> bool:
    """Returns whether a check looks at one value, and asks only that it be there."""
    if check.negated:
        return rules_out_nil(check)
    is_count = check.matcher == "len" or has_role(check.actual, "call-count")
    return check.kind == "truthiness" or (is_count and not check.expected)


def _is_constant(check: Assertion) -> bool:
    """Returns True for `assert_nil nil, owner`, where the first value is the expected one."""
    value = check.actual
    if value is None or check.kind not in ("truthiness", "identity", "presence"):
        return False
    if check.kind == "truthiness" and not check.negated and not is_literal(value, True):
        return False  # any other constant is reported as always true
    is_data = value.form in ("literal", "pattern") or (value.form == "list" and not value.args)
    return is_data and check.span.contains(value.span)


def _is_from_code(value: Value) -> bool:
    return value.origin in _FROM_CODE and value.form in ("call", "attribute")


def _is_word(note: Value) -> bool:
    return len((note.string or "").split()) == 1


def _is_text_of_an_error(test: Test, actual: Value, note: Value) -> bool:
    """Returns whether it stands beside a caught error's text, or is a text of production code."""
    error = operand_of(actual) if has_role(actual, "text") else None
    if note.string is None or not _is_caught((error or actual).root):
        return False
    return error is not None or test.file.facts(ProductionCode).has_text(note.string)


def _is_caught(value: Value) -> bool:
    is_expectation = isinstance(value, Matcher) and "raises" in value.name.lower()
    return is_expectation or (value.form, value.name) == ("unknown", "exception")


def _of_error(test: Test, check: Assertion, note: Value, fault: Fail) -> Fail | Unsure | None:
    """`assert_raises(Error, "text")` does not look at the error's text."""
    fault = fault._replace(help="Keep the error, and check its message")
    if note.form == "pattern":
        return fault
    if not note.string or any(map(_reads_an_error, test.assertions)):
        return None
    if not _is_word(note) and test.file.facts(ProductionCode).has_text(note.string):
        return fault
    return Unsure(_QUESTION, fault, fault.kind) if check is test.assertions[-1] else None


def _reads_an_error(check: Assertion) -> bool:
    sides = (side for side in (check.actual, *check.expected) if side and check.kind != "raises")
    return any(_is_caught(part) for side in sides for part in side.parts())


def _is_another_check(check: Assertion, note: Value) -> bool:
    """Returns whether the message is a comparison of something that the check does not look at."""
    if not is_operator(note, "==", "!=", "in") or not check.span.contains(note.span):
        return False
    sides = (side for side in (check.actual, *check.expected) if side)
    return not any(same(note.args[0], part) for side in sides for part in side.parts())


def _is_counterpart(actual: Value, note: Value) -> bool:
    """Returns whether they are one member of two objects, or an expected value and a result."""
    if actual.form == "operator" and actual.origin not in _FROM_CODE:
        return _is_from_code(note)
    if actual.form == "constant" or _is_made_by_the_test(actual):
        return _is_from_code(note) and not any(same(actual, part) for part in note.parts())
    if has_role(actual, "class-of") and note.form == "constant":
        return True
    if _is_made_by_the_test(note) and _is_from_code(actual):
        return not any(same(note, link) for link in actual.chain()) and not actual.args
    is_same_member = bool(label(actual)) and label(actual) == label(note)
    return is_same_member and actual.receiver is not note.receiver


def _is_made_by_the_test(value: Value) -> bool:
    is_record = value.origin == "record" and (has_role(value, "factory") or not value.receiver)
    return value.form == "call" and is_record


def _may_be_expected(test: Test, check: Assertion, actual: Value, note: Value) -> bool:
    """Returns False for a real message: a sentence, or what the checked value was made from."""
    if note.form == "literal":
        if note.string is not None and not _is_word(note):
            return has_role(actual, "text") or _is_compared_with_text(test, actual)
        return not is_literal(note, True, None)
    if note.form in ("template", "operator") or note.origin == "unknown":
        return False
    if check.matcher == "assertTrue" and has_role(actual, "view"):  # one word from `assertEqual`
        return not any(same(note, part) for part in actual.parts())
    return {part for part in actual.parts() if part.form != "constant"}.isdisjoint(note.parts())


def _is_compared_with_text(test: Test, actual: Value) -> bool:
    """Returns whether some test of the file expects a string of this member."""
    checks = (check for other in test.file.tests for check in other.assertions)
    return bool(label(actual)) and any(
        check.kind == "equality" and check.actual and label(plain(check.actual)) == label(actual)
        for check in checks
        if any(expected.string for expected in check.expected)
    )


def _has_no_other_use(test: Test, check: Assertion, note: Value) -> bool:
    """Returns whether the test spells out data, other than text, only to use it as the message."""
    rows = note.args if note.form == "parameter" else (note,)
    is_data = all(row.origin == "literal" and row.form in _DATA and not row.string for row in rows)
    is_own = bool(rows) and (note.form == "parameter" or note.frame is check.frame)
    return is_data and is_own and note not in values_in([*test.calls, *test.assertions])


def _is_written_data(check: Assertion, note: Value) -> bool:
    """Returns whether the message is a number or a collection, spelt out in the check."""
    is_data = note.form in (*_DATA, "pattern") and note.string is None
    parts = (part for part in note.parts() if part.form != "constant")
    return is_data and all(check.span.contains(part.span) for part in parts)


def _is_input(test: Test, actual: Value, note: Value) -> bool:
    """Returns whether the message is a text that the test stored, and not one that it asks for."""
    if actual.args and not has_role(actual, "lookup"):
        return False
    asked = {*actual.args, note}
    given = (value for value in values_in(test.calls) if value not in asked)
    return note.string is not None and any(value.string == note.string for value in given)
