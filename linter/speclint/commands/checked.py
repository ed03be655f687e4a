"""The outcome of `check`, for one project or for several."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from speclint.config.root import relative
from speclint.engine.run import Run
from speclint.fixes.apply import Change
from speclint.fs.symlinks import respelt
from speclint.model.results import PassedOver, ProposedFix, Report, Summary


class Checked(NamedTuple):
    root: str  # which the paths of the report and of the changes start from
    report: Report
    runs: tuple[Run, ...]  # one for each project
    notes: tuple[str, ...] = ()
    failed: bool = False  # by `fail-on`
    incomplete: bool = False  # a file could not be checked, or the judge failed
    changes: tuple[Change, ...] = ()
    watched: frozenset[str] = frozenset()  # all that it rests on, for `watching.stamp`
    links: Mapping[str, str] = MappingProxyType({})  # for `symlinks.through_links`
    baselined_fixes: tuple[ProposedFix, ...] = ()  # of findings that the baseline hides
    undecided_fails: bool = False  # `fail-on` is `undecided`

    @property
    def warnings(self) -> list[str]:
        """The notes that `--quiet` keeps: a rule that silently did not run would look clean."""
        scopes = (scope for done in self.runs for scope in done.project.scopes)
        return list(dict.fromkeys(note for scope in scopes for note in scope.notes()))


def combined(parts: Sequence[Checked]) -> Checked:
    root = os.path.commonpath([part.root for part in parts])
    parts = [_below(root, part) for part in sorted(parts, key=lambda part: part.root)]
    reports = [part.report for part in parts]
    passed_over = sum((Counter(dict(report.passed_over)) for report in reports), Counter[str]())
    return Checked(
        root,
        Report(
            tuple(finding for report in reports for finding in report.findings),
            tuple(case for report in reports for case in report.undecided),
            tuple(problem for report in reports for problem in report.problems),
            Summary(*map(sum, zip(*(report.summary for report in reports), strict=True))),
            tuple(map(PassedOver._make, sorted(passed_over.items()))),
        ),
        tuple(done for part in parts for done in part.runs),
        tuple(note for part in parts for note in part.notes),
        any(part.failed for part in parts),
        any(part.incomplete for part in parts),
        tuple(change for part in parts for change in part.changes),
        frozenset().union(*(part.watched for part in parts)),
        {real: link for part in parts for real, link in part.links.items()},
        tuple(fix for part in parts for fix in part.baselined_fixes),
        any(part.undecided_fails for part in parts),
    )


def _below(root: str, part: Checked) -> Checked:
    def spell(path: str) -> str:
        return relative(os.path.join(part.root, path), root)

    return part._replace(
        report=respelt(part.report, spell),
        changes=respelt(part.changes, spell),
        links={spell(real): spell(link) for real, link in part.links.items()},
    )
