"""The role of a call, from its language's table."""

from functools import lru_cache

from speclint.model.roles import Role, RoleTable
from speclint.model.values import Call, Value

_COMPARISONS = ("==", "===", "!=", "<=", ">=")


def has_role(value: Value | None, *roles: Role) -> bool:
    """Returns whether a value is a call, or an attribute, with any of the roles."""
    if value is None or value.form not in ("call", "attribute"):
        return False
    table = value.frame.source.roles
    if table is None or value.name in _COMPARISONS:
        return False
    calls_a_class = value.form == "call" and value.name.lstrip("_")[:1].isupper()
    if "constructor" in roles and table.classes_are_called and calls_a_class:
        return True
    return not _roles(table, value.name, _is_function(table, value)).isdisjoint(roles)


def operand_of(call: Value) -> Value | None:
    """Returns what a call with a role works on: `rows` in both `len(rows)` and `rows.size`."""
    table = call.frame.source.roles
    if table is not None and _is_function(table, call):
        return call.args[0] if call.args else None
    return call.receiver


def _is_function(table: RoleTable, call: Value) -> bool:
    """Returns whether it is a bare call, or that of a standard module's function."""
    if call.receiver is None:
        return True
    is_standard = isinstance(call, Call) and call.callee == "builtin"
    on_module = is_standard and call.receiver.form == "constant" and not call.receiver.args
    return on_module and bool(call.args) and bool(_roles(table, call.name, True))


@lru_cache(maxsize=4096)
def _roles(table: RoleTable, name: str, is_function: bool) -> frozenset[Role]:
    names = table.functions if is_function else table.methods
    return frozenset(
        role
        for role, listed in names.items()
        if any(_matches(name, entry) for entry in listed.split())
    )


def _matches(name: str, entry: str) -> bool:
    start, star, end = entry.partition("*")
    return name.startswith(start) and name.endswith(end) if star else name == entry
