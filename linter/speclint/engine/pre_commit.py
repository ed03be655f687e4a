"""Narrows a whole project's results to those that one commit answers for."""

import os
from collections.abc import Collection, Iterable

from speclint.engine.assemble import problems_in
from speclint.engine.run import Run
from speclint.engine.since import Since
from speclint.fs.git import GitChanges
from speclint.fs.view import folders_above
from speclint.model.results import FileResult

_SET_DURING_A_COMMIT = {"GIT_INDEX_FILE", "PRE_COMMIT_FROM_REF"}  # the second, during a push


class Commit:
    """All that is in its own files, and what it touched or brought about in files that it left."""

    def __init__(self, files: Collection[str], changes: GitChanges, done: Run) -> None:
        # A commit passes no names if it only deletes, or if the hook's `files` match nothing.
        only_deletes = changes.blobs and not changes.hunks and not changes.moved
        if not (files or only_deletes or os.environ.keys() & _SET_DURING_A_COMMIT):
            files = [""]
        self._files = {*files, *map(done.view.real, files)}
        self._folders = {folder for path in self._files for folder in folders_above(path)}
        # A file that has changed and is not named is untracked, or the hook's to skip.
        self._skipped = changes.paths if files else changes.whole
        others = (r for r in done.results if not self._holds(r) and r.path not in self._skipped)
        self._since = Since(changes, done._replace(results=tuple(others)))
        self._committed = self._files or changes.paths

    def narrow(self, results: Iterable[FileResult]) -> list[FileResult]:
        kept = []
        for result in results:
            if self._holds(result):
                kept.append(result)
            elif result.path not in self._skipped:
                [part] = self._since.narrow([result])
                is_broken = not self._committed.isdisjoint(path for path, _ in problems_in([part]))
                kept += [part] if part.findings or part.undecided or is_broken else []
        return kept

    def _holds(self, result: FileResult) -> bool:
        folders = folders_above(result.path)
        if result.skill and folders[0] in self._folders:
            return True
        return not self._files.isdisjoint((result.path, *folders))
