"""Assigning to names, members, items and patterns of them."""

from tree_sitter import Node

from speclint.languages.python.libraries.doubles import configure
from speclint.languages.python.scopes import Class, Reference
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.members import is_test_object
from speclint.languages.python.syntax.names import store
from speclint.languages.python.tracer import Tracer, changed, is_mutable
from speclint.model.values import NO_KEYWORDS, Callee, Value

_WRAPPERS = g.kinds("as_pattern_target parenthesized_expression")
_SPLATS = g.kinds("list_splat_pattern list_splat")


def assign(t: Tracer, target: Node, value: Value, quietly: bool = False) -> None:
    """With `quietly`, a name is bound without a step: a loop's variable is no captured result."""
    kind = target.kind_id
    if kind == g.IDENTIFIER:
        name = t.data[target.start_byte : target.end_byte].decode()
        if quietly:
            t.scope.names[name] = value
        else:
            store(t, target, name, value)
    elif kind in (g.ATTRIBUTE, g.SUBSCRIPT):
        write(t, target, value)
    elif kind in g.PATTERNS:
        _unpack(t, g.operands(target), value, quietly)
    elif kind in _WRAPPERS or kind in _SPLATS:
        assign(t, g.operands(target)[0], value, quietly)


def _unpack(t: Tracer, targets: list[Node], value: Value, quietly: bool) -> None:
    items = value.args if value.form == "list" and value.name in ("list", "tuple") else ()
    starred = any(one.name == "splat" for one in items)
    if len(items) != len(targets) or starred or any(one.kind_id in _SPLATS for one in targets):
        origin = "unknown" if value.origin == "double" else value.origin
        items = tuple(Value("element", origin, one, t.context, "", None, value) for one in targets)
    for target, item in zip(targets, items, strict=True):
        # One part of a result is often unpacked only to get at another.
        assign(t, target, item, quietly or (item.form == "element" and not t.scope.declared))


def write(t: Tracer, target: Node, value: Value | None) -> None:
    """Sets a member or an item, or deletes it if there is no value."""
    mark = len(t.touched)
    first, *rest = g.operands(target)
    owner = t.evaluate(first)
    for touched in t.touched[mark:]:
        if is_mutable(touched):
            t.change(touched)
    del t.touched[mark:]
    given = (value,) if value else ()
    if target.kind_id == g.SUBSCRIPT:
        keys = tuple(t.evaluate(key) for key in rest)
        _record(t, target, "[]=" if value else "__delitem__", owner, (*keys, *given))
    elif value is None:
        _record(t, target, "__delattr__", owner, (t.unknown(rest[0], t.text(rest[0])),))
    else:
        set_member(t, target, owner, t.text(rest[0]), value)


def set_member(t: Tracer, at: Node, owner: Value, name: str, value: Value) -> None:
    if is_test_object(t, owner):
        earlier = t.attributes.get(name)
        is_uncertain = earlier is not None and t.is_behind("branch", "loop", "try", "callback")
        t.attributes[name] = changed(value, name) if is_uncertain else value
        t.bind(at, name, value, "shared" if isinstance(owner, Class) else "instance")
    elif not configure(t, at, owner, name, value):
        _record(t, at, f"{name}=", owner, (value,))


def _record(t: Tracer, at: Node, name: str, owner: Value, args: tuple[Value, ...]) -> None:
    callee: Callee = "production" if owner.origin == "production" else "builtin"
    if isinstance(owner, Reference) and owner.callee == "framework":
        callee = "framework"
    t.mutate(t.call(at, name, owner, args, NO_KEYWORDS, callee, owner.origin))
