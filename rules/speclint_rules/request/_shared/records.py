"""Which values of an example are ActiveRecord objects, and of which model."""

from collections.abc import Iterable

from speclint import Association, Call, Factory, Related, Value
from speclint_rules.request._shared.example import Example, Record

SAME_OBJECT = frozenset({"reload", "tap", "itself", "presence", "lock!"})
PICKS = frozenset({"first", "second", "third", "last", "[]", "sample", "first!", "last!"})
_FINDS = (PICKS - {"[]"}) | {
    *("create", "create!", "find", "find_by", "find_by!", "take", "sole", "find_sole_by"),
    *("find_or_create_by", "find_or_create_by!", "first_or_create", "first_or_create!"),
}
_NARROWS = frozenset(
    {"where", "not", "order", "reorder", "includes", "joins", "unscoped", "all", "reload", "limit"}
    | {"with_deleted", "with_discarded"}
)


def factory_call(example: Example, value: Value) -> Call | None:
    if not isinstance(value, Call) or value.name not in example.words["factories"]:
        return None
    owner = value.receiver.name if value.receiver else "FactoryBot"
    is_factory = (
        owner.endswith(("FactoryBot", "FactoryGirl")) and value.args and value.args[0].string
    )
    return value if is_factory else None


def factory_of(example: Example, call: Call) -> Factory | None:
    name, *traits = (arg.string for arg in call.args if arg.string)
    return example.app.factory(name, tuple(traits))


def factory_code(example: Example, values: Iterable[Value]) -> list[Related]:
    """Returns the definitions of the factories that some values call, as evidence for a judge."""
    calls = [
        value for value in values if isinstance(value, Call) and value.args and value.args[0].string
    ]
    makers = (
        call for call in calls if factory_call(example, call) or call.name == "attributes_for"
    )
    found = filter(None, (factory_of(example, call) for call in makers))
    return list(
        dict.fromkeys(Related(span, "factory") for factory in found for span in factory.code)
    )


def record_of(example: Example, value: Value) -> Record | None:
    if value not in example.records:
        example.records[value] = None if value.origin == "response" else _record_of(example, value)
    return example.records[value]


def _record_of(example: Example, value: Value) -> Record | None:
    owner = value.receiver
    if made := factory_call(example, value):
        is_one = not made.name.endswith(("_list", "_pair", "_stubbed"))
        return _made_by(example, made) if is_one else None
    if owner is None:
        is_one = value.origin == "record" and value.form not in ("operator", "list", "mapping")
        return Record(None) if is_one else None
    if value.name == "new" and owner.form == "constant":
        saves = (call for call in example.test.calls if call.name in ("save", "save!"))
        is_saved = any(call.receiver is value for call in saves)
        return _instance_of(example, owner.name, example.test.namespace, True) if is_saved else None
    if value.form == "changed" or value.name in SAME_OBJECT:
        return record_of(example, owner)
    if value.form == "element" or value.name in PICKS | _FINDS:
        return _item_of(example, owner, value)
    association = association_of(example, value)
    return association[1] if association and not association[0].many else None


def association_of(example: Example, value: Value) -> tuple[Association, Record] | None:
    """Returns, for `record.name`, the association of that name, and what it holds."""
    holder = record_of(example, value.receiver) if value.receiver and value.form == "call" else None
    if not holder or not holder.model or value.name not in holder.model.associations:
        return None
    association = holder.model.associations[value.name]
    return association, Record(example.app.model(association.model, holder.model.name))


def column_type(example: Example, value: Value) -> str | None:
    """Returns, for `record.name` or `record.name?`, the type of that column."""
    holder = record_of(example, value.receiver) if value.receiver else None
    columns = holder.model.columns if holder and holder.model else None
    name = value.args[0].string if value.name == "[]" and value.args else value.name
    return columns.get((name or "").removesuffix("?")) if columns else None


def _made_by(example: Example, call: Call) -> Record | None:
    factory = factory_of(example, call)
    name = factory.model if factory else (call.args[0].string or "").title().replace("_", "")
    return _instance_of(example, name, "", name not in ("Hash", "OpenStruct"))


def _instance_of(example: Example, name: str, scope: str, if_unknown: bool) -> Record | None:
    if model := example.app.model(name, scope):
        return Record(model)
    return Record(None) if if_unknown and not example.app.own_class(name, scope) else None


def _item_of(example: Example, collection: Value, item: Value) -> Record | None:
    if made := factory_call(example, collection):
        return _made_by(example, made) if made.name.endswith(("_list", "_pair")) else None
    if collection.form == "list":
        records = [record_of(example, item) for item in collection.args]
        return records[0] if records and all(records) else None
    if item.name in PICKS and item.name != "[]" and item.args:
        return None  # `last(2)` is an array
    while collection.name in _NARROWS and collection.receiver:
        collection = collection.receiver
    if collection.form == "constant" and item.name in _FINDS:
        certain = item.name == "create!" or (item.origin == "record" and not example.app.found)
        return _instance_of(example, collection.name, example.test.namespace, certain)
    association = association_of(example, collection)
    if association and association[0].many:
        return association[1]
    return Record(None) if item.name == "create!" else None
