"""Constant folding: what can be known about values without running anything."""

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
_PREDICATES: dict[str, Callable[[Any], bool]] = {
    "nil?": lambda literal: literal is None,
    "blank?": lambda literal: literal is None or literal is False or literal == "",
    "present?": lambda literal: not _PREDICATES["blank?"](literal),
}
_EQUALS = ("==", "is")
_DIFFERS = ("!=", "is not")
_UNIQUE_FORMS = ("unknown", "function", "double", "element", "changed", "class")


def settled(value: Value, parameters: Parameters = NO_KEYWORDS) -> Value:
    """Returns the value behind a parameter, a known constant or a condition that is decided."""
    is_indirect = value.form in ("parameter", "constant", "choice")
    return _Folder(parameters).settled(value) if is_indirect else value


def truth(value: Value, parameters: Parameters = NO_KEYWORDS) -> bool | None:
    """Returns whether a condition holds, or None if that depends on the run."""
    return _Folder(parameters).truth(value)


def is_filled(collection: Value) -> bool | None:
    """Returns whether a written list or mapping holds anything. An empty one may get filled."""
    if any((item.form, item.name) != ("operator", "splat") for item in collection.args):
        return True
    is_fixed = collection.name == "tuple" or collection.frame.kind == "definition"
    return False if is_fixed and not collection.args else None


def same(first: Value | None, second: Value | None) -> bool:
    """Returns whether two values are one, or are made in the same way from the same things."""
    pending, seen = [(first, second)], set()
    while pending:
        left, right = pair = pending.pop()
        if left is right or pair in seen:
            continue
        seen.add(pair)
        if left is None or right is None or left.form in _UNIQUE_FORMS:
            return False
        if (left.form, left.name, left.literal) != (right.form, right.name, right.literal):
            return False
        if left.form == "constant":
            continue
        if len(left.args) != len(right.args) or left.keywords.keys() != right.keywords.keys():
            return False
        pending += zip(left.args, right.args, strict=True)
        pending += [(value, right.keywords[key]) for key, value in left.keywords.items()]
        pending.append((left.receiver, right.receiver))
    return True


class _Folder:
    """Folds values for one parameter set. Values share their parts, so each is folded once."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._truths: dict[Value, bool | None] = {}

    def settled(self, value: Value) -> Value:
        if value.form == "parameter":
            return self._parameters.get(value.name, value)
        if value.form == "constant" and value.args:
            return self.settled(value.args[0])
        if value.form == "choice" and value.receiver is not None and len(value.args) == 2:
            holds = self.truth(value.receiver)
            if holds is not None:
                return self.settled(value.args[0 if holds else 1])
        return value

    def truth(self, value: Value) -> bool | None:
        if value not in self._truths:
            self._truths[value] = self._truth(self.settled(value))
        return self._truths[value]

    def _truth(self, value: Value) -> bool | None:
        language = value.frame.source.roles
        if value.form == "literal":
            if language and language.zero_is_false:
                return bool(value.literal)
            return value.literal is not None and value.literal is not False
        if value.form in ("list", "mapping"):
            return is_filled(value) if language and language.empty_is_false else True
        if value.form in ("function", "class", "pattern"):
            return True
        if value.form == "operator":
            return self._operation(value.name, value.args)
        if value.form != "call":
            return None
        if value.receiver is None:
            is_type_test = value.name == "isinstance" and len(value.args) == 2
            return is_instance(*map(self.settled, value.args)) if is_type_test else None
        predicate, receiver = _PREDICATES.get(value.name), self.settled(value.receiver)
        return predicate(receiver.literal) if predicate and receiver.form == "literal" else None

    def _operation(self, name: str, operands: tuple[Value, ...]) -> bool | None:
        if name == "not":
            holds = self.truth(operands[0])
            return None if holds is None else not holds
        if name in ("and", "or"):
            truths = [self.truth(operand) for operand in operands]
            decisive = name == "or"
            return decisive if decisive in truths else None if None in truths else not decisive
        if len(operands) != 2:
            return None
        left, right = map(self.settled, operands)
        if name in _EQUALS or name in _DIFFERS:
            equal = _equal(left, right)
            return None if equal is None else equal == (name in _EQUALS)
        if name in ("in", "not in") and right.form == "list" and right.name != "range":
            found = [_equal(left, self.settled(item)) for item in right.args]
            if True in found or None not in found:
                return (True in found) == (name == "in") if found else None
        is_numeric = all(isinstance(side.literal, int | float) for side in (left, right))
        ordering = _ORDERINGS.get(name)
        return ordering(left.literal, right.literal) if ordering and is_numeric else None


def _equal(left: Value, right: Value) -> bool | None:
    if left.form == right.form == "literal":
        return left.literal == right.literal and (left.name == "symbol") == (right.name == "symbol")
    if left.form == right.form == "constant" and left.name == right.name:
        return True
    forms = {left.form, right.form}
    if "literal" in forms and forms & {"list", "mapping", "function", "class"}:
        return False
    return None
