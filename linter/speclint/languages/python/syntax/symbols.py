"""Which names a module or class body defines, found without evaluating it."""

from collections.abc import Iterator

from tree_sitter import Node

from speclint.languages.python.scopes import Symbols
from speclint.languages.python.syntax import grammar as g

_AUGMENTED = g.kind("augmented_assignment")
_ALIASED = g.kind("aliased_import")
_FOR = g.kind("for_statement")
_SPLAT = g.kind("list_splat_pattern")
_WILDCARD = g.kind("wildcard_import")


def scan(data: bytes, body: Node, symbols: Symbols | None = None) -> Symbols:
    """Returns each name, with the statements that bind it. `*` has the wildcard imports."""
    symbols = {} if symbols is None else symbols
    for statement in body.named_children:
        kind = statement.kind_id
        if kind in (g.FUNCTION, g.DECORATED, g.CLASS):
            definition = statement if kind != g.DECORATED else g.part(statement, g.DEFINITION)
            if definition and (name := definition.child_by_field_id(g.NAME)):
                symbols.setdefault(g.text(data, name), []).append(statement)
        elif kind in g.COMPOUND or kind == g.ERROR:
            if kind == _FOR:
                for target in target_names(data, g.part(statement, g.LEFT)):
                    symbols.setdefault(target, []).append(statement)
            scan(data, statement, symbols)
        elif statement.has_error:
            continue
        elif kind == g.EXPRESSION:
            node: Node | None = statement.named_children[0]
            while node is not None and node.kind_id in (g.ASSIGNMENT, _AUGMENTED):
                left, node = g.part(node, g.LEFT), node.child_by_field_id(g.RIGHT)
                for target in target_names(data, left) if node else ():
                    symbols.setdefault(target, []).append(statement)
        elif kind in g.IMPORTS:
            for alias, _, _ in imported(data, statement):
                symbols.setdefault(alias, []).append(statement)
    return symbols


def imported(data: bytes, statement: Node) -> Iterator[tuple[str, str, Node]]:
    """Yields each name that an import binds, what it stands for there, and its node."""
    for node in statement.children_by_field_id(g.NAME):
        if node.kind_id == _ALIASED:
            parts = g.operands(node)
            yield g.text(data, parts[1]), g.text(data, parts[0]), parts[1]
        else:
            name = g.text(data, node).partition(".")[0]
            yield name, name, node
    if (last := statement.named_children[-1]).kind_id == _WILDCARD:
        yield "*", "*", last


def target_names(data: bytes, target: Node) -> list[str]:
    if target.kind_id == g.IDENTIFIER:
        return [g.text(data, target)]
    if target.kind_id in g.PATTERNS or target.kind_id == _SPLAT:
        return [name for child in target.named_children for name in target_names(data, child)]
    return []
