"""Finds values that are made once for many tests, and the tests that change or read them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from speclint import AnyStep, Binding, Call, Span, Test, Value

from ._leaks import TIDIES
from ._steps import operands, values_in

_EMPTIES = ("clear", "replace")
_REMOVES = (*_EMPTIES, "pop", "popitem", "remove", "discard", "delete", "shift", "__delitem__")
_MAY_CHANGE = r"(?:add|register|set|put|increment|insert|record|enqueue|append|push)(?:_\w+)?"
_MUTABLE = ("list", "mapping", "call", "comprehension")
_CONTAINERS = frozenset("list dict set defaultdict OrderedDict deque Array Hash Set".split())


class Change(NamedTuple):
    call: Call
    shared: Value
    certain: bool  # or else it is a method whose body is not read

    @property
    def slot(self) -> object:
        """The key or the attribute that it overwrites, if that is all it does."""
        call = self.call
        if call.name == "[]=":
            return call.args[0].literal
        return call.name if call.name.endswith("=") else None


def shared_root(value: Value) -> Value | None:
    """The object behind `value` or `value[key]`, if it is made once for many tests."""
    while True:
        if value.form == "constant" and value.args:
            value = value.args[0]
        elif value.name == "[]" and any(one.name in ("slice", "range") for one in value.args):
            return None  # a copy
        elif value.receiver is not None and (value.form == "changed" or value.name == "[]"):
            value = value.receiver
        else:
            break
    root = value.context.frame.root
    if root.kind != "definition" and root.sharing == "test":
        return None
    return value if value.form in _MUTABLE and value.name not in ("freeze", "tuple") else None


def change_by(test: Test, call: Call, shared: Value, mutates: bool) -> Change | None:
    root = call.frame.root
    if root.sharing != "test" or root.kind == "definition":
        return None
    # A helper's own registry is its business, and Python's `replace` gives a new value.
    is_copy = call.name == "replace" and test.framework in ("pytest", "unittest")
    if call.frame.source is not test.span.source or is_copy:
        return None
    is_object = isinstance(shared, Call) and not _is_container(shared)
    if call.name.endswith("=") or (mutates and not is_object):
        # An object may do anything with what it is given, and a guarded change may never be made.
        return Change(call, shared, certain=not is_object and _always_runs(call))
    may_change = is_object and (mutates or re.fullmatch(_MAY_CHANGE, call.name))
    if not may_change:
        return None
    # A method whose result is used is most likely a query.
    uses = (value for step in test.steps if step is not call for value in operands(step))
    is_used = any(call in (value, value.receiver, *value.args) for value in uses)
    return None if is_used else Change(call, shared, certain=False)


def _always_runs(step: AnyStep) -> bool:
    return all(guard.kind == "loop" for guard in step.guards)


def _is_container(call: Call) -> bool:
    maker = call.receiver if call.name == "new" and call.receiver else call
    return maker.name in _CONTAINERS


def is_renewed(test: Test, name: str) -> bool:
    """Whether a hook or a fixture that runs for each test gives the name a new value."""
    return any(
        one.name == name and one.frame.root.sharing == "test" and one.scope in ("shared", "global")
        for one in test.bindings
        if one.frame.root.kind not in ("body", "definition")
    )


def may_start_afresh(test: Test) -> bool:
    """Whether it runs something whose name says that it puts state back."""
    names = [c.name for c in test.calls if c.callee != "builtin" and not c.frame.root.everywhere]
    names += [frame.name for frame in test.reaches if not frame.root.everywhere]
    return bool(re.search(TIDIES, " ".join(names)))


def interference(
    tests: Sequence[Test], changers: Mapping[Test, list[Change]]
) -> Iterator[tuple[Test, Change, Test]]:
    """Each test that leaves a shared value changed, with the change and a test that reads it."""
    wanted = {change.shared.span for changes in changers.values() for change in changes}
    readers: dict[Span, list[tuple[Test, set[str]]]] = {}
    for test in tests:
        writes = {change.call for change in changers.get(test, ()) if change.certain}
        values = list(values_in(step for step in test.steps if _reads(step, writes)))
        for span in {one.span for one in values if shared_root(one) is one} & wanted:
            readers.setdefault(span, []).append((test, _members_read(values, span)))
    for test, changes in changers.items():
        for span in dict.fromkeys(change.shared.span for change in changes):
            mine = [change for change in changes if change.shared.span == span]
            if not mine[0].call.in_body or any(one.call.name in _REMOVES for one in mine[1:]):
                continue
            if mine[0].call.name in _REMOVES and mine[0].call.name != "clear" and mine[1:]:
                continue  # what it takes out, it puts back
            slots = [one.slot for one in mine]
            mine = [one for one in mine if one.slot is None or slots.count(one.slot) == 1]
            if not mine:  # a second assignment puts it back
                continue
            is_emptied = mine[0].call.name == "clear" and not mine[0].shared.args  # as it began
            if (is_emptied and len(mine) == 1) or _is_reset(test, mine):
                continue
            for reader, names in readers.get(span, ()):
                theirs = [one for one in changers.get(reader, ()) if one.shared.span == span]
                seen = next((one for one in mine if _shows(one, theirs, names)), None)
                if seen and reader.span != test.span:
                    yield test, seen, reader
                    break


def rebindings(tests: Sequence[Test]) -> Iterator[tuple[Test, Binding, Test]]:
    """A module or class variable that one test assigns, and another reads without assigning it."""
    writers: dict[str, list[tuple[Test, Binding]]] = {}
    for test in tests:
        for one in test.bindings:
            if one.scope in ("shared", "global") and one.name[0] != "$" and one.name.islower():
                writers.setdefault(one.name, []).append((test, one))
    for name, writes in writers.items():
        use = re.compile(rf"(?<![\w@:\"']){re.escape(name)}\b")
        loops = (group for test, _ in writes for group in test.groups if group.kind == "wrapper")
        is_loop_variable = any(use.search(loop.span.first_line().text) for loop in loops)
        if is_loop_variable or any(one.frame.kind != "body" for _, one in writes):
            continue
        afresh = {test for test, one in writes if not _builds_on_itself(one, use)}
        users = (t for t in tests if t not in afresh and t.body and use.search(t.body.text))
        readers = [test for test in users if not _has_its_own(test, name)]
        for test in dict.fromkeys(test for test, _ in writes):
            mine = [one for writer, one in writes if writer is test]
            reader = next((other for other in readers if other.span != test.span), None)
            is_left = len(mine) == 1 and _always_runs(mine[0])  # a second assignment puts it back
            if reader and is_left and not _repeats_its_value(test, mine[0]):
                yield test, mine[0], reader


def _repeats_its_value(test: Test, binding: Binding) -> bool:
    """Whether every assignment in the file is this one, which gives a plain value."""
    written = re.findall(rf"(?m)^\s*{re.escape(binding.name)} = (.*)", test.file.source.text)
    return binding.value.form == "literal" and len(written) > 1 and len(set(written)) == 1


def _members_read(values: list[Value], shared: Span) -> set[str]:
    owners = ((one.name, shared_root(one.receiver)) for one in values if one.receiver)
    return {name for name, owner in owners if owner is not None and owner.span == shared}


def _has_its_own(test: Test, name: str) -> bool:
    if any(one.name == name and one.scope not in ("shared", "global") for one in test.bindings):
        return True
    parameter = rf"(?:do|{{) *\|[^|\n]*\b{re.escape(name)}\b"
    return test.body is not None and re.search(parameter, test.body.text) is not None


def _reads(step: AnyStep, writes: set[Call]) -> bool:
    """Only to add to a value is not to read it, and neither is to name it or to build it."""
    if isinstance(step, Binding) or step in writes:
        return False
    root = step.frame.root
    return root.sharing == "test" and root.kind != "definition"


def _is_reset(test: Test, changes: list[Change]) -> bool:
    """Whether a hook or a fixture works on the value too, which is how state is put back."""
    span = changes[0].shared.span
    for call in test.calls:
        owner = shared_root(call.receiver) if call.receiver and not call.in_body else None
        if owner is not None and owner.span == span and call.frame.root.sharing == "test":
            return True
    return False


def _shows(change: Change, theirs: list[Change], names: set[str]) -> bool:
    """Whether another test can see a change, given its own and the members that it reads."""
    if any(one.call.name in _EMPTIES for one in theirs):
        return False
    if change.slot is None:
        return True
    if change.slot in (one.slot for one in theirs):
        return False
    return change.call.name == "[]=" or change.call.name[:-1] in names


def _builds_on_itself(binding: Binding, use: re.Pattern[str]) -> bool:
    line = binding.span.source.line_span(binding.span.line).text
    return len(use.findall(line)) > 1 or bool(re.search(r"[-+*|]=", line))
