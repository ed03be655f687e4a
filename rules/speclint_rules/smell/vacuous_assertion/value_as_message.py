"""`assert total, 42`: a comparison that lost its operator."""

from speclint import Assertion, Fail, Test, Unsure, Value, has_role
from speclint_rules.smell._shared.steps import is_literal, label, plain, values_in

_QUESTION = "The second value is only the failure message. Which bug gets through?"
_ARITHMETIC = ("+", "-", "*", "/")
_FROM_CODE = ("production", "response")


def value_as_message(test: Test, check: Assertion) -> Fail | Unsure | None:
    note = check.message
    is_not_nil = check.kind == "identity" and check.negated
    if note is None or check.actual is None or not (check.kind == "truthiness" or is_not_nil):
        return None
    actual = plain(check.actual)
    is_condition = actual.form == "operator" and actual.name not in _ARITHMETIC
    if is_condition or has_role(actual, "predicate") or check.frame is not note.frame:
        return None
    message = f"`{note.span.brief(30)}` is only the failure message, so any true value passes"
    help = "Compare the two for equality"
    fault = Fail(check.span.first_line(), message, help, kind="value-as-message")
    if _is_counterpart(actual, note):
        return fault
    if not _may_be_expected(actual, note):
        return None
    is_proven = _is_written_data(check, note) or _is_input(test, actual, note)
    return fault if is_proven else Unsure(_QUESTION, fault, fault.kind)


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
    asked = {*actual.args, note}
    given = (value for value in values_in(test.calls) if value not in asked)
    return note.string is not None and any(value.string == note.string for value in given)
