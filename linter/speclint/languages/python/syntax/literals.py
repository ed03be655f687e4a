"""Strings, numbers and collections."""

import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from speclint.interpret.values import merged_origin
from speclint.languages.python.scopes import Namespace
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.tracer import Evaluator, PythonTracer
from speclint.model.context import Context
from speclint.model.values import NO_KEYWORDS, Form, Scalar, Value

# Code with no name in it, so nothing that could take a step.
PLAIN_DATA = re.compile(
    rb"""(?:[\s\d,:\[\]{}().+-]++|b?'(?!'')[^'\\\n]*+'|b?"(?!"")[^"\\\n]*+"|None|True|False)*+"""
)
_WORTH_DEFERRING = 12  # bytes
_ESCAPE = re.compile(r"\\(\n|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|[0-7]{1,3}|.)")
_ESCAPES = dict(zip("\n\\'\"abfnrtv", ("", *"\\'\"\a\b\f\n\r\t\v"), strict=True))
_SEQUENCE_NAMES = {g.kind("list"): "list", g.kind("set"): "set"}
_STRING_CONTENT = g.kind("string_content")


class PlainData(Value):
    """A collection of literals. Most are never looked into, so its items wait until they are."""

    __slots__ = ("_items", "_node", "_scope")

    def __init__(
        self, form: Form, name: str, node: Node, context: Context, scope: Namespace
    ) -> None:
        self.form = form
        self.origin = "literal"
        self.at = self._node = node
        self.context = context
        self.name = name
        self.literal = self.receiver = None
        self._scope = scope
        self._items: Value | None = None

    def _read(self) -> Value:
        if self._items is None:
            read = _read_mapping if self.form == "mapping" else _read_sequence
            self._items = read(self._scope.module.tracer(self.context), self._node)
        return self._items

    @property
    def args(self) -> tuple[Value, ...]:  # type: ignore[override]
        return self._read().args

    @property
    def keywords(self) -> Mapping[str, Value]:  # type: ignore[override]
        return self._read().keywords if self.form == "mapping" else NO_KEYWORDS


def _string(t: PythonTracer, node: Node) -> Value:
    raw = t.text(node)
    quote = raw[0]
    if quote in "'\"" and raw[1] != quote and "\\" not in raw:
        return t.literal(node, "string", raw[1:-1])
    prefix = raw[: raw.index(raw[-1])].lower()
    if ("f" in prefix or "t" in prefix) and "{" in raw:
        return _joined(t, node, _template_parts(t, node, "r" in prefix))
    name = "bytes" if "b" in prefix else "string"
    return t.literal(node, name, string_text(raw))


def string_text(raw: str) -> str:
    """Returns what a string without interpolation holds."""
    start = raw.index(raw[-1])
    width = 3 if len(raw) - start >= 6 and raw[start : start + 3] == raw[-1] * 3 else 1
    content = raw[start + width : -width]
    return content if "r" in raw[:start].lower() else _unescaped(content)


def _unescaped(content: str) -> str:
    return _ESCAPE.sub(_escaped_character, content) if "\\" in content else content


def _escaped_character(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) == 1:
        return _ESCAPES.get(code, match[0])
    point = int(code[1:], 16)
    return match[0] if 0xD800 <= point <= 0xDFFF else chr(point)  # a surrogate cannot be printed


def _template_parts(t: PythonTracer, node: Node, is_raw: bool) -> list[Value]:
    parts = []
    for child in node.named_children:
        if child.kind_id == g.INTERPOLATION:
            value = t.evaluate(g.operands(child)[0])
            if value.form == "literal" and (value.name != "string" or child.named_child_count > 1):
                value = Value("operator", "literal", child, t.context, "format", args=(value,))
            parts.append(value)
        elif child.kind_id == _STRING_CONTENT:
            content = t.text(child).replace("{{", "{").replace("}}", "}")
            content = content if is_raw else _unescaped(content)
            parts.append(t.literal(child, "string", content))
    return parts


def _joined(t: PythonTracer, node: Node, parts: Sequence[Value]) -> Value:
    strings = [part.string for part in parts]
    if None not in strings and sum(len(text or "") for text in strings) < len(t.data):
        return t.literal(node, "string", "".join(map(str, strings)))
    return Value("template", merged_origin(parts), node, t.context, "", None, None, tuple(parts))


def _concatenation(t: PythonTracer, node: Node) -> Value:
    parts: list[Value] = []
    for child in g.operands(node):
        value = _string(t, child)
        parts += value.args if value.form == "template" else (value,)
    return _joined(t, node, parts)


def _integer(t: PythonTracer, node: Node) -> Value:
    try:
        number: Scalar = int(t.data[node.start_byte : node.end_byte], 0)
    except ValueError:  # imaginary, or too long to convert
        return Value("operator", "literal", node, t.context, t.text(node))
    return t.literal(node, "integer", number)


def _float(t: PythonTracer, node: Node) -> Value:
    try:
        return t.literal(node, "float", float(t.text(node)))
    except ValueError:
        return Value("operator", "literal", node, t.context, t.text(node))


def _ellipsis(t: PythonTracer, node: Node) -> Value:
    return Value("constant", "literal", node, t.context, "Ellipsis")


def _sequence(t: PythonTracer, node: Node) -> Value:
    start, end = node.byte_range
    if end - start > _WORTH_DEFERRING and PLAIN_DATA.fullmatch(t.data, start, end):
        name = _SEQUENCE_NAMES.get(node.kind_id, "tuple")
        return PlainData("list", name, node, t.context, t.env)
    return _read_sequence(t, node)


def _read_sequence(t: PythonTracer, node: Node) -> Value:
    items = [t.evaluate(child) for child in g.operands(node)]
    return t.sequence(node, _SEQUENCE_NAMES.get(node.kind_id, "tuple"), items)


def _mapping(t: PythonTracer, node: Node) -> Value:
    start, end = node.byte_range
    if end - start > 2 and PLAIN_DATA.fullmatch(t.data, start, end):
        return PlainData("mapping", "", node, t.context, t.env)
    return _read_mapping(t, node)


def _read_mapping(t: PythonTracer, node: Node) -> Value:
    items: list[Value] = []
    keywords = {}
    for child in node.named_children:
        kind = child.kind_id
        if kind == g.PAIR:
            key, value = t.evaluate(g.part(child, g.KEY)), t.evaluate(g.part(child, g.VALUE))
            items += (key, value)
            if isinstance(key.literal, str):
                keywords[key.literal] = value
        elif kind == g.DICTIONARY_SPLAT:
            splat = t.evaluate(child)
            items += (splat, splat)
            keywords.update(splat.args[0].keywords if splat.args[0].form == "mapping" else {})
    return t.pairs(node, items, keywords)


def pattern(value: Value) -> Value:
    """Returns a string as a regular expression, and any other value as it is."""
    if value.string is None:
        return value
    return Value("pattern", "literal", value.at, value.context, "", value.literal)


EXPRESSIONS: dict[str, Evaluator] = {
    "string": _string,
    "concatenated_string": _concatenation,
    "integer": _integer,
    "float": _float,
    "true": lambda t, node: t.literal(node, "boolean", True),
    "false": lambda t, node: t.literal(node, "boolean", False),
    "none": PythonTracer.nil,
    "ellipsis": _ellipsis,
    "list tuple set expression_list": _sequence,
    "dictionary": _mapping,
}
