"""The command that is most useful after each mode."""

from collections.abc import Callable, Sequence
from shlex import quote

from speclint.model.skill_tests import (
    WORST_FIRST,
    CatalogEntry,
    CategoryReport,
    NextStep,
    SpecCoverage,
    SpecReport,
    StaticReport,
)

_AUDIT = NextStep("speclint skill audit", "to see what else is untested")
_CHECK = NextStep("speclint check", "to find what would stop a skill from working")


def after_static(
    reports: Sequence[StaticReport],
    again: str,
    is_set: bool,
    shown: Callable[[str], str],
) -> NextStep | None:
    """None if every skill is compliant. `again` is the command that was run."""
    worst = min(reports, key=lambda report: WORST_FIRST.index(report.result))
    is_unique = [report.skill.name for report in reports].count(worst.skill.name) == 1
    name = quote(worst.skill.name if is_unique else shown(worst.skill.path))
    if worst.result == "UNDECIDED":
        return _judge(again)
    if worst.result != "PASS" and is_set:
        return NextStep(f"speclint skill static {name}", "to see what to change")
    return None if worst.result == "PASS" else NextStep(again, "once the skill is changed")


def after_compliance(entry: CatalogEntry | None, has_catalog: bool) -> NextStep:
    if entry and entry.spec:
        return NextStep(f"speclint skill spec {quote(entry.name)}", "to test its behaviour")
    return _AUDIT if has_catalog else _CHECK


def after_judged(reports: Sequence[SpecReport | CategoryReport], again: str) -> NextStep:
    open_ = (check for report in reports for check in report.checks if check.result == "UNDECIDED")
    if any(open_):
        return _judge(again)
    if all(report.result == "PASS" for report in reports):
        return _AUDIT
    return NextStep(f"{again} --judge", "once the gaps are closed")


def after_audit(coverage: SpecCoverage) -> NextStep:
    if coverage.gaps:
        name = quote(coverage.gaps[0].entry.name)
        return NextStep(f"speclint skill spec {name}", "once its spec is written")
    if stale := [
        row.entry.name for row in coverage.skills if row.entry.spec and "spec" in row.stale
    ]:
        return NextStep(f"speclint skill spec {quote(stale[0])}", "to renew a stale result")
    untested = [row for row in coverage.skills if row.has_spec and not row.entry.last_spec]
    if listed := [row.entry.name for row in untested if row.entry.spec]:
        return NextStep(f"speclint skill spec {quote(listed[0])}", "to run a spec that never ran")
    return NextStep("speclint skill static all", "to check the structure of every skill")


def _judge(again: str) -> NextStep:
    return NextStep(f"{again} --judge", "to put the undecided checks to a model")
