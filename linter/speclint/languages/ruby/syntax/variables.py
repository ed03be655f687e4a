"""Reading and assigning variables and constants."""

from tree_sitter import Node

from speclint.interpret.recorder import merged_origin
from speclint.languages.ruby.scopes import Env, Outer
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.calls import bare_call, send
from speclint.languages.ruby.tracer import Handler, Tracer
from speclint.model.context import Context, Frame, GuardKind
from speclint.model.steps import Binding, BindingScope
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS, Value

_UNCERTAIN: tuple[GuardKind, ...] = ("branch", "loop", "callback", "handler", "try")


def _identifier(t: Tracer, node: Node) -> Value:
    name = t.chars[node.start_byte : node.end_byte]
    env: Env | None = t.env
    while env is not None:
        if name in env.variables:
            variable = env.variables[name]
            if isinstance(variable, Binding):
                variable.read = True
                value = variable.value
            elif node.start_byte >= variable.exists_from:
                value = t.outer_writes.get(variable) or _outer(t, variable)
            else:
                env = env.parent
                continue
            return t.changed.get(value, value) if t.changed else value
        env = env.parent
    return bare_call(t, node, name, (), None)


def _outer(t: Tracer, outer: Outer) -> Value:
    """Evaluates code from outside any test. It is no step of the test that first reads it."""
    if outer.value is None:
        saved = t.context, t.trace, t.env, t.file, t.chars, t.unrun
        file, node = outer.file, outer.node
        t.context = Context(Frame("definition", "", file.source, node, sharing="group"))
        t.trace, t.unrun = Trace(), []
        t.env, t.file, t.chars = Env(outer.env), file, file.parsed.chars
        value = outer.value = t.unknown(node)  # in case it refers to itself
        if outer.depth >= 0:
            value = t.evaluate(node)
        for _ in range(outer.depth):
            value = t.element(node, value)
        outer.value = value
        t.context, t.trace, t.env, t.file, t.chars, t.unrun = saved
    return outer.value


def _instance_variable(t: Tracer, node: Node) -> Value:
    name = t.chars[node.start_byte : node.end_byte]
    if name not in t.instance_variables:
        t.instance_variables[name] = t.unknown(node, name)
    value = t.instance_variables[name]
    if value.origin == "literal" and name.startswith(("$", "@@")):  # any code can reach these
        return Value("changed", "unknown", node, t.context, name, None, value)
    return t.changed.get(value, value) if t.changed else value


def _constant(t: Tracer, node: Node) -> Value:
    first = last = name = t.chars[node.start_byte : node.end_byte]
    if "::" in name:
        if name[0].islower() and (scope := node.child_by_field_name("scope")):
            owner = t.evaluate(scope)
            name = f"{owner.name}::{name.rpartition('::')[2]}"
        name = name.removeprefix("::")
        first, last = name.partition("::")[0], name.rpartition("::")[2]
    may_be_known = last in t.file.constants or last in t.support_names
    if may_be_known and (outer := t.scope.suite.constant(last, t.file)):
        value = _outer(t, outer)
        if value.form in ("function", "class"):
            return value
        value = t.changed.get(value, value)
        return Value("constant", value.origin, node, t.context, name, args=(value,))
    if t.trace.doubles and (stubbed := t.lets.get(f"::{name}")):
        return Value("constant", "literal", node, t.context, name, args=(stubbed,))
    standard = first in t.dialect.vocabulary["standard-constants"]
    return Value("constant", "unknown" if standard else "production", node, t.context, name)


def assign(t: Tracer, target: Node, value: Value, at: Node) -> None:
    target_kind = target.kind_id
    if target_kind == nodes.IDENTIFIER:
        assign_local(t, t.text(target), value, at)
        return
    target_type = target.type
    if target_type.endswith("_variable"):
        name = t.text(target)
        old = t.instance_variables.get(name)
        if old is None and value.form == "literal" and t.context.guards:
            old = t.nil(at)  # a flag, which shows whether this code ran
        t.instance_variables[name] = _merged(t, old, value, at)
        scope: BindingScope = (
            "global" if name[0] == "$" else "shared" if name[1] == "@" else "instance"
        )
        t.bind(at, name, value, scope)
    elif target_kind == nodes.CALL:
        receiver, name, _, _ = nodes.call_parts(t.chars, target)
        send(t, at, t.evaluate(receiver or target), f"{name}=", (value,), NO_KEYWORDS, None)
    elif target_type == "element_reference":
        owner, *keys = map(t.evaluate, nodes.code_in(target.named_children))
        send(t, at, owner, "[]=", (*keys, value), NO_KEYWORDS, None)
    elif target_kind in nodes.CONSTANTS:
        t.bind(at, t.text(target), value, "global")
    else:
        parts = nodes.code_in(target.named_children)
        matched = value.form == "list" and len(value.args) == len(parts) > 1
        for index, part in enumerate(parts):
            assign(t, part, value.args[index] if matched else t.element(part, value), at)


def assign_local(t: Tracer, name: str, value: Value, at: Node) -> None:
    env = t.env.holder(name, at)
    old = env.variables[name] if env else None
    if isinstance(old, Outer):
        t.outer_writes[old] = _merged(t, t.outer_writes.get(old) or _outer(t, old), value, at)
        t.bind(at, name, value, "shared")
        return
    binding = t.bind(at, name, value, "local")
    if old is not None and old.context.guards != t.context.guards:
        merged = _merged(t, old.value, value, at)
        if merged is not value:
            old.read = binding.read = True  # either may be the one that is read
            binding = Binding(at, old.context, -1, name, merged, "local")
    (env or t.env).variables[name] = binding


def _merged(t: Tracer, old: Value | None, new: Value, at: Node) -> Value:
    """An assignment that may not run leaves either value."""
    if old is None or not t.is_behind(*_UNCERTAIN):
        return new
    return t.choice(at, (old, new))


def _assignment(t: Tracer, node: Node) -> Value:
    parts = node.named_children
    if len(parts) > 2:
        parts = nodes.code_in(parts)
    value = t.evaluate(parts[-1])
    assign(t, parts[0], value, node)
    return value


def _operator_assignment(t: Tracer, node: Node) -> Value:
    target, *_, right = nodes.code_in(node.named_children)
    name = t.text(target)
    operator = t.text(node.child_by_field_name("operator") or node)[:-1]
    if operator == "||" and name[0] == "@" and target.type == "instance_variable":
        known = t.instance_variables.get(name)
        if known is not None and known.form != "unknown" and known.name != "nil":
            return known
        value = t.evaluate(right)
        t.instance_variables.pop(name, None)
    else:
        is_new = target.kind_id == nodes.IDENTIFIER and t.env.holder(name) is None
        operands = (t.nil(target) if is_new else t.evaluate(target), t.evaluate(right))
        if operator in ("||", "&&"):
            value = operands[1] if operands[0].name == "nil" else t.choice(node, operands)
        else:
            origin = merged_origin(operands)
            value = Value("operator", origin, node, t.context, operator, args=operands)
    assign(t, target, value, node)
    return value


HANDLERS: dict[str, Handler] = {
    "identifier": _identifier,
    "hash_key_symbol": _identifier,  # the value of `{ name: }`
    "constant": _constant,
    "scope_resolution": _constant,
    "assignment": _assignment,
    "operator_assignment": _operator_assignment,
    **dict.fromkeys(("instance_variable", "class_variable", "global_variable"), _instance_variable),
}
