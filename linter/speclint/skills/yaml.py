"""YAML as plain data that remembers where it was written, within bounds.

Scalars follow YAML 1.2, as the skill hosts do: `yes` and dates are strings. Tags build no objects.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from speclint.model.limits import MAX_NESTING, MAX_YAML_NODES
from speclint.model.source import Source, Span
from speclint.model.tree import Node, Style
from speclint.skills.tree import TOO_DEEP, TOO_LARGE, LimitError, ParseError

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STYLES: dict[str, Style] = {"'": "quoted", '"': "quoted", "|": "block", ">": "block"}
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?([0-9]{1,100}\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_CHARACTERS_PER_NODE = 256  # so that aliases cannot multiply one long string for free


class _Open(NamedTuple):
    start: Any  # the event that opened the collection
    children: list[Node]
    size_before: int


def load(span: Span, text: str | None = None) -> Node:
    """The one document in a span. `text` stands in for the span's, and is as many bytes long."""
    text = span.text if text is None else text
    place = _placer(span, text)
    try:
        return _compose(text, place)
    except yaml.MarkedYAMLError as error:
        # An error at the end of the text is best shown where the unfinished part began.
        mark = error.problem_mark
        unfinished = "simple key" in (error.context or "") or not mark or mark.index >= len(text)
        mark = (error.context_mark if unfinished else None) or mark
        index = min(_index(mark), len(text.rstrip()))
        end = text.find("\n", index)
        problem = error.problem or "it is not valid YAML"
        where = place(index, len(text) if end < 0 else end)
        if "nesting depth" in problem:  # libyaml scans ahead, and may meet its own limit first
            raise LimitError(TOO_DEEP, where) from None
        raise ParseError(_unseen_cause(text, index) or problem, where) from None
    except yaml.YAMLError:
        control = re.search("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        where = place(*control.span()) if control else span.first_line()
        raise ParseError("control characters are not allowed", where) from None


def is_valid(text: str) -> bool:
    """Whether no fault of syntax is found. Text past a bound has none: `load` is to refuse it."""
    try:
        load(Source("", text.encode()).whole())
    except LimitError:
        return True
    except ParseError:
        return False
    return True


def _placer(span: Span, text: str) -> Callable[[int, int], Span]:
    """The parser counts characters, and spans count bytes."""
    source, base = span.source, span.start_byte
    offsets: Sequence[int] = range(base, base + len(text) + 1)
    if not text.isascii():
        offsets = list(accumulate((len(char.encode()) for char in text), initial=base))
    last = len(text)
    return lambda start, end: Span(source, offsets[min(start, last)], offsets[min(end, last)])


def _compose(text: str, place: Callable[[int, int], Span]) -> Node:
    """Built from events, because the library's own composer recurses in C without a limit."""
    documents: list[Node] = []
    stack = [_Open(None, documents, 0)]
    anchors: dict[str, tuple[Node, int]] = {}
    size = 0  # in nodes, as if every alias were written out
    for event in yaml.parse(text, Loader=_LOADER):
        here = place(_index(event.start_mark), _index(event.end_mark))
        before, anchor = size, None
        if isinstance(event, yaml.ScalarEvent):
            node, anchor = _scalar(event, here), event.anchor
            size += 1 + len(event.value) // _CHARACTERS_PER_NODE
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise ParseError(f"found the undefined alias `*{event.anchor}`", here)
            node, weight = anchors[event.anchor]
            node, size = replace(node, span=here), size + weight
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(stack) > MAX_NESTING:
                raise LimitError(TOO_DEEP, here)
            stack.append(_Open(event, [], size))
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            start, children, before = stack.pop()
            first = place(start.start_mark.index, start.start_mark.index).start_byte
            last = here if start.flow_style or not children else children[-1].span
            span = Span(here.source, first, last.end_byte)
            is_map = isinstance(event, yaml.MappingEndEvent)
            node = _map(children, span) if is_map else Node.of_items(children, span)
            anchor, size = start.anchor, size + 1
        else:
            continue
        if size > MAX_YAML_NODES:
            raise LimitError(TOO_LARGE, here)
        if anchor:
            anchors[anchor] = node, size - before
        stack[-1].children.append(node)
    documents = [node for node in documents if node.value is not None]
    if len(documents) > 1:
        raise ParseError("found a second document", documents[1].span.first_line())
    return documents[0] if documents else Node(None, place(0, 0), "plain")


def _unseen_cause(text: str, index: int) -> str:
    """White space looks alike in an editor, and the parser's own words do not mention it."""
    start = text.rfind("\n", 0, index) + 1
    if re.match(r" *\t", text[start:]):
        return "a tab indents this line, and YAML takes only spaces"
    line_above = text.rfind("\n", 0, max(start - 1, 0)) + 1
    end = text.find("\n", index)
    if re.search(r"(?m)^[ -]*[\w-]+:\xa0", text[line_above : end if end >= 0 else None]):
        return "a no-break space follows a key's colon, on this line or the one above"
    return ""


def _index(mark: Any) -> int:
    return mark.index if mark else 0


def _scalar(event: yaml.ScalarEvent, span: Span) -> Node:
    text, style = event.value, _STYLES.get(event.style or "", "plain")
    value: Any = text
    if style == "plain" and not (event.tag or "").endswith(":str"):
        if text in _CONSTANTS:
            value = _CONSTANTS[text]
        elif _INTEGER.fullmatch(text):
            value = int(text)
        elif _FLOAT.fullmatch(text):
            value = float(text)
    return Node(value, span, style)


def _map(children: list[Node], span: Span) -> Node:
    merged: list[tuple[Node, Node]] = []
    own: list[tuple[Node, Node]] = []
    for key, node in zip(children[::2], children[1::2], strict=True):
        if key.value == "<<" and key.style == "plain" and node.style in ("map", "list"):
            merged += [entry for base in reversed(node.items or [node]) for entry in base.entries]
        else:
            is_text = isinstance(key.value, str)
            own.append((key if is_text else replace(key, value=key.span.text), node))
    written = {key.value for key, _ in own}
    inherited = {key.value: (key, node) for key, node in merged if key.value not in written}
    return Node.of_entries([*inherited.values(), *own], span)
