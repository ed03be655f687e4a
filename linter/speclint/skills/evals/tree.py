"""JSON and YAML as one kind of tree, in which every value knows where it was written."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from speclint.model.evals import EvalFault
from speclint.model.limits import MAX_YAML_NODES
from speclint.model.source import Source, Span

MAX_DEPTH = 100

_JSON_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s,:\[\]{}"]+')


class Node(NamedTuple):
    value: "dict[str, Node] | list[Node] | str | float | bool | None"
    span: Span

    def get(self, *keys: str) -> "Node | None":
        """The first of these keys that a mapping has and does not set to null."""
        fields = self.value if isinstance(self.value, dict) else {}
        found = (fields[key] for key in keys if key in fields)
        return next((node for node in found if node.value is not None), None)

    def has(self, *keys: str) -> bool:
        return isinstance(self.value, dict) and any(key in self.value for key in keys)

    @property
    def head(self) -> Span:
        """One line to point at. A JSON object's own first line is only a brace."""
        first = self.span.first_line()
        if isinstance(self.value, dict) and self.value and first.text.strip() == "{":
            inner: Node = next(iter(self.value.values()))
            return inner.span.first_line()
        return first


class InvalidError(Exception):
    def __init__(self, span: Span, message: str, help: str) -> None:
        self.fault = EvalFault(span, message, help)


def parse_json(source: Source) -> Node:
    advice = "Mend the syntax: no runner can load the file until then"
    try:
        json.loads(source.text, parse_int=float)
    except json.JSONDecodeError as error:
        line = min(error.lineno, max(source.line_count, 1))
        raise InvalidError(source.line_span(line), f"not valid JSON: {error.msg}", advice) from None
    except RecursionError:
        raise too_large(source) from None
    # `json` keeps no positions. The text is now known to be valid, so its tokens give the tree.
    tokens = _bounded(_JSON_TOKEN.finditer(source.data), source)
    return _json_node(next(tokens), tokens, source, 0)


def _json_node(
    token: re.Match[bytes], rest: Iterator[re.Match[bytes]], source: Source, depth: int
) -> Node:
    if depth > MAX_DEPTH:
        raise too_large(source)
    if token[0] not in b"[{":
        value = json.loads(token[0], parse_int=float)
        if isinstance(value, str):
            value = value.encode(errors="replace").decode()  # an escape can spell half a character
        return Node(value, Span(source, *token.span()))
    items = []
    while (last := next(rest))[0] not in b"]}":
        items.append(_json_node(last, rest, source, depth + 1))
    span = Span(source, token.start(), last.end())
    if token[0] == b"[":
        return Node(items, span)
    pairs = zip(items[::2], items[1::2], strict=True)
    return Node({str(key.value): value for key, value in pairs}, span)


def _bounded(tokens: Iterator[re.Match[bytes]], source: Source) -> Iterator[re.Match[bytes]]:
    for count, token in enumerate(tokens):
        if count > MAX_YAML_NODES:
            raise too_large(source)
        yield token


def too_large(source: Source) -> InvalidError:
    message = f"it has over {MAX_YAML_NODES:,} values, or over {MAX_DEPTH} levels"
    return InvalidError(source.line_span(1), message, "Move bulky data into input files")
