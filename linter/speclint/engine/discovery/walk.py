"""From the paths that a user gave to the files to read."""

import os
import re
from collections.abc import Callable, Iterable

from speclint.config.files import shown
from speclint.config.project import Project
from speclint.config.root import relative, resolve
from speclint.config.typos import nearest_path
from speclint.engine import documents
from speclint.engine.discovery.exclusion import Exclusion
from speclint.engine.documents import Target
from speclint.fs.globs import matches
from speclint.fs.symlinks import is_at_or_below, through_links
from speclint.fs.view import View
from speclint.languages.registry import language_of
from speclint.model.errors import SpeclintError
from speclint.model.results import Problem
from speclint.workspace import Workspace


class Discovery:
    """Each file is found once, under its real path, however many links lead to it."""

    def __init__(self, project: Project, view: View) -> None:
        self.found: dict[str, list[Target]] = {}  # by the path that was given
        self.left_out: set[str] = set()  # paths that were given, but are excluded
        self.folders: set[str] = set()  # those that were walked
        self.notes: list[str] = []
        self._unclaimed: list[tuple[str, Exclusion]] = []
        self.problems: list[Problem] = []
        self._project = project
        self._view = view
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
        """Real paths that reports spell through a link, each with that link."""
        links = {}
        for real, link in self._links.items():
            covering = [path for path in self._direct if is_at_or_below(real, path)]
            was_typed = any(is_at_or_below(path, real) for path in self._direct)
            if not covering or (_joins_suites(link, real) and not was_typed):
                links[real] = link
        return links

    def other_files(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """The files in the folders given that are neither tests nor skills, nor left out."""
        wanted = ((path, rules) for path, rules in self._unclaimed if is_wanted(path))
        return sorted({path for path, rules in wanted if not rules.skips(path, False)})

    def add(self, given: str) -> None:
        path = relative(resolve(given), self._project.root)
        is_folder = os.path.isdir(given)
        if not is_folder and not os.path.lexists(given) and path not in self._view.overlay:
            raise SpeclintError(f"{given}: no such file or folder.{nearest_path(given)}")
        self._note_spelling(given, path)
        exclusion = Exclusion(self._project, path, is_folder)
        found: Iterable[Target | None] = ()
        if exclusion.forces_out():
            self.left_out.add(given)
        elif is_folder:
            found = self._walk(path, exclusion)
        elif target := self._claim(path, named=True):
            found = [self._followed(target)]
        self.found[given] = [target for target in found if target]

    def _note_spelling(self, given: str, path: str) -> None:
        typed = relative(os.path.abspath(given), self._project.root)
        real = self._view.real(path) if os.path.islink(given) else path
        if typed == real or _is_outside(typed) or self._view.real(typed) != real:
            self._direct.add(path)
        elif real:
            self._links.setdefault(real, typed)

    def _walk(self, start: str, exclusion: Exclusion) -> list[Target | None]:
        found: list[Target | None] = []
        seen: set[str] = set()
        stack = [start]
        while stack:
            folder = stack.pop()
            if folder in seen:
                continue
            seen.add(folder)
            entries = self._entries(folder)
            if "pyvenv.cfg" in entries and folder != start:
                continue
            self._project.scope_in(folder, entries)
            exclusion.enter(folder, entries)
            for name, entry in entries.items():
                path = f"{folder}/{name}" if folder else name
                if not _is_folder(entry):
                    target = self._claim(path, named=False)
                    if target is None:
                        self._unclaimed.append((path, exclusion))
                    elif not exclusion.skips(path, is_folder=False):
                        found.append(self._linked(target) if entry.is_symlink() else target)
                elif not exclusion.skips(path, is_folder=True):
                    stack += self._linked_folder(path) if entry.is_symlink() else [path]
        self.folders |= seen
        return found

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(self._view.absolute(folder)) as listing:
                return dict(sorted((entry.name, entry) for entry in listing))
        except OSError as error:
            self.problems.append(Problem(folder or ".", error.strerror or str(error)))
            return {}

    def _claim(self, path: str, named: bool) -> Target | None:
        scope = self._project.scope_of(path)
        if scope.key not in self._workspaces:
            self._workspaces[scope.key] = Workspace(self._view, scope.settings)
        target = documents.claim(path, self._workspaces[scope.key], named)
        include, extra = scope.settings.include, scope.settings.extend_include
        if not include and (target or not extra):
            return target
        if (target or language_of(path)) and matches(include + extra, path):
            return target or Target(path, "tests")
        return target if named else None

    def _linked(self, target: Target) -> Target | None:
        if self._view.kind(target.path) == "file" and self._leaves_root(target.path):
            return None
        return self._followed(target)

    def _followed(self, target: Target) -> Target | None:
        if not os.path.islink(self._view.absolute(target.path)):
            return target
        real = self._view.real(target.path)
        if self._view.kind(target.path) != "file" or _is_outside(real):
            return target
        original = self._claim(real, named=False)
        if original is None:
            return self._stand_ins.setdefault(real, target)
        return None if Exclusion(self._project, real, False).is_configured_out() else original

    def _linked_folder(self, path: str) -> list[str]:
        if self._leaves_root(path):
            return []
        real = self._view.real(path)
        if real == "." or path.startswith(f"{real}/"):
            self.notes.append(f"{self._shown(path)}: not followed, since the link makes a loop")
            return []
        self._links.setdefault(real, through_links(path, self._links))
        return [] if Exclusion(self._project, real, True).is_configured_out() else [real]

    def _leaves_root(self, path: str) -> bool:
        if outside := _is_outside(self._view.real(path)):
            self.notes.append(f"{self._shown(path)}: skipped, since it links outside the project")
        return outside

    def _shown(self, path: str) -> str:
        return shown(self._view.absolute(path))


def _joins_suites(link: str, real: str) -> bool:
    """Whether a link brings another suite into this one. The runner names its tests by the link."""
    suite = _suite_of(link.rpartition("/")[0])
    return bool(suite) and _suite_of(real) not in ("", suite)


def _suite_of(folder: str) -> str:
    found = re.match(r"(.*?/)??(spec|tests?)(?=/|$)", folder)
    return found[0] if found else ""


def _is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False
