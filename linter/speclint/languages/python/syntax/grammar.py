"""The grammar's node kinds and fields as numbers, which are quicker than their names."""

from collections.abc import Callable
from typing import cast

from tree_sitter import Node

from speclint.interpret import syntax

_LANGUAGE = syntax.language("python")
ERROR = 0xFFFF


def kind(name: str) -> int:
    return syntax.kind(_LANGUAGE, name)


def kinds(names: str) -> frozenset[int]:
    return frozenset(map(kind, names.split()))


def _field(name: str) -> int:
    return cast(int, _LANGUAGE.field_id_for_name(name))


ASSIGNMENT = kind("assignment")
ATTRIBUTE = kind("attribute")
AS_PATTERN = kind("as_pattern")
CALL = kind("call")
CLASS = kind("class_definition")
COMMENT = kind("comment")
COMPARISON = kind("comparison_operator")
DECORATED = kind("decorated_definition")
DECORATOR = kind("decorator")
DICTIONARY_SPLAT = kind("dictionary_splat")
EXPRESSION = kind("expression_statement")
FOR_IN = kind("for_in_clause")
FUNCTION = kind("function_definition")
GENERATOR = kind("generator_expression")
IDENTIFIER = kind("identifier")
IMPORT_FROM = kind("import_from_statement")
INTERPOLATION = kind("interpolation")
KEYWORD_ARGUMENT = kind("keyword_argument")
LAMBDA = kind("lambda")
PAIR = kind("pair")
PARENTHESES = kind("parenthesized_expression")
STRING = kind("string")
SUBSCRIPT = kind("subscript")

EXTRAS = kinds("comment line_continuation")
IMPORTS = kinds("import_statement import_from_statement")
SEQUENCES = kinds("list tuple set expression_list")
PATTERNS = kinds("pattern_list tuple_pattern list_pattern list tuple expression_list")
COMPOUND = kinds(
    """if_statement elif_clause else_clause try_statement except_clause finally_clause
    with_statement for_statement while_statement match_statement case_clause block"""
)

ARGUMENTS = _field("arguments")
BODY = _field("body")
CALLEE = _field("function")
CONDITION = _field("condition")
CONSEQUENCE = _field("consequence")
DEFINITION = _field("definition")
KEY = _field("key")
LEFT = _field("left")
MEMBER = _field("attribute")
NAME = _field("name")
OBJECT = _field("object")
OPERATOR = _field("operator")
PARAMETERS = _field("parameters")
RIGHT = _field("right")
SUPERCLASSES = _field("superclasses")
TYPE = _field("type")
VALUE = _field("value")

# For fields that the grammar requires. Damaged code is never evaluated, so they are there.
part = cast(Callable[[Node, int], Node], Node.child_by_field_id)


def operands(node: Node) -> list[Node]:
    """Returns the named children, without comments."""
    return [child for child in node.named_children if child.kind_id not in EXTRAS]


def unwrapped(node: Node) -> Node:
    while node.kind_id == PARENTHESES:
        node = operands(node)[0]
    return node


def text(data: bytes, node: Node) -> str:
    return data[node.start_byte : node.end_byte].decode()


def decorators(definition: Node) -> list[Node]:
    """Returns the expressions that decorate a statement, outermost first."""
    if definition.kind_id != DECORATED:
        return []
    return [
        child.named_children[0] for child in definition.named_children if child.kind_id == DECORATOR
    ]


def undecorated(statement: Node) -> Node:
    return part(statement, DEFINITION) if statement.kind_id == DECORATED else statement


def callee(node: Node) -> Node:
    """Returns what a call calls, or any other expression as it is."""
    return part(node, CALLEE) if node.kind_id == CALL else node
