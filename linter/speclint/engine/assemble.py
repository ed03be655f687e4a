"""Each file's results, as one report."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TypeVar

from speclint.model.results import (
    FileResult,
    Finding,
    Problem,
    Report,
    Summary,
    TestRecord,
    Undecided,
)
from speclint.model.source import Location
from speclint.model.verdicts import SEVERITIES, FailOn

T = TypeVar("T")


def assemble(results: Sequence[FileResult], judge_passed: int = 0) -> Report:
    """Applies suppressions, then merges the copies of a finding that each of its tests holds."""
    results = with_unused_suppressions(results)
    every = [finding for result in results for finding in result.findings]
    findings = _unique(merged(found for found in every if not found.suppressed_by))
    hidden = {identity(found) for found in every if found.suppressed_by}
    cases = [
        case for result in results for case in result.undecided if not case.fault.suppressed_by
    ]
    checked = [result for result in results if not (result.problem or result.broken_helpers)]
    return Report(
        findings=tuple(findings),
        undecided=tuple(_merged_cases(cases)),
        problems=tuple(problems_in(results)),
        summary=Summary(
            files=len(checked),
            tests=len(distinct_tests(checked)),
            skills=sum(result.skill is not None for result in checked),
            plugin_files=sum(result.is_plugin_file for result in checked),
            suppressed=len(hidden.difference(map(identity, findings))),
            judge_passed=judge_passed,
        ),
    )


def written_tests(result: FileResult) -> list[TestRecord]:
    """Each test once, where it is written."""
    return [test for test in result.tests if not test.included_at]


def distinct_tests(results: Sequence[FileResult]) -> list[TestRecord]:
    """The tests written in these files, and once each, those that they inherit from elsewhere."""
    written = [test for result in results for test in written_tests(result)]
    places = {(test.path, test.line) for test in written}
    included = (test for result in results for test in result.tests[::-1] if test.included_at)
    inherited = {(test.path, test.line): test for test in included}
    return written + [test for place, test in inherited.items() if place not in places]


def problems_in(results: Sequence[FileResult]) -> list[Problem]:
    """The files that could not be checked, and the helpers that could not be read."""
    problems = [Problem(result.path, result.problem) for result in results if result.problem]
    reported = {result.path for result in results if result.problem or result.gap}
    helpers = Counter(helper for result in results for helper in result.broken_helpers)
    for (path, cause), count in helpers.items():
        if path not in reported:
            users = "the file that loads it" if count == 1 else f"{count:,} files that load it"
            problems.append(Problem(path, f"{cause}, so {users} could not be checked in full"))
    return sorted(problems)


def with_unused_suppressions(results: Iterable[FileResult]) -> list[FileResult]:
    """Turns each suppression that hides nothing into a finding."""
    return [
        result._replace(findings=(*result.findings, *_unused(result)), suppressions=())
        if result.suppressions
        else result
        for result in results
    ]


def _unused(result: FileResult) -> Iterator[Finding]:
    """One in a test that its rule asks about is in use: the answer may point at its line."""
    undecided = [*result.set_aside, *(case.fault for case in result.undecided)]
    faults = [*result.findings, *undecided]
    used = {(place, fault.rule) for fault in faults for place in fault.suppressed_by}
    whole_file = () if result.tests else (None,)  # a skill is asked about as a whole
    asked = {(index, fault.rule) for fault in undecided for index in fault.subjects or whole_file}
    for place, rule, finding in result.suppressions:
        is_asked = any((index, rule) in asked for index in finding.subjects or (None,))
        if (place, rule) not in used and not is_asked:
            yield finding


def merged(findings: Iterable[Finding]) -> list[Finding]:
    return [_joined(copies) for copies in _grouped(findings, identity)]


def fails(report: Report, fail_on: FailOn) -> bool:
    if fail_on == "undecided":
        return bool(report.undecided) or fails(report, "warning")
    threshold = SEVERITIES.index(fail_on)
    return any(SEVERITIES.index(finding.severity) >= threshold for finding in report.findings)


def identity(finding: Finding) -> tuple[Location, str, str]:
    """Equal for the copies of one finding."""
    return finding.location, finding.rule, finding.message


def _grouped(items: Iterable[T], key: Callable[[T], tuple[object, ...]]) -> Iterator[list[T]]:
    groups: dict[tuple[object, ...], list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return (groups[name] for name in sorted(groups))


def _joined(copies: Sequence[Finding]) -> Finding:
    if len(copies) == 1:
        return copies[0]
    worst = max(
        copies, key=lambda copy: (copy.decided_by == "rule", SEVERITIES.index(copy.severity))
    )
    return worst._replace(
        related=tuple(dict.fromkeys(note for copy in copies for note in copy.related)),
        affects=tuple(sorted({t[:2]: t for copy in copies for t in copy.affects}.values())),
    )


def _merged_cases(cases: Iterable[Undecided]) -> Iterator[Undecided]:
    for copies in _grouped(cases, lambda case: (case.fault.location, case.fault.rule, case.text)):
        yield copies[0]._replace(fault=_joined([case.fault for case in copies]))


def _unique(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Equal evidence in equally named tests is told apart by its order in the file."""
    seen: Counter[str] = Counter()
    for finding in findings:
        earlier = seen[finding.fingerprint]
        seen[finding.fingerprint] += 1
        if earlier:
            digest = sha256(f"{finding.fingerprint}:{earlier}".encode()).hexdigest()
            finding = finding._replace(fingerprint=digest[: len(finding.fingerprint)])
        yield finding
