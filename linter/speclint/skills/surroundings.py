"""The facts about a file that lie in other files, each read when a rule first asks."""

from collections.abc import Sequence

from speclint.fs.view import View
from speclint.model.evals import EvalFile
from speclint.model.plugins import AgentPlugin, Members, Presence
from speclint.model.references import BundledPage, Link, Mention, Placeholder
from speclint.model.skills import Instructions, Placement, Sibling
from speclint.model.source import Source
from speclint.skills import bundled, places, substitution, yaml
from speclint.skills.always_on import is_always_on
from speclint.skills.evals.finder import read_evals
from speclint.skills.installers import copied_names
from speclint.skills.links import Links
from speclint.skills.lookup import files_below
from speclint.skills.mentions import mentions
from speclint.skills.placement import placement
from speclint.skills.plugins import layout
from speclint.skills.siblings import siblings
from speclint.skills.tree import ParseError
from speclint.workspace import Workspace


class ProjectDisk:
    def __init__(self, view: View) -> None:
        self._view = view

    def presence(self, path: str) -> Presence:
        return places.presence(places.join("", path), self._view)

    def text(self, path: str) -> str:
        return self._view.data(path).decode()

    def paths_named(self, name: str) -> Sequence[str]:
        return places.files_named(self._view).get(name, ())

    def copied_names(self, folder: str) -> set[str]:
        return copied_names(folder, self._view)

    def members(self, folder: str) -> Members:
        return layout.members(folder, self._view)

    def plugins_around(self, folder: str) -> Sequence[AgentPlugin]:
        return layout.plugins_around(folder, self._view)


class ProjectSurroundings:
    def __init__(self, owner: Instructions, workspace: Workspace) -> None:
        self._owner = owner
        self._workspace = workspace
        self._view = workspace.view
        self._links = Links(owner, workspace.view)

    def placement(self) -> Placement:
        is_skill = self._owner.role == "skill"  # of the others, only installed ones are read
        return placement(self._owner.folder, self._view) if is_skill else Placement("installed")

    def files(self) -> Sequence[str]:
        return files_below(self._owner.folder, self._view)

    def mentions(self) -> Sequence[Mention]:
        return list(mentions(self._owner.body))

    def placeholders(self) -> Sequence[Placeholder]:
        body, names = self._owner.body.span, self._owner.argument_names
        return [*substitution.placeholders(body, names), *substitution.commands(body)]

    def links(self, source: Source) -> Sequence[Link]:
        return self._links.of(source)

    def broken_links(self, source: Source) -> Sequence[Link]:
        return self._links.broken_in(source)

    def pages(self) -> Sequence[BundledPage]:
        return bundled.pages(self._owner, self._links, self._view)

    def evals(self) -> Sequence[EvalFile]:
        return read_evals(self._owner.folder, self._view)

    def siblings(self) -> Sequence[Sibling]:
        return siblings(self._owner, self._view)

    def is_always_on(self) -> bool:
        return is_always_on(self._owner, self._workspace)

    def codex_allows_implicit_use(self) -> bool:
        source = self._view.optional_source(places.join(self._owner.folder, "agents/openai.yaml"))
        try:
            policy = source and yaml.load(source.whole()).get("policy")
        except ParseError:
            return True
        switch = policy and policy.get("allow_implicit_invocation")
        return not switch or switch.value is not False
