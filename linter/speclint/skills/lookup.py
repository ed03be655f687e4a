"""Finds skills on disk: all of those below a folder, or the one that a user means."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches

from speclint.fs.symlinks import is_outside
from speclint.fs.view import View
from speclint.model.errors import SpeclintError
from speclint.skills.discovery import claim, original, skill_file_in
from speclint.workspace import Workspace

_PACKAGES = frozenset({".git", ".hg", ".venv", "__pycache__", "node_modules", "site-packages"})


class UnknownSkillError(SpeclintError):
    pass


class AmbiguousSkillError(SpeclintError):
    pass


def ancestors(folder: str) -> Iterator[str]:
    """A folder, then each one above it, the root last."""
    yield folder
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def is_entered(folder: str, view: View) -> bool:
    """A search leaves out linked folders and installed packages."""
    name = posixpath.basename(folder)
    return name not in _PACKAGES and not os.path.islink(view.absolute(folder))


def files_below(folder: str, view: View) -> Sequence[str]:
    def compute() -> list[str]:
        found = []
        for name, entry in view.list(folder).items():
            path = posixpath.join(folder, name)
            if entry == "file":
                found.append(path)
            elif entry == "folder" and is_entered(path, view):
                found += files_below(path, view)
        return found

    return view.memo(("files below", folder), compute)


def skills_below(folder: str, workspace: Workspace) -> list[str]:
    """The path of each skill's file, once however many links lead to it."""
    paths = (
        path for path in files_below(folder, workspace.view) if path.lower().endswith("skill.md")
    )
    return sorted({found for path in paths if (found := claim(path, workspace, False))})


def name_of(path: str, view: View) -> str:
    """A skill's name, without reading its Markdown."""
    written = view.memo(("skill name", path), lambda: written_name(path, view))
    return written or folder_name_of(path, view)


def written_name(path: str, view: View) -> str:
    """The `name:` in a file's front matter, or an empty string."""
    from speclint.skills.front_matter import read_front_matter  # discovery needs no YAML

    source = view.optional_source(path)
    return read_front_matter(source).text("name") if source else ""


def find_skill(
    wanted: str,
    workspace: Workspace,
    working_folder: str = "",
    below: Callable[[str], Sequence[str]] | None = None,
) -> str:
    """The file of the skill that a path, a name or `plugin/skill` means.

    A name is sought below `working_folder` (a path from the root), then in `[skills] paths`.
    `below` lists a folder's skills, for a caller that leaves some out.
    """
    view = workspace.view
    if at_path := _at_path(wanted, workspace, working_folder):
        return at_path
    *plugin, name = wanted.lstrip("$/").replace(":", "/").rstrip("/").split("/")
    known: set[str] = set()
    for folder in (working_folder, *workspace.settings.skills.paths):
        folder = "" if folder == "." else folder.rstrip("/")
        paths = below(folder) if below else skills_below(folder, workspace)
        known |= {name_of(path, view) for path in paths}
        found = [
            path
            for path in paths
            if name in (name_of(path, view), folder_name_of(path, view))
            if set(plugin) <= set(path.split("/")[:-2])
        ]
        if len(found) > 1:
            here = view.absolute(working_folder)
            places = [os.path.relpath(view.absolute(posixpath.dirname(p)), here) for p in found]
            raise AmbiguousSkillError(
                f"the skill name `{wanted}` is ambiguous; give its path: {', '.join(places)}"
            )
        if found:
            return found[0]
    raise UnknownSkillError(f"unknown skill `{wanted}`: {_suggestion(name, known)}")


def _at_path(wanted: str, workspace: Workspace, working_folder: str) -> str | None:
    view = workspace.view
    absolute = os.path.join(view.absolute(working_folder), wanted)
    if not wanted or not os.path.exists(absolute):
        return None
    parent, name = os.path.split(os.path.normpath(absolute))
    path = posixpath.normpath(posixpath.join(view.real(parent), name))
    if is_outside(view.real(path)):
        raise UnknownSkillError(f"`{wanted}` lies outside the project root; run speclint there")
    if view.kind(path) == "file":
        return claim(path, workspace, True)
    found = skill_file_in("" if path == "." else path, view)
    return original(found, view, True) if found else None


def folder_name_of(path: str, view: View) -> str:
    return posixpath.basename(posixpath.dirname(path)) or os.path.basename(view.root)


def _suggestion(name: str, known: set[str]) -> str:
    if not known:
        return "there is no SKILL.md under the working directory or in `[skills] paths`"
    near = get_close_matches(name, sorted(known), n=3, cutoff=0.4)
    if not near:
        return "`speclint list` shows the skills that there are"
    return f"did you mean {' or '.join(f'`{guess}`' for guess in near)}?"
