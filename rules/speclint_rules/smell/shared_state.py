import re
from collections.abc import Iterable, Iterator, Mapping

from speclint import (
    Call,
    Criteria,
    Fail,
    Pass,
    Related,
    Rule,
    Sample,
    Span,
    Test,
    TestFile,
    Unsure,
    Verdict,
    Verdicts,
)

from ._leaks import Write, is_own_doing, why_restored, write_by
from ._plain_leaks import is_plain_leak, is_set_afresh
from ._sharing import (
    Change,
    change_by,
    interference,
    is_renewed,
    may_start_afresh,
    rebindings,
    shared_root,
)

_A_SEQUENCE = r"(?i)\bin (?:order|sequence)\b|sequential|\bshar\w+ (?:\w+ )?state"
_PER_TEST = "Build it afresh for each test, in its setup or in the test itself"
_RESTORE = "Stub it for this test alone, or restore it in a hook that always runs"
_SAMPLE = """from shop import Catalogue

catalogue = Catalogue()

def test_first():
    catalogue.{}("tea")
    assert catalogue.is_open()

def test_second():
    assert catalogue.names() == []
"""


class SharedState(Rule):
    """One test changes state that others depend on.

    ## What it does

    Reports a list, hash or variable that is made once for a module, class or group, when one test
    changes it and another reads it. Also reports an environment variable, a global or an attribute
    of a production class that a test sets and nothing restores.

    It asks, and does not report, when:

    - the new value may be a reset or a setup: nil, empty, computed, the default, a stored
      setting, or a dummy credential in a hook;
    - each test of a group sets its own value;
    - a helper or a fixture makes the change, or it is made to an object and not a collection;
    - the class's docstring says that its tests run in order and hand a value on;
    - the test that reads the value calls something named like `reset`;
    - something may undo it: a block or a decorator around it, a hook or a helper file that works
      on the same thing, or dotenv 3, which restores `ENV` after each test.

    ## Why it matters

    The result then depends on which tests ran before. Such a suite passes in one order and fails
    in another, or alone, or in parallel.

    ## Look-alikes

    Values that are only read, or are built for each test, are fine. So is a change that is stubbed,
    or restored by the test, a hook or a fixture. None of these holds for a reported change.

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
        "This test calls a method on an object that several tests share, or sets state that "
        "outlives it. Fail if that leaves a change which another test could notice. Pass if it "
        "only reads, gives a new object, changes what other tests ignore, or puts the state back "
        "to its default or to a saved value.",
        (
            Sample("fail", "tests/test_catalogue.py", _SAMPLE.format("add")),
            Sample("pass", "tests/test_catalogue.py", _SAMPLE.format("record_to_syslog")),
        ),
    )

    def check_file(self, file: TestFile) -> Verdicts:
        tests = [test for test in file.tests if test.state == "runs"]
        changers: dict[Test, list[Change]] = {}
        writers: dict[Test, list[Write]] = {}
        known: dict[Call, Write | None] = {}
        # A hook's calls come again in each of its tests, so each is looked at once.
        every = set[Call]().union(*[test.calls for test in tests])
        mutators = file.vocabulary["mutators"]
        suspects = {call for call in every if call.receiver and _may_change(call, mutators)}
        own = {call for call in suspects if not call.frame.root.everywhere}
        for test in tests:
            writes, changes = _effects(test, filter(own.__contains__, test.calls), known)
            if writes:  # only now does it matter what the suite's hooks put back
                writers[test] = _effects(test, filter(suspects.__contains__, test.calls), known)[0]
            if changes:
                changers[test] = changes
        for test in writers:
            yield from _leaks(test, writers)
        for test, change, reader in interference(tests, changers) if changers else ():
            yield _shared(test, change, reader)
        for test, binding, reader in rebindings(tests):
            fault = _fault(test, binding.span, binding.name, reader)
            if test.group and re.search(_A_SEQUENCE, test.group.docstring):
                yield Unsure(
                    f"Are these tests meant to hand `{binding.name}` on?", fault, binding.name
                )
            else:
                yield fault


def _effects(
    test: Test, calls: Iterable[Call], known: dict[Call, Write | None]
) -> tuple[list[Write], list[Change]]:
    """Its writes to the state of the process, and to values that are made once for many tests."""
    mutators = test.file.vocabulary["mutators"]
    writes = [Write(one, one.name, "") for one in test.bindings if one.name[:1] == "$"]
    changes: list[Change] = []
    for call in calls:
        mutates = call.name in mutators or _is_setter(call.name)
        if call.receiver and (shared := shared_root(call.receiver)):
            changes += filter(None, [change_by(test, call, shared, mutates)])
        elif mutates:
            if call not in known:
                known[call] = write_by(test, call)
            if write := known[call]:
                writes.append(write)
    return writes, changes


def _may_change(call: Call, mutators: frozenset[str]) -> bool:
    if call.name in mutators or ("=" in call.name and _is_setter(call.name)):
        return True
    root = (call.receiver or call).context.frame.root
    return root.kind == "definition" or root.sharing != "test"


def _is_setter(name: str) -> bool:
    return name[-1:] == "=" and name[-2:-1] not in "=!<>"


def _leaks(test: Test, writers: Mapping[Test, list[Write]]) -> Iterator[Verdict]:
    writes = writers[test]
    own = [write for write in writes if is_own_doing(test, write)]
    for write in {write.target: write for write in reversed(own)}.values():
        if any(f"{write.holder}.".startswith(f"{other.target}.") for other in own if other.key):
            continue  # it is part of something that the test has replaced as a whole
        if reason := why_restored(test, write, writes):
            yield Pass(f"`{test.name}` sets `{write.target}`, but {reason}", near_miss=True)
        else:
            message = f"`{write.target}` is changed and never restored, so later tests see it"
            fault = Fail(write.step.span.first_line(), message, _RESTORE, tests=[test])
            question = f"Does this leave `{write.target}` other than later tests expect it?"
            is_sure = is_plain_leak(test, write) and not is_set_afresh(test, write, writers)
            yield fault if is_sure else Unsure(question, fault, write.target)


def _shared(test: Test, change: Change, reader: Test) -> Verdict:
    call, made = change.call, change.shared.span
    spelt = re.match(r"(?:self\.|cls\.)?([\w@]+)", call.span.text)
    name = spelt[1] if spelt else made.brief(30)
    fault = _fault(test, call.span, name, reader, Related(made.first_line(), "made once here"))
    if is_renewed(test, name):
        return Pass(f"`{test.name}` changes `{name}`, but a hook renews it", near_miss=True)
    if change.certain and call.frame.kind == "body" and not may_start_afresh(reader):
        return fault
    evidence = [Related(made, "shared object"), Related(reader.span, "another test that uses it")]
    question = f"Does `{call.name}` change `{name}`, which another test reads?"
    return Unsure(question, fault, name, evidence)


def _fault(test: Test, span: Span, name: str, reader: Test, *others: Related) -> Fail:
    message = f"This changes `{name}`, which other tests share and read"
    related = [*others, Related(reader.header.first_line(), "read by this test")]
    return Fail(span.first_line(), message, _PER_TEST, related=related, tests=[test])
