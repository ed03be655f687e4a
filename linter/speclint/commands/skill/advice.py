"""The command that is most useful after each mode."""

from collections.abc import Callable, Sequence
from shlex import quote
from typing import NamedTuple

from speclint.commands.skill.audit import Coverage
from speclint.commands.skill.results import WORST_FIRST, CategoryReport, SpecReport, StaticReport
from speclint.skills.studio.catalog import Entry


class Next(NamedTuple):
    command: str
    purpose: str


_AUDIT = Next("speclint skill audit", "to see what else is untested")
_CHECK = Next("speclint check", "to find what would stop a skill from working")


def after_static(
    reports: Sequence[StaticReport],
    again: str,
    is_set: bool,
    shown: Callable[[str], str],
) -> Next | None:
    """None if every skill is compliant. `again` is the command that was run."""
    worst = min(reports, key=lambda report: WORST_FIRST.index(report.result))
    is_unique = [report.skill.name for report in reports].count(worst.skill.name) == 1
    name = quote(worst.skill.name if is_unique else shown(worst.skill.path))
    if worst.result == "UNDECIDED":
        return _judge(again)
    if worst.result != "PASS" and is_set:
        return Next(f"speclint skill static {name}", "to see what to change")
    return None if worst.result == "PASS" else Next(again, "once the skill is changed")


def after_compliance(entry: Entry | None, has_catalog: bool) -> Next:
    if entry and entry.spec:
        return Next(f"speclint skill spec {quote(entry.name)}", "to test its behaviour")
    return _AUDIT if has_catalog else _CHECK


def after_judged(reports: Sequence[SpecReport | CategoryReport], again: str) -> Next:
    open_ = (check for report in reports for check in report.checks if check.result == "UNDECIDED")
    if any(open_):
        return _judge(again)
    if all(report.result == "PASS" for report in reports):
        return _AUDIT
    return Next(f"{again} --judge", "once the gaps are closed")


def after_audit(coverage: Coverage) -> Next:
    if coverage.gaps:
        name = quote(coverage.gaps[0].entry.name)
        return Next(f"speclint skill spec {name}", "once its spec is written")
    untested = [row for row in coverage.skills if row.has_spec and not row.entry.last_spec]
    if listed := [row.entry.name for row in untested if row.entry.spec]:
        return Next(f"speclint skill spec {quote(listed[0])}", "to run a spec that never ran")
    return Next("speclint skill static all", "to check the structure of every skill")


def _judge(again: str) -> Next:
    return Next(f"{again} --judge", "to put the undecided checks to a model")
