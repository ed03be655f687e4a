"""The skills that a host loads together with one."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress

from speclint.fs.view import View
from speclint.model.errors import UnreadableError
from speclint.model.skills import Instructions, Sibling
from speclint.skills.discovery import SKILL_FILE
from speclint.skills.front_matter import front_matter_at
from speclint.skills.lookup import ancestors, is_entered
from speclint.skills.placement import placement
from speclint.skills.places import has_plugin_folder

_MAX_DEPTH = 4  # of topic folders within a `skills/` folder


def siblings(skill: Instructions, view: View) -> Sequence[Sibling]:
    if not skill.folder:
        return ()
    folder, depth = _collection(skill.folder, view)
    members = view.memo(("collection", folder, depth), lambda: list(_members(folder, depth, view)))
    return [member for member in members if member.source.path != skill.path]


def _collection(folder: str, view: View) -> tuple[str, int]:
    """The nearest `skills/` with its topic folders, or else just the folder above."""
    parent = posixpath.dirname(folder)
    for above in list(ancestors(parent))[:_MAX_DEPTH]:
        if posixpath.basename(above) == "skills":
            return above, _MAX_DEPTH
        if _stands_apart(above, view) or view.kind(posixpath.join(above, SKILL_FILE)) == "file":
            break
    return parent, 1


def _stands_apart(folder: str, view: View) -> bool:
    name = posixpath.basename(folder)
    return name == "skills" or name.startswith(".") or has_plugin_folder(folder, view)


def _members(collection: str, depth: int, view: View) -> Iterator[Sibling]:
    for name, entry in view.list(collection).items():
        folder = posixpath.join(collection, name)
        if entry != "folder":
            continue
        path = posixpath.join(folder, SKILL_FILE)
        if view.kind(path) == "file":
            if not placement(folder, view).is_loaded:
                continue
            with suppress(UnreadableError):
                front_matter = front_matter_at(path, view)
                yield Sibling(
                    front_matter.text("name") or name, front_matter.span.source, front_matter
                )
        elif depth > 1 and is_entered(folder, view) and not _stands_apart(folder, view):
            yield from _members(folder, depth - 1, view)
