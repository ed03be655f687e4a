"""Tests as tree-sitter sees them, and edits to their text. It shares no code with speclint."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple
from zlib import crc32

from tree_sitter import Language, Node, Parser


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Case(NamedTuple):
    """A test that is written out in a file and is not skipped."""

    path: str
    framework: str
    node: Node
    body: Node
    columns: frozenset[str]  # of the project's database

    @property
    def line(self) -> int:
        return self.node.start_point.row + 1

    @property
    def statements(self) -> list[Node]:
        return [child for child in self.body.named_children if child.type != "comment"]


# It gives no edits where it cannot be sure of their effect.
Editor = Callable[[Case], list[Edit]]


@cache
def _parser(language: str) -> Parser:
    return Parser(Language(import_module(f"tree_sitter_{language}").language()))


def parse(path: str, data: bytes) -> Node:
    return _parser("python" if path.endswith(".py") else "ruby").parse(data).root_node


def text(node: Node | None) -> str:
    return node.text.decode() if node is not None and node.text else ""


def field(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def is_field(node: Node, name: str) -> bool:
    return node.parent is not None and node.parent.child_by_field_name(name) == node


def arguments(call: Node) -> list[Node]:
    found = call.child_by_field_name("arguments")
    return [child for child in found.named_children if child.type != "comment"] if found else []


def below(node: Node, *types: str) -> list[Node]:
    """The nodes of these types in a tree, in the order of the text."""
    found, stack = [], [node]
    while stack:
        if (current := stack.pop()).type in types:
            found.append(current)
        stack += reversed(current.named_children)
    return found


def above(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        yield (node := node.parent)


def indent(node: Node) -> str:
    return " " * node.start_point.column


def before(node: Node, addition: str) -> Edit:
    return Edit(node.start_byte, node.start_byte, addition)


def after(node: Node, addition: str) -> Edit:
    return Edit(node.end_byte, node.end_byte, addition)


def replace(node: Node, replacement: str) -> Edit:
    return Edit(node.start_byte, node.end_byte, replacement)


def apply(data: bytes, edits: Iterable[Edit]) -> bytes:
    parts, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += [data[done:start], replacement.encode()]
        done = end
    return b"".join([*parts, data[done:]])


def line_after(data: bytes, edits: Iterable[Edit], offset: int) -> int:
    """The line to which the edits move an offset."""
    earlier = [edit for edit in edits if edit.end <= offset]
    return apply(data[:offset], earlier).count(b"\n") + 1


def split_arguments(case: Case) -> list[Edit]:
    """Puts what is between a call's parentheses on a line of its own."""
    edits = []
    for node in below(case.body, "argument_list"):
        in_string = any(parent.type == "interpolation" for parent in above(node))
        if node.children[0].type == "(" and node.named_children and not in_string:
            edits += [after(node.children[0], "\n"), before(node.children[-1], "\n")]
    return edits


def helper_call(statement: Node, variables: Iterable[str]) -> str:
    """Equal statements get one name, as they would share a helper."""
    return f"step_{crc32(text(statement).encode())}({', '.join(sorted(variables))})"
