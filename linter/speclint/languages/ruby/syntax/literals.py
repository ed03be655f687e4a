"""Numbers, strings, symbols, lists and hashes."""

import re
from collections.abc import Sequence
from textwrap import dedent

from tree_sitter import Node

from speclint.interpret.control_flow import run_statements
from speclint.interpret.values import merged_origin
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.nodes import HASH_KEY, INTERPOLATION
from speclint.languages.ruby.tracer import Handler, RubyTracer
from speclint.model.values import Form, Scalar, Value

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "s": " ", "e": "\x1b", "0": "\0", "\n": ""}
_TEXT_PARTS = nodes.kinds("string_content heredoc_content escape_sequence")
_ESCAPE = nodes.kind("escape_sequence")
_OCTAL = re.compile(r"0[0-7_]+")


def _constant(name: str, literal: Scalar) -> Handler:
    return lambda t, node: t.literal(node, name, literal)


def _symbol(t: RubyTracer, node: Node) -> Value:
    name = t.chars[node.start_byte + 1 : node.end_byte]
    return t.literal(node, "symbol", name)


def _integer(t: RubyTracer, node: Node) -> Value:
    text = t.text(node)
    try:
        number = int(text, 8 if text[0] == "0" and _OCTAL.fullmatch(text) else 0)
    except ValueError:
        return t.unknown(node)
    return t.literal(node, "integer", number)


def _float(t: RubyTracer, node: Node) -> Value:
    return t.literal(node, "float", float(t.text(node)))


def string(t: RubyTracer, node: Node) -> Value:
    text = t.text(node)
    if text[0] in "\"'" and "\\" not in text and "#" not in text:  # spares reading its children
        return t.literal(node, "string", text[1:-1])
    return _joined(t, node, node.named_children, "string")


def _joined(t: RubyTracer, node: Node, parts: Sequence[Node], name: str) -> Value:
    values: list[Value] = []
    interpolated = False
    for part in parts:
        part_kind = part.kind_id
        if part_kind in _TEXT_PARTS:
            text = t.text(part)
            if part_kind == _ESCAPE and name != "pattern" and len(text) == 2:
                text = _ESCAPES.get(text[1], text[1])
            values.append(t.literal(part, "string", text))
        elif part_kind == INTERPOLATION:
            interpolated = True
            values.append(run_statements(t, nodes.code_in(part.named_children), False) or t.nothing)
    form: Form = "pattern" if name == "pattern" else "template" if interpolated else "literal"
    whole = None
    if form == "pattern":
        whole = t.chars[parts[0].start_byte : parts[-1].end_byte] if parts else ""
    elif form == "literal":
        whole = "".join(str(value.literal) for value in values)
    args = tuple(values) if interpolated else ()
    return Value(form, merged_origin(args), node, t.context, name, whole, None, args)


def _chained(t: RubyTracer, node: Node) -> Value:
    parts = [part for string in node.named_children for part in string.named_children]
    return _joined(t, node, parts, "string")


def _heredoc(t: RubyTracer, node: Node) -> Value:
    body = t.file.parsed.heredoc_body(node)
    if body is None:
        return t.unknown(node, t.text(node))
    value = _joined(t, node, body.named_children, "string")
    if isinstance(value.literal, str):
        text = value.literal.removeprefix("\n").rstrip(" \t")
        value.literal = dedent(text) if "~" in t.text(node) else text
    return value


def _list(t: RubyTracer, node: Node) -> Value:
    items = [t.evaluate(item) for item in nodes.code_in(node.named_children)]
    return t.sequence(node, "range" if node.type == "range" else "list", items)


def pair(t: RubyTracer, node: Node) -> tuple[Node, str | None, Value | None, Value]:
    """Returns a pair's key node, the key's plain name, the key's value and the pair's value."""
    parts = node.named_children
    key, last = parts[0], parts[-1]  # `{ name: }` has no value of its own
    if key.kind_id == HASH_KEY:
        return key, t.text(key), None, t.evaluate(last)
    key_value = t.evaluate(key)
    return key, key_value.string, key_value, t.evaluate(last)


def hash_of(t: RubyTracer, node: Node, entries: Sequence[Node]) -> Value:
    items: list[Value] = []
    keywords: dict[str, Value] = {}
    for entry in entries:
        entry_kind = entry.kind_id
        if entry_kind == nodes.PAIR:
            key, name, key_value, value = pair(t, entry)
            items += key_value or t.literal(key, "symbol", name), value
            if name is not None:
                keywords[name] = value
        elif entry_kind == nodes.HASH_SPLAT:
            spread = t.evaluate(entry)
            items += spread.args if spread.form == "mapping" else (spread, spread)
            keywords |= spread.keywords if spread.form == "mapping" else {}
    return t.pairs(node, items, keywords)


HANDLERS: dict[str, Handler] = {
    "true": _constant("boolean", True),
    "false": _constant("boolean", False),
    "nil": _constant("nil", None),
    "simple_symbol": _symbol,
    "integer": _integer,
    "float": _float,
    "string": string,
    "bare_string": lambda t, node: _joined(t, node, node.named_children, "string"),
    "chained_string": _chained,
    "heredoc_beginning": _heredoc,
    "character": lambda t, node: t.literal(node, "string", t.text(node)[1:]),
    "bare_symbol": lambda t, node: _joined(t, node, node.named_children, "symbol"),
    "delimited_symbol": lambda t, node: _joined(t, node, node.named_children, "symbol"),
    "regex": lambda t, node: _joined(t, node, node.named_children, "pattern"),
    "hash": lambda t, node: hash_of(t, node, node.named_children),
    **dict.fromkeys(("array", "string_array", "symbol_array", "range"), _list),
    "right_assignment_list": _list,
}
