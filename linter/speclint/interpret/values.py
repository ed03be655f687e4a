"""Builds the values that every language has."""

from collections.abc import Mapping, Sequence

from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import Origin, Scalar, Value

Keywords = Mapping[str, Value]

_ORIGIN_RANKS: dict[Origin, int] = {
    "literal": 0,
    "double": 1,
    "unknown": 2,
    "file": 3,
    "record": 4,
    "production": 5,
    "response": 6,
}


class ValueBuilder:
    """Each method returns a new value, made at `at` in the current context."""

    context: Context
    keyword_type = "string"  # of the keys that keyword arguments make

    def unknown(self, at: Extent, name: str = "") -> Value:
        return Value("unknown", "unknown", at, self.context, name)

    def literal(self, at: Extent, type_name: str, content: Scalar) -> Value:
        return Value("literal", "literal", at, self.context, type_name, content)

    def nil(self, at: Extent) -> Value:
        return self.literal(at, "nil", None)

    def caught_error(self, at: Extent) -> Value:
        return Value("unknown", "production", at, self.context, "exception")

    def operator(self, at: Extent, name: str, *operands: Value) -> Value:
        return Value("operator", merged_origin(operands), at, self.context, name, args=operands)

    def sequence(self, at: Extent, type_name: str, items: Sequence[Value]) -> Value:
        return Value("list", merged_origin(items), at, self.context, type_name, args=tuple(items))

    def pairs(self, at: Extent, items: Sequence[Value], keywords: Keywords) -> Value:
        """Returns a mapping from its keys and values in turn. `keywords` has the plain keys."""
        origin = merged_origin(items)
        return Value("mapping", origin, at, self.context, args=tuple(items), keywords=keywords)

    def mapping(self, at: Extent, keywords: Keywords) -> Value:
        """Returns the mapping that keyword arguments stand for."""
        items: list[Value] = []
        for name, value in keywords.items():
            key = Value("literal", "literal", value.at, value.context, self.keyword_type, name)
            items += (value if name == "**" else key, value)
        return self.pairs(at, items, keywords)

    def element(self, at: Extent, collection: Value) -> Value:
        origin = "unknown" if collection.origin == "double" else collection.origin
        return Value("element", origin, at, self.context, receiver=collection)

    def choice(self, at: Extent, options: Sequence[Value], condition: Value | None = None) -> Value:
        """Returns any of the options. With a condition, the first of two is taken when it holds."""
        origin = merged_origin((*options, condition)) if condition else uncertain_origin(options)
        return Value("choice", origin, at, self.context, receiver=condition, args=tuple(options))


def merged_origin(values: Sequence[Value]) -> Origin:
    """Returns the origin of something made from several values."""
    origin: Origin = "literal"
    for value in values:
        if value.origin != origin and _ORIGIN_RANKS[value.origin] > _ORIGIN_RANKS[origin]:
            origin = value.origin
    return origin


def uncertain_origin(values: Sequence[Value]) -> Origin:
    """Returns their merged origin, for a value that the test alone no longer decides."""
    origin = merged_origin(values)
    return "unknown" if origin in ("literal", "double") else origin


def changed(value: Value, name: str = "") -> Value:
    """Returns a new value that stands for this one after code that may have changed it."""
    origin, at, context = uncertain_origin((value,)), value.at, value.context
    if value.form == "changed":
        return Value("changed", origin, at, context, value.name, None, value.receiver, value.args)
    return Value("changed", origin, at, context, name, receiver=value)


def is_mutable(value: Value) -> bool:
    """Returns whether this is a collection, written in the test code, that can change."""
    if value.form == "list":
        return value.name in ("list", "set")
    return value.form == "mapping" or (value.form == "comprehension" and value.name != "generator")


def is_splat(value: Value) -> bool:
    return value.name == "splat" and value.form == "operator"
