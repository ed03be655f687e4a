"""`assert total, 42`: a comparison that lost its operator."""

from speclint import Assertion, Fail, Unsure, Value, has_role
from speclint_rules.smell._shared.steps import inputs_of, is_literal, label, plain

_QUESTION = "The second value is only the failure message. Which bug gets through?"
_ARITHMETIC = ("+", "-", "*", "/")
_FROM_CODE = ("production", "response")


def value_as_message(check: Assertion) -> Fail | Unsure | None:
    note = check.message
    is_not_nil = check.kind == "identity" and check.negated
    if note is None or check.actual is None or not (check.kind == "truthiness" or is_not_nil):
        return None
    actual = plain(check.actual)
    if has_role(actual, "predicate") or (
        actual.form == "operator" and actual.name not in _ARITHMETIC
    ):
        return None
    message = f"`{note.span.brief(30)}` is only the failure message, so any true value passes"
    help = "Compare the two for equality"
    fault = Fail(check.span.first_line(), message, help, kind="value-as-message")
    if _is_written_data(check, note) or _is_counterpart(actual, note):
        return fault
    return Unsure(_QUESTION, fault, fault.kind) if _may_be_expected(check, actual, note) else None


def _is_written_data(check: Assertion, note: Value) -> bool:
    """Returns whether the message is a number or a collection, spelt out in the check."""
    is_data = note.form in ("list", "mapping") or note.name in ("integer", "float")
    is_written = all(check.span.contains(part.span) for part in note.parts())
    return (is_data or is_literal(note, False)) and note.origin == "literal" and is_written


def _is_counterpart(actual: Value, note: Value) -> bool:
    """Returns whether the two are one member of two objects, or a sum and the code's result."""
    if actual.form == "operator":
        return note.origin in _FROM_CODE and note.form == "call" and actual.origin not in _FROM_CODE
    is_same_member = bool(label(actual)) and label(actual) == label(note)
    return is_same_member and not inputs_of(actual)[1:] and actual.receiver is not note.receiver


def _may_be_expected(check: Assertion, actual: Value, note: Value) -> bool:
    """A message is a sentence, or shows what the checked value was made from."""
    if note.form == "template" or note.origin == "unknown" or check.frame.kind != "body":
        return False
    if note.form == "literal":
        return note.string is not None and len(note.string.split()) == 1
    made_from = {part for part in actual.parts() if part.form != "constant"}
    return note.form != "operator" and made_from.isdisjoint(note.parts())
