"""Where a collection comes from, past everything that leaves its items as they are."""

from speclint import Call, Value

_VIEWS = frozenset(
    """each each_with_index with_index each_pair each_key each_value map collect flat_map pluck
    to_a to_h keys values items sort sort_by reverse uniq flatten dup reload select reject filter
    zip with_indifferent_access symbolize_keys deep_symbolize_keys""".split()
)
# These take the collection as an argument.
_WRAPPERS = frozenset("list tuple set sorted reversed enumerate zip len parse loads".split())
_MADE_BY_CODE = ("production", "response")


def lineage(collection: Value) -> list[Value]:
    """`list(shop.find(x)["rows"].values())` gives the index, then `find`, then `shop`."""
    links = []
    value: Value | None = collection
    while value is not None:
        if isinstance(value, Call) and value.callee == "builtin" and value.name in _WRAPPERS:
            value = next((arg for arg in value.args if arg.origin in _MADE_BY_CODE), None)
            continue
        if not _is_view(value):
            links.append(value)
        value = value.receiver if value.form != "choice" else None
    return links


def _is_view(value: Value) -> bool:
    if value.form in ("comprehension", "changed"):
        return True
    is_on_a_class = value.receiver is None or value.receiver.form == "constant"
    return value.form == "call" and value.name in _VIEWS and not is_on_a_class


def is_key(link: Value) -> bool:
    """Whether it picks one part of a result. A default says that the part may be missing."""
    if link.name in ("get", "fetch"):
        is_on_a_result = isinstance(link.receiver, Call) and not is_constructor(link.receiver)
        return is_on_a_result and len(link.args) == 1 and link.args[0].form == "literal"
    return link.form == "element" or link.name in ("[]", "dig", "first", "last")


def is_constructor(value: Value | None) -> bool:
    if not isinstance(value, Call):
        return False
    return value.name == "new" or value.name.lstrip("_")[:1].isupper()


def inputs_of(call: Value) -> list[Value]:
    return [*call.args, *call.keywords.values()]
