"""Escape analysis: what becomes of the collections, mocks and functions that other code is given.

`State.changes` maps each collection that has escaped or been mutated to the `changed` value that
now stands for it. An escaped mock stands for itself.
"""

from collections.abc import Iterable, Sequence

from speclint.analysis.roles import has_role, operand_of
from speclint.interpret.interpreter import Interpreter
from speclint.interpret.values import changed, is_mutable, merged_origin
from speclint.model.values import Call, Value

_INERT = frozenset({"literal", "constant", "unknown", "parameter", "pattern", "element"})
_TRACKED = frozenset({"function", "class", "double", "changed"})


def escape(t: Interpreter, values: Iterable[Value], holder: Value | None) -> None:
    """Marks the values as given to other code, which may change them or call them."""
    for value in reachable(t, values):
        if value.form in ("function", "class"):
            t.dialect.call_back(t, value, holder)
        else:
            mark_escaped(t, value)


def escape_arguments(t: Interpreter, call: Value) -> None:
    if call.args or call.keywords:
        escape(t, (*call.args, *call.keywords.values()), call)


def escape_data(t: Interpreter, values: Iterable[Value]) -> None:
    """Marks the collections and mocks among the values as aliased, so they may change unseen."""
    for value in reachable(t, values):
        if value.form not in ("function", "class"):
            mark_escaped(t, value)


def escape_functions(t: Interpreter, values: Iterable[Value], holder: Value | None) -> None:
    """Follows the functions among the values, for code that may call them but changes nothing."""
    for value in reachable(t, values):
        if value.form == "function":
            t.dialect.call_back(t, value, holder)


def reachable(t: Interpreter, values: Iterable[Value]) -> list[Value]:
    """Returns the collections, mocks, functions and classes among the values and inside them."""
    pending = [value for value in values if value.form not in _INERT][::-1]
    found: list[Value] = []
    seen = set()
    while pending:
        value = pending.pop()
        if value.form in _INERT or value in seen:
            continue
        seen.add(value)
        if value.form in _TRACKED or is_mutable(value):
            found.append(value)
        pending += reversed(contents(t, value))
    return found


def contents(t: Interpreter, value: Value) -> Sequence[Value]:
    """Returns the values that can be had from this one."""
    if value.form in _TRACKED or value.form in _INERT:
        return ()
    if isinstance(value, Call) and value.name != "[]":
        is_view = value.callee == "builtin" and has_role(value, "view")
        operand = operand_of(value) if is_view and t.dialect.exposes_contents(t, value) else None
        return (operand,) if operand else ()
    if not t.dialect.exposes_contents(t, value):
        return ()
    return (value.receiver, *value.args) if value.receiver else value.args


def mark_escaped(t: Interpreter, value: Value) -> None:
    changes = t.state.changes
    if value.form == "double":
        changes[value] = value
        return
    held = value.receiver if value.form == "changed" and value.receiver else value
    latest = changes.get(held, value)
    if latest.form != "changed" or latest.origin in ("literal", "double"):
        changes[held] = changed(latest)


def mutate(t: Interpreter, call: Call) -> None:
    """Records that a call has changed the collection or string at the start of its chain."""
    links = call.receiver.chain() if call.receiver else ()
    held = next((link for link in links if is_mutable(link) or link.name == "string"), None)
    if held is None:
        return
    earlier = t.state.changes.get(held, held)
    origin = merged_origin((earlier, call, *call.args))
    if origin in ("literal", "double") and (call.guards or held.frame.kind == "definition"):
        origin = "unknown"
    after = Value("changed", origin, held.at, held.context, receiver=held, args=(earlier, call))
    t.state.changes[held] = after


def current(t: Interpreter, value: Value) -> Value:
    """Returns what now stands for a value."""
    if value.form == "changed" and value.args and value.receiver:  # a name for an earlier state
        return t.state.changes.get(value.receiver, value)
    return t.state.changes.get(value, value)
