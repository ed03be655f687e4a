"""Ways into the tree. The three grammars number their nodes differently, so names are used."""

from tree_sitter import Node

FUNCTION_LITERALS = frozenset({"arrow_function", "function_expression", "generator_function"})
FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
CLASS_DECLARATIONS = frozenset({"class_declaration", "abstract_class_declaration"})
VARIABLE_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
STRINGS = frozenset({"string", "template_string"})
_WRAPPERS = frozenset(
    """parenthesized_expression as_expression satisfies_expression non_null_expression
    instantiation_expression""".split()
)
_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def part(node: Node, field: str) -> Node:
    """Returns a child that the grammar requires."""
    child = node.child_by_field_name(field)
    assert child is not None, f"{node.type} has no {field}"
    return child


def head(node: Node) -> Node:
    """Returns the function of a call, or the object of a member. It is quicker than `part`."""
    child = node.child(0)
    assert child is not None
    return child


def operands(node: Node) -> list[Node]:
    """Returns the named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def first_operand(node: Node) -> Node:
    child = node.named_child(0)
    assert child is not None
    return operands(node)[0] if child.is_extra else child


def unwrapped(node: Node) -> Node:
    """Returns an expression without its parentheses and its type assertions."""
    while True:
        kind = node.type
        if kind in _WRAPPERS:
            node = first_operand(node)
        elif kind == "type_assertion":
            node = operands(node)[-1]
        else:
            return node


def arguments(call: Node) -> list[Node]:
    """Returns a call's arguments. A tagged template is its only one."""
    listed = call.child_by_field_name("arguments")
    if listed is None:
        return []
    if listed.type != "arguments":
        return [listed]
    return [child for child in listed.named_children if not child.is_extra]


def called_in(statement: Node) -> Node | None:
    """Returns the call that is all of a statement, but for an `await` or a `void`."""
    node = first_operand(statement) if statement.type == "expression_statement" else statement
    if node.type in ("await_expression", "unary_expression"):
        node = node.children[-1]
    return node if node.type == "call_expression" else None


def bound_names(pattern: Node) -> list[Node]:
    """Returns the names that a pattern or a list of parameters binds."""
    kind = pattern.type
    if kind in _NAMES:
        return [pattern]
    if kind in ("required_parameter", "optional_parameter"):
        return bound_names(part(pattern, "pattern"))
    if kind in ("assignment_pattern", "object_assignment_pattern"):
        return bound_names(part(pattern, "left"))
    if kind == "pair_pattern":
        return bound_names(part(pattern, "value"))
    if kind in ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
        return [name for child in operands(pattern) for name in bound_names(child)]
    return []


def enclosing_function(node: Node) -> Node | None:
    holder = node.parent
    while holder is not None and holder.child_by_field_name("body") is None:
        holder = holder.parent
    if holder is None or holder.type in (*FUNCTION_LITERALS, *FUNCTION_DECLARATIONS):
        return holder
    return holder if holder.type == "method_definition" else enclosing_function(holder)


def has_keyword(function: Node, keyword: str) -> bool:
    """Returns whether `async`, `get`, `static` or `*` stands before a function's parameters."""
    return any(child.type == keyword for child in function.children[:3])
