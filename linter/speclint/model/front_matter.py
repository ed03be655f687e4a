"""The YAML at the top of a skill, agent or command, as its hosts read it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from speclint.model.source import Span
from speclint.model.tree import Node, Style

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


class Field(NamedTuple):
    key: str
    value: Any  # plain data, typed as in YAML 1.2
    key_span: Span
    node: Node

    @property
    def span(self) -> Span:
        """Of the value."""
        return self.node.span

    @property
    def style(self) -> Style:
        return self.node.style

    @property
    def text(self) -> str:
        """A single value as text, be it written as a number. Empty for a list, a map or null."""
        if isinstance(self.value, str):
            return self.value
        return self.span.text if isinstance(self.value, int | float) else ""


class Flaw(NamedTuple):
    """Why no host gets any field from a front matter."""

    kind: Literal["missing", "misplaced", "unclosed", "invalid", "not a map"]
    span: Span
    detail: str = ""


class FrontMatter(NamedTuple):
    span: Span  # from the start of the file to the end of the closing line; empty if there is none
    fields: Mapping[str, Field] = MappingProxyType({})  # of repeated keys, the last
    flaw: Flaw | None = None
    repairs: Sequence[Span] = ()  # values that are not YAML until a host puts them in quotes
    overridden: Sequence[Field] = ()  # those whose key is written again further down

    def text(self, key: str) -> str:
        field = self.fields.get(key)
        return field.text.strip() if field else ""

    def switch(self, key: str) -> bool | None:
        """Returns a boolean in any spelling that Claude Code takes; None if there is none."""
        return _BOOLEANS.get(self.text(key).lower())
