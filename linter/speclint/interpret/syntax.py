"""What the readers of code share about tree-sitter trees."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TypeVar

from tree_sitter import Language, Node, Parser

from speclint.model.source import Comment, Extent, Source, Span

_LAYOUT = frozenset({"(", ")", ",", ";", "{", "}", "do", "end", "then", '"', "'", ":", "=>", "\\"})
_SUPPRESSION = re.compile(
    r"speclint: ?ignore|\bnoqa\b|(?:rubocop|standard|pylint) ?: ?(?:disable|todo)"
    r"|(?:es|ox)lint-disable|biome-ignore"
)


H = TypeVar("H")

_PREFIX = re.compile(rb"[\w@]|(?<!\.)\.")  # of a longer name, or of a member; `1..n` reads `n`
_WORD = re.compile(rb"\w")
_FILLS = re.compile(rb"\.(?:append|add|extend|update|insert)\(|\[[^\n]*\] *=(?!=)| *=(?![=~>])")


@cache
def language(name: str) -> Language:
    return Language(import_module(f"tree_sitter_{name}").language())


def kind(grammar: Language, name: str) -> int:
    """Returns the id of a named node, which is quicker to compare than its name."""
    found = grammar.id_for_node_kind(name, True)
    if found is None:
        raise LookupError(f"the grammar has no node `{name}`")
    return found


def handler_table(grammar: Language, default: H, *handlers: Mapping[str, H]) -> dict[int, H]:
    """Returns a handler for every kind of node. A key names one kind, or several with spaces."""
    table = dict.fromkeys((*range(grammar.node_kind_count), kind(grammar, "ERROR")), default)
    for names, handler in (entry for given in handlers for entry in given.items()):
        table |= {kind(grammar, name): handler for name in names.split()}
    return table


@cache
def parser(name: str) -> Parser:
    return Parser(language(name))


def damage(source: Source, root: Node) -> list[Span]:
    """Returns the outermost ranges that the parser could not read, in order."""
    found = []
    stack = [root] if root.has_error else []
    while stack:
        node = stack.pop()
        broken = [child for child in node.children if child.has_error or child.is_missing]
        if node.is_error or not broken:
            found.append(source.span(node))
        else:
            stack += reversed(broken)
    return found


def _is_comment(leaf: Node) -> bool:
    """Returns whether a node that holds text is a comment: no other leaf is an extra."""
    return leaf.is_extra and not leaf.child_count and not leaf.is_error


def comments(source: Source, root: Node, word: bytes = b"speclint") -> list[Span]:
    """Returns the comments that hold a word. Searching the text first spares most files a walk."""
    found: list[Span] = []
    offset = source.data.find(word)
    while offset >= 0:
        node = root.descendant_for_byte_range(offset, offset + 1)
        end = offset + 1
        if node is not None and _is_comment(node):
            found.append(source.span(node))
            end = node.end_byte
        offset = source.data.find(word, end)
    return found


def comment_finder(root: Node, marker: bytes) -> Callable[[Span], Sequence[Comment]]:
    """Returns the function behind `Span.comments`. Every comment starts with `marker`."""

    def within(lines: Span) -> list[Comment]:
        source, start, end = lines
        found = []
        while (start := source.data.find(marker, start, end)) >= 0:
            node = root.descendant_for_byte_range(start, start + 1)
            start += 1
            if node is not None and _is_comment(node):
                span, start = source.span(node), node.end_byte
                text = span.text.strip("#/* \t\n")
                found.append(Comment(span, text, _SUPPRESSION.search(text) is not None))
        return found

    def comments_at(span: Span) -> list[Comment]:
        source, first = span.source, span.line
        while first > 1 and source.line_span(first - 1).text.encode().lstrip().startswith(marker):
            first -= 1
        return within(source.line_span(first, span.end_line))

    return comments_at


def tokenizer(
    data: bytes, root: Node, aliases: Mapping[str, str], atoms: frozenset[str] = frozenset()
) -> Callable[[int, int], Sequence[str]]:
    """Lists a range's tokens and nesting, so that comments and layout make no difference.

    `aliases` renames node types that are spellings of one thing; an empty name drops the nesting.
    The text of `atoms` is taken whole.
    """
    known: dict[tuple[int, int], list[str]] = {}

    def tokens(start: int, end: int) -> Sequence[str]:
        if (start, end) in known:
            return known[start, end]
        found = known[start, end] = []
        stack: list[Node | None] = [root.descendant_for_byte_range(start, end) or root]
        while stack:
            node = stack.pop()
            if node is None:
                found.append(")")
                continue
            (first, last), kind = node.byte_range, node.type
            if last <= start or first >= end or kind == "comment":
                continue
            name = aliases.get(kind, kind)
            if node.child_count and kind not in atoms:
                if name and start <= first and last <= end:
                    found.append(f"({name}")
                    stack.append(None)
                stack += reversed(node.children)
            elif name and kind not in _LAYOUT:
                found.append(data[first:last].decode(errors="replace"))
        return found

    return tokens


def is_read(
    data: bytes, home: Node, name: str, besides: Extent, within: tuple[int, int] | None = None
) -> bool:
    """Returns whether some code uses a variable, other than to assign to it or fill it."""
    if data.find(b"locals()", *home.byte_range) >= 0:
        return True
    word, (end, limit) = name.encode(), within or home.byte_range
    while (start := data.find(word, end, limit)) >= 0:
        end = start + len(word)
        if _PREFIX.match(data, start - 1) or _WORD.match(data, end):
            continue
        node = home.descendant_for_byte_range(start, start + 1)
        if start == besides.start_byte or node is None or _is_comment(node):
            continue
        if node.start_byte == start - 1 and data[start - 1] == ord(":"):  # a symbol
            continue
        before = data[data.rfind(b"\n", 0, start) + 1 : start].strip()
        if before.startswith((b"nonlocal ", b"global ")) or before in (b"def", b"async def"):
            continue
        if before or not _FILLS.match(data, end):
            return True
    return False
