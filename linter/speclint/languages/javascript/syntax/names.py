"""Reading, declaring and assigning variables."""

from tree_sitter import Node

from speclint.analysis.roles import has_role
from speclint.interpret.escape import current, escape_data, mark_escaped
from speclint.interpret.joins import write
from speclint.interpret.state import Environment, LazyVariable
from speclint.interpret.values import changed, is_mutable, is_splat
from speclint.interpret.variables import assign, read, read_lazy
from speclint.languages.javascript.libraries.exports import global_value
from speclint.languages.javascript.scopes import (
    Class,
    Function,
    Instance,
    Reference,
    Scope,
    SharedScope,
    Special,
)
from speclint.languages.javascript.syntax import nodes
from speclint.languages.javascript.syntax.imports import Loader
from speclint.languages.javascript.syntax.literals import key_of
from speclint.languages.javascript.syntax.members import member, set_member
from speclint.languages.javascript.syntax.nodes import (
    first_operand,
    head,
    operands,
    part,
    unwrapped,
)
from speclint.languages.javascript.tracer import Pending, Tracer
from speclint.model.values import NO_KEYWORDS, Value

# These stay themselves in a variable that is assigned more than once.
_KEEP_IDENTITY = (Special, Function, Class, Instance, Pending, Reference)


def _identifier(t: Tracer, node: Node) -> Value:
    name = t.text(node)
    scope: Environment | None = t.env
    while scope is not None and name not in scope.variables and name not in scope.lazy_variables:
        scope = scope.parent
    if scope is None:
        return Loader(node, t.context, name) if name == "require" else global_value(t, node, name)
    if scope.is_shared:
        return _shared(t, scope.lazy_variables[name])
    value = read(t, name, node) or t.unknown(node, name)
    if value.form == "changed" and isinstance(value.receiver, _KEEP_IDENTITY):
        return value.receiver
    return value


def _shared(t: Tracer, variable: LazyVariable) -> Value:
    """Returns a variable of a module or a group, which code that is not followed may change."""
    value = read_lazy(t, variable)
    if isinstance(value, _KEEP_IDENTITY) and (value is not variable.value or _is_fixed(variable)):
        return value
    is_late = t.deferred or t.context.frame.root.kind == "after"  # by then the test has set it
    if is_late and value is variable.value and not variable.is_known and _is_assigned(variable):
        return Value("unknown", "unknown", t.context.frame.at, t.context, "assigned")
    if is_mutable(value):
        mark_escaped(t, value)
        return current(t, value)
    if _is_fixed(variable) or (value is not variable.value and has_role(value, "constructor")):
        return value
    return changed(value, variable.name if value is variable.value else "")


def _is_assigned(variable: LazyVariable) -> bool:
    return isinstance(variable.env, Scope) and variable.name in variable.env.module.reassignable


def _is_fixed(variable: LazyVariable) -> bool:
    """Returns whether only one place gives it a value."""
    scope = variable.env
    assert isinstance(scope, Scope)
    if variable.name not in scope.module.reassignable:
        return True
    return scope.module.assignments(variable.name, scope.node) + variable.is_known <= 1


def _this(t: Tracer, node: Node) -> Value:
    scope = t.env.holder("this")
    return scope.variables["this"] if scope else t.unknown(node, "this")


def _declared_value(t: Tracer, declarator: Node) -> Value:
    """Returns what a declarator gives, and names a function after its variable."""
    given = part(declarator, "value")
    value = t.evaluate(given)
    if isinstance(value, Function) and not value.name and value.node == unwrapped(given):
        value.name = t.text(part(declarator, "name"))
    elif value.origin == "literal" and _names_a_type(declarator, given):
        t.call(given, "satisfies", value, (), NO_KEYWORDS, "framework", "unknown")
    return value


def _names_a_type(declarator: Node, given: Node) -> bool:
    """Returns whether the compiler checks the value against a type, which may be under test."""
    annotation = declarator.child_by_field_name("type")
    if annotation is not None and first_operand(annotation).type != "predefined_type":
        return True
    return given.type in ("satisfies_expression", "as_expression")


def _taken_apart(t: Tracer, node: Node) -> Value:
    """Returns the part of a shared declaration's value that a name in its pattern takes."""
    holder, scope = node.parent, t.env
    if holder is not None and holder.type == "object_assignment_pattern":
        return t.unknown(node)
    outer = holder.parent if holder is not None else None
    if outer is None or not isinstance(scope, SharedScope):
        return t.unknown(node)
    if outer.type == "pair_pattern":
        whole = _taken_apart(t, outer)
    elif outer.type == "variable_declarator" and outer.child_by_field_name("value"):
        if outer.id not in scope.sources:
            scope.sources[outer.id] = t.evaluate(part(outer, "value"))
        whole = scope.sources[outer.id]
    else:
        return t.unknown(node)
    return member(t, node, whole, key_of(t, node.child_by_field_name("key") or node).string or "")


