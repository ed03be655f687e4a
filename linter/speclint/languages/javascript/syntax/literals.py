"""Strings, numbers, patterns, arrays, objects and JSX."""

import re

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.interpret.values import merged_origin
from speclint.languages.javascript.scopes import Function
from speclint.languages.javascript.syntax.nodes import (
    first_operand,
    has_keyword,
    head,
    operands,
    part,
)
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Value

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_SURROGATES = range(0xD800, 0xE000)


def unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[4] is not None:
            return _ESCAPED.get(match[4], match[4])
        code = int(match[match.lastindex or 0], 16)
        return match[0] if code in _SURROGATES else chr(code)  # half a pair cannot be printed

    return _ESCAPE.sub(character, text) if "\\" in text else text


def _string(t: Tracer, node: Node) -> Value:
    text = t.env.source.data[node.start_byte + 1 : node.end_byte - 1].decode(errors="replace")
    return Value("literal", "literal", node, t.context, "string", unescaped(text))


def _template(t: Tracer, node: Node) -> Value:
    children = node.named_children
    if all(child.type != "template_substitution" for child in children):
        return _string(t, node)
    parts = tuple(
        t.evaluate(first_operand(child))
        if child.type == "template_substitution"
        else t.literal(child, "string", unescaped(t.text(child)))
        for child in children
    )
    return Value("template", merged_origin(parts), node, t.context, "string", args=parts)


def _number(t: Tracer, node: Node) -> Value:
    text = t.text(node)
    try:
        return t.literal(node, "integer", int(text.removesuffix("n"), 0))
    except ValueError:
        return t.literal(node, "float", float(text)) if text[-1].isdigit() else t.unknown(node)


def _regex(t: Tracer, node: Node) -> Value:
    return Value("pattern", "literal", node, t.context, "", t.text(part(node, "pattern")))


def _array(t: Tracer, node: Node) -> Value:
    items = [t.evaluate(child) for child in node.named_children if not child.is_extra]
    return t.sequence(node, "list", items)


def key_of(t: Tracer, node: Node) -> Value:
    """Returns the key of a pair, a method or a pattern."""
    kind = node.type
    if kind == "computed_property_name":
        return t.evaluate(first_operand(node))
    if kind in ("string", "number"):
        return t.evaluate(node)
    return Value("literal", "literal", node, t.context, "string", t.text(node))


def _object(t: Tracer, node: Node) -> Value:
    items: list[Value] = []
    keywords: dict[str, Value] = {}
    for child in node.named_children:
        kind = child.type
        if kind == "pair":
            key, value = key_of(t, head(child)), t.evaluate(part(child, "value"))
        elif kind == "shorthand_property_identifier":
            key, value = key_of(t, child), t.evaluate(child)
        elif kind == "method_definition":
            key, value = key_of(t, part(child, "name")), _method(t, child)
        elif kind == "spread_element":
            key = value = t.evaluate(child)
        else:
            continue
        items += (key, value)
        if key.form == "literal":
            keywords[str(key.literal)] = value
        else:  # it may replace any of the keys so far
            keywords.clear()
    return t.pairs(node, items, keywords)


def _method(t: Tracer, node: Node) -> Value:
    method = Function(node, t.context, t.text(part(node, "name")), t.env)
    if has_keyword(node, "get") or has_keyword(node, "set"):  # any use of the object may run it
        escape(t, (method,), None)
        return t.unknown(node)
    return method


def _element(t: Tracer, node: Node) -> Value:
    """Returns a call of the element's component, which whoever renders it makes."""
    tag, *children = operands(node) if node.type == "jsx_element" else [node]
    name = tag.child_by_field_name("name")
    given: list[Value] = []
    for attribute in tag.named_children:
        if attribute.type == "jsx_attribute":
            key, *value = operands(attribute)
            given += (key_of(t, key), *map(t.evaluate, value))
        elif attribute.type == "jsx_expression":
            given.append(t.evaluate(attribute))
    for child in children[:-1]:
        if child.type not in ("jsx_text", "html_character_reference"):
            given.append(t.evaluate(child))
        elif text := t.text(child).strip():
            given.append(t.literal(child, "string", text))
    label = t.text(name) if name else ""
    if name is not None and (label[0].isupper() or "." in label):
        given.insert(0, t.evaluate(name))
    return t.record(node, f"<{label}>", None, tuple(given))


def _embedded(t: Tracer, node: Node) -> Value:
    inner = operands(node)
    return t.evaluate(inner[0]) if inner else t.nil(node)


EXPRESSIONS = {
    "string": _string,
    "template_string": _template,
    "number": _number,
    "true": lambda t, node: t.literal(node, "boolean", True),
    "false": lambda t, node: t.literal(node, "boolean", False),
    "null": lambda t, node: t.literal(node, "null", None),
    "undefined": Tracer.nil,
    "regex": _regex,
    "array": _array,
    "object": _object,
    "jsx_element jsx_self_closing_element": _element,
    "jsx_expression": _embedded,
}
