"""State of the process that a test sets and nothing restores."""

from collections.abc import Iterator, Sequence

from speclint import (
    Call,
    Fail,
    Pass,
    ProductionCode,
    Related,
    SuiteSetup,
    Test,
    Unsure,
    Verdict,
)
from speclint_rules.smell._shared.steps import own_steps, terms_in, values_in
from speclint_rules.smell._shared.words import words

from .readers import always_runs, pinned_values, runs_unread_cleanup
from .writes import Write, is_for_its_own_use, is_read_of, why_restored, write_by

_HELP = "Stub it for this test alone, or restore it in a hook that always runs"


def leaks(tests: Sequence[Test]) -> Iterator[Verdict]:
    """Yields one verdict for each leaking statement, however many tests run it."""
    writes = _writes_of(tests)
    leaking: dict[object, tuple[Write, list[Test]]] = {}
    for test in tests:
        own = [write for write in writes[test] if is_for_its_own_use(test, write)]
        for index, write in enumerate(own):
            if any(earlier.overlaps(write) for earlier in own[:index]):
                continue
            if reason := why_restored(test, write, writes[test]):
                yield Pass(f"`{test.name}` sets `{write.target}`, but {reason}", near_miss=True)
            else:
                leaking.setdefault((write.step.span, write.target), (write, []))[1].append(test)
    for write, writers in leaking.values():
        exposed = [test for test in tests if not any(map(write.may_be_undone_by, writes[test]))]
        yield from _verdict(write, writers, exposed)


def _writes_of(tests: Sequence[Test]) -> dict[Test, list[Write]]:
    # The tests of a group share the steps of its hooks.
    takers = {step: test for test in tests for step in test.steps}
    known = {step: write for step, test in takers.items() if (write := write_by(test, step))}
    return {test: [known[step] for step in test.steps if step in known] for test in tests}


def _verdict(write: Write, writers: list[Test], exposed: list[Test]) -> Iterator[Verdict]:
    """`exposed` are the tests that do not set the same state themselves."""
    span, target = write.step.span.first_line(), write.target
    message = f"`{target}` is changed and never restored, so later tests see it"
    fault = Fail(span, message, _HELP, tests=writers, kind="leak")
    checkers = (test for test in exposed if any(is_read_of(v, write) for v in pinned_values(test)))
    checker = next(checkers, None)
    if checker and _is_certain(writers[0], write) and not runs_unread_cleanup(checker):
        related = [Related(checker.header.first_line(), "this test checks it, and never sets it")]
        yield fault._replace(related=related, kind="leak-is-read")
        return
    reader = checker or _likeliest_reader(write, writers[0], exposed)
    if reader is None and writers[0].file.facts(SuiteSetup).isolates_files():
        return  # no test that could see the change has anything to do with it
    if checker or not _is_blank(write):  # a blank value is nearly always a reset
        evidence = [Related(reader.span, "a test that may see the change")] if reader else []
        question = f"Which other test passes or fails because `{target}` keeps this value?"
        yield Unsure(question, fault, target, evidence)


def _likeliest_reader(write: Write, writer: Test, exposed: list[Test]) -> Test | None:
    """Returns a test that names the state, or else one that runs the same production code."""
    wanted = set(words(write.key or write.holder))
    run = {call.name for call in writer.calls if call.in_body and call.callee == "production"}

    def closeness(test: Test) -> tuple[bool, int]:
        steps = own_steps(test)
        names_it = any(wanted <= set(words(term)) for term in terms_in(steps))
        return names_it, len(run & {value.name for value in values_in(steps)})

    nearby = sorted(exposed, key=lambda test: abs(test.line - writer.line))[:20]
    best = max(nearby, key=closeness, default=None)
    return best if best and any(closeness(best)) else None


def _is_blank(write: Write) -> bool:
    value = write.value
    if value is None or value.origin != "literal":
        return False
    return not value.args and value.literal in (None, "")


def _is_certain(test: Test, write: Write) -> bool:
    """Returns whether the test leaves a value of its own, and nothing unread can take it back."""
    step, value, facts = write.step, write.value, test.file.facts
    if value is None or value.origin not in ("literal", "double") or _is_blank(write):
        return False
    if step.frame.kind == "helper" or not always_runs(step) or runs_unread_cleanup(test):
        return False
    if facts(SuiteSetup).mentions(write.key or write.holder):
        return False
    if write.holder in test.file.vocabulary["environments"]:
        return not facts(SuiteSetup).may_reset_environment()
    production = facts(ProductionCode)
    if value.form == "literal" and production.gives(write.key or write.holder, str(value.literal)):
        return False  # it may be the default
    # A setter with code of its own may save to a store that each test renews.
    return not isinstance(step, Call) or production.is_plain_attribute(write.key)
