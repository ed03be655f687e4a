"""Narrows results to what a branch touched, and to what it brought about elsewhere."""

import posixpath
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache

from speclint.engine.assemble import with_unused_suppressions
from speclint.engine.run import Run, check_targets
from speclint.fs.git import GitChanges, Hunk, files_at_base
from speclint.fs.view import View, folders_above
from speclint.languages.registry import language_of, project_view
from speclint.model.results import FileResult, Finding, Lines
from speclint.workspace import Workspace

_MOST_LINES_BETWEEN = 10


class Since:
    """A fault counts if its test or skill has changed, or if the merge base does not have it."""

    def __init__(self, changes: GitChanges, done: Run) -> None:
        self._changes = changes
        self._run = done
        self._folders = {folder for path in changes.paths for folder in folders_above(path)}
        self._has_changed = cache(self._lines_changed)
        self._counted: set[Hashable] = set()
        untouched = []
        for result in with_unused_suppressions(done.results):
            for fault, is_question in _faults(result):
                if self._is_touched(fault, result):
                    self._counted.add(_key_in_run(result, fault))
                else:
                    untouched.append((result, fault, is_question))
        if not changes.has_base:
            self._count_citing(untouched)
        elif untouched and changes.paths:
            self._count_new(untouched)

    def narrow(self, results: Iterable[FileResult]) -> list[FileResult]:
        """The run's results, before or after the judge's answers, with only what counts."""

        def counts(fault: Finding, result: FileResult) -> bool:
            return _key_in_run(result, fault) in self._counted or self._is_touched(fault, result)

        return [
            result._replace(
                findings=tuple(fault for fault in result.findings if counts(fault, result)),
                undecided=tuple(case for case in result.undecided if counts(case.fault, result)),
            )
            for result in with_unused_suppressions(results)
        ]

    def _count_citing(self, faults: list[tuple[FileResult, Finding, bool]]) -> None:
        """Counts those that point at a changed line, as a test does at one that replaces it."""
        for result, fault, _ in faults:
            places = (note.location for note in fault.related)
            if any(self._has_changed(Lines(at.path, at.line, at.end_line)) for at in places):
                self._counted.add(_key_in_run(result, fault))

    def _count_new(self, faults: list[tuple[FileResult, Finding, bool]]) -> None:
        """Checks their files as they were at the base. The cache answers for the unaffected."""
        done, moved = self._run, self._changes.moved
        view = project_view(done.root, files_at_base(self._changes, done.root))
        paths = {result.path for result, _, _ in faults}
        targets = [
            target._replace(path=moved.get(target.path, target.path))
            for target in done.discovery.targets
            if target.path in paths and not self._is_newly_collected(target.path, view)
        ]
        before = with_unused_suppressions(check_targets(targets, done.project, view, done.job))
        unmoved = {old: old for old in moved.values()}
        known = {
            _key_across_commits(result, fault, is_question, unmoved)
            for result in before
            for fault, is_question in _faults(result)
        }
        for result, fault, is_question in faults:
            if _key_across_commits(result, fault, is_question, moved) not in known:
                self._counted.add(_key_in_run(result, fault))

    def _is_newly_collected(self, path: str, base: View) -> bool:
        """Whether the runner's settings left the file out at the base, and no longer do."""
        language, settings = language_of(path), self._run.project.scope_of(path).settings
        if language is None or not language.why_passed_over(path, "", Workspace(base, settings)):
            return False
        return not language.why_passed_over(path, "", Workspace(self._run.view, settings))

    def _is_touched(self, fault: Finding, result: FileResult) -> bool:
        """A test has changed if anything that it reaches has."""
        at, paths = fault.location, self._changes.paths
        if result.skill:
            return posixpath.dirname(result.path) in self._folders or at.path in paths
        if not fault.subjects:
            return result.path in paths or at.path in paths
        extents = [lines for index in fault.subjects for lines in result.tests[index].extent]
        return any(map(self._has_changed, [Lines(at.path, at.line, at.end_line), *extents]))

    def _lines_changed(self, lines: Lines) -> bool:
        hunks = self._changes.hunks.get(lines.path, ())
        return lines.path in self._changes.whole or any(
            _overlaps(hunk, lines) or self._removes_end(hunk, lines) for hunk in hunks
        )

    def _removes_end(self, hunk: Hunk, lines: Lines) -> bool:
        """Where no line closes a block, what was removed just after it may have been its end."""
        after = hunk.line - bool(hunk.count_of_lines)
        if not hunk.removed or not 0 <= after - lines.last < _MOST_LINES_BETWEEN:
            return False
        source, language = self._run.view.optional_source(lines.path), language_of(lines.path)
        if source is None or language is None:
            return False
        between = (source.line_span(n).text.strip() for n in range(lines.last + 1, after + 1))
        is_next = all(not text or text.startswith(language.comments.line) for text in between)
        opening = source.line_span(lines.first).text.encode()
        return is_next and _indent(hunk.removed) > _indent(opening)


def _faults(result: FileResult) -> Iterator[tuple[Finding, bool]]:
    """Each that no comment suppresses, and whether it is a question."""
    faults = [(finding, False) for finding in result.findings]
    faults += [(case.fault, True) for case in result.undecided]
    return (pair for pair in faults if not pair[0].suppressed_by)


def _key_in_run(result: FileResult, fault: Finding) -> Hashable:
    """Tells a fault from the run's others, and survives the judge's answer."""
    return result.path, fault.fingerprint, fault.kind, fault.subjects


def _key_across_commits(
    result: FileResult, fault: Finding, is_question: bool, moved: Mapping[str, str]
) -> Hashable:
    """Equal for one fault at the base and now. A fingerprint does not survive a file's move."""
    path = fault.location.path
    evidence = moved.get(path) or fault.fingerprint
    tests = tuple(result.tests[index].name for index in fault.subjects)
    return moved.get(result.path, result.path), fault.rule, fault.kind, is_question, evidence, tests


def _overlaps(hunk: Hunk, lines: Lines) -> bool:
    if hunk.count_of_lines:
        return hunk.line <= lines.last and lines.first < hunk.line + hunk.count_of_lines
    return lines.first <= hunk.line < lines.last


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
