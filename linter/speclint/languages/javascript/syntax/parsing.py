"""Parses a file with the grammar for its suffix, and repairs the valid code that it misreads."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from speclint.interpret import syntax
from speclint.languages.javascript.roles import ROLES
from speclint.model.source import Extent, Source, Span

_GRAMMARS: dict[str, Callable[[], object]] = {
    "javascript": tree_sitter_javascript.language,
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}
# Spellings of one thing, for comparing code. An empty name drops the nesting.
_ALIASES = {
    "parenthesized_expression": "",
    "required_parameter": "",
    "formal_parameters": "",
    "string": "",
}
_IMPORTED = rb"""import\(\s*["'][^"'\n]*["'],?\s*\)"""
# In each pattern, the group `name` is overwritten with a name and `gap` with spaces.
_MISREAD = (  # with no error to show it
    re.compile(rb"typeof\s+(?P<name>%b)" % _IMPORTED),
    re.compile(rb"![\w.]+(?P<gap>!)(?=[.\[])"),
    re.compile(rb"(?P<declares>using(?<![\w.$]using))(?= +[\w$]+ *[=:])"),
    re.compile(rb"(?P<gap>await) +(?=const +[\w$]+ *[=:])"),  # it was `await using`
)
_REJECTED = tuple(
    map(
        re.compile,
        (
            rb"(?P<name>%b)(?=\.(?!then\b|catch\b|finally\b))" % _IMPORTED,
            rb"\bexport (?P<gap>type) \*",
            rb"[<,]\s*(?P<gap>in out|in|out) (?=[A-Z])",
            rb"\bimport (?P<gap>defer|source) (?=\*|\w+ from)",
            rb"\babstract (?P<gap>override) ",
            rb"(?P<name>\\)(?=u(?![\da-fA-F]{4}|\{)|x(?![\da-fA-F]{2}))",  # in a raw template
            rb"""(?:from|import) *["'][^"'\n]*["'] *(?P<gap>(?:with|assert) *\{[^{}]*\})""",
            rb"(?<![\w$])(?P<name>using)(?![\w$])",
            rb"< *(?P<name>unique|keyof|readonly|infer|abstract)(?=[.;)])",
            rb"[(,] *(?P<name>number|string|boolean|symbol|object|any|unknown)(?=\) *=>)",
        ),
    )
)
_BARE_AMPERSAND = re.compile(rb"(?<!&)(?P<gap>&)(?![&=])")
_TYPES = frozenset(
    """type_annotation type_arguments type_parameters type_alias_declaration interface_declaration
    ambient_declaration""".split()
)


class Parsed(NamedTuple):
    source: Source
    root: Node
    damage: list[Span]
    matches: dict[tuple[int, int], bool]  # see `holds`

    def is_damaged(self, code: Extent) -> bool:
        return bool(self.damage) and any(
            span.start_byte <= code.end_byte and code.start_byte <= span.end_byte
            for span in self.damage
        )

    def holds(self, code: Node, pattern: re.Pattern[bytes]) -> bool:
        """Returns whether a node's text matches. A helper's module is asked by many test files."""
        key = (code.id, id(pattern))
        if key not in self.matches:
            self.matches[key] = pattern.search(self.source.data, *code.byte_range) is not None
        return self.matches[key]


@cache
def _parser(grammar: str) -> Parser:
    return Parser(Language(_GRAMMARS[grammar]()))


def parse(source: Source) -> Parsed:
    """Returns the tree, whose offsets are those of the source."""
    if source.path.endswith((".ts", ".mts", ".cts")):
        grammars: tuple[str, ...] = ("typescript",)  # `tsx` takes the cast `<T>x` for an element
    else:
        grammars = ("tsx",) if source.path.endswith(".tsx") else ("javascript", "tsx")
    data = _masked(source.data, _MISREAD) + b"\n"
    best = _attempt(source, grammars[0], data)
    for grammar in grammars:
        if best.damage:
            best = min(best, _repaired(source, grammar, data), key=lambda made: len(made.damage))
    source.tokenizer = syntax.tokenizer(source.data, best.root, _ALIASES, frozenset({"regex"}))
    source.comment_finder = syntax.comment_finder(best.root, b"/")
    source.roles = ROLES
    return best


def _attempt(source: Source, grammar: str, data: bytes) -> Parsed:
    root = _parser(grammar).parse(data).root_node
    damage = [span for span in syntax.damage(source, root) if not _is_in_a_type(root, span)]
    return Parsed(source, root, damage, {})


def _repaired(source: Source, grammar: str, data: bytes) -> Parsed:
    data = _masked(data, _REJECTED)
    parsed = _attempt(source, grammar, data)
    lines = [source.line_span(span.line, span.end_line) for span in parsed.damage]
    if not any("&" in line.text for line in lines):
        return parsed
    for _, start, end in lines:  # in the text or an attribute of an element
        data = data[:start] + _masked(data[start:end], (_BARE_AMPERSAND,)) + data[end:]
    return min(parsed, _attempt(source, grammar, data), key=lambda made: len(made.damage))


def _masked(data: bytes, patterns: tuple[re.Pattern[bytes], ...]) -> bytes:
    for pattern in patterns:
        data = pattern.sub(_mask, data)
    return data


def _mask(match: re.Match[bytes]) -> bytes:
    group = match.lastgroup or ""
    if group == "declares":
        return b"const"  # as long as `using`
    start, end = (offset - match.start() for offset in match.span(group))
    blank = b"_" * (end - start) if group == "name" else re.sub(rb"[^\n]", b" ", match[group])
    return match[0][:start] + blank + match[0][end:]


def _is_in_a_type(root: Node, damage: Span) -> bool:
    """Returns whether the damage costs nothing: types are not run, and gain syntax often."""
    node = root.descendant_for_byte_range(damage.start_byte, damage.end_byte)
    while node is not None and node.type not in _TYPES:
        node = node.parent
    return node is not None and damage.line == damage.end_line and damage.text != ""
