"""Reads JSON into a tree, and says why JSON or YAML cannot be read."""

import json
import re

from speclint.model.limits import MAX_NESTING, MAX_YAML_NODES
from speclint.model.source import Source, Span
from speclint.model.tree import Node

TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep"
TOO_LARGE = f"it expands to more than {MAX_YAML_NODES:,} values"

_JSON_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s,:\[\]{}"]+')


class ParseError(Exception):
    """The text is not valid in its format."""

    def __init__(self, problem: str, span: Span) -> None:
        super().__init__(f"line {span.line}: {problem}")
        self.problem = problem
        self.span = span


class LimitError(ParseError):
    """The text may be valid, but it is too large or too deep to read."""


def load_json(source: Source) -> Node:
    """The tree of a JSON file. Raises ParseError."""
    try:
        json.loads(source.text)
    except json.JSONDecodeError as error:
        line = min(error.lineno, max(source.line_count, 1))
        raise ParseError(error.msg, source.line_span(line)) from None
    except RecursionError:
        raise LimitError(TOO_DEEP, source.line_span(1)) from None
    except ValueError:
        raise LimitError("a number has too many digits", source.line_span(1)) from None
    # `json` keeps no positions. The text is now known to be valid, so its tokens give the tree.
    stack: list[tuple[int, list[Node]]] = [(0, [])]
    for count, token in enumerate(_JSON_TOKEN.finditer(source.data)):
        if count > MAX_YAML_NODES or len(stack) > MAX_NESTING:
            raise LimitError(TOO_LARGE if count > MAX_YAML_NODES else TOO_DEEP, source.line_span(1))
        if token[0] in b"[{":
            stack.append((token.start(), []))
            continue
        if token[0] in b"]}":
            start, children = stack.pop()
            span = Span(source, start, token.end())
            if token[0] == b"]":
                node = Node.of_items(children, span)
            else:
                node = Node.of_entries(list(zip(children[::2], children[1::2], strict=True)), span)
        else:
            node = _json_scalar(json.loads(token[0]), Span(source, *token.span()))
        stack[-1][1].append(node)
    return stack[0][1][0]


def _json_scalar(value: object, span: Span) -> Node:
    if isinstance(value, str):  # an escape can spell half a character
        return Node(value.encode(errors="replace").decode(), span, "quoted")
    return Node(value, span, "plain")
