"""Assigning to names, members, items and patterns of them."""

from tree_sitter import Node

from speclint.interpret.escape import mutate
from speclint.interpret.joins import write
from speclint.interpret.variables import assign_state
from speclint.languages.python.libraries.doubles import configure
from speclint.languages.python.scopes import Class, Reference
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.members import is_test_object
from speclint.languages.python.syntax.names import store
from speclint.languages.python.tracer import PythonTracer
from speclint.model.values import NO_KEYWORDS, Callee, Value

_WRAPPERS = g.kinds("as_pattern_target parenthesized_expression")
_SPLATS = g.kinds("list_splat_pattern list_splat")


def assign(t: PythonTracer, target: Node, value: Value, quietly: bool = False) -> None:
    """Assigns to any target. With `quietly`, as for a loop's variable, it takes no step."""
    kind = target.kind_id
    if kind == g.IDENTIFIER:
        name = t.text(target)
        if quietly:
            write(t, t.env, name, value)
        else:
            store(t, target, name, value)
    elif kind in (g.ATTRIBUTE, g.SUBSCRIPT):
        set_part(t, target, value)
    elif kind in g.PATTERNS:
        _unpack(t, g.operands(target), value, quietly)
    elif kind in _WRAPPERS or kind in _SPLATS:
        assign(t, g.operands(target)[0], value, quietly)


def _unpack(t: PythonTracer, targets: list[Node], value: Value, quietly: bool) -> None:
    items = value.args if value.form == "list" and value.name in ("list", "tuple") else ()
    starred = any(item.name == "splat" for item in items)
    if (
        len(items) != len(targets)
        or starred
        or any(target.kind_id in _SPLATS for target in targets)
    ):
        items = tuple(t.element(target, value) for target in targets)
    for target, item in zip(targets, items, strict=True):
        # One part of a result is often unpacked only to get at another.
        assign(t, target, item, quietly or (item.form == "element" and not t.env.outer_names))


def set_part(t: PythonTracer, target: Node, value: Value | None) -> None:
    """Sets a member or an item, or deletes it if there is no value."""
    first, *rest = g.operands(target)
    owner = t.evaluate(first)
    given = (value,) if value else ()
    if target.kind_id == g.SUBSCRIPT:
        keys = tuple(t.evaluate(key) for key in rest)
        _record(t, target, "[]=" if value else "__delitem__", owner, (*keys, *given))
    elif value is None:
        _record(t, target, "__delattr__", owner, (t.unknown(rest[0], t.text(rest[0])),))
    else:
        set_member(t, target, owner, t.text(rest[0]), value)


def set_member(t: PythonTracer, at: Node, owner: Value, name: str, value: Value) -> None:
    if is_test_object(t, owner):
        assign_state(t, name, value, at, "shared" if isinstance(owner, Class) else "instance")
    elif not configure(t, at, owner, name, value):
        _record(t, at, f"{name}=", owner, (value,))


def _record(t: PythonTracer, at: Node, name: str, owner: Value, args: tuple[Value, ...]) -> None:
    callee: Callee = "production" if owner.origin == "production" else "builtin"
    if isinstance(owner, Reference) and owner.callee == "framework":
        callee = "framework"
    mutate(t, t.call(at, name, owner, args, NO_KEYWORDS, callee, owner.origin))
