"""Applies fixes in memory until none is left, then saves each file once."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from speclint.fixes import syntax
from speclint.fixes.edits import Resolver
from speclint.fixes.original import Original, Splice
from speclint.fs.atomic import write_atomically
from speclint.languages.registry import project_view
from speclint.model.errors import FixError, UnreadableError
from speclint.model.results import Finding, Problem, ProposedFix, Report

MAX_PASSES = 100
Files = Mapping[str, bytes]
Plan = dict[str, list[Splice]]


class Change(NamedTuple):
    path: str
    before: bytes
    after: bytes
    findings: int


class Fixed(NamedTuple):
    report: Report  # of the changed files; one that could not be saved is among its problems
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]  # one line for each fix that was left out

    @property
    def findings(self) -> int:
        return sum(change.findings for change in self.changes)


def fix(
    report: Report,
    check: Callable[[Files], Report],
    root: str,
    *,
    unsafe: bool,
    write: bool,
    overlay: Files | None = None,
) -> Fixed:
    """Mends what `report` found. `check` repeats the run with some files' contents replaced.

    `overlay` is what already stood in for files on disk, and is never written.
    """
    given = dict(overlay or {})
    fixer = _Fixer(root, given, unsafe)
    report = fixer.settle(report, check)
    changes, problems = fixer.changes(), list(fixer.unsettled)
    for change in list(changes) if write else ():
        try:
            if change.path not in given:
                _save(os.path.join(root, change.path), change.before, change.after)
        except FixError as error:
            changes.remove(change)
            problems.append(Problem(change.path, f"its fixes were not saved: {error}"))
    if problems:
        report = check({**given, **{change.path: change.after for change in changes}})
        report = report._replace(problems=(*report.problems, *problems))
    return Fixed(fixer.without_refused(report), tuple(changes), fixer.warnings(report))


class _Fixer:
    def __init__(self, root: str, given: Files, unsafe: bool) -> None:
        self._root = root
        self._unsafe = unsafe
        self._before = dict(given)
        self._files = dict(given)
        self._counts: dict[str, int] = {}
        self._refused: dict[tuple[str, str], str] = {}
        self.unsettled: list[Problem] = []

    def settle(self, report: Report, check: Callable[[Files], Report]) -> Report:
        changed: set[str] = set()
        for _ in range(MAX_PASSES):
            # A fix is applied only to the very bytes that it was worked out from.
            if not self._pin(report):
                changed = self._apply(report)
                if not changed:
                    return report
            report = check(dict(self._files))
        for path in sorted(changed):
            self._files[path] = self._before[path]
            self.unsettled.append(Problem(path, "its fixes keep changing it, so none was made"))
        return report

    def changes(self) -> list[Change]:
        return [
            Change(path, self._before[path], data, self._counts.get(path, 0))
            for path, data in sorted(self._files.items())
            if data != self._before[path]
        ]

    def warnings(self, report: Report) -> tuple[str, ...]:
        return tuple(
            f"{found.location.path}:{found.location.line}: could not fix {found.rule}: {reason}"
            for found in report.findings
            if (reason := self._refused.get(_key(found)))
        )

    def without_refused(self, report: Report) -> Report:
        """So that the summary does not call them fixable."""
        findings = (
            found._replace(fix=None) if _key(found) in self._refused else found
            for found in report.findings
        )
        return report._replace(findings=tuple(findings))

    def _wanted(self, report: Report) -> Iterator[tuple[Finding, ProposedFix]]:
        for finding in report.findings:
            fix = finding.fix
            if fix and (fix.safe or self._unsafe) and _key(finding) not in self._refused:
                yield finding, fix

    def _pin(self, report: Report) -> bool:
        """Reads the files that are about to be fixed. Says whether any was new."""
        view, known = project_view(self._root), len(self._files)
        for finding, fix in self._wanted(report):
            places = [edit.location for edit in fix.edits]
            places += [fix.rewrite.location] if fix.rewrite else []
            for path in {place.path for place in places} - self._files.keys():
                try:
                    view.source(path)
                    self._before[path] = self._files[path] = view.read(path)
                except UnreadableError as error:
                    self._refused[_key(finding)] = str(error)
        return len(self._files) > known

    def _apply(self, report: Report) -> set[str]:
        """One pass. A fix that touches another waits for the next. Returns the changed paths."""
        resolver = Resolver(project_view(self._root, self._files))
        originals = _Originals(self._files)
        plans: list[tuple[Finding, Plan]] = []
        taken: Plan = {}
        for finding, fix in self._wanted(report):
            try:
                plan: Plan = {}
                for edit in resolver.edits(fix):
                    path = edit.location.path
                    plan.setdefault(path, []).append(originals[path].splice(edit))
            except FixError as error:
                self._refused[_key(finding)] = str(error)
                continue
            if not _clash(plan, taken):
                plans.append((finding, plan))
                for path, splices in plan.items():
                    taken.setdefault(path, []).extend(splices)
        edited = originals.edited(_merged([plan for _, plan in self._sound(plans, originals)]))
        self._files.update(edited)
        return set(edited)

    def _sound(
        self, plans: list[tuple[Finding, Plan]], originals: "_Originals"
    ) -> list[tuple[Finding, Plan]]:
        """Those that leave their files well formed. Most runs settle this with one parse a file."""
        sound = []
        suspect = {
            path
            for path, splices in _merged([plan for _, plan in plans]).items()
            if originals.objection({path: splices})
        }
        taken: Plan = {}
        for finding, plan in plans:
            together = {path: [*taken.get(path, ()), *splices] for path, splices in plan.items()}
            objection = originals.objection(together) if suspect & plan.keys() else ""
            if all(originals[p].text[s.start : s.end] == s.text for p in plan for s in plan[p]):
                objection = "it would change nothing"
            if objection:
                self._refused[_key(finding)] = objection
            else:
                taken |= together
                sound.append((finding, plan))
                path = next(iter(plan))
                self._counts[path] = self._counts.get(path, 0) + 1
        return sound


class _Originals(dict[str, Original]):
    """The files as they stand at the start of a pass."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._faults: dict[str, tuple[int, ...]] = {}

    def __missing__(self, path: str) -> Original:
        return self.setdefault(path, Original(path, self._files[path]))

    def edited(self, plan: Plan) -> dict[str, bytes]:
        return {path: self[path].edited(splices) for path, splices in plan.items()}

    def objection(self, plan: Plan) -> str:
        try:
            edited = self.edited(plan)
        except FixError as error:
            return str(error)
        for path, data in edited.items():
            if path not in self._faults:
                self._faults[path] = syntax.faults(path, self[path].data)
            if syntax.is_worse(syntax.faults(path, data), self._faults[path]):
                return "the result would not parse"
        return ""


def _key(finding: Finding) -> tuple[str, str]:
    return finding.fingerprint, finding.message


def _clash(plan: Plan, taken: Plan) -> bool:
    return any(
        splice.touches(other)
        for path, splices in plan.items()
        for splice in splices
        for other in taken.get(path, ())
    )


def _merged(plans: Sequence[Plan]) -> Plan:
    merged: Plan = {}
    for plan in plans:
        for path, splices in plan.items():
            merged.setdefault(path, []).extend(splices)
    return merged


def _save(path: str, before: bytes, after: bytes) -> None:
    """Raises FixError unless the file still holds `before`. A symlink keeps pointing to it."""
    path = os.path.realpath(path)
    try:
        with open(path, "rb") as current:
            # `after` is there already if a symlink gave the file a second name.
            if current.read() not in (before, after):
                raise FixError("it changed while it was being checked; run speclint again")
        if not os.access(path, os.W_OK):
            raise FixError("it is read-only")
        write_atomically(path, after)
    except OSError as error:
        raise FixError(error.strerror or str(error)) from None
