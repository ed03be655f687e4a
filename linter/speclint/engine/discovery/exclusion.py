"""What a walk leaves out: other people's code, `exclude`, and what git ignores."""

import os
from collections.abc import Container
from functools import lru_cache

from speclint.config.project import Project
from speclint.fs.globs import anchored, is_valid, last_word, matches
from speclint.fs.view import read_file
from speclint.model.errors import UnreadableError

_NEVER_WALKED = {
    *(".git", ".hg", ".svn", ".jj", ".speclint", ".bundle", "node_modules"),
    *(".venv", ".tox", ".nox", ".direnv", ".eggs", "site-packages", "__pypackages__"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
_VENDORED = ("/vendor/bundle", "/vendor/cache", "/vendor/gems", "/vendor/ruby")


class Exclusion:
    """For one path that the user gave. Patterns that cover that path itself are set aside."""

    def __init__(self, project: Project, start: str, is_folder: bool) -> None:
        self._project = project
        self._start = start
        self._is_folder = is_folder
        self._gitignores: dict[str, tuple[str, ...]] = {}
        self._applying: dict[tuple[str, ...], tuple[str, ...]] = {}

    def forces_out(self) -> bool:
        """Whether `force-exclude` holds, and leaves out the path that was given."""
        return self._project.scope_in("").settings.force_exclude and self.is_configured_out()

    def is_configured_out(self) -> bool:
        """Whether `exclude`, or the built-in list, would stop a walk from the root short of it."""
        parts = self._start.split("/") if self._start else []
        for depth in range(1, len(parts) + 1):
            path = "/".join(parts[:depth])
            is_folder = self._is_folder or depth < len(parts)
            if is_folder and _is_foreign(path):
                return True
            if matches(self._project.scope_of(path).settings.exclude, path + "/" * is_folder):
                return True
        return False

    def enter(self, folder: str, names: Container[str]) -> None:
        self._ignored_in(folder, ".gitignore" in names)

    def skips(self, path: str, is_folder: bool) -> bool:
        if is_folder and _is_foreign(path):
            return True
        settings = self._project.scope_of(path).settings
        spelt = path + "/" * is_folder
        if matches(self._beyond_start(settings.exclude), spelt):
            return True
        if not settings.respect_gitignore:
            return False
        ignored = self._beyond_start(self._ignored_in(path.rpartition("/")[0]))
        return bool(last_word(ignored, spelt))

    def _ignored_in(self, folder: str, may_have_file: bool = True) -> tuple[str, ...]:
        if folder not in self._gitignores:
            root = self._project.root
            if folder:
                patterns = self._ignored_in(folder.rpartition("/")[0])
            else:
                patterns = _patterns_in(os.path.join(root, ".git", "info", "exclude"), "")
            if may_have_file:
                patterns += _patterns_in(os.path.join(root, folder, ".gitignore"), folder)
            self._gitignores[folder] = patterns
        return self._gitignores[folder]

    def _beyond_start(self, patterns: tuple[str, ...]) -> tuple[str, ...]:
        if patterns not in self._applying:
            start, kept = f"{self._start}/", patterns
            if self._start and matches(patterns, start):
                kept = tuple(one for one in patterns if not matches((one,), start))
            self._applying[patterns] = kept
        return self._applying[patterns]


def _is_foreign(path: str) -> bool:
    return path.rpartition("/")[2] in _NEVER_WALKED or f"/{path}".endswith(_VENDORED)


def _patterns_in(file: str, folder: str) -> tuple[str, ...]:
    try:
        return _parsed(read_file(file), folder)
    except UnreadableError:
        return ()


@lru_cache(maxsize=256)
def _parsed(data: bytes, folder: str) -> tuple[str, ...]:
    lines = data.decode("utf-8-sig", "surrogateescape").splitlines()
    return tuple(
        anchored(line, folder)
        for line in lines
        # Git never matches a pattern that starts with `./`, and passes over a malformed one.
        if line.strip() and not line.startswith(("#", "./")) and is_valid(line)
    )
