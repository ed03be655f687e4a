"""From the paths that a user gave to the files to read. Every command asks this, and only this."""

import os
from collections.abc import Callable, Iterable

from speclint.config.files import shown
from speclint.config.project import Project
from speclint.config.root import relative, resolve
from speclint.config.typos import nearest_path
from speclint.engine import documents
from speclint.engine.discovery.exclusion import Exclusion
from speclint.engine.documents import Target
from speclint.fs.globs import matches
from speclint.fs.ignores import GitIgnores
from speclint.fs.symlinks import is_at_or_below, is_outside, through_links
from speclint.fs.view import View
from speclint.languages.census import suite_of, unread_language
from speclint.languages.registry import language_of
from speclint.model.errors import SpeclintError
from speclint.model.results import Problem
from speclint.workspace import Workspace


class Discovery:
    """Each file is found once, under its real path, however many symlinks lead to it."""

    def __init__(self, project: Project, view: View) -> None:
        self.found: dict[str, list[Target]] = {}  # by the path that was given
        self.left_out: set[str] = set()  # paths that were given, but are excluded
        self.passed_over: dict[str, str] = {}  # test files that are not checked, each with why
        self.checkouts: list[str] = []  # folders that are repositories of their own
        self.folders: set[str] = set()  # those that were walked
        self.notes: list[str] = []
        self.problems: list[Problem] = []
        self._project = project
        self._view = view
        self._ignores = GitIgnores(project.root)
        self._from_root = Exclusion(project, self._ignores)
        self._unclaimed: list[tuple[str, Exclusion]] = []
        self._workspaces: dict[str, Workspace] = {}
        self._stand_ins: dict[str, Target] = {}
        self._links: dict[str, str] = {}
        self._direct: set[str] = set()

    @property
    def targets(self) -> list[Target]:
        every = {target for targets in self.found.values() for target in targets}
        holds = self._project.options.holds
        return sorted(target for target in every if holds in ("", target.holds))

    @property
    def links(self) -> dict[str, str]:
        """Real paths that reports spell through a symlink, each with that symlink."""
        links = {}
        for real, link in self._links.items():
            covering = [path for path in self._direct if is_at_or_below(real, path)]
            was_typed = any(is_at_or_below(path, real) for path in self._direct)
            if not covering or (_joins_suites(link, real) and not was_typed):
                links[real] = link
        return links

    def other_files(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """The files in the folders given that are neither tests nor skills, nor left out."""
        wanted = ((path, walk) for path, walk in self._unclaimed if is_wanted(path))
        return sorted({path for path, walk in wanted if not walk.skips(path, False)})

    def add(self, given: str) -> None:
        """A given path is checked whatever covers it, unless `force-exclude` is on."""
        path = relative(resolve(given), self._project.root)
        is_folder = os.path.isdir(given)
        if not is_folder and not os.path.lexists(given) and path not in self._view.overlay:
            raise SpeclintError(f"{given}: no such file or folder.{nearest_path(given)}")
        self._note_spelling(given, path)
        is_forced = self._project.scope_in("").settings.force_exclude
        found: Iterable[Target | None] = ()
        if is_forced and self._from_root.excludes(path, is_folder):
            self.left_out.add(given)
        elif is_folder:
            start = "" if is_forced else path
            found = self._walk(path, Exclusion(self._project, self._ignores, start))
        elif target := self._claim(path, named=True):
            if is_forced and not self._is_wanted(target, ""):
                self.left_out.add(given)
            else:
                found = [self._followed(target), documents.claim_link(path, self._workspace(path))]
        elif reason := unread_language(path):
            self.passed_over[path] = reason
        self.found[given] = [target for target in found if target]

    def _note_spelling(self, given: str, path: str) -> None:
        typed = relative(os.path.abspath(given), self._project.root)
        real = self._view.real(path) if os.path.islink(given) else path
        if typed == real or is_outside(typed) or self._view.real(typed) != real:
            self._direct.add(path)
        elif real:
            self._links.setdefault(real, typed)

    def _walk(self, top: str, exclusion: Exclusion) -> list[Target | None]:
        found: list[Target | None] = []
        seen: set[str] = set()
        stack = [top]
        while stack:
            folder = stack.pop()
            if folder in seen:
                continue
            seen.add(folder)
            entries = self._entries(folder)
            if folder != top and "pyvenv.cfg" in entries:
                continue
            if folder != top and ".git" in entries:
                self.checkouts.append(folder)
                continue
            self._project.scope_in(folder, entries)
            self._ignores.patterns_in(folder, entries)
            for name, entry in entries.items():
                path = f"{folder}/{name}" if folder else name
                if not _is_folder(entry):
                    found.append(self._walked_file(path, entry.is_symlink(), exclusion))
                    if entry.is_symlink() and not exclusion.skips(path, is_folder=False):
                        found.append(documents.claim_link(path, self._workspace(path)))
                elif not exclusion.skips(path, is_folder=True):
                    stack += self._linked_folder(path) if entry.is_symlink() else [path]
        self.folders |= seen
        return found

    def _walked_file(self, path: str, is_link: bool, exclusion: Exclusion) -> Target | None:
        target = self._claim(path)
        if target is None:
            self._unclaimed.append((path, exclusion))
            if (reason := unread_language(path)) and not exclusion.skips(path, False):
                self.passed_over[path] = reason
            return None
        if exclusion.skips(path, False) or not self._is_wanted(target, exclusion.start, path):
            return None
        if is_link and self._view.kind(target.path) == "file" and self._leaves_root(target.path):
            return None
        return self._followed(target) if is_link else target

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(self._view.absolute(folder)) as listing:
                return dict(sorted((entry.name, entry) for entry in listing))
        except OSError as error:
            self.problems.append(Problem(folder or ".", error.strerror or str(error)))
            return {}

    def _claim(self, path: str, named: bool = False) -> Target | None:
        """What to read if the file is checked. `include` can make any source file a test file."""
        workspace = self._workspace(path)
        if target := documents.claim(path, workspace, named):
            return target
        return Target(path, "tests") if self._is_included(path) and language_of(path) else None

    def _is_wanted(self, target: Target, start: str, found_as: str = "") -> bool:
        """Whether a run that starts at a folder checks the file. If not, it notes the reason."""
        path, workspace = found_as or target.path, self._workspace(target.path)
        if self._is_included(path):
            return True
        if workspace.settings.include:
            return False
        language = language_of(path) if target.holds == "tests" else None
        if language is None or self._project.options.every_file:
            return True
        if reason := language.why_passed_over(path, start, workspace):
            self.passed_over[path] = reason
        return not reason

    def _is_included(self, path: str) -> bool:
        settings = self._project.scope_of(path).settings
        return matches(settings.include + settings.extend_include, path)

    def _workspace(self, path: str) -> Workspace:
        scope = self._project.scope_of(path)
        if scope.key not in self._workspaces:
            self._workspaces[scope.key] = Workspace(self._view, scope.settings)
        return self._workspaces[scope.key]

    def _followed(self, target: Target) -> Target | None:
        """The file behind a symlink, unless only the symlink's name marks it as one to check."""
        if not os.path.islink(self._view.absolute(target.path)):
            return target
        real = self._view.real(target.path)
        if self._view.kind(target.path) != "file" or is_outside(real):
            return target
        original = self._claim(real)
        if original is None:
            return self._stand_ins.setdefault(real, target)
        return None if self._from_root.excludes(real, False, by_git=False) else original

    def _linked_folder(self, path: str) -> list[str]:
        if self._leaves_root(path):
            return []
        real = self._view.real(path)
        if real == "." or path.startswith(f"{real}/"):
            self.notes.append(f"{self._shown(path)}: not followed, since the link makes a loop")
            return []
        self._links.setdefault(real, through_links(path, self._links))
        return [] if self._from_root.excludes(real, True, by_git=False) else [real]

    def _leaves_root(self, path: str) -> bool:
        if outside := is_outside(self._view.real(path)):
            self.notes.append(f"{self._shown(path)}: skipped, since it links outside the project")
        return outside

    def _shown(self, path: str) -> str:
        return shown(self._view.absolute(path))


def _joins_suites(link: str, real: str) -> bool:
    """Whether a link brings another suite into this one. The runner names its tests by the link."""
    suite = suite_of(link)
    return bool(suite) and suite_of(f"{real}/") not in ("", suite)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False
