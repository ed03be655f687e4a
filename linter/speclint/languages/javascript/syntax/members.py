"""Members and items: of modules, of the test's own objects, and of anything else."""

from tree_sitter import Node

from speclint.interpret.escape import current, escape, mutate
from speclint.interpret.values import changed, merged_origin
from speclint.interpret.variables import assign_state
from speclint.languages.javascript.libraries.chai import begins_should
from speclint.languages.javascript.libraries.doubles import replace_member
from speclint.languages.javascript.libraries.expectations import Expectation
from speclint.languages.javascript.libraries.exports import member_of_module
from speclint.languages.javascript.runner.context import TestContext
from speclint.languages.javascript.runner.declarers import chosen
from speclint.languages.javascript.scopes import Class, Function, Reference, Special
from speclint.languages.javascript.syntax.nodes import head, part
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import NO_KEYWORDS, Callee, Value


def _member(t: Tracer, node: Node) -> Value:
    owner, name = t.evaluate(head(node)), t.member_name(node)
    if name == "should" and begins_should(t, node):
        return Expectation(t, node, owner, head(node), "chai")
    return member(t, node, owner, name)


def member(t: Tracer, at: Node, owner: Value, name: str) -> Value:
    form = owner.form
    if form == "choice":
        owner = chosen(owner)
    if isinstance(owner, Special):
        return owner.member(t, at, name)
    if isinstance(owner, Reference):
        if owner.is_module:
            return member_of_module(t, at, owner, name)
        if owner.name == "process.env":
            return _item(t, at, owner, t.literal(at, "string", name))
        if owner.name == "process" and name == "env":
            return Reference(at, t.context, "process.env", "production")
    elif form == "mapping" and name in owner.keywords and owner not in t.state.changes:
        return current(t, owner.keywords[name])
    elif isinstance(owner, Class) and (method := owner.method(name)):
        return method
    elif form == "changed" and owner.receiver is not None:
        held = owner.receiver.keywords.get(name)
        if isinstance(held, Function | Special) and held.form != "double":
            return held
    origin = "unknown" if form == "mapping" else owner.origin
    return Value("attribute", origin, at, t.context, name, None, owner)


def _subscript(t: Tracer, node: Node) -> Value:
    owner, key = t.evaluate(part(node, "object")), t.evaluate(part(node, "index"))
    if isinstance(owner, Special):
        return owner.member(t, node, key.string or "[]")
    return _item(t, node, owner, key)


def _item(t: Tracer, at: Node, owner: Value, key: Value) -> Value:
    callee: Callee = "production" if owner.origin == "production" else "builtin"
    return t.call(at, "[]", owner, (key,), NO_KEYWORDS, callee, merged_origin((owner, key)))


def set_member(t: Tracer, at: Node, target: Node, value: Value | None) -> None:
    """Sets a member or an item, or deletes it if there is no value."""
    owner = t.evaluate(part(target, "object"))
    if target.type == "subscript_expression":
        key = t.evaluate(part(target, "index"))
    else:
        key = t.literal(part(target, "property"), "string", t.text(part(target, "property")))
    if value is None:
        name, args = "delete", (key,)
    elif isinstance(owner, TestContext) and key.string:
        assign_state(t, key.string, value, at, "instance")
        return
    elif target.type == "subscript_expression" or owner.name == "process.env":
        name, args = "[]=", (key, value)  # type: ignore[assignment]
    else:
        name, args = f"{key.string}=", (value,)
        replace_member(t, at, owner, key.string or "", value)
    if isinstance(root := owner.root, Reference) and root.is_mocked:
        owner = changed(owner)  # a mocked module belongs to this file, and not to the process
    callee: Callee = "production" if owner.origin == "production" else "builtin"
    call = t.call(at, name, owner, args, NO_KEYWORDS, callee, owner.origin)
    escape(t, args, call)
    mutate(t, call)


EXPRESSIONS = {"member_expression": _member, "subscript_expression": _subscript}
