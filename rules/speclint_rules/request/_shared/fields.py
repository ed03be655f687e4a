"""The fields of a response body, and what an assertion compares each with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from speclint import Call, Value, settled
from speclint_rules.request._shared.example import Example, each_of, is_response

ITEM = "*"
SIZES = frozenset({"size", "length", "count"})
_KEEPS = frozenset(
    {"with_indifferent_access", "symbolize_keys", "deep_symbolize_keys", "stringify_keys", "to_h"}
    | {"deep_stringify_keys", "select", "reject", "sort", "sort_by", "compact", "uniq", "flatten"}
    | {"strip", "squish", "to_s", "to_a", "reverse", "downcase", "slice", "except"}
)
_PICKS = frozenset({"first", "second", "third", "last", "find", "detect", "sample", "sole"})
_PARSERS = frozenset({"JSON", "Oj", "MultiJson", "ActiveSupport::JSON"})
_HOLDERS = frozenset(
    {"include", "match", "eq", "eql", "all", "contain_exactly", "match_array", "have_attributes"}
    | {"hash_including", "a_hash_including", "array_including", "a_collection_including"}
)
_GENERATED = re.compile(
    r"(^|_)(ids?|uuid|guid|token|jwt|jti|key|secret|nonce|signature|digest|etag|at|on|time|date"
    r"|timestamp|expires|expires_in|expiry|until)$"
)


class Field(NamedTuple):
    keys: tuple[str, ...]  # from the top of the body; `ITEM` for any item of an array
    parsed: bool = True

    def child(self, *keys: str) -> "Field":
        return Field((*self.keys, *keys))

    @property
    def name(self) -> str:
        return next((key for key in reversed(self.keys) if key != ITEM), "")

    def __str__(self) -> str:
        return ".".join(self.keys).replace(f".{ITEM}", "[]").replace(ITEM, "[]")


def is_generated(name: str) -> bool:
    """Returns whether it is an id, a token or a time, which a test cannot state beforehand."""
    return bool(_GENERATED.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def field_of(example: Example, value: Value | None) -> Field | None:
    """Returns the part of the body that a value is, as it stands."""
    if value is None:
        return None
    name, owner = value.name, value.receiver
    if value.form == "choice":
        return next(filter(None, (field_of(example, argument) for argument in value.args)), None)
    if owner is None:
        words = example.words
        is_parsed = name in words["parsed-bodies"] or name in words["api-requests"]
        return Field(()) if value.form == "call" and is_parsed else None
    if is_response(owner) and name in ("body", "parsed_body"):
        return Field((), name == "parsed_body")
    if owner.form == "constant":
        inner = field_of(example, value.args[0]) if value.args else None
        if inner and owner.name in _PARSERS:
            return Field(inner.keys)
        return inner if name in ("unescapeHTML", "unescape_html") else None
    field = field_of(example, owner)
    if field is None or name in _KEEPS or value.form == "changed":
        return field
    if not field.parsed:
        return None
    if value.form == "element" or name in _PICKS:
        return field.child(ITEM)
    keys = [settled(arg).string or ITEM for arg in value.args[: 1 if name == "fetch" else None]]
    if name in ("[]", "dig", "fetch", "pluck"):
        return field.child(*[ITEM] * (name == "pluck"), *keys)
    if name in ("map", "flat_map", "collect") and isinstance(value, Call) and value.block:
        return field_of(example, value.block.args[0]) if value.block.args else None
    return None


def field_behind(example: Example, value: Value | None) -> Field | None:
    """Returns the field that a value is, or is worked out from."""
    for link in value.chain() if value else ():
        if field := field_of(example, link):
            return field
    return None


def leaves(expected: Value, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Value]]:
    """Yields each value in an expected hash, array or matcher, with the keys that lead to it."""
    expected, *others = each_of(expected)
    for other in others:
        yield from leaves(other, keys)
    is_holder = expected.form == "call" and expected.receiver is None and expected.name in _HOLDERS
    if len(keys) > 12 or not (expected.args or expected.keywords):
        yield keys, expected
    elif expected.form == "mapping" or is_holder:
        for key, value in expected.keywords.items():
            yield from leaves(value, (*keys, key))
        for value in expected.args if is_holder else ():
            yield from leaves(value, keys)
    elif expected.form == "list":
        for value in expected.args:
            yield from leaves(value, (*keys, ITEM))
    else:
        yield keys, expected
