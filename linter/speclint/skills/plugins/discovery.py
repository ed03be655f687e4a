"""Which files of a plugin, or of a host's folder in a project, are read."""

import posixpath
from typing import Literal

from speclint.fs.symlinks import is_at_or_below
from speclint.fs.view import View
from speclint.model.plugins import ConfigRole
from speclint.skills.discovery import SKILL_FILE
from speclint.skills.placement import placement
from speclint.skills.places import join
from speclint.skills.plugins import layout
from speclint.workspace import Workspace

FileRole = ConfigRole | Literal["agent", "command"]

_BY_ENDING: dict[str, FileRole] = {
    **dict.fromkeys(layout.MANIFESTS, "plugin"),
    **dict.fromkeys(layout.MARKETPLACES, "marketplace"),
    ".claude/settings.json": "settings",
    ".claude/settings.local.json": "settings",
    ".codex/hooks.json": "hooks",
    "agents/openai.yaml": "openai",
}
# The manifest's key for each role, and where the host looks without one.
_IN_PLUGIN: tuple[tuple[FileRole, str, str, str], ...] = (
    ("agent", ".md", "agents", "agents"),
    ("command", ".md", "commands", "commands"),
    ("hooks", ".json", "hooks", "hooks/hooks.json"),
    ("mcp", ".json", "mcpServers", ".mcp.json"),
)


def role_of(path: str, view: View) -> tuple[FileRole, str] | None:
    """What the file is to a host, and the folder that its paths start from."""
    if not path.endswith((".md", ".json", ".yaml")):
        return None
    found = _by_ending(path, view) or _component(path, view)
    if not found or view.kind(path) != "file":
        return None
    marker = found[1] if found[0] == "openai" else join(found[1], ".claude")
    place = placement(marker, view)
    return found if place.has_its_files and place.kind != "template" else None


def is_linked_for_codex(path: str, workspace: Workspace) -> bool:
    """Whether the path is a `SKILL.md` that Codex is to load, and is a link to a file."""
    folder, name = posixpath.split(path)
    view = workspace.view
    return (
        name == SKILL_FILE
        and view.kind(path) == "file"
        and view.real(path) != join(view.real(folder), name)
        and "codex" in layout.hosts_of(folder, workspace.settings.skills.hosts, view)
        and placement(folder, view).is_loaded
    )


def _by_ending(path: str, view: View) -> tuple[FileRole, str] | None:
    for ending, role in _BY_ENDING.items():
        if f"/{path}".endswith(f"/{ending}"):
            base = path.removesuffix(ending).rstrip("/")
            is_stray = role == "openai" and view.kind(join(base, SKILL_FILE)) != "file"
            return None if is_stray else (role, base)
    return None


def _component(path: str, view: View) -> tuple[FileRole, str] | None:
    folder, name = posixpath.split(path)
    if name in (SKILL_FILE, "README.md", "AGENTS.md", "CLAUDE.md"):
        return None
    project, plugin = layout.project_of(folder), layout.plugin_of(folder, view)
    for role, suffix, key, usual in _IN_PLUGIN:
        if not name.endswith(suffix):
            continue
        if project is not None and suffix == ".md":
            if is_at_or_below(folder, join(project, f".claude/{usual}")):
                return role, project
        elif plugin and (suffix == ".json" or "claude-code" in plugin.hosts):
            places = (join(plugin.root, usual), *layout.declared_paths(plugin.root, key, view))
            if any(place != plugin.root and is_at_or_below(path, place) for place in places):
                return role, plugin.root
    return None
