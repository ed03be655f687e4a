"""The facts about one skill that lie in other files, each read when a rule first asks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from speclint.model.references import BundledPage, Link, Mention
from speclint.model.skills import Placement, Sibling, Skill
from speclint.model.source import Source
from speclint.skills import bundled, mentions, places
from speclint.skills.always_on import is_always_on
from speclint.skills.links import Links
from speclint.skills.lookup import ancestors, files_below
from speclint.skills.placement import placement
from speclint.skills.siblings import siblings
from speclint.workspace import Workspace

if TYPE_CHECKING:
    from speclint.model.evals import EvalFile


class SkillSurroundings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._view = workspace.view
        self._links: Links | None = None

    def is_always_on(self, skill: Skill) -> bool:
        return is_always_on(skill, self._workspace)

    def is_top_folder(self, skill: Skill) -> bool:
        return self._view.kind(places.join(skill.folder, ".git")) != "missing" or (
            not skill.folder and places.is_plugin("", self._view)
        )

    def is_in_plugin(self, skill: Skill) -> bool:
        return any(places.is_plugin(one, self._view) for one in ancestors(skill.folder))

    def placement(self, skill: Skill) -> Placement:
        return placement(skill.folder, self._view)

    def files(self, skill: Skill) -> Sequence[str]:
        return files_below(skill.folder, self._view)

    def evals(self, skill: Skill) -> Sequence["EvalFile"]:
        from speclint.skills.evals.finder import read_evals

        return read_evals(skill.folder, self._view)

    def siblings(self, skill: Skill) -> Sequence[Sibling]:
        return siblings(skill, self._view)

    def pages(self, skill: Skill) -> Sequence[BundledPage]:
        return bundled.pages(skill, self._links_of(skill), self._view)

    def links(self, skill: Skill) -> Sequence[Link]:
        return self._links_of(skill).of(skill.source)

    def broken_links(self, skill: Skill, source: Source) -> Sequence[Link]:
        return self._links_of(skill).broken_in(source)

    def mentions(self, skill: Skill) -> Sequence[Mention]:
        return list(mentions.mentions(skill.body))

    def lacks(self, skill: Skill, mention: Mention) -> bool:
        return mentions.lacks(skill, mention, self._view)

    def has_namesake(self, skill: Skill, mention: Mention) -> bool:
        return mentions.has_namesake(skill, mention, self._view)

    def _links_of(self, skill: Skill) -> Links:
        self._links = self._links or Links(skill, self._view)
        return self._links
