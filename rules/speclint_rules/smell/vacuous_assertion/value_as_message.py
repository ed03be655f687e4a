"""`assert total, 42`: a comparison that lost its operator."""

from speclint import Assertion, Fail, Test, Unsure, Value, has_role, same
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
_FROM_CODE = ("production", "response")


def value_as_message(test: Test, check: Assertion) -> Fail | Unsure | None:
    note = check.message
    if note is None or check.actual is None:
        return None
    message = f"`{note.span.brief(30)}` is only the failure message, and is never compared"
    fault = Fail(check.span.first_line(), message, "Compare the two", kind="value-as-message")
    if check.kind == "raises":
        return _of_error(test, check, note, fault)
    if _is_another_check(check, note):
        return fault._replace(help="Assert it by itself")
    if check.kind != "truthiness" and not rules_out_nil(check):
        return None
    actual = plain(check.actual)
    is_condition = actual.form == "operator" and actual.name not in _ARITHMETIC
    if is_condition or has_role(actual, "predicate") or check.frame is not note.frame:
        return None
    if _is_counterpart(actual, note):
        return fault
    if not _may_be_expected(actual, note):
        return None
    is_proven = _is_written_data(check, note) or _is_input(test, actual, note)
    return fault if is_proven else Unsure(_QUESTION, fault, fault.kind)


def _of_error(test: Test, check: Assertion, note: Value, fault: Fail) -> Fail | Unsure | None:
    """`assert_raises(Error, "text")` does not look at the error's text."""
    fault = fault._replace(help="Keep the error, and check its message")
    if note.form == "pattern":
        return fault
    is_checked_later = check is not test.assertions[-1]
    return Unsure(_QUESTION, fault, fault.kind) if note.string and not is_checked_later else None


def _is_another_check(check: Assertion, note: Value) -> bool:
    """Returns whether the message is a comparison of something that the check does not look at."""
    if not is_operator(note, "==", "!=", "in") or not check.span.contains(note.span):
        return False
    sides = (side for side in (check.actual, *check.expected) if side)
    return not any(same(note.args[0], part) for side in sides for part in side.parts())


def _is_counterpart(actual: Value, note: Value) -> bool:
    """Returns whether they are one member of two objects, or an expected value and a result."""
    if actual.form in ("operator", "constant") and actual.origin not in _FROM_CODE:
        return note.origin in _FROM_CODE and note.form in ("call", "attribute")
    is_same_member = bool(label(actual)) and label(actual) == label(note)
    return is_same_member and actual.receiver is not note.receiver


def _may_be_expected(actual: Value, note: Value) -> bool:
    """Returns False for a real message: a sentence, or what the checked value was made from."""
    if note.form == "literal":
        is_sentence = note.string is not None and len(note.string.split()) != 1
        return not is_sentence and not is_literal(note, True, None)
    if note.form in ("template", "operator") or note.origin == "unknown":
        return False
    return {part for part in actual.parts() if part.form != "constant"}.isdisjoint(note.parts())


def _is_written_data(check: Assertion, note: Value) -> bool:
    """Returns whether the message is a number or a collection, spelt out in the check."""
    is_data = note.form in ("list", "mapping") or (note.form == "literal" and note.string is None)
    parts = (part for part in note.parts() if part.form != "constant")
    return is_data and all(check.span.contains(part.span) for part in parts)


def _is_input(test: Test, actual: Value, note: Value) -> bool:
    """Returns whether the message is a word that the test stored, and not one that it asks for."""
    if actual.args and not has_role(actual, "lookup"):
        return False
    asked = {*actual.args, note}
    given = (value for value in values_in(test.calls) if value not in asked)
    return note.string is not None and any(value.string == note.string for value in given)
