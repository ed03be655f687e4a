"""When a record in the test's memory was last in step with the database."""

from collections.abc import Hashable

from speclint import Call, Value
from speclint_rules.request._shared.example import Example
from speclint_rules.request._shared.records import (
    PICKS,
    SAME_OBJECT,
    association_of,
    factory_call,
    factory_of,
    record_of,
)

_LOADS = frozenset(
    {"to_a", "load", "each", "map", "flat_map", "length", "select", "reject", "sort_by", "detect"}
    | {"each_with_index", "present?", "blank?", "to_json", "as_json", "[]"}
)
# After these, the object holds what the test itself last read or wrote.
_REFRESHES = ("reload", "reset", "lock!", "with_lock", "update", "save", "assign_", "touch")


class Freshness:
    def __init__(self, example: Example) -> None:
        self._example = example
        self._calls = example.test.calls

    def loaded_at(self, record: Value, now: int) -> int:
        """Returns the step at which a record was last made, found or reloaded."""
        record = unwrapped(record)
        start = self._first_read(record, now)
        identity = self._identity(record)
        refreshes = (
            call.order
            for call in self._calls
            if start < call.order < now and self._refreshes(call, identity)
        )
        return max(refreshes, default=start)

    def association_loaded_at(self, read: Call, many: bool, now: int) -> int | None:
        """Returns the step since which the owner has held an association in memory, if it has."""
        assert read.receiver is not None
        since = self.loaded_at(read.receiver, now)
        loaded = since if self._is_given(read, since) else None
        identity = self._identity(read)
        for call in self._calls:
            if not since < call.order < now or call.receiver is None:
                continue
            if call.name == f"reload_{read.name}":
                loaded = call.order
            elif not many and self._identity(call) == identity:
                loaded = call.order if loaded is None else loaded
            elif (
                many
                and call.receiver.name == read.name
                and self._identity(call.receiver) == identity
            ):
                if call.name in ("reload", "reset"):
                    loaded = call.order if call.name == "reload" else None
                elif call.name in _LOADS and loaded is None:
                    loaded = call.order
        return loaded

    def _first_read(self, record: Value, now: int) -> int:
        found = association_of(self._example, record)
        if found and isinstance(record, Call):
            loaded = self.association_loaded_at(record, False, record.order)
            return record.order if loaded is None else loaded
        if (collection := self._collection(record)) is not None:
            members = collection.args if collection.form == "list" else (collection,)
            if association_of(self._example, collection) or collection.form == "element":
                return getattr(unwrapped(collection), "order", now)
            return max((self.loaded_at(member, now) for member in members), default=now)
        return getattr(record, "order", -1)

    def _is_given(self, read: Call, since: int) -> bool:
        """Returns whether the factory set the association, and nothing has reloaded it since."""
        made = factory_call(self._example, unwrapped(read.receiver or read))
        found = association_of(self._example, read)
        if not made or made.order != since or not found:
            return False
        factory = factory_of(self._example, made)
        built = [name for name, _ in factory.builds] if factory and found[0].owned else []
        return read.name in made.keywords or read.name in built

    def _collection(self, item: Value) -> Value | None:
        """Returns the array that holds an item. Picking from a relation is a query instead."""
        owner = item.receiver
        if owner is None or item.form == "element":
            return owner
        is_array = owner.form == "list" or factory_call(self._example, owner)
        return owner if item.name in PICKS and is_array else None

    def _identity(self, value: Value) -> Hashable:
        """Returns a key that is equal for two values that may be one object."""
        value = unwrapped(value)
        if (collection := self._collection(value)) is not None:
            return self._identity(collection)
        if isinstance(value, Call) and value.receiver and association_of(self._example, value):
            made = factory_call(self._example, unwrapped(value.receiver))
            if made and value.name in made.keywords:
                return self._identity(made.keywords[value.name])
            return self._identity(value.receiver), value.name
        if isinstance(value, Call) and value.receiver and self._is_unknown_reader(value):
            return self._identity(value.receiver), value.name
        return (value.form, value.name) if value.form == "unknown" and value.name else value

    def _is_unknown_reader(self, call: Call) -> bool:
        """Returns whether it may be an association of a record whose model is unknown."""
        record = record_of(self._example, call.receiver) if call.receiver else None
        return record is not None and record.model is None and not call.args

    def _refreshes(self, call: Call, identity: Hashable) -> bool:
        if call.receiver is None:
            given = call.args if call.callee == "unresolved" and "load" in call.name else ()
        elif (
            (
                call.name.startswith(_REFRESHES)
                and not call.name.startswith(("reload_", "updated", "saved"))
            )
            or call.name.endswith("=")
            or self._reloads_each(call)
        ):
            given = (call.receiver,)
        else:
            given = (call.receiver,) if self._may_save(call, call.receiver) else ()
        for value in given:
            collection = value.receiver if value.form == "element" and value.receiver else value
            members = collection.args if collection.form == "list" else ()
            if any(self._identity(member) == identity for member in (value, *members)):
                return True
        return False

    def _reloads_each(self, call: Call) -> bool:
        """Returns whether it is a loop such as `boats.each(&:reload)`."""
        given = (part for value in (*call.args, call.block) if value for part in value.parts())
        inside = (other for other in self._calls if call.span.contains(other.span))
        is_loop = call.name in ("each", "map")
        return is_loop and any("reload" in (v.string, v.name) for v in (*given, *inside))

    def _may_save(self, call: Call, receiver: Value) -> bool:
        """Returns whether it is a command such as `confirm` or `archive!`, and not a reader."""
        if call.name.endswith(("!", "?")) or call.name in SAME_OBJECT:
            return call.name.endswith("!")
        record = record_of(self._example, receiver)
        if not record or not record.model or record.model.reads(call.name) != "unknown":
            return False
        return not any(
            call in check.actual.chain() for check in self._example.assertions if check.actual
        )


def unwrapped(value: Value) -> Value:
    while value.receiver is not None and (value.name in SAME_OBJECT or value.form == "changed"):
        value = value.receiver
    return value
