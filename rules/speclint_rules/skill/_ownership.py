"""Whether a path is the skill's own, and not one in the place where the agent works.

Projects have `scripts/` and `assets/` too, so there it takes evidence to call a path the skill's.
"""

import posixpath
import re
from functools import cached_property

from speclint import Mention, Skill
from speclint_rules.skill._elsewhere import (
    is_a_companions,
    is_a_model,
    is_spelt_out_elsewhere,
    may_be_elsewhere,
    may_come_later,
)
from speclint_rules.skill._wording import Role, command_before, words_around

SKILL_FOLDERS = ("references", "reference")
_USUAL_FOLDERS = ("scripts", "assets", "templates")
_PROJECT_FOLDERS = ("src", "lib", "app", "bin", "docs", "test", "tests", "config", "data")
_INVENTORY_HEADING = re.compile(
    r"(?:\W|\d|and|bundled|included|available|additional|helper|utility|supporting|skill"
    r"|(?:reference|resource|script|asset|template|tool|file|material)s?)+",
    re.IGNORECASE,
)
_WORKS_IN_CHECKOUT = re.compile(
    r"\bclon(?:e[ds]?|ing)\b|\b(?:repo|repository|project|checkout|workspace)(?:'s)? root\b"
    r"|\broot of (?:the|your)\b|克隆|项目根|仓库根",
    re.IGNORECASE,
)
_LIVES_IN_A_CLONE = re.compile(r"(?i)\b(?:in|inside|from) (?:\w+ ){1,2}(?:clone|checkout)\b")
_NAMES_CHECKOUT = re.compile(r"(?:^|`|&& )[ \t]*cd [\w<]|github\.com/", re.MULTILINE)
_PROJECT_COMMAND = re.compile(
    r"^[ \t$]*(?:python3? -m )?(?:pytest|docker|kubectl|helm|terraform|make|cargo|mvn|gradle"
    r"|git|(?:npm|pnpm|yarn) (?:run|test|build))\b",
    re.MULTILINE,
)
_SETS_VARIABLE = re.compile(r"\s*\w+=")
_ABOUT_PLUGINS = re.compile(r"\b(?:plugins?|hooks?|slash commands?)\b", re.IGNORECASE)
_USES = re.compile(r"(?i)\b(?:run|execute|invoke|call|us(?:e|ing)|read|load|copy|from|with)\b")
_CATALOGUE = re.compile(r"(?i)reference|resource|script|template|guide|file|read|load|doc")
_DATA = re.compile(r"\.(?:json|csv|txt)$")  # outside the usual folders, often written at run time
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|ico|webp)$")


class Bundle:
    """What a skill ships, and what its text shows of the place that its paths start from."""

    def __init__(self, skill: Skill) -> None:
        self.skill = skill
        self.files = {path.removeprefix(skill.folder).lstrip("/") for path in skill.files}
        self.folders = {path.partition("/")[0] for path in self.files if "/" in path}

    def should_hold(self, mention: Mention, roles: list[Role]) -> bool:
        """`roles` are those of every mention of the path."""
        folder = mention.path.partition("/")[0]
        if is_a_model(self.skill) or may_come_later(mention, self.skill):
            return False
        if is_a_companions(mention, self.skill):
            return False
        if _DATA.search(mention.path) and folder not in (*SKILL_FOLDERS, *_USUAL_FOLDERS):
            return False
        if mention.base == "plugin":
            # A skill on how to write plugins speaks of the reader's.
            return folder == "skills" or not _ABOUT_PLUGINS.search(self.skill.description)
        if mention.base:
            return True
        if may_be_elsewhere(mention, self.skill):
            return False
        if mention.block.kind == "row" and "needed" not in roles and not _is_in_catalogue(mention):
            return False
        if is_spelt_out_elsewhere(mention, self.skill):
            return False
        if folder in SKILL_FOLDERS:
            return folder in self.folders or not _LIVES_IN_A_CLONE.search(self.skill.body.span.text)
        parent = posixpath.dirname(mention.path)
        is_shipped = any(posixpath.dirname(path) == parent for path in self.files)
        if is_shipped and _is_in_inventory(mention):
            return True
        if self._works_in_checkout or folder in _PROJECT_FOLDERS or _is_project_command(mention):
            return False
        if is_shipped:
            return self._belongs_beside_others(parent)
        return parent in _USUAL_FOLDERS and self._was_left_out(mention, roles)

    def _belongs_beside_others(self, parent: str) -> bool:
        """The more of the folder's real files the text names in the same way, the surer it is."""
        named = {one.path for one in self.skill.mentions if not one.base} & self.files
        neighbours = sum(posixpath.dirname(path) == parent for path in named)
        return neighbours > 1 or self._stands_alone

    def _was_left_out(self, mention: Mention, roles: list[Role]) -> bool:
        """The skill lacks the whole folder, so the text alone must tell."""
        if _is_in_inventory(mention):
            return not self._other_folders
        if "needed" not in roles:
            return False
        if mention.path.startswith("assets/"):
            is_in_project = not self._other_folders.isdisjoint(_PROJECT_FOLDERS)
            return not is_in_project and not _PICTURE.search(mention.path)
        is_command = mention.block.kind == "code" or bool(command_before(mention).strip())
        is_used = is_command or bool(_USES.search(words_around(mention)[0]))
        return is_used and self._stands_alone

    @cached_property
    def _stands_alone(self) -> bool:
        return not self._other_folders and not _NAMES_CHECKOUT.search(self.skill.body.span.text)

    @cached_property
    def _other_folders(self) -> set[str]:
        """Those that the text's paths start with, and that are neither shipped nor usual."""
        paths = (one.path for one in self.skill.mentions if one.code and not one.base)
        starts = {path.partition("/")[0] for path in paths if "/" in path and path[0] != "."}
        return starts - {*self.folders, *SKILL_FOLDERS, *_USUAL_FOLDERS, "path"}

    @cached_property
    def _works_in_checkout(self) -> bool:
        return bool(_WORKS_IN_CHECKOUT.search(self.skill.body.span.text))


def _is_in_inventory(mention: Mention) -> bool:
    heading = mention.block.heading
    return bool(heading and _INVENTORY_HEADING.fullmatch(heading.title[:60]))


def _is_in_catalogue(mention: Mention) -> bool:
    """Whether its table lists files. Others have paths as examples of a row's topic."""
    heading = mention.block.heading
    is_first = "|" not in words_around(mention)[0].lstrip("| ")
    return is_first or bool(heading and _CATALOGUE.search(heading.title))


def _is_project_command(mention: Mention) -> bool:
    """Whether it stands among a project's commands, or only shows how to wrap some command."""
    if mention.block.kind != "code":
        return False
    return bool(
        mention.span.line_above.endswith("\\")
        or _SETS_VARIABLE.match(command_before(mention))
        or _PROJECT_COMMAND.search(mention.block.span.text)
    )
