"""Finds writes to state that outlives a test."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from speclint import Binding, Call, Span, Test, Value

from ._steps import short_name

_UNDOING = frozenset("clear replace pop popitem remove discard delete delete_at shift".split())
_MAY_CHANGE = r"(?:add|register|set|put|increment|insert|record|save|enqueue|load)(?:_\w+)?|\w+!"
_TIDIES = r"reset|restore|clean|clear|reload|teardown"


class Write(NamedTuple):
    step: Call | Binding
    holder: str  # `ENV`, a class, a module, or the variable itself
    key: str  # a key or an attribute; empty for the whole holder
    undoes: bool  # it takes something away

    @property
    def target(self) -> str:
        is_attribute = self.key and self.step.name == f"{self.key}="
        if is_attribute or not self.key:
            return f"{self.holder}.{self.key}".rstrip(".")
        return f'{self.holder}["{self.key}"]'


class Change(NamedTuple):
    """A write to a value that several tests share."""

    call: Call
    shared: Value
    certain: bool

    @property
    def undoes(self) -> bool:
        return self.call.name in _UNDOING


def writes_of(test: Test) -> tuple[list[Write], list[Change]]:
    """Its writes to the process's state, and to values that are made once for many tests."""
    vocabulary = test.file.vocabulary
    mutators = vocabulary["mutators"]
    writes, changes = [], []
    for call in test.calls:
        receiver = call.receiver
        if receiver is None:
            continue
        name = call.name
        sets = name[-1:] == "=" and name not in ("==", "!=", "<=", ">=", "===")
        if sets or name in mutators:
            if shared := shared_root(receiver):
                is_collection = shared.form != "call" or shared.callee == "builtin"  # type: ignore[attr-defined]
                changes.append(Change(call, shared, sets or is_collection))
            elif receiver.form in ("constant", "attribute"):
                writes += _global_write(test, call, receiver, sets)
        elif receiver.context.frame.kind == "definition" or receiver.args:
            shared = shared_root(receiver) if receiver.form != "call" or _is_shared(receiver) else None
            if shared and shared.form == "call" and re.fullmatch(_MAY_CHANGE, name):
                changes.append(Change(call, shared, certain=False))
    writes += [Write(one, one.name, "", False) for one in test.bindings if one.scope == "global"]
    return writes, changes


def shared_root(value: Value) -> Value | None:
    """The object behind `value` or `value[key]`, if it is made once for many tests."""
    while True:
        if value.form == "constant" and value.args:
            value = value.args[0]
        elif value.receiver is not None and (value.form == "changed" or value.name == "[]"):
            value = value.receiver
        else:
            break
    is_mutable = value.form in ("list", "mapping", "call", "comprehension") and value.name != "freeze"
    return value if is_mutable and _is_shared(value) else None


def why_restored(test: Test, write: Write, writes: list[Write]) -> str:
    """How the test puts back what a write changed, or nothing if it does not."""
    last_check = max((one.order for one in test.assertions if one.in_body), default=-1)
    for other in writes:
        if other is not write and other.holder == write.holder and other.key in (write.key, ""):
            frame = other.step.frame.root
            if frame.everywhere or frame.kind in ("after", "around", "fixture"):
                return "a hook sets it again"
            if other.step.order > max(write.step.order, last_check) or _was_saved(other):
                return "the test puts it back"
    names = "|".join(test.file.vocabulary["state-restorers"])
    holder = re.escape(re.split(r"\.|::", write.holder)[-1])
    mention = rf"\b(?:{holder}|{re.escape(write.key) or holder})\b"
    for span in _code(test):
        if re.search(rf"\b(?:{names})\b[^\n]*(?:\(\s*[^\n]*)?{mention}", span.text):
            return "a helper restores it"
    if any(re.search(mention, text) for text in test.metadata.values()):
        return "a decorator restores it"
    for call in test.calls:
        is_late = call.order > max(write.step.order, last_check)
        if (is_late or not call.in_body) and re.search(_TIDIES, call.name):
            owner = call.root.name if call.receiver else ""
            if not owner or write.holder.startswith(owner) or call.root.form != "constant":
                return f"`{call.name}` may restore it"
    return ""


def _is_shared(value: Value) -> bool:
    frame = value.context.frame
    root = frame.root
    return frame.kind == "definition" or root.kind == "definition" or root.sharing != "test"


def _global_write(test: Test, call: Call, receiver: Value, sets: bool) -> list[Write]:
    if receiver.root.form != "constant" or receiver.root.args:
        return []
    holder = ".".join(one.name for one in reversed(list(receiver.chain()))).lstrip(":")
    vocabulary = test.file.vocabulary
    key = call.args[0].string if call.args else None
    if holder in vocabulary["environments"]:
        undoes = call.name in _UNDOING or (sets and call.args[-1].name == "nil")
        return [Write(call, holder, key or "", undoes)]
    exempt = vocabulary["self-resetting"]
    if not sets or not exempt.isdisjoint((holder, short_name(receiver), call.name[:-1])):
        return []
    return [Write(call, holder, (key or "") if call.name == "[]=" else call.name[:-1], False)]


def _was_saved(write: Write) -> bool:
    """Whether it writes a value that was read from the same place."""
    step = write.step
    value = step.value if isinstance(step, Binding) else step.args[-1] if step.args else None
    if value is None or value.origin == "literal":
        return False
    return re.split(r"\.|::", write.holder)[-1] in value.span.text and write.key in value.span.text


def _code(test: Test) -> Iterator[Span]:
    yield test.span
    yield from (frame.span for frame in test.reaches)
    yield from (span for group in test.groups for span in group.opaque)
