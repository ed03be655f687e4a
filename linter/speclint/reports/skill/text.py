"""The reports of `speclint skill`, as lines of text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from speclint.model.skill_tests import (
    EVIDENCE_FOLDER,
    CaseReport,
    CategoryReport,
    CoverageRow,
    NextStep,
    SkillCheck,
    SpecCoverage,
    SpecReport,
    StaticReport,
    count,
    percentage,
)
from speclint.reports.text import plural, terminal, width

HOUSE_STYLE = (
    "These checks are one studio's house style, and no host requires them. "
    "For faults that stop a skill from working, run `speclint check`."
)
_WHERE_DATES_COME_FROM = (
    f"Dates come from the catalog's `last_*` fields and the evidence files in {EVIDENCE_FOLDER}/;",
    "`never` means that neither has one. A run is recorded only if `spec` or `category` writes",
    "its evidence. A result is `stale` if its skill has changed since.",
)


def joined(lines: Iterable[str]) -> str:
    return "".join(f"{terminal(line.rstrip())}\n" for line in lines)


def next_line(step: NextStep) -> str:
    return f"Next: run `{step.command}` {step.purpose}."


def static(report: StaticReport) -> Iterator[str]:
    yield from (f"=== Skill Static Check: ${report.skill.name} ===", "")
    for number, check in enumerate(report.checks, 1):
        reason = f" ({check.reason})" if check.reason else ""
        yield f"Check {number} — {check.title}: {check.result}{reason}"
        for finding in check.findings:
            yield from (f"  {n.message}" for n in finding.related if finding.decided_by == "judge")
    yield from ("", f"Verdict: {report.verdict} ({_tally(report.checks)})")
    faults = [
        check for result in ("FAIL", "WARN") for check in report.checks if check.result == result
    ]
    remedies = [f"{check.remedy}." for check in faults]
    idle = "No change is needed." if report.result == "PASS" else "Settle the undecided checks."
    yield f"Recommended: {remedies[0] if remedies else idle}"
    yield from (f"             {remedy}" for remedy in remedies[1:])


def static_table(reports: Sequence[StaticReport]) -> Iterator[str]:
    yield from (f"=== Skill Static Check: All {len(reports)} Skills ===", "")
    rows = [(report.skill.name, report.verdict, _issues(report)) for report in reports]
    yield from _table(("Skill", "Result", "Issues"), rows)
    verdicts = Counter(report.verdict for report in reports)
    counts = [
        f"{verdicts[verdict]} {verdict}" for verdict in ("COMPLIANT", "WARNINGS", "NON-COMPLIANT")
    ]
    counts += [f"{verdicts['UNDECIDED']} UNDECIDED"] if verdicts["UNDECIDED"] else []
    checks = [check for report in reports for check in report.checks]
    yield from ("", f"Summary: {', '.join(counts)}")
    yield f"Aggregate Verdict: {count(checks, 'WARN')} WARNINGS / {count(checks, 'FAIL')} FAILURES"


def _issues(report: StaticReport) -> str:
    numbered = enumerate(report.checks, 1)
    return "; ".join(
        f"Check {n}: {check.title} ({check.result})"
        for n, check in numbered
        if check.result != "PASS"
    )


def spec(report: SpecReport, date: str) -> Iterator[str]:
    yield f"=== Skill Spec Test: ${report.skill.name} ==="
    yield from (f"Date: {date}", f"Spec: {report.spec}", "")
    for result in report.cases:
        case = result.case
        yield f"Case {case.number}: {case.title}"
        yield f"  Fixture: {'; '.join(case.fixture) or 'none'}"
        yield from [f"  Input: {'; '.join(case.input)}"] if case.input else ()
        yield "  Assertions:" if result.checks else "  Assertions: the case has none"
        yield from _marked(result.checks, "    ")
        yield from (f"  Case Verdict: {result.result}", "")
    yield "Protocol Compliance:"
    yield from _marked(report.protocol, "  ")
    counts = f"{_case_tally(report.cases)}; protocol: {_tally(report.protocol)}"
    yield from ("", f"Overall Verdict: {report.result} ({counts})")


def _marked(checks: Sequence[SkillCheck], indent: str) -> Iterator[str]:
    for check in checks:
        yield f"{indent}[{check.result}] {check.title}"
        if check.result != "PASS" and check.reason != "no judge":
            yield f"{indent}  Reason: {_quoting(check)}"


def category(report: CategoryReport) -> Iterator[str]:
    yield from (f"=== Skill Category Check: ${report.skill.name} ({report.category}) ===", "")
    for check in report.checks:
        yield f"Metric {check.id} — {check.title}: {check.result}"
        if check.result in ("FAIL", "WARN"):
            yield f"  Gap: {_quoting(check)}"
        elif check.result == "UNDECIDED" and check.reason != "no judge":
            yield f"  Reason: {check.reason}"
    yield from ("", f"Verdict: {report.result} ({_tally(report.checks)})")
    gaps = [
        f"{check.id}: {check.remedy}" for check in report.checks if check.result in ("FAIL", "WARN")
    ]
    idle = "No change is needed." if report.result == "PASS" else "Settle the undecided metrics."
    yield f"Fix: {f'Meet {gaps[0]}' if gaps else idle}"
    yield from (f"     Meet {gap}" for gap in gaps[1:])


def category_summary(reports: Sequence[CategoryReport], passed_over: int) -> str:
    results = Counter(report.result for report in reports)
    counts = ", ".join(
        f"{results[result]} {result}" for result in ("PASS", "WARN", "FAIL", "UNDECIDED")
    )
    rest = f"; passed over {plural(passed_over, 'skill')} with no category" if passed_over else ""
    return f"Summary: {counts}{rest}"


def audit(coverage: SpecCoverage, date: str) -> Iterator[str]:
    skills, agents = coverage.skills, coverage.agents
    yield from ("=== Skill Test Coverage Audit ===", f"Date: {date}")
    absent = "no catalog.yaml was found that lists skills, so none has a spec, category or priority"
    yield from (f"Catalog: {coverage.catalog or absent}", "", f"SKILLS ({len(skills)} total)")
    never = (
        f"Never {mode} tested: {coverage.never(mode)}" for mode in ("static", "category", "spec")
    )
    yield from (" | ".join([f"Specs written: {_share(skills)}", *never]), "")
    dates = ("Last Static", "Result", "Last Category", "Result", "Last Spec", "Result")
    rows = [
        (*_cells(row, "static", "category", "spec"), row.entry.priority or "—") for row in skills
    ]
    yield from _table(("Skill", "Category", "Has Spec", *dates, "Priority"), rows)
    yield from ("", *_WHERE_DATES_COME_FROM)
    yield from ("", f"AGENTS ({len(agents)} total)")
    if agents:
        untested = sum(not row.entry.last_spec for row in agents)
        yield from (f"Agent specs written: {_share(agents)} | Never spec tested: {untested}", "")
        header = ("Agent", "Category", "Has Spec", *dates[-2:])
        yield from _table(header, [_cells(row, "spec") for row in agents])
    yield from ("", "Top 5 Priority Gaps (critical and high priority skills with no spec):")
    gaps = enumerate(coverage.gaps, 1)
    yield from [f"  {n}. {row.entry.name} ({row.entry.priority})" for n, row in gaps] or ["  none"]
    yield ""
    for noun, listed in (("Skill", skills), ("Agent", agents)):
        written = sum(row.has_spec for row in listed)
        yield f"{noun} coverage: {written}/{len(listed)} specs ({percentage(listed)}%)"


def _share(rows: Sequence[CoverageRow]) -> str:
    return f"{sum(row.has_spec for row in rows)} ({percentage(rows)}%)"


def _cells(row: CoverageRow, *modes: str) -> list[str]:
    entry = row.entry
    cells = [entry.name, entry.category or "—", "YES" if row.has_spec else "NO"]
    for mode in modes:
        cells += [
            getattr(entry, f"last_{mode}") or "never",
            (getattr(entry, f"last_{mode}_result") or "—") + " (stale)" * (mode in row.stale),
        ]
    return cells


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    table = [[terminal(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]
    widths[-1] = width(header[-1])
    lines = [
        " | ".join(
            cell + " " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)
        )
        for row in table
    ]
    yield from (lines[0], "-|-".join("-" * size for size in widths), *lines[1:])


def _quoting(check: SkillCheck) -> str:
    reason = check.reason[:1].upper() + check.reason[1:]
    return f'{reason.removesuffix(".")}. The skill says: "{check.quote}"' if check.quote else reason


def _tally(checks: Sequence[SkillCheck]) -> str:
    counts = [plural(count(checks, "WARN"), "warning"), plural(count(checks, "FAIL"), "failure")]
    undecided = count(checks, "UNDECIDED")
    return ", ".join([*counts, f"{undecided} undecided"] if undecided else counts)


def _case_tally(cases: Sequence[CaseReport]) -> str:
    passed, partial, failed = count(cases, "PASS"), count(cases, "PARTIAL"), count(cases, "FAIL")
    counts = f"{passed} passed, {partial} partial, {failed} failed"
    undecided = count(cases, "UNDECIDED")
    return f"{plural(len(cases), 'case')}: {counts}" + (
        f", {undecided} undecided" if undecided else ""
    )