def _declaration(t: Tracer, node: Node) -> None:
    keyword = node.children[0].type
    scope = t.env.function() if keyword == "var" else t.env
    assert isinstance(scope, Scope)
    for declarator in node.named_children:
        if declarator.is_extra:
            continue
        target = head(declarator)
        has_value = declarator.child_by_field_name("value") is not None
        value = _declared_value(t, declarator) if has_value else t.unknown(declarator)
        for name in map(t.text, nodes.bound_names(target)) if keyword != "const" else ():
            if scope.module.assignments(name, scope.node) + has_value > 1:
                scope.volatile |= {name}
        if target.type != "identifier":
            bind(t, target, value, scope)
        elif has_value:
            _store(t, scope, declarator, t.text(target), value)
        else:
            write(t, scope, t.text(target), value)


def _store(t: Tracer, scope: Environment, at: Node, name: str, value: Value) -> None:
    if isinstance(value, Pending):
        t.watch(value)
    elif isinstance(value, Function) and isinstance(scope, Scope) and value.env is t.env:
        t.env.functions += (value,) * (value.name == name and scope is t.env)
    assign(t, scope, name, value, at)


def bind(t: Tracer, pattern: Node, value: Value, scope: Scope | None) -> None:
    """Declares a pattern's names in a scope, with no step. With no scope, it assigns to them."""
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        if scope is None:
            _assign_name(t, pattern, pattern, value)
        else:
            write(t, scope, t.text(pattern), value)
    elif kind == "object_pattern":
        for child in operands(pattern):
            key = child.child_by_field_name("key") or child.child_by_field_name("left") or child
            name = key_of(t, key).string if child.type != "rest_pattern" else None
            found = member(t, child, value, name) if name else t.element(child, value)
            bind(t, child.child_by_field_name("value") or child, found, scope)
    elif kind == "array_pattern":
        targets = operands(pattern)
        is_plain = value.form == "list" and len(value.args) == len(targets)
        is_plain = is_plain and not any(map(is_splat, value.args)) and "..." not in t.text(pattern)
        for index, target in enumerate(targets):
            bind(t, target, value.args[index] if is_plain else t.element(target, value), scope)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        default = t.evaluate(part(pattern, "right"))
        bind(t, part(pattern, "left"), t.choice(pattern, (value, default)), scope)
    elif kind == "rest_pattern":
        bind(t, first_operand(pattern), value, scope)
    elif kind in ("member_expression", "subscript_expression"):
        set_member(t, pattern, pattern, value)


def _assign_name(t: Tracer, at: Node, target: Node, value: Value) -> None:
    name = t.text(target)
    scope = t.env.holder(name)
    if scope is None:
        t.record(at, f"{name}=", t.unknown(at, "global"), (value,))
    elif not (scope.is_shared and t.is_defining):
        if scope.is_shared:
            t.use(value, "escaped")
        _store(t, scope, at, name, value)


def assign_to(t: Tracer, at: Node, target: Node, value: Value) -> None:
    target = unwrapped(target)
    if target.type == "identifier":
        _assign_name(t, at, target, value)
    elif target.type in ("member_expression", "subscript_expression"):
        set_member(t, at, target, value)
    else:
        bind(t, target, value, None)


def _assignment(t: Tracer, node: Node) -> Value:
    value = t.evaluate(part(node, "right"))
    assign_to(t, node, part(node, "left"), value)
    return value


def _update(t: Tracer, node: Node) -> Value:
    """Runs `count += 2` or `count++`."""
    target = node.child_by_field_name("left") or part(node, "argument")
    right = node.child_by_field_name("right")
    sides = [t.evaluate(side) for side in (target, right) if side is not None]
    escape_data(t, sides)
    value = t.operator(node, part(node, "operator").type, *sides)
    value.origin = "unknown" if value.origin == "literal" else value.origin
    assign_to(t, node, target, value)
    return value


EXPRESSIONS = {
    "identifier shorthand_property_identifier type_identifier": _identifier,
    "this": _this,
    "variable_declarator": _declared_value,
    "shorthand_property_identifier_pattern pair_pattern": _taken_apart,
    "assignment_expression": _assignment,
    "augmented_assignment_expression update_expression": _update,
}
STATEMENTS = {"lexical_declaration variable_declaration": _declaration}
