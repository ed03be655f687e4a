"""`check`: a run, with the judge's answers, `--since`, the baseline and fixes applied."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from speclint.commands.judge.judging import answer, needs_questions
from speclint.config.files import shown
from speclint.config.options import Job, Options
from speclint.config.root import by_root, relative
from speclint.engine import baseline
from speclint.engine.assemble import assemble, fails, identity, with_unused_suppressions
from speclint.engine.run import Progress, Run, run
from speclint.fs.symlinks import respelt
from speclint.judge import verdict_file
from speclint.judge.apply import questions_in
from speclint.judge.options import JudgeOptions
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult, ProposedFix, Report, Summary
from speclint.model.verdicts import Severity
from speclint.reports.text import plural

if TYPE_CHECKING:
    from speclint.engine.workers.pool import Worker
    from speclint.fixes.apply import Change
    from speclint.fs.git import Changes

Overlay = Mapping[str, bytes]


class Request(NamedTuple):
    options: Options = Options()
    judge: JudgeOptions = JudgeOptions()
    since: str | None = None
    baseline: str | None = None  # None is the one at the root, if there is one
    no_baseline: bool = False
    write_baseline: bool = False
    fail_on: Severity | None = None
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False  # work out the fixes, and save none
    watch: bool = False  # fill `Checked.watched`


class Checked(NamedTuple):
    root: str  # which the paths of the report and of the changes start from
    report: Report
    runs: tuple[Run, ...]  # one for each project
    notes: tuple[str, ...] = ()
    failed: bool = False  # a finding is at or above `fail-on`
    incomplete: bool = False  # a file could not be checked, or the judge failed
    changes: "tuple[Change, ...]" = ()
    watched: frozenset[str] = frozenset()  # all that it rests on, for `watching.stamp`
    links: Mapping[str, str] = MappingProxyType({})  # for `spelling.through_links`
    baselined_fixes: tuple[ProposedFix, ...] = ()  # of findings that the baseline hides

    @property
    def warnings(self) -> list[str]:
        """The notes that `--quiet` keeps: a rule that silently did not run would look clean."""
        scopes = (scope for done in self.runs for scope in done.project.scopes)
        return list(dict.fromkeys(note for scope in scopes for note in scope.notes()))


def check(
    paths: Sequence[str],
    request: Request,
    *,
    overlay: Overlay | None = None,
    progress: Progress | None = None,
    worker: "Worker | None" = None,
) -> Checked:
    """Prints nothing to standard output. Paths, the overlay's too, are as users type them."""
    projects = by_root(paths or ["."])
    if len(projects) > 1 and request.baseline:
        raise SpeclintError("--baseline is for one project, and these paths are in several")
    checked = []
    for root, given in projects.items():
        project = _ProjectCheck(root, given, request, worker)
        checked.append(project.check(overlay or {}, progress))
    return checked[0] if len(checked) == 1 else _combined(checked)


