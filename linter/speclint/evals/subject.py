"""The skill under test: what the runner needs of it, as plain data."""

import posixpath
from collections.abc import Sequence
from typing import Any, NamedTuple

from speclint.fs.view import View
from speclint.model.collector import CheckedFile, DataCollector
from speclint.model.evals import EvalFile
from speclint.model.skills import Skill

_NO = ("false", "no", "off", "0")


class Subject(NamedTuple):
    view: View
    path: str  # of its SKILL.md, from the project root
    eval_files: Sequence[EvalFile]
    name: str
    description: str
    paths: Sequence[str]
    user_invocable: bool
    always_on: bool
    body_lines: int
    sections: Sequence[tuple[str, int]]  # each `##` title, with its lines
    text: str

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    def inside(self, name: str) -> str:
        return posixpath.join(self.folder, name)


def _fields(checked: CheckedFile) -> dict[str, Any] | None:
    """The fields of `Subject` that need the Markdown parser. It runs in the engine's worker."""
    skill = checked.document
    if not isinstance(skill, Skill):
        return None
    fields = skill.front_matter.fields
    paths = fields["paths"].value if "paths" in fields else None
    paths = paths.split(",") if isinstance(paths, str) else paths
    invocable = fields["user-invocable"].value if "user-invocable" in fields else True
    return {
        "name": skill.name,
        "description": skill.description,
        "paths": [str(path).strip() for path in paths] if isinstance(paths, list) else [],
        "user_invocable": str(invocable).lower() not in _NO,
        "always_on": skill.always_on,
        "body_lines": skill.body.line_count,
        "sections": [[section.title, section.line_count] for section in skill.sections],
        "text": skill.source.text,
    }


SKILL_FIELDS = DataCollector(_fields)
