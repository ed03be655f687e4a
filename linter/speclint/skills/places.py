"""The folders that a skill's paths start from, and what is in them."""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import Literal
from unicodedata import normalize

from speclint.fs.globs import matches
from speclint.fs.ignores import GitIgnores
from speclint.fs.symlinks import is_outside
from speclint.fs.view import View
from speclint.model.plugins import Presence
from speclint.skills.lookup import ancestors, is_entered

MAX_FOLDERS_SEARCHED = 10_000

# `{baseDir}`, `${CLAUDE_SKILL_DIR}`, and what authors make up to the same end: `<skill-dir>`.
BASE_PREFIX = (
    r"(?:(?P<skill>\$?\{\{?baseDir\}\}?|(?:\$\{?|[{<])(?:CLAUDE_|this-|path-to-)?"
    r"(?i:skill(?:[-_ ]?(?:dir|directory|root|path|folder))?)[}>]?)"
    r"|(?P<plugin>\$\{?CLAUDE_PLUGIN_ROOT\}?))\"?/"
)
_BASE_PREFIX = re.compile(BASE_PREFIX)
_SUBMODULE = re.compile(r"^[ \t]*+path *+= *+([\w./ -]*\w)", re.MULTILINE)
_PLUGIN_MARKERS = (".claude-plugin", ".codex-plugin")


def split_base(path: str) -> tuple[Literal["skill", "plugin", ""], str]:
    if prefix := _BASE_PREFIX.match(path):
        return "skill" if prefix["skill"] else "plugin", path[prefix.end() :]
    return "", path


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def is_in_project(path: str) -> bool:
    """Whether a joined path may be looked at. A manifest can give any string as a path."""
    return not (is_outside(path) or path.startswith("/") or "\0" in path)


def has_plugin_folder(folder: str, view: View) -> bool:
    return any(view.kind(join(folder, marker)) == "folder" for marker in _PLUGIN_MARKERS)


def spelling(path: str, known: str, view: View) -> str | None:
    """A path as the disk spells it, in whatever letter case; None if nothing is there.

    Listings give the same answer on every file system. `known` is a folder that is spelt right.
    """
    folder = next(
        above for above in ancestors(known) if not above or f"{path}/".startswith(f"{above}/")
    )
    for name in filter(None, path.removeprefix(folder).split("/")):
        entries = view.list(folder)
        if name not in entries:
            name = _by_folded_name(folder, view).get(_folded(name), "")
        if not name or entries[name] == "dangling":
            return None
        folder = posixpath.join(folder, name)
    return folder


def files_named(view: View) -> Mapping[str, Sequence[str]]:
    """The project's files by their last name, the shallowest first."""

    def compute() -> dict[str, list[str]]:
        found = defaultdict(list)
        queue = deque([""])
        for _ in range(MAX_FOLDERS_SEARCHED):
            if not queue:
                break
            folder = queue.popleft()
            for name, entry in view.list(folder).items():
                path = f"{folder}/{name}" if folder else name
                if entry == "file":
                    found[name].append(path)
                elif entry == "folder" and is_entered(path, view):
                    queue.append(path)
        return dict(found)

    return view.memo("files by name", compute)


def is_visible(path: str, view: View) -> bool:
    """Whether it can be known what is there: not above the root, nor in an absent submodule."""
    if not is_in_project(path):
        return False
    submodules: list[str] = view.memo(
        "submodules", lambda: _SUBMODULE.findall(view.data(".gitmodules").decode())
    )
    return all(view.list(folder) for folder in submodules if f"{path}/".startswith(f"{folder}/"))


def presence(path: str, view: View) -> Presence:
    """What is at a path, in a clone on any file system."""
    if not is_in_project(path):
        return "unknown"
    if found := spelling(path, "", view) if path else ".":
        is_folder = view.kind(path) == "folder"
        return "wrong case" if path and found != path else "folder" if is_folder else "file"
    if not is_visible(path, view):
        return "unknown"
    return "ignored" if _is_ignored(path, view) else "missing"


def _is_ignored(path: str, view: View) -> bool:
    folder = posixpath.dirname(path)

    def patterns() -> tuple[str, ...]:
        for above in ancestors(folder):
            view.data(join(above, ".gitignore"))  # so that the cache sees it change
        return GitIgnores(view.root).patterns_in(folder)

    in_force = view.memo(("ignore patterns", folder), patterns)
    return matches(in_force, path) or matches(in_force, f"{path}/")


def _by_folded_name(folder: str, view: View) -> dict[str, str]:
    return view.memo(
        ("folded names", folder), lambda: {_folded(name): name for name in view.list(folder)}
    )


def _folded(name: str) -> str:
    return normalize("NFC", name).lower()
