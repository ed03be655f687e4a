"""Checks a map against the fields that it must or may have."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from speclint import Fail, Node

_TYPE_NAMES = {str: "a string", list: "a list", dict: "a map", int: "a number", float: "a number"}
_TYPE_NAMES |= {bool: "true or false", type(None): "null"}


class Shape(NamedTuple):
    types: Mapping[str, tuple[type, ...]]
    required: Sequence[str] = ()


def shape_faults(node: Node, shape: Shape, subject: str, loss: str) -> Iterator[Fail]:
    """`subject` names the map, and `loss` says what the host does about a fault in it."""
    if node.style != "map":
        yield wrong_value(node, subject, "a map", loss)
        return
    for key in shape.required:
        if not node.has(key):
            message = f"{subject} has no `{key}`, so {loss}"
            yield Fail(node.head, message, f"Add `{key}`", kind="missing-field")
    for key, types in shape.types.items():
        if (value := node.get(key)) and type(value.value) not in types:
            wanted = " or ".join(dict.fromkeys(_TYPE_NAMES[kind] for kind in types))
            yield wrong_value(value, f"`{key}`", wanted, loss)


def wrong_value(node: Node, subject: str, wanted: str, loss: str) -> Fail:
    found = _TYPE_NAMES[type(node.value)]
    if isinstance(node.value, str):
        found = f"`{node.value[:60]}`" if node.value else "empty"
    return Fail(
        node.span.first_line(),
        f"{subject} is {found}, not {wanted}, so {loss}",
        f"Make it {wanted}",
        kind="wrong-value",
    )
