"""What belongs to a test beyond the code that it is seen to run: what its groups declare."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from tree_sitter import Node

from speclint.languages.javascript.modules import declared_names
from speclint.languages.javascript.runner.collection import MAY_DECLARE
from speclint.languages.javascript.syntax.nodes import operands
from speclint.languages.javascript.syntax.parsing import parse
from speclint.model.source import Source, Span

_MOST_LEVELS = 3  # of definitions that name further definitions
_FIRST_NAME = re.compile(r"[\w$]+(?= *[.=\[])")
_MODULE_MOCK = re.compile(r"(?:vi|jest)\.(?:mock|doMock)\(|mock\.module\(")


def named_by(spans: Sequence[Span]) -> list[Span]:
    """Returns the statements around the spans that declare, or set up, a name that they use."""
    known, fresh = list(spans), list(spans)
    for _ in range(_MOST_LEVELS):
        named = dict.fromkeys(statement for span in fresh for statement in _named_in(span))
        fresh = [new for new in named if not any(new.contains(s) or s.contains(new) for s in known)]
        known += fresh
    return known[len(spans) :]


def _named_in(span: Span) -> Iterator[Span]:
    tokens = span.tokens
    pairs = zip(["", *tokens], tokens, strict=False)
    names = dict.fromkeys(["", *(name for before, name in pairs if before != ".")])
    node = _root(span.source).descendant_for_byte_range(span.start_byte, span.end_byte)
    while node is not None and (node := node.parent):
        if node.type in ("statement_block", "program"):
            statements = _statements(span.source, node)
            yield from (found for name in names for found in statements.get(name, ()))


@lru_cache(maxsize=8)
def _root(source: Source) -> Node:
    return parse(Source(source.path, source.data)).root


@lru_cache(maxsize=64)
def _statements(source: Source, block: Node) -> Mapping[str, Sequence[Span]]:
    """Returns a block's statements by the name that each is about. A module's mock has none."""
    found: dict[str, list[Span]] = {}
    for statement in operands(block):
        span = source.span(statement)
        if statement.has_error or MAY_DECLARE.match(source.data, statement.start_byte):
            continue
        declaration = statement.child_by_field_name("declaration") or statement
        names = [source.span(name).text for name in declared_names(declaration)]
        if statement.type == "expression_statement":
            names = [""] if _MODULE_MOCK.match(span.text) else _FIRST_NAME.findall(span.text)[:1]
        for name in names:
            found.setdefault(name, []).append(span)
    return found
