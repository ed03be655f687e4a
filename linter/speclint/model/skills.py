"""Agent skills."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from speclint.model.document import Document
from speclint.model.front_matter import FrontMatter
from speclint.model.pages import Page, Section


class Surroundings(Protocol):
    """What a skill's reader looks up on disk, when a rule asks for it."""

    def is_always_on(self, skill: "Skill") -> bool: ...
    def files(self, skill: "Skill") -> Sequence[str]: ...
    def evals(self, skill: "Skill") -> Any: ...


@dataclass(eq=False, kw_only=True)
class Skill(Document):
    """A `SKILL.md` and the files around it."""

    name: str  # from the front matter, or else the folder's
    folder_name: str
    front_matter: FrontMatter
    body: Page
    hosts: tuple[str, ...]  # `[skills] hosts`; empty means that any host will do
    surroundings: Surroundings

    @property
    def folder(self) -> str:
        """From the project root; empty if the skill is the root."""
        return posixpath.dirname(self.path)

    @property
    def description(self) -> str:
        return self.front_matter.text("description")

    @property
    def sections(self) -> list[Section]:
        """The `##` sections."""
        return self.body.sections(2)

    @cached_property
    def always_on(self) -> bool:
        """Whether its whole text is in the agent's context before it is called for."""
        return self.surroundings.is_always_on(self)

    @cached_property
    def files(self) -> Sequence[str]:
        """Every file in its folder, as paths from the project root."""
        return self.surroundings.files(self)

    @cached_property
    def evals(self) -> Any:
        return self.surroundings.evals(self)


@dataclass(eq=False, kw_only=True)
class DanglingSkill(Document):
    """A symbolic link to a skill that is not there. Only `check_document` sees one."""

    target: str
