"""Which files are skills."""

import posixpath
import re

from speclint.fs.symlinks import is_outside
from speclint.fs.view import View
from speclint.workspace import Workspace

SKILL_FILE = "SKILL.md"

_FIELD = re.compile(r"^(name|description):(.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(rb"---[ \t]*\n((?:.*\n)*?)---")


def claim(path: str, workspace: Workspace, named: bool) -> str | None:
    view = workspace.view
    if posixpath.basename(path).lower() == "skill.md" and is_skill_file(path, view):
        return original(path, view, named)
    if posixpath.dirname(path).rpartition("/")[2] == "skills" and view.kind(path) == "dangling":
        return path  # a link to a skill's folder
    if not named:
        return None
    folder = posixpath.dirname(path)
    while not (found := skill_file_in(folder, view)) and folder:
        folder = posixpath.dirname(folder)
    inner = path.removeprefix(folder).lstrip("/")
    if found and (inner.lower().endswith(".md") or inner.startswith("evals/")):
        return original(found, view, named)
    return None


def skill_file_in(folder: str, view: View) -> str | None:
    names = [name for name in view.list(folder) if name.lower() == "skill.md"]
    paths = (posixpath.join(folder, name) for name in names)
    return next((path for path in paths if is_skill_file(path, view)), None)


def is_skill_file(path: str, view: View) -> bool:
    """`SKILL.md` always is. In another case it must lie in `skills/`, or bear its folder's name."""
    folder, name = posixpath.split(path)
    if name == SKILL_FILE:
        return view.kind(path) != "folder"
    if SKILL_FILE in view.list(folder) or view.kind(path) != "file":
        return False
    parent, folder_name = posixpath.split(folder)
    if posixpath.basename(parent) == "skills":
        return True
    source = view.optional_source(path)
    front_matter = source and _FRONT_MATTER.match(source.data[:8192])
    fields = dict(_FIELD.findall(front_matter[1].decode())) if front_matter else {}
    return len(fields) == 2 and folder_name in ("", fields["name"].strip("\"' "))


def original(path: str, view: View, named: bool = False) -> str | None:
    """The file behind a linked copy, so that it counts once. Another project's is left to it."""
    if view.kind(path) == "dangling":
        return path
    real = view.real(path)
    if is_outside(real):
        return path if named else None
    return real if posixpath.basename(real) == posixpath.basename(path) else path
