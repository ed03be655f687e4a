"""A collection or an object that is made once for many tests, and that one of them changes."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from speclint import Binding, Call, Fail, Related, Span, Test, Unsure, Value, Verdict, has_role
from speclint_rules.smell._shared.steps import own_steps, values_in
from speclint_rules.smell._shared.words import words

from .readers import always_runs, pinned_values, runs_unread_cleanup

HELP = "Build it afresh for each test, in its setup or in the test itself"
_COLLECTIONS = ("list", "mapping", "comprehension")


class Change(NamedTuple):
    call: Call
    shared: Value

    @property
    def slot(self) -> object:
        """Returns the key or the attribute that it overwrites, or None for any other change."""
        call = self.call
        if not has_role(call, "setter"):
            return None
        return call.args[0].literal if call.name == "[]=" else call.name.removesuffix("=")


def changed_values(tests: Sequence[Test]) -> Iterator[Verdict]:
    """Yields a verdict for each test that leaves a shared value changed for another to read."""
    # The tests of a group share the calls of its hooks.
    calls = {call: test for test in tests for call in test.calls}
    known = {call: change for call, test in calls.items() if (change := _change_by(test, call))}
    if not known:
        return
    changes = {test: [known[call] for call in test.calls if call in known] for test in tests}
    read = {test: _members_read(test, changes[test]) for test in tests}
    for test in tests:
        for made in dict.fromkeys(change.shared.span for change in changes[test]):
            lasting = _lasting(test, [c for c in changes[test] if c.shared.span == made])
            seen = (
                (change, reader)
                for reader in tests
                if reader.span != test.span and made in read[reader]
                for change in lasting
                if _shows(change, changes[reader], read[reader][made])
            )
            if found := next(seen, None):
                yield _verdict(test, *found)


def _shared_root(value: Value) -> Value | None:
    """Returns the object behind `value` or `value[key]`, if it is made once for many tests."""
    while True:
        is_item = value.name == "[]" and not any(a.name in ("slice", "range") for a in value.args)
        if value.form == "constant" and value.args:
            value = value.args[0]
        elif value.receiver is not None and (value.form == "changed" or is_item):
            value = value.receiver
        else:
            break
    root = value.frame.root
    is_shared = root.kind == "definition" or root.sharing != "test"
    return value if is_shared and value.form in (*_COLLECTIONS, "call") else None


def _change_by(test: Test, call: Call) -> Change | None:
    root = call.frame.root
    if call.receiver is None or root.sharing != "test" or root.kind == "definition":
        return None
    if (shared := _shared_root(call.receiver)) is None:
        return None
    mutators = test.file.vocabulary["mutators"]
    is_named_so = not mutators.isdisjoint((call.name, *words(call.name)[:1]))
    # An object's method whose result is used is most likely a query.
    may_mutate = shared.form != "call" or call.use in ("discarded", "awaited")
    mutates = may_mutate and (is_named_so or has_role(call, "mutator"))
    return Change(call, shared) if mutates or has_role(call, "setter") else None


def _lasting(test: Test, changes: list[Change]) -> list[Change]:
    """Returns the changes to one value that neither a hook nor a later step may take back."""
    first, *later = changes
    is_renewed = any(b.scope in ("shared", "global") and not b.in_body for b in test.bindings)
    is_undone = any(_removes(change) for change in later) or (_removes(first) and later)
    empties = _removes(first) and not first.call.args and not first.shared.args  # as it began
    if is_renewed or is_undone or empties or not all(change.call.in_body for change in changes):
        return []
    slots = [change.slot for change in changes]
    own = (change for change in changes if change.call.frame.source is test.file.source)
    return [change for change in own if change.slot is None or slots.count(change.slot) == 1]


def _removes(change: Change) -> bool:
    return has_role(change.call, "mutator") and not has_role(change.call, "adder")


def _members_read(test: Test, changes: list[Change]) -> dict[Span, set[str]]:
    """Returns the shared values that it reads, each with the members that it reads of them."""
    writes = {change.call for change in changes if has_role(change.call, "setter", "mutator")}
    steps = [step for step in own_steps(test) if step.frame.root.sharing == "test"]
    found: dict[Span, set[str]] = {}
    for value in values_in(s for s in steps if not isinstance(s, Binding) and s not in writes):
        if shared := _shared_root(value):
            found.setdefault(shared.span, set())
        if value.receiver and (owner := _shared_root(value.receiver)):
            found.setdefault(owner.span, set()).add(value.name)
    return found


def _shows(change: Change, others: list[Change], members: set[str]) -> bool:
    """Returns whether a test can see a change, given its own changes and the members it reads."""
    theirs = [other for other in others if other.shared.span == change.shared.span]
    if any(_removes(other) or not other.call.in_body for other in theirs):
        return False
    if change.slot is None:
        return True
    is_read = change.call.name == "[]=" or change.slot in members
    return is_read and all(other.slot != change.slot for other in theirs)


def _verdict(test: Test, change: Change, reader: Test) -> Verdict:
    call, made = change.call, change.shared.span
    name = _name_of(test, change)
    related = [
        Related(made.first_line(), "made once here"),
        Related(reader.header.first_line(), "read by this test"),
    ]
    message = f"This changes `{name}`, which other tests share and read"
    fault = Fail(call.span.first_line(), message, HELP, "", related, tests=[test])
    fault = fault._replace(kind="shared-value")
    is_certain = change.shared.form in _COLLECTIONS and call.frame.kind == "body"
    is_checked = any(value.span == made for value in pinned_values(reader))
    may_be_reset = runs_unread_cleanup(test) or runs_unread_cleanup(reader)
    if is_certain and always_runs(call) and is_checked and not may_be_reset:
        return fault
    evidence = [Related(made, "shared object"), Related(reader.span, "another test that uses it")]
    question = f"Can the other test pass or fail because `{call.name}` changes `{name}` here?"
    return Unsure(question, fault, name, evidence)


def _name_of(test: Test, change: Change) -> str:
    """Returns the variable or the constant that holds the shared value, or else its code."""
    shared = change.shared
    links = takewhile(lambda link: link is not shared, change.call.chain())
    names = [binding.name for binding in test.bindings if binding.value is shared]
    names += [link.name for link in links if link.form in ("changed", "constant")]
    names += [shared.frame.name] * (shared.frame.kind == "definition")
    return next(filter(None, names), shared.span.brief(30))
