from collections.abc import Iterator

from speclint import (
    Binding,
    Call,
    Criteria,
    Fail,
    Pass,
    Related,
    Rule,
    Sample,
    Test,
    TestFile,
    Unsure,
    Value,
    Verdict,
    Verdicts,
)

from ._state import Change, Write, shared_root, why_restored, writes_of
from ._steps import values_in

_PER_TEST = "Build it afresh for each test, in a fixture, a `let` or the test itself."
_RESTORE = "Stub it for this test alone, or restore it in a hook that always runs."
_SAMPLE = """from shop import Catalogue

catalogue = Catalogue()

def test_first():
    assert catalogue.{}("tea") == "tea"

def test_second():
    assert catalogue.names() == []
"""


class SharedState(Rule):
    """One test changes state that others depend on.

    ## What it does

    Reports a list, hash or object that is made once for a module, class or group, when one test
    changes it and another reads it. Also reports an environment variable, a global or an attribute
    of a production class that a test sets and nothing restores.

    ## Why it matters

    The result then depends on which tests ran before. Such a suite passes in one order and fails
    in another, or alone, or in parallel.

    ## Look-alikes

    Values that are only read, or are built for each test, are fine. So is a change that is stubbed,
    or restored by the test, a hook or a fixture. A change is reported only when none of these holds.

    ## Example

    ```python
    import os
    from mailer import sender

    def test_reads_the_sender():
        os.environ["SENDER"] = "desk@example.com"
        assert sender() == "desk@example.com"
    ```

    ## Better

    ```python
    from mailer import sender

    def test_reads_the_sender(monkeypatch):
        monkeypatch.setenv("SENDER", "desk@example.com")
        assert sender() == "desk@example.com"
    ```
    """

    slug = "shared-state"
    default = True
    criteria = Criteria(
        1,
        "Several tests share one object, and this test calls a method on it whose body is not "
        "shown. Fail if the method changes the object in a way that the other test could notice. "
        "Pass if it only reads, gives a new object, or changes something the other test ignores.",
        (
            Sample("fail", "tests/test_catalogue.py", _SAMPLE.format("add")),
            Sample("pass", "tests/test_catalogue.py", _SAMPLE.format("add_suffix_to_copy_of")),
        ),
    )

    def check_file(self, file: TestFile) -> Verdicts:
        changers: dict[Test, list[Change]] = {}
        tests = [test for test in file.tests if test.state == "runs"]
        for test in tests:
            writes, changes = writes_of(test)
            if writes:
                yield from _leaks(test, writes)
            if changes := [one for one in changes if one.call.frame.root.sharing == "test"]:
                changers[test] = changes
        if changers:
            yield from _interference(tests, changers)
        yield from _rebindings(tests)


def _leaks(test: Test, writes: list[Write]) -> Iterator[Verdict]:
    seen = set()
    for write in writes:
        root = write.step.frame.root
        is_variable = isinstance(write.step, Binding) and not write.holder.startswith("$")
        if write.target in seen or is_variable or root.everywhere or root.kind == "definition":
            continue
        seen.add(write.target)
        tidies = write.undoes or root.kind == "after" or root.sharing == "suite"
        if tidies or not test.assertions or any(g.kind == "callback" for g in write.step.guards):
            continue
        if reason := why_restored(test, write, writes):
            yield Pass(f"`{test.name}` sets `{write.target}`, but {reason}", near_miss=True)
        else:
            message = f"`{write.target}` is changed and never restored, so later tests see it"
            yield Fail(write.step.span.first_line(), message, _RESTORE, tests=[test])


def _interference(tests: list[Test], changers: dict[Test, list[Change]]) -> Iterator[Verdict]:
    wanted = {change.shared.span for changes in changers.values() for change in changes}
    users: dict[object, list[Test]] = {}
    for test in tests:
        steps = (step for step in test.steps if _may_read(test, step, changers))
        for span in {one.span for one in values_in(steps) if shared_root(one) is one} & wanted:
            users.setdefault(span, []).append(test)
    for test, changes in changers.items():
        for shared in {change.shared.span: change.shared for change in changes}.values():
            mine = _on(shared, changes)
            tidied = any(one.undoes and one is not mine[0] for one in mine)
            if tidied or not mine[0].call.in_body:
                continue
            others = (one for one in users.get(shared.span, ()) if one.span != test.span)
            reader = next((o for o in others if not _resets(shared, mine, changers.get(o, []))), None)
            if reader is not None:
                yield _verdict(test, max(mine, key=lambda one: one.certain), reader)


def _may_read(test: Test, step: object, changers: dict[Test, list[Change]]) -> bool:
    """Only to add to a value is not to read it, and neither is to name it or to build it."""
    if isinstance(step, Call):
        writes = any(one.call is step and one.certain for one in changers.get(test, ()))
        return not writes and step.frame.root.sharing == "test" and step.frame.kind != "definition"
    return not isinstance(step, Binding)


def _on(shared: Value, changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.shared.span == shared.span]


def _resets(shared: Value, theirs: list[Change], changes: list[Change]) -> bool:
    """Whether a test empties the value, or sets for itself all that the other one set."""
    mine = _on(shared, changes)

    def slot(change: Change) -> object:
        call = change.call
        return call.args[0].literal if call.name == "[]=" else call.name[-1] == "=" and call.name

    slots = {slot(one) for one in mine} - {False}
    return any(one.call.name in ("clear", "replace") for one in mine) or all(
        slot(one) in slots for one in theirs
    )


def _verdict(test: Test, change: Change, reader: Test) -> Verdict:
    call = change.call
    name = call.span.text.split(".")[0].split("[")[0].split("<<")[0].strip()
    name = name if name not in ("self", "cls") else call.span.text.split(".")[1].split("[")[0]
    read = Related(reader.span, "another test that uses it")
    related = [
        Related(change.shared.span.first_line(), "made once here"),
        Related(reader.header.first_line(), "read by this test"),
    ]
    message = f"this changes `{name}`, which other tests share and read"
    fault = Fail(call.span.first_line(), message, _PER_TEST, related=related, tests=[test])
    if change.certain:
        return fault
    question = f"Does `{call.name}` change `{name}`, which another test reads?"
    return Unsure(question, fault, name, [Related(change.shared.span, "shared object"), read])


def _rebindings(tests: list[Test]) -> Iterator[Verdict]:
    """A module or class variable that one test assigns, and another reads without assigning it."""
    import re

    writers: dict[str, list[tuple[Test, Binding]]] = {}
    for test in tests:
        for one in test.bindings:
            if one.scope in ("shared", "global") and one.frame.root.kind != "definition":
                writers.setdefault(one.name, []).append((test, one))
    for name, writes in writers.items():
        if name.startswith("$") or not all(one.frame.kind == "body" for _, one in writes):
            continue
        use = rf"(?<![\w@]){re.escape(name)}\b"
        afresh = {t for t, one in writes if len(re.findall(use, one.span.text)) == 1 and "+=" not in one.span.text}
        readers = [t for t in tests if t not in afresh and t.body and re.search(use, t.body.text)]
        for test, one in dict(writes[::-1]).items():
            if reader := next((other for other in readers if other.span != test.span), None):
                message = f"this changes `{name}`, which other tests share and read"
                related = [Related(reader.header.first_line(), "read by this test")]
                yield Fail(one.span.first_line(), message, _PER_TEST, related=related, tests=[test])
