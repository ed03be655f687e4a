"""Whether `isinstance(value, kind)` holds, where the test's own data decides it."""

from speclint.model.values import Call, Value

_WRITTEN = {
    "string": "str",
    "bytes": "bytes",
    "integer": "int",
    "float": "float",
    "boolean": "bool",
    "nil": "NoneType",
    "list": "list",
    "tuple": "tuple",
    "set": "set",
    "range": "range",
}
_BUILT_IN = {*_WRITTEN.values(), "dict", "frozenset", "bytearray", "complex"}


def is_instance(value: Value, kind: Value) -> bool | None:
    """Both are settled already. None if it depends on code that is not read."""
    if kind.form == "list" or (kind.form, kind.name) == ("operator", "|"):
        answers = [is_instance(value, option) for option in kind.args]
        return True if True in answers else None if None in answers else False
    own = _built_in_type(value)
    if kind.form == "class":  # one that the test code defines
        if isinstance(value, Call) and value.receiver is None and value.name == kind.name:
            return True
        # A class with bases may be a protocol, which anything can satisfy.
        is_plain = all(base.name.endswith(("Exception", "Error")) for base in kind.args)
        return False if own and is_plain else None
    if own is None or kind.form != "constant":
        return None
    if kind.name.endswith(("Exception", "Error")) or kind.name == "type":
        return False
    if kind.name not in _BUILT_IN:
        return None
    return own == kind.name or (own, kind.name) == ("bool", "int")


def _built_in_type(value: Value) -> str | None:
    if value.form in ("literal", "list"):
        return _WRITTEN.get(value.name)
    if value.form == "mapping":
        return "dict"
    is_made = isinstance(value, Call) and value.callee == "builtin" and value.receiver is None
    return value.name if is_made and value.name in _BUILT_IN else None
