"""What the folders around a `SKILL.md` say that it is for. Only those below the root count."""

import posixpath
import re
from itertools import takewhile

from speclint.fs.view import View
from speclint.model.skills import Placement
from speclint.skills.discovery import is_skill_file
from speclint.skills.lookup import ancestors
from speclint.skills.places import has_plugin_folder

_FIXTURES = re.compile(r"(?:.*[-_.])?(?:fixtures?|snapshots|test[-_]?data)_*", re.IGNORECASE)
# A topic within `skills/`, or a plugin, may have one of the names below too.
_TEST_DATA = re.compile(
    r"_*(?:assets|evals|e2e|mocks|tests?(?:[-_]?(?:skill|case|scenario|input|file|project)s?)?)_*",
    re.IGNORECASE,
)
_SNAPSHOT = re.compile(r"-workspace/skill-snapshot[^/]*$")  # skill-creator's baseline for evals
_TRANSLATION = re.compile(
    r"(?:^|.*/)docs/(?:[a-z]{2}[-_][A-Z]\w+|de|es|fr|ja|ko|pt|ru|tr|vi|zh)(?=/)"
)
_RETIRED = re.compile(r"[_.]*(?:archived?|deprecated|backups?)", re.IGNORECASE)
# A whole project inside a hidden folder is a tool's sandbox, worktree or cache.
_KEPT_PROJECT = re.compile(r"((?:[^./][^/]*/)*+\.\w[^/]*)/(?:[^/]+/)+\.\w[^/]*/skills/")
_BUILD = re.compile(r"[_.]?(?:dist|build|out)")
_TEMPLATE = re.compile(r"[_.]*(?:skill[-_])?(?:templates?|skeleton)(?:[-_]skill)?_*", re.IGNORECASE)


def placement(folder: str, view: View) -> Placement:
    """Of the skill in `folder`."""
    if _SNAPSHOT.search(folder):
        return Placement("test data", folder)
    if translation := _TRANSLATION.match(folder):
        return Placement("translation", translation[0])
    if kept := _KEPT_PROJECT.match(folder):
        return Placement("retired", kept[1])
    above = list(ancestors(folder))[1:]
    marks = (_FIXTURES, _TEST_DATA, _RETIRED)
    if any(mark.fullmatch(name) for mark in marks for name in folder.split("/")):
        above = list(takewhile(lambda parent: not _has_config(parent, view), above))
    for parent in reversed(above):
        if _is_named(parent, _TEST_DATA, view) or _is_named(
            parent, _FIXTURES, view, even_as_topic=True
        ):
            return Placement("test data", parent)
        if _is_named(parent, _RETIRED, view, even_as_topic=True):
            return Placement("retired", parent)
    for parent in above:
        if _holds_skill(parent, view) and not _offers(parent, folder, view):
            return Placement("bundled", parent)
    for parent in (folder, *above):
        if _is_named(parent, _TEMPLATE, view, even_as_topic=parent == folder):
            return Placement("template", parent)
        if _is_named(parent, _BUILD, view):
            return Placement("build output", parent)
    return Placement("installed")


def _has_config(folder: str, view: View) -> bool:
    """A folder with a config of its own is a project, wherever it is kept."""
    names = ("speclint.toml", ".speclint.toml")
    return any(view.kind(posixpath.join(folder, name)) == "file" for name in names)


def _is_named(folder: str, names: re.Pattern[str], view: View, even_as_topic: bool = False) -> bool:
    parent, name = posixpath.split(folder)
    if not names.fullmatch(name) or has_plugin_folder(folder, view):
        return False
    return even_as_topic or posixpath.basename(parent) not in ("skills", "plugins")


def _holds_skill(folder: str, view: View) -> bool:
    def compute() -> bool:
        # Not from a listing, or each new file above a skill would spoil its cached result.
        paths = (posixpath.join(folder, name) for name in ("SKILL.md", "skill.md"))
        return any(view.kind(path) == "file" and is_skill_file(path, view) for path in paths)

    return view.memo(("holds a skill", folder), compute)


def _offers(outer: str, folder: str, view: View) -> bool:
    """Whether `outer` is a collection, project or plugin that has `folder` among its skills."""
    if posixpath.basename(outer) == "skills" or has_plugin_folder(folder, view):
        return True
    between = posixpath.dirname(folder).removeprefix(outer).split("/")
    return "skills" in between and (
        "skills" not in outer.split("/") or has_plugin_folder(outer, view)
    )
