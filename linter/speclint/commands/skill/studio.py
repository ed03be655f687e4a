"""The project that a `speclint skill` command works on, and the skills that it was given."""

import os
import posixpath
from collections.abc import Sequence

from speclint.config.options import Options
from speclint.config.project import Project
from speclint.config.root import find_root, is_within, relative, resolve
from speclint.engine.run import discover
from speclint.fs.symlinks import is_outside
from speclint.fs.view import View
from speclint.model.errors import SpeclintError, UnreadableError
from speclint.model.skill_tests import NamedSkill
from speclint.model.source import Source
from speclint.skills.lookup import find_skill, name_of
from speclint.workspace import Workspace

ALL = "all"


class Studio:
    def __init__(self, path: str, options: Options) -> None:
        """The project that holds a path, as the user would type it."""
        self.root = find_root(path)
        self.view = View(self.root)
        self.options = options._replace(holds="skills")
        here = os.getcwd()
        self.working_folder = relative(here, self.root) if is_within(here, self.root) else ""
        self.settings = Project(self.root, self.options).scope_in(self.working_folder).settings

    def shown(self, path: str) -> str:
        return relative(os.path.normpath(self.view.absolute(path)), os.getcwd())

    def subject(self, path: str) -> NamedSkill:
        return NamedSkill(name_of(path, self.view), path)

    def source(self, path: str) -> Source:
        try:
            return self.view.source(path)
        except UnreadableError as error:
            raise SpeclintError(f"cannot read {self.shown(path)}: {error}") from None

    def skills_below(self, folder: str) -> list[str]:
        """As `check` finds them, so that ignored and excluded copies do not count."""
        absolute = self.view.absolute(folder)
        if not os.path.isdir(absolute):
            return []
        discovery, project, view = discover([absolute], self.options)
        files = (target.path for target in discovery.targets if view.kind(target.path) == "file")
        return [relative(os.path.join(project.root, path), self.root) for path in files]

    def all_skills(self) -> list[str]:
        folders = (self.working_folder, *self.settings.skills.paths)
        paths = {path for folder in folders for path in self.skills_below(folder)}
        return [path for path in paths if not is_outside(path)]


def select(
    wanted: str, options: Options, judging: bool = False
) -> tuple[Studio, list[NamedSkill], bool]:
    """The skills that `all`, a name or a path means, and whether it means a set of them."""
    is_path = wanted != ALL and os.path.exists(wanted)
    studio = Studio(wanted if is_path else ".", options)
    if wanted == ALL:
        return studio, subjects(studio, studio.all_skills()), True
    if is_path:
        path = relative(resolve(wanted), studio.root)
        is_folder = os.path.isdir(wanted)
        below = studio.skills_below(path) if is_folder else []
        if below and path not in map(posixpath.dirname, below):
            return studio, subjects(studio, below), True
        wanted = os.path.abspath(wanted) if below or not is_folder else wanted
    workspace = Workspace(studio.view, studio.settings)
    found = find_skill(wanted, workspace, studio.working_folder, studio.skills_below)
    if is_outside(found):
        elsewhere = studio.shown(found)
        if judging:
            raise SpeclintError(
                f"`{wanted}` lies outside the project; to judge it, give its path: {elsewhere}"
            )
        return select(elsewhere, options)
    return studio, subjects(studio, [found]), False


def subjects(studio: Studio, paths: Sequence[str]) -> list[NamedSkill]:
    return sorted(map(studio.subject, paths))
