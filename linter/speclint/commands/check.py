"""`check`: a run, with the judge's answers, `--since`, the baseline and fixes applied."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from speclint.commands.checked import Checked, combined
from speclint.commands.judge.judging import answer, question_builder
from speclint.config.files import shown
from speclint.config.options import Job, Options
from speclint.config.root import by_root, find_root, relative, resolve
from speclint.engine import baseline
from speclint.engine.assemble import assemble, fails, identity, with_unused_suppressions
from speclint.engine.examined import Examined
from speclint.engine.pre_commit import Commit
from speclint.engine.run import Progress, Run, run
from speclint.engine.since import Since
from speclint.fixes.apply import Change, fix
from speclint.fs.atomic import locked
from speclint.fs.git import GitChanges, changes_since
from speclint.judge import verdict_file
from speclint.judge.apply import questions_in
from speclint.judge.options import JudgeOptions
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult, ProposedFix, Report
from speclint.model.verdicts import FailOn
from speclint.reports.text import plural

if TYPE_CHECKING:
    from speclint.engine.workers.pool import Worker

Overlay = Mapping[str, bytes]


class CheckRequest(NamedTuple):
    options: Options = Options()
    judge: JudgeOptions = JudgeOptions()
    since: str | GitChanges | None = None  # a ref, or what has changed in the one project
    pre_commit: bool = False  # the paths are a commit's files
    baseline: str | None = None  # None is the one at the root, if there is one
    no_baseline: bool = False
    write_baseline: bool = False
    fail_on: FailOn | None = None
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False  # work out the fixes, and save none
    watch: bool = False  # fill `Checked.watched`


def check(
    paths: Sequence[str],
    request: CheckRequest,
    *,
    overlay: Overlay | None = None,
    progress: Progress | None = None,
    worker: "Worker | None" = None,
) -> Checked:
    """Prints nothing to standard output. Paths, the overlay's too, are as users type them."""
    projects = (
        [(find_root(), list(paths))] if request.pre_commit else [*by_root(paths or ["."]).items()]
    )
    checked = []
    for root, given in projects:
        if len(projects) > 1 and request.baseline:
            raise SpeclintError("--baseline is for one project, and these paths are in several")
        project = _ProjectCheck(root, given, request, worker)
        checked.append(project.check(overlay or {}, progress))
        inner = set(checked[-1].runs[0].inner_projects).difference(known for known, _ in projects)
        projects += [(folder, [folder]) for folder in sorted(inner)]
    return checked[0] if len(checked) == 1 else combined(checked)


class _ProjectCheck:
    def __init__(
        self, root: str, paths: Sequence[str], request: CheckRequest, worker: "Worker | None"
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
        self._entries = self._read_baseline()
        since = request.since
        self._branch = changes_since(since, self._root) if isinstance(since, str) else since
        report = self._report(overlay, request.judge, progress)
        first = self._run
        changes: tuple[Change, ...] = ()
        if request.fix or request.diff:
            report, changes = self._fix(report)
        watched: frozenset[str] = frozenset()
        if request.watch:
            watched = first.watched | {self._baseline, os.path.join(self._root, verdict_file.NAME)}
        fail_on = request.fail_on or first.settings.fail_on
        return Checked(
            self._root,
            report,
            (first,),
            (*first.notes, *dict.fromkeys(self._notes)),
            fails(report, fail_on),
            bool(report.problems) or self._judge_failed,
            changes,
            watched,
            first.links,
            self._baselined_fixes,
            fail_on == "undecided",
        )

    def _report(self, overlay: Overlay, judge: JudgeOptions, progress: Progress | None) -> Report:
        request = self._request
        extents = request.pre_commit or self._branch is not None
        done = self._run = run(
            [self._root] if request.pre_commit else self._paths,
            request.options,
            Job(question_builder(self._root, judge), extents=extents),
            overlay=overlay,
            progress=progress,
            worker=self._worker,
            watch=request.watch,
        )
        narrow = self._narrowing(done)
        questions = questions_in(narrow(done.results))
        judged = answer(questions, self._root, judge, done.settings.judge)
        self._judge_failed |= judged.failed
        settled = judged.settle(done.results)
        results = with_unused_suppressions(settled.results)
        report = assemble(results, settled.passed)
        examined = done.examined.settled(results)
        if request.write_baseline:
            self._write_baseline(report, results, examined)
        fixed = baseline.count_fixed(self._entries, report, examined)
        if extents:
            report = _restricted(report, assemble(narrow(results), settled.passed))
        fixes = {found.fingerprint: found.fix for found in report.findings if found.fix}
        report = baseline.hide(self._entries, report)
        left = {found.fingerprint for found in report.findings}
        self._baselined_fixes = tuple(fix for key, fix in fixes.items() if key not in left)
        summary = report.summary._replace(baseline_fixed=fixed)
        return report._replace(summary=summary, passed_over=done.passed_over)

    def _fix(self, report: Report) -> tuple[Report, tuple[Change, ...]]:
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
            overlay=self._run.view.unsaved,
        )
        self._notes += fixed.warnings
        return fixed.report, fixed.changes

    def _narrowing(self, done: Run) -> Callable[[Sequence[FileResult]], Sequence[FileResult]]:
        """What takes the run's results to those that `--since` and `--pre-commit` leave."""
        steps = [Since(self._branch, done).narrow] if self._branch else []
        if self._request.pre_commit:
            files = [relative(resolve(path), self._root) for path in self._paths]
            # pre-commit sets this when it checks a range of commits, as on a push.
            changes = changes_since(os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD", self._root)
            steps.append(Commit(files, changes, done).narrow)
        return lambda results: reduce(lambda kept, step: step(kept), steps, results)

    def _write_baseline(
        self, report: Report, results: Sequence[FileResult], examined: Examined
    ) -> None:
        with locked(self._baseline):  # another process may have written it since it was read
            self._entries = baseline.updated(self._read_baseline(), report, results, examined)
            baseline.save(self._baseline, self._entries)
        count = plural(len(self._entries), "finding")
        self._notes.append(f"wrote {shown(self._baseline)}, which holds {count}")

    def _read_baseline(self) -> list[baseline.BaselineEntry]:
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
        except baseline.DamagedBaselineError as damaged:
            # From part of the project, a new one would lack what the rest has lost. And a file
            # that was named by mistake may be no baseline at all.
            is_whole = self._root in map(os.path.realpath, self._paths)
            if not request.write_baseline or not is_whole:
                raise
            if os.path.basename(self._baseline) != baseline.NAME:
                raise SpeclintError(
                    f"{request.baseline} is not a valid baseline; delete it to write a new one"
                ) from None
            kept = plural(len(damaged.entries), "finding")
            self._notes.append(f"{shown(self._baseline)} was damaged; {kept} could still be read")
            return damaged.entries


def _restricted(whole: Report, part: Report) -> Report:
    """`part`, with the fingerprints that its findings have in `whole`."""
    prints = {identity(finding): finding.fingerprint for finding in whole.findings}
    findings = (found._replace(fingerprint=prints[identity(found)]) for found in part.findings)
    return part._replace(findings=tuple(findings))
