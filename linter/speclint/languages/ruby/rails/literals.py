"""Ruby values that can be known without running anything."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tree_sitter import Node

MAX_SIZE = 10_000  # of a string or a list that the reader builds
_ESCAPES = {"n": "\n", "t": "\t", "s": " ", "r": "\r", "e": "\x1b", "\n": ""}
_WORDS = {"true": True, "false": False, "nil": None}


class Symbol(str):
    __slots__ = ()


class Pattern(NamedTuple):
    source: str


class Unknown:
    """A value that only running the code would give. `name` is set if it is a constant."""

    __slots__ = ("name",)

    def __init__(self, name: str = "") -> None:
        self.name = name


UNKNOWN = Unknown()
Evaluate = Callable[[Node], Any]


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def children(node: Node | None) -> list[Node]:
    """Returns the named children that are code."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def descendants(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(node.named_children)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: Any) -> list[str]:
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    return [value] if isinstance(value, str) else []


def flatten(values: Iterable[Any]) -> list[Any]:
    flat: list[Any] = []
    for value in values:
        flat += flatten(value) if isinstance(value, list) else [value]
        if len(flat) > MAX_SIZE:
            return [UNKNOWN]
    return flat


def to_s(value: Any) -> str | Unknown:
    if value is None or isinstance(value, bool):
        return {None: "", True: "true", False: "false"}[value]
    return str(value) if isinstance(value, str | int | float) else UNKNOWN


def join(values: Iterable[Any], separator: str = "") -> str | Unknown:
    parts = [to_s(value) for value in values]
    known = [part for part in parts if isinstance(part, str)]
    size = sum(map(len, known)) + len(separator) * len(known)
    return separator.join(known) if len(known) == len(parts) and size <= MAX_SIZE else UNKNOWN


def static(node: Node) -> Any:
    """Returns the value of a literal, with `Unknown` for whatever in it is not one."""
    if node.type == "call" and text(node.child_by_field_name("method")) == "freeze":
        node = node.child_by_field_name("receiver") or node
    return literal(node, static)


def literal(node: Node, evaluate: Evaluate) -> Any:
    """Returns the value of a literal whose parts `evaluate` works out."""
    match node.type:
        case "simple_symbol" | "hash_key_symbol":
            return Symbol(text(node).removeprefix(":"))
        case "string" | "bare_string":
            return _string(node, evaluate)
        case "delimited_symbol" | "bare_symbol":
            name = _string(node, evaluate)
            return Symbol(name) if isinstance(name, str) else name
        case "chained_string":
            return join(map(evaluate, children(node)))
        case "regex":
            return _pattern(node, evaluate)
        case "integer" | "float":
            return _number(text(node))
        case "true" | "false" | "nil":
            return _WORDS[node.type]
        case "constant" | "scope_resolution":
            return Unknown(text(node))
        case "array" | "string_array" | "symbol_array" | "right_assignment_list":
            items, options = arguments(node, evaluate)
            return [*items, options] if options else items
        case "hash":
            return arguments(node, evaluate)[1]
        case "unary" if re.fullmatch(r"-[\d._]+", text(node)):
            return _number(text(node))
    return UNKNOWN


def arguments(node: Node | None, evaluate: Evaluate = static) -> tuple[list[Any], dict[Any, Any]]:
    """Returns a list's positional items and its pairs. An unreadable pair has the key `UNKNOWN`."""
    items: list[Any] = []
    options: dict[Any, Any] = {}
    for child in children(node):
        kind = child.type
        if kind == "pair":
            key_node, value = child.child_by_field_name("key"), child.child_by_field_name("value")
            key = evaluate(key_node) if key_node else UNKNOWN
            if type(key) is str and any(part.type == ":" for part in child.children):
                key = Symbol(key)
            # `name:` alone is short for `name: name`, which `evaluate` sees as the pair itself.
            options[key if isinstance(key, str | int | Unknown) else UNKNOWN] = evaluate(
                value or child
            )
        elif kind in ("splat_argument", "hash_splat_argument"):
            spread = next(map(evaluate, children(child)), UNKNOWN)
            if kind == "splat_argument":
                items += as_list(spread)
            else:
                options.update(spread if isinstance(spread, dict) else {UNKNOWN: UNKNOWN})
        elif kind != "block_argument":
            items.append(evaluate(child))
    return (items if len(items) <= MAX_SIZE else [UNKNOWN]), options


def _string(node: Node, evaluate: Evaluate) -> str | Unknown:
    parts: list[Any] = []
    for child in node.named_children:
        if child.type == "interpolation":
            parts += map(evaluate, children(child)[-1:])
        elif child.type == "escape_sequence":
            parts.append(_ESCAPES.get(escaped := text(child)[1:], escaped))
        else:
            parts.append(re.sub(r"\\([\\'])", r"\1", raw) if "\\" in (raw := text(child)) else raw)
    return join(parts)


def _pattern(node: Node, evaluate: Evaluate) -> Pattern:
    parts: list[Any] = []
    for child in node.named_children:
        inner = children(child)[-1:] if child.type == "interpolation" else []
        value = evaluate(inner[0]) if inner else text(child)
        parts.append(f"(?:{value.source})" if isinstance(value, Pattern) else value)
    source = join(parts)
    flags = "".join(flag for flag in "ix" if flag in text(node.children[-1]))
    if not isinstance(source, str):
        return Pattern("")
    return Pattern(f"(?{flags}:{source})" if flags else source)


def _number(written: str) -> int | float | Unknown:
    for convert in (int, float):
        try:
            return convert(written)
        except ValueError:
            continue
    return UNKNOWN
