"""What git ignores. The patterns are read here, so they hold in a folder with no repository too."""

import os
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

from speclint.fs import git
from speclint.fs.globs import anchored, is_valid, matches
from speclint.fs.view import folders_above, read_file
from speclint.model.errors import UnreadableError


class GitIgnores:
    """For one project. Paths are from its root."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._patterns: dict[str, tuple[str, ...]] = {}

    def patterns_in(self, folder: str, names: Container[str] = (".gitignore",)) -> tuple[str, ...]:
        """Those that hold in a folder, as if written at the root. `names` are its entries."""
        if folder not in self._patterns:
            if folder:
                outer = self.patterns_in(folder.rpartition("/")[0])
            else:
                outer = self._read(".git/info/exclude", "")
            own = self._read(f"{folder or '.'}/.gitignore", folder) if ".gitignore" in names else ()
            self._patterns[folder] = outer + own
        return self._patterns[folder]

    def is_tracked(self, path: str) -> bool:
        """Whether git tracks the file, or any file in the folder. No pattern hides such a file."""
        return path in self._tracked

    @cached_property
    def _tracked(self) -> set[str]:
        files = git.tracked_files(self._root)
        one_in_each_folder = {path.rpartition("/")[0]: path for path in files}.values()
        return {*files, *(folder for path in one_in_each_folder for folder in folders_above(path))}

    def _read(self, file: str, folder: str) -> tuple[str, ...]:
        try:
            return _parsed(read_file(os.path.join(self._root, file)), folder)
        except UnreadableError:
            return ()


def ignored_by_git(root: str, paths: Iterable[str]) -> set[str]:
    """Those of the files that git ignores, by the user's own global patterns too."""
    ignores, paths = GitIgnores(root), list(paths)
    matched = (p for p in paths if matches(ignores.patterns_in(p.rpartition("/")[0]), p))
    return {path for path in matched if not ignores.is_tracked(path)} | git.ignored(root, paths)


def make_ignored_folder(folder: str, mode: int = 0o777) -> None:
    """Makes a folder that git ignores, unless it has a `.gitignore` already."""
    os.makedirs(folder, mode, exist_ok=True)
    with suppress(FileExistsError), open(os.path.join(folder, ".gitignore"), "xb") as file:
        file.write(b"*\n")


@lru_cache(maxsize=256)
def _parsed(data: bytes, folder: str) -> tuple[str, ...]:
    lines = data.decode("utf-8-sig", "surrogateescape").splitlines()
    return tuple(
        anchored(line, folder)
        for line in lines
        # Git never matches a pattern that starts with `./`, and passes over a malformed one.
        if line.strip() and not line.startswith(("#", "./")) and is_valid(line)
    )
