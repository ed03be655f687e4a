"""Whether a skill is always in the agent's context: by config, or by canon's `skills.sh list`."""

import posixpath
import re

from speclint.fs.view import View
from speclint.model.skills import Instructions
from speclint.skills.discovery import SKILL_FILE
from speclint.skills.front_matter import body_start
from speclint.skills.lookup import ancestors, files_below, folder_name_of
from speclint.workspace import Workspace

_LISTED_FOLDERS = ("standards", "tools", "skills")
_RAW_FIELD = re.compile(r"^(name|hidden|depends):(.*)", re.MULTILINE)


def is_always_on(skill: Instructions, workspace: Workspace) -> bool:
    if {skill.name, folder_name_of(skill.path, workspace.view)} & set(
        workspace.settings.skills.always_on
    ):
        return True
    view = workspace.view
    for root in ancestors(skill.folder):
        if view.kind(posixpath.join(root, "tools/skills.sh")) == "file":
            return skill.path in _listed(root, view)
    return False


def _listed(root: str, view: View) -> set[str]:
    def compute() -> set[str]:
        candidates = {
            path: _raw_fields(path, view)
            for folder in (posixpath.join(root, name) for name in _LISTED_FOLDERS)
            for path in files_below(folder, view)
            if path.endswith(".md" if posixpath.dirname(path) == folder else f"/{SKILL_FILE}")
        }
        depends = " ".join(fields.get("depends", "") for fields in candidates.values())
        needed = set(re.findall(r"[^\s,\[\]]+", depends))
        return {
            path
            for path, fields in candidates.items()
            if fields.get("name") and fields["name"] not in needed
            if fields.get("hidden") != "true"
        }

    return view.memo(("canon listing", root), compute)


def _raw_fields(path: str, view: View) -> dict[str, str]:
    """The script reads the text after `key:`, and parses no YAML."""
    source = view.optional_source(path)
    front_matter = source.data[: body_start(source)].decode() if source else ""
    return {key: value.strip() for key, value in reversed(_RAW_FIELD.findall(front_matter))}
