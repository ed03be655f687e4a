"""Narrows results to the tests and skills that changed."""

import posixpath
from collections.abc import Iterable
from functools import cache

from speclint.fs.git import Changes, Hunk
from speclint.fs.view import View
from speclint.model.results import FileResult, Finding, Lines


def narrowed(results: Iterable[FileResult], changes: Changes, view: View) -> list[FileResult]:
    """The results need extents. A test has changed if anything that it reaches has."""
    folders = {folder for path in changes.paths for folder in _folders_above(path)}

    @cache
    def has_changed(lines: Lines) -> bool:
        hunks = changes.hunks.get(lines.path, ())
        return lines.path in changes.whole or any(_touches(one, lines, view) for one in hunks)

    def counts(fault: Finding, result: FileResult) -> bool:
        at = fault.location
        if result.skill:
            return posixpath.dirname(result.path) in folders or at.path in changes.paths
        if not fault.subjects:
            return not changes.paths.isdisjoint((result.path, at.path))
        extents = (lines for index in fault.subjects for lines in result.tests[index].extent)
        return has_changed(Lines(at.path, at.line, at.end_line)) or any(map(has_changed, extents))

    return [
        result._replace(
            findings=tuple(one for one in result.findings if counts(one, result)),
            undecided=tuple(case for case in result.undecided if counts(case.fault, result)),
        )
        for result in results
    ]


def _folders_above(path: str) -> Iterable[str]:
    while path:
        yield (path := posixpath.dirname(path))


def _touches(hunk: Hunk, lines: Lines, view: View) -> bool:
    if hunk.count_of_lines:
        if hunk.line <= lines.last and lines.first < hunk.line + hunk.count_of_lines:
            return True
    elif lines.first <= hunk.line < lines.last:
        return True
    # No line closes a Python function, so what was removed just after it may have been its end.
    after = hunk.line - bool(hunk.count_of_lines)
    if not lines.path.endswith(".py") or not hunk.removed or after < lines.last:
        return False
    source = view.optional_source(lines.path) if after - lines.last < 10 else None
    if source is None:
        return False
    between = (source.line_span(n).text.strip() for n in range(lines.last + 1, after + 1))
    opening = source.line_span(lines.first).text.encode()
    return _indent(hunk.removed) > _indent(opening) and all(one[:1] in "#" for one in between)


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
