"""What can be known about values without running anything."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from speclint.analysis.instances import is_instance
from speclint.model.values import NO_KEYWORDS, Value

Parameters = Mapping[str, Value]

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_QUESTIONS: dict[str, Callable[[Any], bool]] = {
    "nil?": lambda literal: literal is None,
    "blank?": lambda literal: literal is None or literal is False or literal == "",
    "present?": lambda literal: not _QUESTIONS["blank?"](literal),
}
_DEEPEST_COMPARISON = 12


def settled(value: Value, parameters: Parameters = NO_KEYWORDS) -> Value:
    """The value itself, behind a parameter, a known constant or a condition that is decided."""
    if value.form == "parameter":
        return parameters.get(value.name, value)
    if value.form == "constant" and value.args:
        return settled(value.args[0], parameters)
    if value.form == "choice" and value.receiver is not None and len(value.args) == 2:
        holds = truth(value.receiver, parameters)
        if holds is not None:
            return settled(value.args[0 if holds else 1], parameters)
    return value


def truth(value: Value, parameters: Parameters = NO_KEYWORDS) -> bool | None:
    """Whether a condition holds, or None if that depends on the run."""
    value = settled(value, parameters)
    # Ruby takes only nil and false for false; Python also takes what is zero or empty.
    only_nil_is_false = value.frame.source.path.endswith(".rb")
    if value.form == "literal":
        if only_nil_is_false:
            return value.literal is not None and value.literal is not False
        return bool(value.literal)
    if value.form in ("list", "mapping"):
        return True if only_nil_is_false else is_filled(value)
    if value.form in ("function", "class", "pattern"):
        return True
    if value.form == "operator":
        return _operation(value.name, value.args, parameters)
    if (value.form, value.name, value.receiver, len(value.args)) == ("call", "isinstance", None, 2):
        return is_instance(*(settled(one, parameters) for one in value.args))
    if value.form == "call" and value.name in _QUESTIONS and value.receiver is not None:
        receiver = settled(value.receiver, parameters)
        return _QUESTIONS[value.name](receiver.literal) if receiver.form == "literal" else None
    return None


def is_filled(collection: Value) -> bool | None:
    """Whether a written list or mapping holds anything. One that starts empty may be filled."""
    items = (item for item in collection.args if (item.form, item.name) != ("operator", "splat"))
    if next(items, None) is not None:
        return True
    fixed = collection.name == "tuple" or collection.frame.kind == "definition"
    return False if fixed and not collection.args else None


def same(one: Value | None, other: Value | None, depth: int = _DEEPEST_COMPARISON) -> bool:
    """Whether two values are one, or are made in the same way from the same things."""
    if one is other:
        return True
    if one is None or other is None or not depth:
        return False
    if (one.form, one.name, one.literal) != (other.form, other.name, other.literal):
        return False
    if one.form in ("unknown", "function", "double", "element", "changed", "class"):
        return False
    if one.form == "constant":
        return True
    return (
        len(one.args) == len(other.args)
        and one.keywords.keys() == other.keywords.keys()
        and same(one.receiver, other.receiver, depth - 1)
        and all(same(a, b, depth - 1) for a, b in zip(one.args, other.args, strict=True))
        and all(same(a, other.keywords[key], depth - 1) for key, a in one.keywords.items())
    )


def _operation(name: str, operands: tuple[Value, ...], parameters: Parameters) -> bool | None:
    if name == "not":
        holds = truth(operands[0], parameters)
        return None if holds is None else not holds
    if name in ("and", "or"):
        truths = [truth(operand, parameters) for operand in operands]
        decisive = name == "or"
        return decisive if decisive in truths else None if None in truths else not decisive
    if len(operands) != 2:
        return None
    left, right = (settled(operand, parameters) for operand in operands)
    if name in ("==", "is", "!=", "is not"):
        equal = _equal(left, right)
        return None if equal is None else equal == (name in ("==", "is"))
    if name in ("in", "not in") and right.form == "list" and right.name != "range":
        found = [_equal(left, settled(item, parameters)) for item in right.args]
        if True in found or None not in found:
            return (True in found) == (name == "in") if found else None
    if name in _ORDERINGS and {left.name, right.name} <= {"integer", "float"}:
        return _ORDERINGS[name](left.literal, right.literal) if left.form == "literal" else None
    return None


def _equal(left: Value, right: Value) -> bool | None:
    if left.form == right.form == "literal":
        return left.literal == right.literal and (left.name == "symbol") == (right.name == "symbol")
    if left.form == right.form == "constant" and left.name == right.name:
        return True
    for one, other in ((left, right), (right, left)):
        if one.form == "literal" and other.form in ("list", "mapping", "function", "class"):
            return False
    return None
