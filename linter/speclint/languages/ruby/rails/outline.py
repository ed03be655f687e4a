"""The classes and modules of one file: their parents, class-level calls and methods."""

from functools import cached_property
from typing import Any, NamedTuple

from tree_sitter import Node

from speclint.languages.ruby.rails.literals import Unknown, arguments, children, static, text
from speclint.model.source import Source, Span

_MIXES_IN = frozenset({"include", "prepend"})
_CONTAINERS = frozenset(
    {"body_statement", "block_body", "then", "else", "elsif", "if", "unless", "begin"}
    | {"if_modifier", "unless_modifier"}
)


class Macro(NamedTuple):
    """A call in a class body, such as `has_many` or `before_action`."""

    name: str
    args: list[Any]
    options: dict[Any, Any]
    node: Node


class ClassOutline:
    def __init__(self, name: str, scope: str, source: Source, node: Node) -> None:
        self.name = name
        self.scope = scope  # the module that it is written in
        self.source = source
        self.node = node
        parent = children(node.child_by_field_name("superclass"))
        self.superclass = text(parent[0]) if parent else ""
        self.methods: dict[str, Node] = {}
        self.class_methods: dict[str, Node] = {}
        self.constants: dict[str, Node] = {}
        self._calls: list[tuple[str, Node]] = []
        self._macros: dict[frozenset[str], list[Macro]] = {}

    @property
    def span(self) -> Span:
        return self.source.span(self.node).first_line()

    def calls(self, names: frozenset[str]) -> list[Macro]:
        """Returns the class-level calls of some methods, in order."""
        if names not in self._macros:
            self._macros[names] = [
                Macro(name, *arguments(call.child_by_field_name("arguments"), self.value), call)
                for name, call in self._calls
                if name in names
            ]
        return self._macros[names]

    @cached_property
    def mixins(self) -> list[str]:
        calls = self.calls(_MIXES_IN)
        return [arg.name for macro in calls for arg in macro.args if isinstance(arg, Unknown)]

    def value(self, node: Node) -> Any:
        """Returns the value of a literal, or of one of this class's constants."""
        return static(self.constants.get(text(node), node) if node.type == "constant" else node)


def outline(source: Source, root: Node) -> list[ClassOutline]:
    found: list[ClassOutline] = []

    def read(body: Node | None, owner: ClassOutline | None, class_level: bool) -> None:
        for node in children(body):
            kind, field = node.type, node.child_by_field_name
            if kind in ("class", "module"):
                scope, written = owner.name if owner else "", text(field("name"))
                name = written[2:] if written.startswith("::") else f"{scope}::{written}"
                found.append(ClassOutline(name.removeprefix("::"), scope, source, node))
                read(field("body"), found[-1], False)
                if owner and written == "ClassMethods":
                    read(field("body"), owner, True)
            elif kind in _CONTAINERS:
                read(node, owner, class_level)
            elif owner is None:
                continue
            elif kind in ("method", "singleton_method"):
                on_class = class_level or kind == "singleton_method"
                (owner.class_methods if on_class else owner.methods)[text(field("name"))] = node
            elif kind == "singleton_class":
                read(field("body"), owner, True)
            elif kind == "assignment":
                left, right = field("left"), field("right")
                if left and right:
                    owner.constants[text(left)] = right  # `self.table_name` too
            elif kind == "identifier" or (kind == "call" and not field("receiver")):
                name, block = text(field("method") or node), field("block")
                if name in ("private", "protected", "public", "memoize", "private_class_method"):
                    read(field("arguments"), owner, class_level)
                elif block and name in ("included", "with_options", "class_methods"):
                    read(block.child_by_field_name("body"), owner, name == "class_methods")
                else:
                    owner._calls.append((name, node))

    read(root, None, False)
    return found
