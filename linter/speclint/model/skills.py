"""Skills, agents and commands."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from speclint.model.document import Document
from speclint.model.evals import EvalFile
from speclint.model.front_matter import FrontMatter
from speclint.model.pages import Page, Section, Sentence
from speclint.model.plugins import HostFile
from speclint.model.references import BundledPage, Link, Mention, Placeholder
from speclint.model.source import Source


class Sibling(NamedTuple):
    """Another skill that a host loads from the same collection."""

    name: str
    source: Source
    front_matter: FrontMatter


class Placement(NamedTuple):
    """What a `SKILL.md` is for, going by where it lies."""

    kind: Literal[
        "installed", "test data", "bundled", "template", "build output", "translation", "retired"
    ]
    folder: str = ""  # the one that makes it so

    @property
    def is_loaded(self) -> bool:
        """Whether a host is meant to load the file, or a copy of it, as a skill."""
        return self.has_its_files and self.kind != "bundled"

    @property
    def has_its_files(self) -> bool:
        """Whether the files that it names are meant to lie beside it."""
        return self.kind not in ("test data", "translation", "retired")

    @property
    def reason(self) -> str:
        if self.kind == "bundled":
            return f"it is a page of the skill in `{self.folder or '.'}/`"
        article = "a " if self.kind in ("template", "translation") else ""
        return f"`{self.folder}/` marks it as {article}{self.kind}"


class Surroundings(Protocol):
    """What a reader works out about one skill, agent or command, when a rule first asks."""

    def placement(self) -> Placement: ...
    def files(self) -> Sequence[str]: ...
    def mentions(self) -> Sequence[Mention]: ...
    def placeholders(self) -> Sequence[Placeholder]: ...
    def links(self, source: Source) -> Sequence[Link]: ...
    def broken_links(self, source: Source) -> Sequence[Link]: ...
    def pages(self) -> Sequence[BundledPage]: ...
    def evals(self) -> Sequence[EvalFile]: ...
    def siblings(self) -> Sequence[Sibling]: ...
    def is_always_on(self) -> bool: ...
    def codex_allows_implicit_use(self) -> bool: ...


@dataclass(eq=False, kw_only=True)
class Instructions(HostFile):
    """Markdown with front matter that a host hands to a model: a skill, an agent or a command."""

    role: Literal["skill", "agent", "command"]
    name: str  # from the front matter, or else that of the skill's folder or the file
    front_matter: FrontMatter
    body: Page
    surroundings: Surroundings = field(init=False)

    @property
    def is_parsed(self) -> bool:
        flaw = self.front_matter.flaw
        return flaw is None or flaw.kind == "missing"

    @property
    def description(self) -> str:
        return self.front_matter.text("description")

    @property
    def argument_names(self) -> list[str]:
        declared = self.front_matter.fields.get("arguments")
        if declared and declared.style == "list":
            return [name for name in declared.value if isinstance(name, str)]
        return self.front_matter.text("arguments").split()

    @cached_property
    def placement(self) -> Placement:
        return self.surroundings.placement()

    @cached_property
    def files(self) -> Sequence[str]:
        """Every file in its folder, as paths from the project root."""
        return self.surroundings.files()

    @cached_property
    def mentions(self) -> Sequence[Mention]:
        return self.surroundings.mentions()

    @cached_property
    def placeholders(self) -> Sequence[Placeholder]:
        return self.surroundings.placeholders()

    def links(self, page: BundledPage | None = None) -> Sequence[Link]:
        """Returns the relative links of the file itself, or of one of a skill's pages."""
        return self.surroundings.links(page.span.source if page else self.source)

    def broken_links(self, page: BundledPage | None = None) -> Sequence[Link]:
        """Returns the broken links of the file itself, or of one of a skill's pages."""
        return self.surroundings.broken_links(page.span.source if page else self.source)


@dataclass(eq=False, kw_only=True)
class Skill(Instructions):
    """A `SKILL.md` and the files around it."""

    folder_name: str
    is_top_folder: bool  # a whole repository or plugin, which is named on installation
    is_symlink: bool  # to a file of another name; a link to a `SKILL.md` is read as that one
    has_byte_order_mark: bool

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
        return self.surroundings.is_always_on()

    @cached_property
    def evals(self) -> Sequence[EvalFile]:
        return self.surroundings.evals()

    @cached_property
    def siblings(self) -> Sequence[Sibling]:
        return self.surroundings.siblings()

    @cached_property
    def pages(self) -> Sequence[BundledPage]:
        """The pages that it links or names, then those of its own that they lead to."""
        return self.surroundings.pages()

    def why_not_loaded(self, host: str) -> str:
        """Returns why a host drops the skill; empty if it does not. Claude Code loads any."""
        causes = {
            "the file starts with a byte order mark": self.has_byte_order_mark,
            "the file is a symbolic link": self.is_symlink,
            "its front matter cannot be read": self.front_matter.flaw,
            "it has no description": not self.description,
        }
        return next((cause for cause, holds in causes.items() if holds and host == "codex"), "")

    def why_not_chosen(self, host: str) -> str:
        """Returns why a host's model never picks the skill by itself; empty if it may."""
        if host == "claude-code" and self.front_matter.switch("disable-model-invocation"):
            return "it sets `disable-model-invocation`"
        if host == "codex" and not self.surroundings.codex_allows_implicit_use():
            return "its `agents/openai.yaml` turns `allow_implicit_invocation` off"
        return self.why_not_loaded(host)


@dataclass(eq=False, kw_only=True)
class DanglingSkill(Document):
    """A symbolic link to a skill that is not there. Only `check_document` sees one."""

    target: str
    is_made_later: bool  # git ignores the target, or it lies in a submodule that is not fetched
    placement: Placement


@dataclass(eq=False, kw_only=True)
class LinkedSkill(Document):
    """A `SKILL.md` for Codex that is a symbolic link. The skill itself is read where it lies."""
