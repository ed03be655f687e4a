"""What a walk leaves out: other people's code, `exclude`, and what git ignores."""

from speclint.config.project import Project
from speclint.fs.globs import matches
from speclint.fs.ignores import GitIgnores
from speclint.fs.view import folders_above

_NEVER_WALKED = {
    *(".git", ".hg", ".svn", ".jj", ".speclint", ".bundle", "node_modules"),
    *(".venv", ".tox", ".nox", ".direnv", ".eggs", "site-packages", "__pypackages__"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
_VENDORED = ("/vendor/bundle", "/vendor/cache", "/vendor/gems", "/vendor/ruby")


class Exclusion:
    """For a walk from the folder `start`. Patterns that cover that folder itself are set aside."""

    def __init__(self, project: Project, ignores: GitIgnores, start: str = "") -> None:
        self.start = start
        self._project = project
        self._ignores = ignores
        self._applying: dict[tuple[str, ...], tuple[str, ...]] = {}

    def skips(self, path: str, is_folder: bool, by_git: bool = True) -> bool:
        """Whether the walk leaves out a path whose folder it has entered."""
        if is_folder and _is_foreign(path):
            return True
        settings = self._project.scope_of(path).settings
        spelt = path + "/" * is_folder
        if matches(self._beyond_start(settings.exclude), spelt):
            return True
        if not (by_git and settings.respect_gitignore):
            return False
        patterns = self._beyond_start(self._ignores.patterns_in(path.rpartition("/")[0]))
        return matches(patterns, spelt) and not self._ignores.is_tracked(path)

    def excludes(self, path: str, is_folder: bool, by_git: bool = True) -> bool:
        """Whether the walk leaves out a path, or any folder on the way to it."""
        steps = [(folder, True) for folder in reversed(folders_above(path))] + [(path, is_folder)]
        return any(self.skips(step, is_folder, by_git) for step, is_folder in steps if step)

    def _beyond_start(self, patterns: tuple[str, ...]) -> tuple[str, ...]:
        if patterns not in self._applying:
            start, kept = f"{self.start}/", patterns
            if self.start and matches(patterns, start):
                kept = tuple(pattern for pattern in patterns if not matches((pattern,), start))
            self._applying[patterns] = kept
        return self._applying[patterns]


def _is_foreign(path: str) -> bool:
    return path.rpartition("/")[2] in _NEVER_WALKED or f"/{path}".endswith(_VENDORED)
