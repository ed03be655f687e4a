"""Whether an assertion checks the value of a field, or only its shape."""

from collections.abc import Iterator

from speclint import Assertion, Value
from speclint_rules.request._shared.example import Example
from speclint_rules.request._shared.fields import (
    ITEM,
    SIZES,
    Field,
    field_behind,
    field_of,
    leaves,
)

_ANY_VALUE = frozenset(
    {"anything", "be_a", "be_an", "be_kind_of", "be_a_kind_of", "be_instance_of", "a_kind_of"}
    | {"be_an_instance_of", "an_instance_of", "kind_of", "instance_of", "be_present", "be_truthy"}
)
_CLASSES = frozenset({"String", "Integer", "Float", "Numeric", "Array", "Hash"})
_HAS_KEY = frozenset({"key?", "has_key?"})
# A field, and whether the check is of its value.
Check = tuple[Field, bool]


def field_checks(example: Example, assertion: Assertion) -> Iterator[Check]:
    actual, kind = assertion.actual, assertion.kind
    for value in assertion.expected:
        if supplied := field_behind(example, value):
            yield supplied, True
    field = field_behind(example, actual)
    if field is None or actual is None:
        return
    field = field.child(ITEM) if assertion.each else field
    derived = "" if field_of(example, actual) else actual.name
    if derived in _HAS_KEY or (
        derived in ("present?", "any?", "is_a?") and not getattr(actual, "block", None)
    ):
        if _expects_true(assertion):
            yield field.child(*_names(actual.args if derived in _HAS_KEY else ())), False
    elif any(link.name == "keys" for link in actual.chain()) and derived + actual.name:
        if not assertion.negated and derived not in SIZES:
            yield from ((field.child(key), False) for key in _names(assertion.expected))
    elif derived in SIZES:
        yield field._replace(parsed=False), kind != "ordering"  # a size says nothing of the items
    elif kind == "shape":
        if not assertion.negated:
            yield from ((field.child(key), False) for key in _names(assertion.expected))
    elif kind in ("type", "presence", "truthiness") and not derived:
        yield field, assertion.negated and kind != "type"
    elif assertion.negated:
        if kind == "identity" and all(value.name == "nil" for value in assertion.expected):
            yield field, False
    elif not assertion.expected or derived:
        yield field._replace(parsed=False), True
    else:
        yield from _compared(field, assertion, actual)


def _compared(field: Field, assertion: Assertion, actual: Value) -> Iterator[Check]:
    # `include("name")` on the body itself names a key; on a field, it is more likely a value.
    is_hash = field.parsed and not field.name and actual.name not in ("map", "pluck")
    for expected in assertion.expected:
        for keys, leaf in leaves(expected):
            is_named = set(keys) <= {ITEM} and leaf.string is not None
            if (
                is_named
                and assertion.matcher in ("include", "have_attributes")
                and (leaf.name == "symbol" or (is_hash and (leaf.string or "").isidentifier()))
            ):
                yield field.child(leaf.string or ""), False
            else:
                is_any = leaf.name in (_ANY_VALUE if leaf.form == "call" else _CLASSES)
                whole = assertion.kind == "equality" or bool(keys)
                yield field.child(*keys)._replace(parsed=whole), not is_any


def _expects_true(assertion: Assertion) -> bool:
    wanted = assertion.expected[0].literal if assertion.expected else True
    return bool(wanted) != assertion.negated


def _names(values: tuple[Value, ...]) -> list[str]:
    return [leaf.string for value in values for _, leaf in leaves(value) if leaf.string]
