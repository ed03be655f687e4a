"""The role of a call, from its language's table."""

from functools import cache, lru_cache

from speclint.model.roles import Role, RoleTable
from speclint.model.values import Call, Value

_COMPARISONS = ("==", "===", "!=", "<=", ">=")


def has_role(value: Value | None, *roles: Role) -> bool:
    """Returns whether a value is a call, or an attribute, with any of the roles."""
    if value is None or value.form not in ("call", "attribute"):
        return False
    table = value.context.frame.source.roles
    if table is None or not _may_have(table, value.name, roles):
        return False
    if "constructor" in roles and value.form == "call" and _names_a_class(table, value.name):
        return True
    return not _roles(table, value.name, _is_function(table, value)).isdisjoint(roles)


@lru_cache(maxsize=16384)
def _may_have(table: RoleTable, name: str, roles: tuple[Role, ...]) -> bool:
    """Returns whether a method or a function of this name has any of the roles. Few do."""
    if "constructor" in roles and _names_a_class(table, name):
        return True
    either = _roles(table, name, True) | _roles(table, name, False)
    return name not in _COMPARISONS and not either.isdisjoint(roles)


def _names_a_class(table: RoleTable, name: str) -> bool:
    return table.classes_are_called and name.lstrip("_")[:1].isupper()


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


@lru_cache(maxsize=16384)
def _roles(table: RoleTable, name: str, is_function: bool) -> frozenset[Role]:
    exact, wildcards = _index(table, is_function)
    matched = (
        role for start, end, role in wildcards if name.startswith(start) and name.endswith(end)
    )
    return frozenset((*exact.get(name, ()), *matched))


@cache
def _index(
    table: RoleTable, is_function: bool
) -> tuple[dict[str, list[Role]], list[tuple[str, str, Role]]]:
    """Returns the roles of each whole name, and what stands around the `*` of each other entry."""
    exact: dict[str, list[Role]] = {}
    wildcards = []
    for role, listed in (table.functions if is_function else table.methods).items():
        for start, star, end in (entry.partition("*") for entry in listed.split()):
            if star:
                wildcards.append((start, end, role))
            else:
                exact.setdefault(start, []).append(role)
    return exact, wildcards