class _ProjectCheck:
    def __init__(
        self, root: str, paths: Sequence[str], request: Request, worker: "Worker | None"
    ) -> None:
        self._root = root
        self._paths = paths
        self._request = request
        self._worker = worker
        self._baseline = os.path.abspath(request.baseline or os.path.join(root, baseline.NAME))
        self._notes: list[str] = []
        self._judge_failed = False
        self._baselined_fixes: tuple[ProposedFix, ...] = ()

    def check(self, overlay: Overlay, progress: Progress | None) -> Checked:
        request = self._request
        # A damaged baseline or a bad ref should stop the run before it costs time or money.
        _ = self._entries, self._changes
        report = self._report(overlay, request.judge, progress)
        first = self._run
        changes: tuple[Change, ...] = ()
        if request.fix or request.diff:
            report, changes = self._fix(report)
        watched: frozenset[str] = frozenset()
        if request.watch:
            watched = first.watched | {self._baseline, os.path.join(self._root, verdict_file.NAME)}
        return Checked(
            self._root,
            report,
            (first,),
            (*first.notes, *self._notes),
            fails(report.findings, request.fail_on or first.settings.fail_on),
            bool(report.problems) or self._judge_failed,
            changes,
            watched,
            first.links,
            self._baselined_fixes,
        )

    def _report(self, overlay: Overlay, judge: JudgeOptions, progress: Progress | None) -> Report:
        request = self._request
        since = bool(self._changes)
        job = Job(needs_questions(self._root, judge), extents=since, brief=not since)
        done = self._run = run(
            self._paths,
            request.options,
            job,
            overlay=overlay,
            progress=progress,
            worker=self._worker,
            watch=request.watch,
        )
        questions = questions_in(self._narrowed(done.results))
        judged = answer(questions, self._root, judge, done.settings.judge)
        self._judge_failed |= judged.failed
        settled = judged.settle(done.results)
        results = with_unused_suppressions(settled.results)
        report = assemble(results, settled.passed)
        if request.write_baseline:
            self._entries = baseline.updated(self._entries, report, results, done)
            baseline.save(self._baseline, self._entries)
            count = plural(len(self._entries), "finding")
            self._notes.append(f"wrote {shown(self._baseline)}, which holds {count}")
        fixed = baseline.count_fixed(self._entries, report, results, done) if self._entries else 0
        if self._changes:
            report = _restricted(report, assemble(self._narrowed(results), settled.passed))
        fixes = {one.fingerprint: one.fix for one in report.findings if one.fix}
        report = baseline.hide(self._entries, report)
        left = {one.fingerprint for one in report.findings}
        self._baselined_fixes = tuple(fix for key, fix in fixes.items() if key not in left)
        return report._replace(summary=report.summary._replace(baseline_fixed=fixed))

    def _fix(self, report: Report) -> "tuple[Report, tuple[Change, ...]]":
        from speclint.fixes.apply import fix

        request = self._request
        stored_only = request.judge._replace(enabled=False)

        def again(files: Overlay) -> Report:
            absolute = {os.path.join(self._root, path): data for path, data in files.items()}
            return self._report(absolute, stored_only, None)

        fixed = fix(
            report,
            again,
            self._root,
            unsafe=request.unsafe_fixes,
            write=not request.diff,
            overlay=self._run.view.overlay,
        )
        self._notes += fixed.warnings
        return fixed.report, fixed.changes

    def _narrowed(self, results: Sequence[FileResult]) -> Sequence[FileResult]:
        if not self._changes:
            return results
        from speclint.engine.since import narrowed

        return narrowed(results, self._changes, self._run.view)

    @cached_property
    def _changes(self) -> "Changes | None":
        if self._request.since is None:
            return None
        from speclint.fs.git import changes_since

        return changes_since(self._request.since, self._root)

    @cached_property
    def _entries(self) -> list[baseline.Entry]:
        request = self._request
        if request.no_baseline:
            return []
        if not os.path.lexists(self._baseline):
            if request.baseline and not request.write_baseline:
                raise SpeclintError(
                    f"{request.baseline}: no such baseline; add --write-baseline to make it"
                )
            return []
        try:
            return baseline.load(self._baseline)
        except baseline.DamagedBaselineError:
            # From part of the project, a new one would lose the entries of the rest. And a file
            # that was named by mistake may be no baseline at all.
            is_whole = self._root in map(os.path.realpath, self._paths)
            if not request.write_baseline or not is_whole:
                raise
            if os.path.basename(self._baseline) != baseline.NAME:
                raise SpeclintError(
                    f"{request.baseline} is not a valid baseline; delete it to write a new one"
                ) from None
            self._notes.append(f"{shown(self._baseline)} was damaged, so it is written afresh")
            return []


def _restricted(whole: Report, part: Report) -> Report:
    """`part`, with the fingerprints that its findings have in `whole`."""
    prints = {identity(finding): finding.fingerprint for finding in whole.findings}
    findings = (one._replace(fingerprint=prints[identity(one)]) for one in part.findings)
    return part._replace(findings=tuple(findings))


def _combined(parts: Sequence[Checked]) -> Checked:
    root = os.path.commonpath([part.root for part in parts])
    parts = [_below(root, part) for part in sorted(parts, key=lambda part: part.root)]
    reports = [part.report for part in parts]
    return Checked(
        root,
        Report(
            tuple(finding for report in reports for finding in report.findings),
            tuple(case for report in reports for case in report.undecided),
            tuple(problem for report in reports for problem in report.problems),
            Summary(*map(sum, zip(*(report.summary for report in reports), strict=True))),
        ),
        tuple(done for part in parts for done in part.runs),
        tuple(note for part in parts for note in part.notes),
        any(part.failed for part in parts),
        any(part.incomplete for part in parts),
        tuple(change for part in parts for change in part.changes),
        frozenset().union(*(part.watched for part in parts)),
        {real: link for part in parts for real, link in part.links.items()},
        tuple(fix for part in parts for fix in part.baselined_fixes),
    )


def _below(root: str, part: Checked) -> Checked:
    def spell(path: str) -> str:
        return relative(os.path.join(part.root, path), root)

    return part._replace(
        report=respelt(part.report, spell),
        changes=respelt(part.changes, spell),
        links={spell(real): spell(link) for real, link in part.links.items()},
    )
