"""The facts about a skill that lie in other files."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from speclint.model.skills import Skill
from speclint.readers.skill.always_on import is_always_on
from speclint.readers.skill.lookup import files_below
from speclint.readers.workspace import Workspace


class SkillSurroundings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._view = workspace.view

    def is_always_on(self, skill: Skill) -> bool:
        return is_always_on(skill, self._workspace)

    def files(self, skill: Skill) -> Sequence[str]:
        return files_below(skill.folder, self._view)

    def evals(self, skill: Skill) -> Any:
        return import_module("speclint.readers.evals").read_evals(skill.folder, self._view)
