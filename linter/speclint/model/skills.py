"""Agent skills."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from speclint.model.document import Document
from speclint.model.front_matter import FrontMatter
from speclint.model.pages import Page, Section, Sentence
from speclint.model.references import BundledPage, Link, Mention
from speclint.model.source import Source, Span

if TYPE_CHECKING:
    from speclint.model.evals import EvalFile


class Sibling(NamedTuple):
    """Another skill that a host loads from the same collection."""

    name: str
    source: Source
    front_matter: FrontMatter


class Placement(NamedTuple):
    """What a `SKILL.md` is for, going by where it lies."""

    kind: Literal["installed", "test data", "bundled", "template", "build output"]
    folder: str = ""  # the one that makes it so

    @property
    def is_loaded(self) -> bool:
        """Whether a host is meant to load the file, or a copy of it, as a skill."""
        return self.kind not in ("test data", "bundled")

    @property
    def reason(self) -> str:
        if self.kind == "bundled":
            return f"it is a page of the skill in `{self.folder or '.'}/`"
        return f"`{self.folder}/` marks it as {'a ' * (self.kind == 'template')}{self.kind}"


class Surroundings(Protocol):
    """What a skill's reader looks up, when a rule asks for it."""

    def is_always_on(self, skill: "Skill") -> bool: ...
    def is_top_folder(self, skill: "Skill") -> bool: ...
    def is_in_plugin(self, skill: "Skill") -> bool: ...
    def placement(self, skill: "Skill") -> Placement: ...
    def files(self, skill: "Skill") -> Sequence[str]: ...
    def evals(self, skill: "Skill") -> Sequence["EvalFile"]: ...
    def siblings(self, skill: "Skill") -> Sequence[Sibling]: ...
    def pages(self, skill: "Skill") -> Sequence[BundledPage]: ...
    def links(self, skill: "Skill") -> Sequence[Link]: ...
    def broken_links(self, skill: "Skill", source: Source) -> Sequence[Link]: ...
    def mentions(self, skill: "Skill") -> Sequence[Mention]: ...
    def lacks(self, skill: "Skill", mention: Mention) -> bool: ...
    def has_namesake(self, skill: "Skill", mention: Mention) -> bool: ...


@dataclass(eq=False, kw_only=True)
class Skill(Document):
    """A `SKILL.md` and the files around it."""

    name: str  # from the front matter, or else the folder's
    folder_name: str
    front_matter: FrontMatter
    body: Page
    hosts: tuple[str, ...]  # `[skills] hosts`; empty means that any host will do
    is_symlink: bool  # to a file of another name; a link to a `SKILL.md` is read as that one
    surroundings: Surroundings

    @property
    def folder(self) -> str:
        """From the project root; empty if the skill is the root."""
        return posixpath.dirname(self.path)

    @property
    def description(self) -> str:
        return self.front_matter.text("description")

    @property
    def header(self) -> Span:
        """The first line: the place for a finding about the skill as a whole."""
        return self.source.line_span(1)

    @property
    def sections(self) -> list[Section]:
        """The `##` sections."""
        return self.body.sections(2)

    @cached_property
    def sentences(self) -> Sequence[Sentence]:
        return list(self.body.sentences())

    @cached_property
    def always_on(self) -> bool:
        """Whether its whole text is in the agent's context before it is called for."""
        return self.surroundings.is_always_on(self)

    @cached_property
    def is_top_folder(self) -> bool:
        """Whether its folder is a whole repository or plugin, which is named on installation."""
        return self.surroundings.is_top_folder(self)

    @cached_property
    def is_in_plugin(self) -> bool:
        return self.surroundings.is_in_plugin(self)

    @cached_property
    def placement(self) -> Placement:
        return self.surroundings.placement(self)

    @cached_property
    def files(self) -> Sequence[str]:
        """Every file in its folder, as paths from the project root."""
        return self.surroundings.files(self)

    @cached_property
    def evals(self) -> Sequence["EvalFile"]:
        return self.surroundings.evals(self)

    @cached_property
    def siblings(self) -> Sequence[Sibling]:
        return self.surroundings.siblings(self)

    @cached_property
    def pages(self) -> Sequence[BundledPage]:
        """The pages that it links or names, then those of its own that they lead to."""
        return self.surroundings.pages(self)

    @cached_property
    def mentions(self) -> Sequence[Mention]:
        return self.surroundings.mentions(self)

    @property
    def links(self) -> Sequence[Link]:
        """The relative ones in `SKILL.md`."""
        return self.surroundings.links(self)

    def broken_links(self, page: BundledPage | None = None) -> Sequence[Link]:
        """Those in `SKILL.md`, or in one of its pages."""
        return self.surroundings.broken_links(self, page.span.source if page else self.source)

    def lacks(self, mention: Mention) -> bool:
        """Whether the file is nowhere in the project. That takes a search, so ask sparingly."""
        return self.surroundings.lacks(self, mention)

    def has_namesake(self, mention: Mention) -> bool:
        """Whether a file of that name is in any folder of the skill or its plugin."""
        return self.surroundings.has_namesake(self, mention)


@dataclass(eq=False, kw_only=True)
class DanglingSkill(Document):
    """A symbolic link to a skill that is not there. Only `check_document` sees one."""

    target: str
    placement: Placement
