"""Decorators and `pytestmark`: what they say about a test."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from speclint.languages.python.modules import Module
from speclint.languages.python.scopes import Namespace, dotted
from speclint.languages.python.syntax import grammar as g
from speclint.model.tests import Decorator
from speclint.model.values import Value

_SKIPS = frozenset({"skip", "expectedFailure"})
_BUILT_IN = ("staticmethod", "classmethod")
_CONDITIONAL_SKIPS = {"skipif": b"True", "skipIf": b"True", "skipUnless": b"False"}


class Marker(NamedTuple):
    """A decorator with its arguments still unevaluated."""

    name: str  # `parametrize` for `pytest.mark.parametrize`
    full_name: str
    maker: Value
    node: Node
    scope: Namespace

    @property
    def module(self) -> Module:
        return self.scope.module

    @property
    def arguments(self) -> list[Node]:
        return g.operands(g.part(self.node, g.ARGUMENTS)) if self.node.kind_id == g.CALL else []

    @property
    def written(self) -> str:
        if self.node.kind_id != g.CALL:
            return "true"
        return g.text(self.module.data, g.part(self.node, g.ARGUMENTS))[1:-1].strip() or "true"

    def argument(self, index: int | None, keyword: str) -> Node | None:
        for position, node in enumerate(self.arguments):
            if node.kind_id != g.KEYWORD_ARGUMENT:
                if position == index:
                    return node
            elif g.text(self.module.data, g.part(node, g.NAME)) == keyword:
                return g.part(node, g.VALUE)
        return None

    def value(self, index: int | None, keyword: str) -> Value | None:
        node = self.argument(index, keyword)
        return self.module.evaluate(node, self.scope) if node else None

    def strings(self) -> list[str]:
        nodes = [node for node in self.arguments if node.kind_id != g.KEYWORD_ARGUMENT]
        values = [self.module.evaluate(node, self.scope).string for node in nodes]
        return [value for value in values if value is not None]

    @property
    def skips(self) -> bool:
        """Whether the test is always skipped, or expected to fail."""
        if self.name in _SKIPS:
            return True
        if self.name != "xfail" and self.name not in _CONDITIONAL_SKIPS:
            return False
        condition = self.argument(0, "condition")
        if condition is None:
            return self.name == "xfail"
        code = self.module.data[condition.start_byte : condition.end_byte]
        return code == _CONDITIONAL_SKIPS.get(self.name, b"True")


def marks_of(statement: Node, scope: Namespace) -> list[Marker]:
    """Returns the marks of a function or class, innermost first."""
    nodes = g.decorators(statement)
    return [_mark(node, scope) for node in reversed(nodes) if not node.has_error]


def assigned_marks(scope: Namespace) -> list[Marker]:
    """Returns the marks in a module's or class's `pytestmark`."""
    found: list[Marker] = []
    for statement in (scope.symbols or {}).get("pytestmark", ()):
        right = statement.named_children[0].child_by_field_id(g.RIGHT)
        if statement.kind_id == g.EXPRESSION and right is not None:
            nodes = g.operands(right) if right.kind_id in g.SEQUENCES else [right]
            marks = [_mark(node, scope) for node in nodes]
            is_conditional = statement.parent not in (scope.node, scope.node.named_children[-1])
            found += [mark for mark in marks if not (is_conditional and mark.skips)]
    return found


def decorators(marks: Sequence[Marker], libraries: frozenset[str]) -> list[Decorator]:
    """Returns the marks as the model has them. `libraries` are the packages that serve tests."""
    return [
        Decorator(
            mark.full_name,
            mark.module.source.span(mark.node),
            mark.full_name.partition(".")[0] in libraries or mark.full_name in _BUILT_IN,
        )
        for mark in marks
    ]


def metadata(marks: Sequence[Marker]) -> dict[str, str]:
    found: dict[str, str] = {}
    for mark in marks:
        earlier = found.get(mark.name)
        found[mark.name] = f"{earlier}; {mark.written}" if earlier else mark.written
    return found


def _mark(node: Node, scope: Namespace) -> Marker:
    module = scope.module
    callee = g.part(node, g.CALLEE) if node.kind_id == g.CALL else node
    key = (scope.node.start_byte, scope is module.scope, g.text(module.data, callee))
    maker = module.decorators.get(key)
    if maker is None:
        maker = module.decorators[key] = module.evaluate(callee, scope)
    # `slow = pytest.mark.skipif(...)`, used as `@slow`.
    if callee is node and maker.form == "call" and isinstance(maker.at, Node):
        home = module.project.load(maker.frame.source.path)
        if home is not None and maker.at.kind_id == g.CALL:
            node, scope = maker.at, home.scope
    full_name = dotted(maker) or key[2]
    return Marker(full_name.rpartition(".")[2], full_name, maker, node, scope)
