"""What kind of check a bare condition makes, as in `assert total >= 0`."""

from speclint.model.steps import Assertion, MatcherKind
from speclint.model.values import Call, Value

_OPERATORS: dict[str, tuple[MatcherKind, bool]] = {
    "==": ("equality", False),
    "!=": ("equality", True),
    "=~": ("pattern", False),
    "!~": ("pattern", True),
    **dict.fromkeys(("<", "<=", ">", ">="), ("ordering", False)),
}
# Each with the number of arguments that it takes, and whether it denies its kind.
_PREDICATES: dict[str, tuple[MatcherKind, int, bool]] = {
    **dict.fromkeys(("include?", "start_with?", "end_with?"), ("containment", 1, False)),
    **dict.fromkeys(("is_a?", "kind_of?", "instance_of?"), ("type", 1, False)),
    **dict.fromkeys(("respond_to?", "key?", "has_key?"), ("shape", 1, False)),
    **dict.fromkeys(("present?", "any?"), ("presence", 0, False)),
    **dict.fromkeys(("empty?", "blank?"), ("presence", 0, True)),
    "nil?": ("identity", 0, False),
}


def lower_condition(check: Assertion) -> None:
    """Gives a check that a condition holds the kind and the sides of that condition."""
    value = check.actual
    while value is not None and (value.form, value.name) == ("operator", "not"):
        value, check.negated = value.args[0], not check.negated
    check.actual = value
    if value is not None and value.form == "operator" and len(value.args) == 2:
        if value.name in _OPERATORS:
            left, right = value.args
            if left.form == "pattern":
                left, right = right, left
            check.matcher = value.name if value.name[0] in "<>" else check.matcher
            _set(check, *_OPERATORS[value.name], left, (right,))
    elif isinstance(value, Call) and value.receiver is not None and value.stub is None:
        _lower_predicate(check, value, value.receiver)


def _lower_predicate(check: Assertion, call: Call, receiver: Value) -> None:
    if call.block is not None:
        if call.name == "all?" and not check.negated and call.block.args:
            check.kind, check.actual, check.expected = "truthiness", call.block.args[0], ()
            lower_condition(check)
            check.actual, check.each = receiver, True
    elif call.name in _PREDICATES:
        kind, size, denies = _PREDICATES[call.name]
        nil = Value("literal", "literal", call.at, call.context, "nil")
        if len(call.args) == size and not call.keywords:
            _set(check, kind, denies, receiver, (nil,) if kind == "identity" else call.args)


def _set(
    check: Assertion, kind: MatcherKind, denies: bool, actual: Value, expected: tuple[Value, ...]
) -> None:
    check.kind, check.negated = kind, check.negated != denies
    check.actual, check.expected = actual, expected
    if actual.frame is check.frame and check.span.contains(actual.span):
        check.actual_at = actual.at
