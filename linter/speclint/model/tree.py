"""The tree that JSON and YAML are read into: plain data that knows where it was written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from speclint.model.source import Span

Style = Literal["plain", "quoted", "block", "list", "map"]


# Not a NamedTuple: mypy crashes on a recursive one.
@dataclass(slots=True)
class Node:
    value: Any  # None, bool, int, float, str, list, or dict with str keys
    span: Span
    style: Style
    items: Sequence["Node"] = ()
    entries: Sequence[tuple["Node", "Node"]] = ()  # in order, repeated keys included

    @classmethod
    def of_items(cls, items: Sequence["Node"], span: Span) -> "Node":
        return cls([item.value for item in items], span, "list", items=items)

    @classmethod
    def of_entries(cls, entries: Sequence[tuple["Node", "Node"]], span: Span) -> "Node":
        return cls({key.value: node.value for key, node in entries}, span, "map", entries=entries)

    def get(self, key: str) -> "Node | None":
        """Returns the value under a key. Of repeated keys the last wins, as it does in `value`."""
        return next((node for name, node in reversed(self.entries) if name.value == key), None)

    def first(self, *keys: str) -> "Node | None":
        """Returns the value under the first of these keys that is there and is not null."""
        return next((node for node in map(self.get, keys) if node and node.value is not None), None)

    def text(self, key: str) -> str:
        """Returns the string under a key; empty if there is none."""
        value = self.value.get(key) if self.style == "map" else None
        return value if isinstance(value, str) else ""

    def has(self, *keys: str) -> bool:
        return self.style == "map" and any(key in self.value for key in keys)

    @property
    def head(self) -> Span:
        """One line to point at. A JSON object's own first line is only a brace."""
        line = self.span.first_line()
        if self.entries and line.text.strip() == "{":
            return self.entries[0][1].span.first_line()
        return line
