"""The skill under test: what the runner needs of it, as plain data."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from speclint.fs.view import View
from speclint.model.collector import CheckedFile, DataCollector
from speclint.model.evals import EvalFile
from speclint.model.front_matter import FrontMatter
from speclint.model.skills import Skill

_NO = ("false", "no", "off", "0")
_YES = ("true", "yes", "on", "1")


class Listing(NamedTuple):
    """All that a model sees of a skill before it loads it."""

    folder: str  # from the project root
    name: str
    description: str
    paths: Sequence[str]


class SkillFacts(NamedTuple):
    listing: Listing
    siblings: Sequence[Listing]  # the others that a model can pick
    hosts: Sequence[str]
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
    opt_outs = {} if skill.description else {"claude-code": "it has no description to go by"}
    if _is_set(front_matter, "disable-model-invocation", _YES):
        opt_outs["claude-code"] = "it sets `disable-model-invocation`"
    return SkillFacts(
        listing=_listing(skill.path, skill.name, front_matter),
        siblings=[
            _listing(sibling.source.path, sibling.name, sibling.front_matter)
            for sibling in skill.siblings
            if not _is_set(sibling.front_matter, "disable-model-invocation", _YES)
        ],
        hosts=skill.hosts,
        load_faults={} if skill.description else {"codex": "it has no description"},
        opt_outs=opt_outs,
        plugin=None,
        plugin_name="",
        user_invocable=not _is_set(front_matter, "user-invocable", _NO),
        argument_names=_words(front_matter, "arguments", None),
        always_on=skill.always_on,
        body_lines=skill.body.line_count,
        sections=[(section.title, section.line_count) for section in skill.sections],
        front_matter=front_matter.span.text,
        body=skill.source.text[len(front_matter.span.text) :],
    )


def _listing(path: str, name: str, front_matter: FrontMatter) -> Listing:
    description = f"{front_matter.text('description')} {front_matter.text('when_to_use')}"
    paths = _words(front_matter, "paths", ",")
    return Listing(posixpath.dirname(path), name, " ".join(description.split()), paths)


def _words(front_matter: FrontMatter, key: str, separator: str | None) -> list[str]:
    value = front_matter.fields[key].value if key in front_matter.fields else None
    words = value.split(separator) if isinstance(value, str) else value
    return [str(word).strip() for word in words] if isinstance(words, list) else []


def _is_set(front_matter: FrontMatter, key: str, spellings: Sequence[str]) -> bool:
    return key in front_matter.fields and str(front_matter.fields[key].value).lower() in spellings


SKILL_FACTS = DataCollector(_facts)
