"""What belongs to a Python test beyond the code that it is seen to run."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tree_sitter import Node

from speclint.interpret.syntax import parser
from speclint.model.source import Source, Span

_MOST_LEVELS = 3  # of definitions that name further definitions


def with_decorators(span: Span) -> Span:
    if not span.source.data.startswith((b"def ", b"async ", b"class "), span.start_byte):
        return span
    keyword = _root(span.source).descendant_for_byte_range(span.start_byte, span.start_byte + 1)
    holder = keyword and keyword.parent and keyword.parent.parent
    if holder and holder.type == "decorated_definition":
        return Span(span.source, holder.start_byte, span.end_byte)
    return span


def is_import(span: Span) -> bool:
    node = _root(span.source).descendant_for_byte_range(span.start_byte, span.end_byte)
    while node and not node.type.startswith("import_"):
        node = node.parent
    return node is not None


def named_by(spans: Sequence[Span]) -> list[Span]:
    """Returns the top-level classes, constants and functions that the spans name."""
    known, fresh = list(spans), list(spans)
    for _ in range(_MOST_LEVELS):
        named = (definition for span in fresh for definition in _named_in(span))
        fresh = [new for new in dict.fromkeys(named) if not any(_overlap(new, k) for k in known)]
        known += fresh
    return known[len(spans) :]


def _named_in(span: Span) -> list[Span]:
    definitions, tokens = _definitions(span.source), span.tokens
    pairs = list(zip(["", *tokens], tokens, strict=False))
    own = {name for before, name in pairs if before in ("class", "def")}
    used = (name for before, name in pairs if before != "." and name not in own)
    return [definitions[name] for name in used if name in definitions]


def _overlap(first: Span, other: Span) -> bool:
    return first.contains(other) or other.contains(first)


@lru_cache(maxsize=8)
def _root(source: Source) -> Node:
    return parser("python").parse(source.data).root_node


@lru_cache(maxsize=8)
def _definitions(source: Source) -> Mapping[str, Span]:
    """Returns a file's top-level definitions by name, without its tests and fixtures."""
    found = {}
    for statement in _root(source).named_children:
        inner = statement.child_by_field_name("definition") or statement
        if inner.type == "expression_statement":
            inner = inner.named_children[0]
        field = "left" if inner.type == "assignment" else "name"
        if "import" in inner.type or not (name := inner.child_by_field_name(field)):
            continue
        text = source.span(name).text
        decorators = source.data[statement.start_byte : inner.start_byte]
        if not re.match(r"test|Test[A-Z_]", text) and b"fixture" not in decorators:
            found[text] = source.span(statement)
    return found
