"""The skill under test: what the runner needs of it, as plain data."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from speclint.fs.view import View
from speclint.model.collector import CheckedFile, DataCollector
from speclint.model.eval_runs import HOSTS
from speclint.model.evals import EvalFile
from speclint.model.front_matter import FrontMatter
from speclint.model.skills import Skill


class Listing(NamedTuple):
    """All that a model sees of a skill before it loads it."""

    folder: str  # from the project root
    name: str
    description: str
    paths: Sequence[str]


class SkillFacts(NamedTuple):
    listing: Listing
    siblings: Sequence[Listing]  # the others that a model can pick
    hosts: Sequence[str]  # those that the config names or the folder implies
    is_for_codex_alone: bool
    load_faults: dict[str, str]  # why a host drops the skill, for each that does
    opt_outs: dict[str, str]  # why a host's model may not pick it, for each that has a reason
    plugin: str | None  # its plugin's folder, from the project root
    plugin_name: str
    user_invocable: bool
    argument_names: Sequence[str]
    always_on: bool
    body_lines: int
    sections: Sequence[tuple[str, int]]  # each `##` title, with its lines
    front_matter: str
    body: str


class SkillUnderTest(NamedTuple):
    view: View
    path: str  # of its SKILL.md, from the project root
    eval_files: Sequence[EvalFile]
    facts: SkillFacts

    @property
    def name(self) -> str:
        return self.facts.listing.name

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def text(self) -> str:
        return self.facts.front_matter + self.facts.body

    @property
    def names(self) -> tuple[str, str]:
        """A host may know it by either."""
        return self.name, posixpath.basename(self.folder) or self.name

    def inside(self, name: str) -> str:
        return posixpath.join(self.folder, name)

    def arguments_in(self, prompt: str) -> str | None:
        """What follows `/name` or `$name`. None if the prompt does not call the skill so."""
        names = "|".join(map(re.escape, self.names))
        call = re.match(rf"\s*[/$](?:[\w-]+:)?(?:{names})(?:\s+|\Z)", prompt)
        return prompt[call.end() :] if call else None


def _facts(checked: CheckedFile) -> SkillFacts | None:
    skill = checked.document
    if not isinstance(skill, Skill):
        return None
    front_matter = skill.front_matter
    load_faults = {host: fault for host in HOSTS if (fault := skill.why_not_loaded(host))}
    opt_outs = {host: skill.why_not_chosen(host) for host in HOSTS if host not in load_faults}
    if not skill.description:
        opt_outs["claude-code"] = "it has no description to be picked by"
    # An `agents/openai.yaml` implies Codex, but does not rule out another host.
    is_placed = bool(
        skill.hosts or skill.plugin or {".agents", ".codex"} & {*skill.folder.split("/")}
    )
    return SkillFacts(
        listing=_listing(skill.path, skill.name, front_matter),
        siblings=[
            _listing(sibling.source.path, sibling.name, sibling.front_matter)
            for sibling in skill.siblings
            if not sibling.front_matter.switch("disable-model-invocation")
        ],
        hosts=sorted(skill.loaded_by),
        is_for_codex_alone=is_placed and skill.loaded_by == {"codex"},
        load_faults=load_faults,
        opt_outs={host: reason for host, reason in opt_outs.items() if reason},
        plugin=skill.plugin.root if skill.plugin else None,
        plugin_name=skill.plugin.name if skill.plugin else "",
        user_invocable=front_matter.switch("user-invocable") is not False,
        argument_names=skill.argument_names,
        always_on=skill.always_on,
        body_lines=skill.body.line_count,
        sections=[(section.title, section.line_count) for section in skill.sections],
        front_matter=front_matter.span.text,
        body=skill.source.text[len(front_matter.span.text) :],
    )


def _listing(path: str, name: str, front_matter: FrontMatter) -> Listing:
    description = f"{front_matter.text('description')} {front_matter.text('when_to_use')}"
    given = front_matter.fields["paths"].value if "paths" in front_matter.fields else None
    globs = given.split(",") if isinstance(given, str) else given
    paths = [str(glob).strip() for glob in globs] if isinstance(globs, list) else []
    return Listing(posixpath.dirname(path), name, " ".join(description.split()), paths)


SKILL_FACTS = DataCollector(_facts)
