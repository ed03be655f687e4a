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
from speclint.model.verdicts import SEVERITIES, Severity

T = TypeVar("T")


def assemble(results: Sequence[FileResult], judge_passed: int = 0) -> Report:
    """Applies suppressions, then merges the copies of a finding that each of its tests holds."""
    results = with_unused_suppressions(results)
    every = [finding for result in results for finding in result.findings]
    findings = _unique(merged(one for one in every if not one.suppressed_by))
    hidden = {identity(one) for one in every if one.suppressed_by}
    cases = [case for one in results for case in one.undecided if not case.fault.suppressed_by]
    checked = [result for result in results if not result.problem]
    return Report(
        findings=tuple(findings),
        undecided=tuple(_merged_cases(cases)),
        problems=tuple(Problem(one.path, one.problem) for one in results if one.problem),
        summary=Summary(
            files=len(checked),
            tests=sum(result.unlisted or len(written_tests(result)) for result in checked),
            skills=sum(result.skill is not None for result in checked),
            suppressed=len(hidden.difference(map(identity, findings))),
            judge_passed=judge_passed,
        ),
    )


def written_tests(result: FileResult) -> list[TestRecord]:
    """Each test once, where it is written."""
    return [test for test in result.tests if not test.included_at]


def with_unused_suppressions(results: Iterable[FileResult]) -> list[FileResult]:
    """Turns each suppression that hides neither a finding nor an open question into a finding."""
    settled = []
    for result in results:
        if result.suppressions:
            faults = [*result.findings, *(case.fault for case in result.undecided)]
            used = {(place, fault.rule) for fault in faults for place in fault.suppressed_by}
            unused = [one.finding for one in result.suppressions if one[:2] not in used]
            result = result._replace(findings=(*result.findings, *unused), suppressions=())
        settled.append(result)
    return settled


def merged(findings: Iterable[Finding]) -> list[Finding]:
    return [_joined(copies) for copies in _grouped(findings, identity)]


def fails(findings: Iterable[Finding], fail_on: Severity) -> bool:
    threshold = SEVERITIES.index(fail_on)
    return any(SEVERITIES.index(finding.severity) >= threshold for finding in findings)


def identity(finding: Finding) -> tuple[object, ...]:
    """Equal for the copies of one finding."""
    return finding.location, finding.rule, finding.message


def _grouped(items: Iterable[T], key: Callable[[T], tuple[object, ...]]) -> Iterator[list[T]]:
    groups: dict[tuple[object, ...], list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return (groups[identity] for identity in sorted(groups))


def _joined(copies: Sequence[Finding]) -> Finding:
    if len(copies) == 1:
        return copies[0]
    worst = max(copies, key=lambda one: (one.decided_by == "rule", SEVERITIES.index(one.severity)))
    return worst._replace(
        related=tuple(dict.fromkeys(note for one in copies for note in one.related)),
        affects=tuple(sorted({t[:2]: t for one in copies for t in one.affects}.values())),
    )


def _merged_cases(cases: Iterable[Undecided]) -> Iterator[Undecided]:
    for copies in _grouped(cases, lambda case: (*identity(case.fault)[:2], case.text)):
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
