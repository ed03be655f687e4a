from collections.abc import Iterator, Sequence
from functools import cache

from speclint import (
    Call,
    Criteria,
    Fail,
    FileSummary,
    Kind,
    Pass,
    Sample,
    SuiteFault,
    SuiteRule,
    Test,
    TestFile,
    Unsure,
    Verdicts,
    has_role,
)

from ._shared.steps import own_calls, own_steps, values_in
from ._shared.words import words

_KINDS = {"process-calls": "subprocess", "socket-calls": "socket", "browser-calls": "browser"}
_MOVE_DOWN = "Move these tests to the unit tier, where they run more often"
_SAMPLE = """import subprocess
from tool import {0}

def test_end_to_end():
    assert subprocess.run(["tool", "3"]).returncode == 0

def test_one():
    assert {0}(1) == 2

def test_two():
    assert {0}(2) == 4
"""


class WrongLevel(SuiteRule):
    """A test lives in the wrong tier for what it touches.

    ## What it does

    In a unit tier, reports a test that starts a real subprocess, socket or browser, directly or
    through a helper. In an integration tier, asks about a file in which most tests show no sign of
    touching anything outside the process.

    Tiers come from folder names, from markers, and from `[tiers]` in the config. If a suite has an
    integration tier and no unit tier, `audit` also asks about such calls outside that tier.

    ## Why it matters

    People expect unit tests to be quick and to run anywhere, and run integration tests less often.
    A test in the wrong tier makes the first slow and flaky, or gives its warning late.

    ## Look-alikes

    A suite with no tier convention is left alone, and so is I/O that is stubbed.

    ## Example

    ```python title="tests/unit/test_version.py"
    import subprocess

    def test_prints_its_version():
        assert subprocess.check_output(["tool", "--version"]) == b"1.0"
    ```

    ## Better

    ```python title="tests/integration/test_version.py"
    import subprocess

    def test_prints_its_version():
        assert subprocess.check_output(["tool", "--version"]) == b"1.0"
    ```
    """

    slug = "wrong-level"
    kinds = (
        Kind("io-in-unit", "A unit test opens a real subprocess, socket or browser."),
        Kind("no-io", "Integration tests seem to stay inside the process.", "question"),
        Kind("io-outside-tier", "In `audit`: real I/O outside the integration tier.", "question"),
    )
    criteria = Criteria(
        1,
        "A file mixes tests that leave the process with tests that seem not to, or leaves the "
        "process from outside the integration tier. Fail if some of its tests plainly belong in "
        "the other tier. Pass if the code that they call reaches a database, the network or the "
        "disk, or if the placing is deliberate.",
        (
            Sample("fail", "tests/integration/test_tool.py", _SAMPLE.format("double")),
            Sample(
                "pass", "tests/integration/test_tool.py", _SAMPLE.format("rows_in_live_postgres")
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        if _tier(test) != "unit":
            return ()
        for call, kind in _escapes(test):
            if _is_stubbed(test, call):
                return (Pass(f"its {kind} is stubbed", near_miss=True),)
            help = "Move the test to the integration tier, or stub the call"
            message = f"A unit test opens a real {kind}"
            return (Fail(call.entry_span.first_line(), message, help, kind="io-in-unit"),)
        return ()

    def check_file(self, file: TestFile) -> Verdicts:
        tests = [
            test for test in file.tests if test.state == "runs" and _tier(test) == "integration"
        ]
        inside = [test for test in tests if not _may_leave(test)]
        if inside and len(inside) * 2 >= len(tests):
            message = f"{len(inside)} of these {len(tests)} integration tests stay in the process"
            fault = Fail(file.first_line, message, _MOVE_DOWN, kind="no-io")
            yield Unsure("Do some of this file's tests belong in the unit tier?", fault)

    def summarise_file(self, file: TestFile) -> object:
        untiered = (test for test in file.tests if test.state == "runs" and not _tier(test))
        real = (k for t in untiered for c, k in _escapes(t) if not _is_stubbed(t, c))
        return next((kind for kind in real if kind != "browser"), None)

    def check_suite(self, files: Sequence[FileSummary]) -> Iterator[SuiteFault]:
        if {file.tier for file in files} == {None, "integration"}:
            for file in (file for file in files if file.facts):
                message = f"This file opens a real {file.facts} outside the integration tier"
                question = f"It opens a real {file.facts}. Does it belong in the integration tier?"
                help = "Move those tests there"
                yield SuiteFault(file, message, help, (), question, "io-outside-tier")


def _tier(test: Test) -> str | None:
    """Returns its tier. A test's own marker wins over its folder."""
    if not {"integration", "e2e", "system"}.isdisjoint(test.metadata):
        return "integration"
    return "unit" if "unit" in test.metadata else test.file.tier


def _escapes(test: Test) -> Iterator[tuple[Call, str]]:
    known = _by_method(*(test.file.vocabulary[key] for key in _KINDS))
    for call in test.calls:
        owner = call.receiver
        if call.name not in known and (owner is None or owner.name not in known):
            continue
        if (owner is not None and owner.form != "constant") or call.context.frame.root.everywhere:
            continue
        names = (f"{owner.name}.{call.name}", f"{owner.name}.*") if owner else (call.name,)
        for key, kind in _KINDS.items():
            if not test.file.vocabulary[key].isdisjoint(names):
                yield call, kind


@cache
def _by_method(*lists: frozenset[str]) -> frozenset[str]:
    """Returns the method of each entry, or its owner if any method counts."""
    parts = (entry.rpartition(".") for entries in lists for entry in entries)
    return frozenset(owner if method == "*" else method for owner, _, method in parts)


def _is_stubbed(test: Test, call: Call) -> bool:
    owner = call.receiver.name if call.receiver else ""
    vocabulary = test.file.vocabulary
    for double in test.doubles:
        method = double.method.rpartition(".")[2]
        is_http = double.kind == "http" and f"{owner}.{call.name}" in vocabulary["socket-calls"]
        if is_http or method in (call.name, owner):
            return True
    names = [*test.metadata, *(decorator.name for decorator in test.decorators)]
    names += [binding.name for binding in test.bindings if binding.scope == "fixture"]
    names += [value.name for value in values_in(own_steps(test)) if value.literal is None]
    return not vocabulary["interceptors"].isdisjoint([*names, *words(" ".join(names))])


def _may_leave(test: Test) -> bool:
    """Returns whether it shows any sign of I/O, or runs set-up that was not read."""
    if test.requests or any(_escapes(test)) or test.metadata.get("type"):
        return True
    if any(group.bases for group in test.groups):
        return True
    if any(b.scope == "fixture" and b.value.form == "unknown" for b in test.bindings):
        return True
    calls = own_calls(test)
    return not calls or any(
        call.callee == "unresolved"
        or call.origin in ("record", "response", "file")
        or has_role(call, "query", "file-read", "file-write")
        for call in calls
    )
