"""Finds the tests of a file that are the same test."""

from collections.abc import Callable, Hashable, Iterable

from speclint import Fail, Related, Test, TestFile, TestSummary, Unsure, identity_of
from speclint_rules.smell._shared.steps import has_own_base, own_calls


def twins_in(file: TestFile) -> list[list[Test]]:
    """Returns each set of equal tests, in the order written."""
    # An identity costs a walk of the syntax, so only tests with equal outlines get one.
    candidates = _repeated(filter(is_comparable, file.tests), _outline)
    return [twins for tests in candidates for twins in _repeated(tests, identity_of)]


def is_comparable(test: Test) -> bool:
    """Returns whether it runs here and does something. Placeholders are alike by nature."""
    if test.state != "runs" or test.included_at or test.never_runs or test.body is None:
        return False
    if test.assertions:
        return any(c.actual is None or c.actual.literal is not True for c in test.assertions)
    return any(call.in_body for call in test.calls) and not (test.is_method and has_own_base(test))


def ask_about(copy: Test, first: Test) -> Unsure:
    message, help, question = wording(copy, first, f"line {first.line}")
    related = [Related(first.header.first_line(), "the same test")]
    fault = Fail(copy.header.first_line(), message, help, "", related, tests=[copy], kind="twin")
    headers = [Related(group.header, "a group of its twin") for group in first.groups]
    shared = {frame.span for frame in copy.reaches}
    setup = [Related(f.span, "setup of its twin") for f in first.reaches if f.span not in shared]
    return Unsure(question, fault, "twin", [*headers, *setup, Related(first.span, "its twin")])


def wording(copy: Test | TestSummary, first: Test | TestSummary, place: str) -> tuple[str, ...]:
    """Returns the message, the help and the question for a pair of twins."""
    name = first.name if first.title == copy.title else first.title or first.name
    return (
        f"This test has the same setup, calls and assertions as `{name}`, at {place}",
        "Make each test do what its title says, or delete one of the two",
        f"It does exactly what `{first.name}` does. Does either title name a case that is not "
        "run, and which bug gets through?",
    )


def _outline(test: Test) -> Hashable:
    """Returns some facts that twins share, and that cost little to gather."""
    calls = own_calls(test)
    given = [value for call in calls for value in (*call.args, *call.keywords.values())]
    given += [value for check in test.assertions for value in (*check.expected, *check.chain)]
    given += [value for row in test.parameter_sets[:1] for value in row.values()]
    given += [item for value in given if value.form != "call" for item in value.args]
    facts: list[Hashable] = [group for group in test.groups if group.kind != "group"]
    facts += [(check.matcher, check.negated) for check in test.assertions]
    facts += [call.name for call in calls]
    return *facts, *[value.name if value.form == "constant" else value.literal for value in given]


def _repeated(tests: Iterable[Test], key: Callable[[Test], Hashable]) -> list[list[Test]]:
    buckets: dict[Hashable, list[Test]] = {}
    for test in tests:
        buckets.setdefault(key(test), []).append(test)
    return [bucket for bucket in buckets.values() if len(bucket) > 1]
