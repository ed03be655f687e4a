"""What an assertion reads from objects that may be records."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from speclint import Assertion, Call, Span, Value
from speclint_rules.request._shared.example import Example
from speclint_rules.request._shared.records import SAME_OBJECT, association_of, record_of
from speclint_rules.request.reload_assertions.freshness import Freshness, unwrapped

_IDENTIFIERS = frozenset({"id", "to_param", "to_key", "to_gid", "created_at", "class", "uuid"})
_ABOUT_THE_OBJECT = frozenset(
    {"persisted?", "new_record?", "destroyed?", "changed?", "frozen?", "valid?", "invalid?"}
    | {"nil?", "present?", "blank?", "errors", "is_a?", "respond_to?"}
)
_ON_VALUES = frozenset({"[]", "dig", "to_s", "to_i", "to_f", "to_date", "strip", "round"})
_RAILS_OWN = ("@response", "@request", "@controller")
_READS_LOADED = frozenset(
    {"", "size", "length", "empty?", "any?", "map", "to_a", "include?", "first", "last", "[]"}
)


class Read(NamedTuple):
    """`holder.name`, whether written so or implied by a matcher."""

    holder: Value
    name: str
    order: int
    span: Span
    then: str  # what is called on the result
    call: Call | None
    holder_span: Span | None = None  # where an implied read names its holder


class Stored(NamedTuple):
    read: Read
    loaded_at: int | None  # None if the read goes to the database
    is_proven: bool  # the schema, the model or the setup shows that the value is held in memory


def stored_reads(example: Example, assertion: Assertion) -> Iterator[Stored]:
    """Yields the reads of stored state in an assertion, the innermost of each chain first."""
    for read in _reads(assertion):
        if (
            read.name in _IDENTIFIERS
            or read.name in _ABOUT_THE_OBJECT
            or read.name in SAME_OBJECT
            or read.holder.origin == "response"
        ):
            continue
        if _is_plainly_fresh(example, read):
            yield Stored(read, None, True)  # the usual case, which needs no look at the models
            continue
        record = record_of(example, read.holder)
        if record is None and not _may_be_record(example, read.holder):
            continue
        freshness = Freshness(example)
        found = association_of(example, read.call) if read.call else None
        loaded: int | None = None
        known = ""
        if found and read.call:
            # A longer chain through a single association is judged at its next link.
            if read.then in (_READS_LOADED if found[0].many else ("", "present?", "nil?", "id")):
                loaded = freshness.association_loaded_at(read.call, found[0].many, read.order)
        else:
            key = read.call.args[0].string if read.call and read.call.args else None
            name = (read.name == "[]" and key) or read.name
            known = record.model.reads(name) if record and record.model else ""
            if _is_attribute(assertion, read, known):
                loaded = freshness.loaded_at(read.holder, read.order)
            elif read.call and not known and read.then in _READS_LOADED:
                loaded = freshness.association_loaded_at(read.call, True, read.order)
        is_proven = found is not None or known == "attribute" or _was_given(read)
        yield Stored(read, loaded, record is not None and is_proven)


def _was_given(read: Read) -> bool:
    """Returns whether the test made the record with a plain value for this very attribute."""
    given = unwrapped(read.holder).keywords.get(read.name)
    return given is not None and given.form == "literal"


def _is_plainly_fresh(example: Example, read: Read) -> bool:
    """Returns whether the holder was made, found or reloaded since the last request."""
    holder = read.holder
    if not isinstance(holder, Call) or (holder.origin != "record" and holder.name != "reload"):
        return False
    last = max(
        (request.order for request in example.requests if request.order < read.order), default=-1
    )
    is_fetched = holder.receiver is None or holder.receiver.form == "constant"
    if holder.order > last and (is_fetched or holder.name == "reload"):
        return True
    reloads = (call for call in example.test.calls if call.name == "reload")
    return any(call.receiver is holder and last < call.order < read.order for call in reloads)


def _is_attribute(assertion: Assertion, read: Read, known: str) -> bool:
    if known not in ("", "unlisted"):
        return known == "attribute"
    # With no model to ask, a plural may be an association that is yet to be loaded.
    is_plural = bool(re.search(r"(?<![su])s$", read.name)) and not read.name.endswith(
        ("ings", "tes")
    )
    is_scalar = any(
        expected.name in ("integer", "float", "string") for expected in assertion.expected
    )
    if is_scalar and not read.then and assertion.kind in ("equality", "change", "ordering"):
        is_plural = False
    has_arguments = read.call is not None and read.call.args and read.name != "[]"
    is_plain = not read.name.endswith(("_ids", "!")) and not (known and read.name.endswith("?"))
    return (
        is_plain
        and not is_plural
        and not has_arguments
        and (not read.then or read.then in _ON_VALUES)
    )


def _may_be_record(example: Example, value: Value) -> bool:
    while value.name in SAME_OBJECT and value.receiver:
        value = value.receiver
    if not isinstance(value, Call):
        return (
            value.form == "unknown" and value.name.startswith("@") and value.name not in _RAILS_OWN
        )
    is_named = any(
        binding.value is value and binding.scope != "parameter" for binding in example.test.bindings
    )
    return value.callee == "unresolved" and is_named


def _reads(assertion: Assertion) -> Iterator[Read]:
    actual = assertion.actual
    if actual is None or assertion.kind in ("raises", "interaction", "status"):
        return
    if actual.form == "function" or actual.origin == "response":
        return
    implied = [assertion.matcher.removeprefix("be_") + "?"] if assertion.kind == "predicate" else []
    if assertion.matcher == "have_attributes":
        implied = [name for value in assertion.expected for name in value.keywords]
    yield from _written(actual, implied[0] if implied else "", 0)
    written = assertion.actual_span if implied and assertion.actual_at else None
    for name in implied:
        yield Read(actual, name, assertion.order, assertion.span.first_line(), "", None, written)


def _written(value: Value, then: str, depth: int) -> Iterator[Read]:
    if depth > 12:
        return
    if value.form in ("operator", "list", "template", "mapping"):
        for part in value.args:
            yield from _written(part, "", depth + 1)
    elif isinstance(value, Call) and value.receiver is not None:
        if value.name != "reload":  # what comes before it only says which row to load
            yield from _written(value.receiver, value.name, depth + 1)
        yield Read(value.receiver, value.name, value.order, value.span, then, value)
