"""The testing framework: the folder that holds `catalog.yaml`, the rubric and the specs."""

import os
import posixpath
import re
from collections.abc import Callable
from typing import TypeVar

from speclint.commands.skill.studio import Studio
from speclint.config.files import shown
from speclint.config.root import is_within, relative, resolve
from speclint.fs.symlinks import is_outside
from speclint.fs.view import View
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.skill_tests import CatalogEntry, NamedSkill
from speclint.model.source import Source
from speclint.skills import places
from speclint.skills.lookup import files_below
from speclint.skills.studio.catalog import SkillCatalog, read_catalog
from speclint.skills.studio.rubric import Rubric, read_rubric

T = TypeVar("T")
CATALOG = "catalog.yaml"
RUBRIC = "quality-rubric.md"
NO_CATALOG = f"no {CATALOG} was found; name its folder with --framework or `[skills] framework`"


class Framework:
    def __init__(self, view: View, folder: str) -> None:
        self.view = view
        self.folder = folder
        self.base = posixpath.dirname(folder)  # the studio's root, where `spec:` paths start
        self.catalog_path = places.join(folder, CATALOG)
        self.rubric_path = places.join(folder, RUBRIC)

    @property
    def catalog(self) -> SkillCatalog:
        return self.read(self.catalog_path, read_catalog)

    @property
    def rubric(self) -> Rubric:
        if self.view.kind(self.rubric_path) == "missing":
            raise SpeclintError(
                f"the rubric is missing: there is no {self.shown(self.rubric_path)}"
            )
        return self.read(self.rubric_path, read_rubric)

    def read(self, path: str, reader: Callable[[Source], T]) -> T:
        return self.view.memo((reader, path), lambda: read_file(self.view, path, reader))

    def shown(self, path: str) -> str:
        return shown(self.view.absolute(path))

    def from_base(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self.base}")

    def entry(self, skill: NamedSkill) -> CatalogEntry | None:
        """By the skill's name, or else its folder's."""
        for name in (skill.name, posixpath.basename(posixpath.dirname(skill.path))):
            if found := next((entry for entry in self.catalog.skills if entry.name == name), None):
                return found
        return None

    def spec_path(self, entry: CatalogEntry) -> str:
        path = places.join(self.base, entry.spec)
        # A framework that is the whole project has no parent within reach, but keeps its name.
        own = f"{os.path.basename(self.view.root)}/"
        return path if self.folder or self.view.kind(path) == "file" else path.removeprefix(own)

    def spec_by_name(self, name: str, group: str) -> str:
        """A spec that the catalog does not point to, under `skills/` or `agents/`."""
        paths = files_below(places.join(self.folder, group), self.view)
        return next((path for path in paths if posixpath.basename(path) == f"{name}.md"), "")


def read_file(view: View, path: str, reader: Callable[[Source], T]) -> T:
    try:
        return reader(view.source(path))
    except UnreadableError as error:
        raise SpeclintError(f"cannot read {shown(view.absolute(path))}: {error}") from None


def reach(typed: str, studio: Studio, levels: int) -> tuple[View, str]:
    """A path from a flag. Unlike the project's own, it may lie outside the root."""
    path = os.path.abspath(typed)
    if is_within(path, studio.root) or is_within(resolve(path), studio.root):
        return studio.view, relative(resolve(path), studio.root)
    top = path = resolve(path)
    for _ in range(levels):
        top = os.path.dirname(top)
    return View(top), relative(path, top)


def find_framework(studio: Studio, named: str | None, near: str = "") -> Framework | None:
    """By the flag, the config, or the catalog that is nearest to a path."""
    view, folder = studio.view, studio.settings.skills.framework
    if named:
        view, folder = reach(named.removesuffix(CATALOG) or ".", studio, levels=1)
    if named or folder:
        framework = Framework(view, places.join("", folder))
        if is_outside(framework.folder):
            raise SpeclintError(f"the framework {framework.shown(folder)} is outside the project")
        if view.kind(framework.catalog_path) != "file":
            raise SpeclintError(f"no {CATALOG} was found in {framework.shown(folder)}")
        return framework
    found = [path for path in places.files_named(view).get(CATALOG, ()) if _is_catalog(path, view)]
    near = near or posixpath.join(studio.working_folder, CATALOG)
    ranks = {path: _distance(path, near) for path in found}
    nearest = [path for path in found if ranks[path] == min(ranks.values())]
    if len(nearest) > 1:
        listed = ", ".join(map(studio.shown, nearest))
        raise SpeclintError(f"there are several catalogs ({listed}); choose one with --framework")
    return Framework(view, posixpath.dirname(nearest[0])) if nearest else None


def _is_catalog(path: str, view: View) -> bool:
    """Other tools use the same file name."""
    if view.kind(posixpath.join(posixpath.dirname(path), RUBRIC)) == "file":
        return True
    source = view.optional_source(path)
    return bool(source and re.search(rb"(?m)^\{?\"?skills\"?:", source.data))


def _distance(path: str, near: str) -> tuple[int, int]:
    return -len(posixpath.commonpath([path, near])), path.count("/")
