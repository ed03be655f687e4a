"""Narrows a whole project's results to those that one commit answers for."""

from collections.abc import Collection, Iterable

from speclint.engine.run import Run
from speclint.engine.since import Since
from speclint.fs.git import GitChanges
from speclint.fs.view import folders_above
from speclint.model.results import FileResult


class Commit:
    """All that is in its own files, and what it touched or brought about in files that it left."""

    def __init__(self, files: Collection[str], changes: GitChanges, done: Run) -> None:
        # With no file named, a commit only deletes, or else the hook is set to check everything.
        only_deletes = changes.blobs and not changes.hunks and not changes.moved
        files = files or ([] if only_deletes else [""])
        self._files = {*files, *map(done.view.real, files)}
        self._folders = {folder for path in self._files for folder in folders_above(path)}
        # A file that has changed and is not in the commit is untracked, or the hook's to skip.
        others = (r for r in done.results if not self._holds(r) and r.path not in changes.paths)
        self._since = Since(changes, done._replace(results=tuple(others)))
        self._changed = changes.paths

    def narrow(self, results: Iterable[FileResult]) -> list[FileResult]:
        kept = []
        for result in results:
            if self._holds(result):
                kept.append(result)
            elif result.path not in self._changed:
                [part] = self._since.narrow([result])
                is_broken = any(helper.path in self._files for helper in part.broken_helpers)
                kept += [part] if part.findings or part.undecided or is_broken else []
        return kept

    def _holds(self, result: FileResult) -> bool:
        folders = folders_above(result.path)
        if result.skill and folders[0] in self._folders:
            return True
        return not self._files.isdisjoint((result.path, *folders))
