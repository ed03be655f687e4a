"""Reading and assigning variables and constants."""

from tree_sitter import Node

from speclint.interpret import variables
from speclint.interpret.escape import current
from speclint.interpret.values import changed
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.calls import bare_call, send
from speclint.languages.ruby.tracer import Handler, RubyTracer
from speclint.model.steps import BindingScope
from speclint.model.values import NO_KEYWORDS, Value


def _identifier(t: RubyTracer, node: Node) -> Value:
    name = t.text(node)
    return variables.read(t, name, node) or bare_call(t, node, name, (), None)


def _instance_variable(t: RubyTracer, node: Node) -> Value:
    name = t.text(node)
    if name not in t.state.variables:
        t.state.variables[name] = t.unknown(node, name)
    value = t.state.variables[name]
    if value.origin == "literal" and name.startswith(("$", "@@")):  # any code can reach these
        return changed(value, name)
    return current(t, value)


def _constant(t: RubyTracer, node: Node) -> Value:
    first = last = name = t.text(node)
    if "::" in name:
        if name[0].islower() and (scope := node.child_by_field_name("scope")):
            owner = t.evaluate(scope)
            name = f"{owner.name}::{name.rpartition('::')[2]}"
        name = name.removeprefix("::")
        first, last = name.partition("::")[0], name.rpartition("::")[2]
    may_be_known = last in t.file.constants or last in t.support_names
    if may_be_known and (outer := t.scope.suite.constant(last, t.file)):
        value = variables.read_lazy(t, outer)
        if value.form in ("function", "class"):
            return value
        value = current(t, value)
        return Value("constant", value.origin, node, t.context, name, args=(value,))
    if t.trace.doubles and (stubbed := t.state.memo.get(f"::{name}")):
        return Value("constant", "literal", node, t.context, name, args=(stubbed,))
    standard = first in t.vocabulary["standard-constants"]
    return Value("constant", "unknown" if standard else "production", node, t.context, name)


def assign(t: RubyTracer, target: Node, value: Value, at: Node) -> None:
    target_kind = target.kind_id
    if target_kind == nodes.IDENTIFIER:
        name = t.text(target)
        variables.assign(t, t.env.holder(name, at) or t.env, name, value, at)
        return
    target_type = target.type
    if target_type.endswith("_variable"):
        name = t.text(target)
        scope: BindingScope = (
            "global" if name[0] == "$" else "shared" if name[1] == "@" else "instance"
        )
        variables.assign_state(t, name, value, at, scope)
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


def _assignment(t: RubyTracer, node: Node) -> Value:
    parts = node.named_children
    if len(parts) > 2:
        parts = nodes.code_in(parts)
    value = t.evaluate(parts[-1])
    assign(t, parts[0], value, node)
    return value


def _operator_assignment(t: RubyTracer, node: Node) -> Value:
    target, *_, right = nodes.code_in(node.named_children)
    name = t.text(target)
    operator = t.text(node.child_by_field_name("operator") or node)[:-1]
    if operator == "||" and name[0] == "@" and target.type == "instance_variable":
        known = t.state.variables.get(name)
        if known is not None and known.form != "unknown" and known.name != "nil":
            return known
        value = t.evaluate(right)
        t.state.variables.pop(name, None)
    else:
        is_new = target.kind_id == nodes.IDENTIFIER and t.env.holder(name) is None
        operands = (t.nil(target) if is_new else t.evaluate(target), t.evaluate(right))
        if operator in ("||", "&&"):
            value = operands[1] if operands[0].name == "nil" else t.choice(node, operands)
        else:
            value = t.operator(node, operator, *operands)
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
