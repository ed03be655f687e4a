"""The totals that end a report, in sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from speclint.model.results import Finding, PassedOver, ProposedFix, Report
from speclint.model.verdicts import SEVERITIES
from speclint.reports import Context
from speclint.reports.text import plural


class RuleCount(NamedTuple):
    rule: str
    findings: int
    fixable: int
    undecided: int


def by_rule(report: Report) -> list[RuleCount]:
    """The busiest rule first."""
    found = Counter(finding.rule for finding in report.findings)
    fixable = Counter(finding.rule for finding in report.findings if finding.fix)
    asked = Counter(case.fault.rule for case in report.undecided)
    rules = sorted({*found, *asked}, key=lambda rule: (-found[rule], -asked[rule], rule))
    return [RuleCount(rule, found[rule], fixable[rule], asked[rule]) for rule in rules]


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))


def sentences(report: Report, context: Context) -> list[str]:
    return [*totals(report, context), *undecided(report, context)]


def totals(report: Report, context: Context) -> list[str]:
    lines = [
        f"Fixed {plural(context.fixed, 'finding')}." if context.fixed else "",
        _headline(report),
        *passed_over(report.passed_over),
        _hidden(report),
        _mended(report.summary.baseline_fixed),
        _fixable(report, context),
    ]
    if report.problems:
        files = len({problem.path for problem in report.problems})
        lines.append(f"{plural(files, 'file')} could not be checked in full.")
    return [line for line in lines if line]


def passed_over(groups: Sequence[PassedOver]) -> list[str]:
    total = plural(sum(group.files for group in groups), "test file")
    if len(groups) > 1:
        return [f"Passed over {total}: {'; '.join(f'{n:,} {reason}' for reason, n in groups)}."]
    return [f"Passed over {total} {group.reason}." for group in groups]


def undecided(report: Report, context: Context) -> list[str]:
    """What is open, and how to settle it."""
    outcome = "failing the run" if context.undecided_fails else "neither passed nor failed"
    unassessed = [f"{plural(n, 'test')} for `{rule}`" for rule, n in report.unassessed.items()]
    lines = [f"{_series(unassessed)} not assessed, since that takes a reader"] if unassessed else []
    if report.doubts:
        lines.append(f"{plural(len(report.doubts), 'undecided case')}, {outcome}")
    steps = [] if context.show_undecided else ["`--show-undecided` lists them"]
    if any(case.reason == "no judge" for case in report.undecided):
        steps += ["`--judge` asks a model", "`speclint judge export` writes the questions out"]
    advice = f" ({'; '.join(steps)})" if steps else ""
    return [*(f"{line}." for line in lines[:-1]), *(f"{line}{advice}." for line in lines[-1:])]


def would_fix(report: Report, baselined: Sequence[ProposedFix], context: Context) -> str:
    """What ends `--diff`: its count, and the flags that would bring in the fixes left out."""

    def held_back(fixes: Iterable[ProposedFix | None]) -> int:
        return 0 if context.unsafe_fixes else sum(not fix.safe for fix in fixes if fix)

    lines = [f"Would fix {plural(context.fixed, 'finding')}."]
    if unsafe := held_back(finding.fix for finding in report.findings):
        lines.append(f"{unsafe:,} more can be fixed with `--unsafe-fixes`.")
    if baselined:
        flags = "--no-baseline" + " --unsafe-fixes" * bool(held_back(baselined))
        lines.append(f"{len(baselined):,} more, in the baseline, can be fixed with `{flags}`.")
    return " ".join(lines)


def _headline(report: Report) -> str:
    summary = report.summary
    if not summary.files and not report.findings:
        return "" if report.problems else "No tests or skills were checked."
    kinds = (
        (summary.tests, "test"),
        (summary.skills, "skill"),
        (summary.plugin_files, "plugin file"),
    )
    subjects = _series([plural(count, noun) for count, noun in kinds if count]) or "0 tests"
    checked = f"Checked {subjects} in {plural(summary.files, 'file')}"
    counts = Counter(finding.severity for finding in report.findings)
    found = [plural(counts[level], level) for level in reversed(SEVERITIES) if counts[level]]
    if report.unassessed and not found:
        return f"{checked}."
    return f"{checked}: {_series(found) or 'no findings'}."


def _hidden(report: Report) -> str:
    summary = report.summary
    causes = (
        (summary.suppressed, "suppression comments"),
        (summary.baselined, "the baseline"),
        (summary.judge_passed, "stored answers"),
    )
    parts = [f"{count:,} by {cause}" for count, cause in causes if count]
    return f"Hidden: {_series(parts)}." if parts else ""


def _mended(count: int) -> str:
    if not count:
        return ""
    verb, them = ("is", "it") if count == 1 else ("are", "them")
    findings = plural(count, "finding")
    return f"{findings} in the baseline {verb} now fixed (`--write-baseline` drops {them})."


def _fixable(report: Report, context: Context) -> str:
    safety = Counter(finding.fix.safe for finding in report.findings if finding.fix)
    safe, unsafe = safety[True], safety[False]
    if context.unsafe_fixes and unsafe:
        safe, unsafe = 0, safe + unsafe
    parts = [f"{safe:,} with `--fix`"] if safe else []
    parts += [f"{unsafe:,}{' more' if safe else ''} with `--fix --unsafe-fixes`"] if unsafe else []
    return f"Fixable: {_series(parts)}." if parts else ""


def _series(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
