"""Which plugin or project a folder belongs to, and what that holds."""

import posixpath
import re
from collections.abc import Iterator

from speclint.fs.view import View
from speclint.model.plugins import AgentPlugin, Members, local_source
from speclint.model.tree import Node
from speclint.skills.lookup import ancestors, files_below, written_name
from speclint.skills.places import is_in_project, join
from speclint.skills.tree import ParseError, load_json

MANIFESTS = {".claude-plugin/plugin.json": "claude-code", ".codex-plugin/plugin.json": "codex"}
MARKETPLACES = {
    ".claude-plugin/marketplace.json": "claude-code",
    ".agents/plugins/marketplace.json": "codex",
}
_HOST_FOLDERS = {".claude": "claude-code", ".agents": "codex", ".codex": "codex"}
_DOT_FOLDER = re.compile(r"(?:(.*)/)?(\.[\w-]+)/(?:skills|agents|commands)/")


def plugin_of(folder: str, view: View) -> AgentPlugin | None:
    """The nearest plugin at or above a folder. What is in `.claude/` serves the project."""
    if project_of(folder) is not None:
        return None
    return next(filter(None, (plugin_at(above, view) for above in ancestors(folder))), None)


def plugin_at(root: str, view: View) -> AgentPlugin | None:
    def compute() -> AgentPlugin | None:
        if not (declared := list(_declarations(root, view))):
            return None
        hosts, manifests = zip(*declared, strict=True)
        names = (manifest.text("name") for manifest in manifests)
        name = next(filter(None, names), posixpath.basename(root))
        return AgentPlugin(root, name, frozenset(hosts), manifests)

    return view.memo(("plugin at", root), compute)


def plugin_roots(folder: str, view: View) -> list[str]:
    """Each plugin above a folder. A plugin needs no manifest, so also what holds `skills/`."""
    above = list(ancestors(folder))
    by_layout = [posixpath.dirname(path) for path in above if posixpath.basename(path) == "skills"]
    return [*(path for path in above if plugin_at(path, view)), *by_layout[:1]]


def plugins_around(folder: str, view: View) -> list[AgentPlugin]:
    """The plugins above a folder, and those that the marketplaces above it list."""
    above = list(ancestors(folder))
    roots = dict.fromkeys([*above, *(root for path in above for root in _listed(path, view))])
    return [plugin for root in roots if (plugin := plugin_at(root, view))]


def project_of(folder: str) -> str | None:
    """The folder that holds the `.claude/`, `.agents/` or the like in which a folder lies."""
    above, name = posixpath.split(folder)
    if name in _HOST_FOLDERS:
        return above
    found = _DOT_FOLDER.match(f"{folder}/")
    return (found[1] or "") if found else None


def hosts_of(folder: str, configured: tuple[str, ...], view: View) -> frozenset[str]:
    """The hosts that the config names, or else those that the folders imply."""
    if configured:
        return frozenset(configured)
    if plugin := plugin_of(folder, view):
        hosts = set(plugin.hosts)
    else:
        hosts = {_HOST_FOLDERS[name] for name in folder.split("/") if name in _HOST_FOLDERS}
    for dot_folder, host in _HOST_FOLDERS.items():
        installed = f"{dot_folder}/skills/{posixpath.basename(folder)}"
        if view.kind(installed) == "folder" and view.real(installed) == folder:
            hosts.add(host)
    if view.kind(join(folder, "agents/openai.yaml")) == "file":
        hosts.add("codex")
    return frozenset(hosts)


def declared_paths(root: str, key: str, view: View) -> list[str]:
    """What a plugin's manifests and marketplace entries list under `agents`, `hooks` and so on."""

    def compute() -> list[str]:
        values = (node.get(key) for _, node in _declarations(root, view))
        nodes = (node for value in values if value for node in value.items or [value])
        paths = (join(root, node.value) for node in nodes if isinstance(node.value, str))
        return list(filter(is_in_project, paths))

    return view.memo(("declared paths", root, key), compute)


def members(folder: str, view: View) -> Members:
    """Generous, since a name that is wrongly left out would make a false finding."""

    def compute() -> Members:
        skills, agents = (
            frozenset(name for key in keys for name in _names_under(folder, key, view) if name)
            for keys in (("skills", "commands", "workflows"), ("agents",))
        )
        return Members(skills, agents)

    return view.memo(("members", folder), compute)


def _names_under(folder: str, key: str, view: View) -> Iterator[str]:
    """Each component of one sort, by the name of its file or folder and by its `name:`."""
    tops = map(view.real, (join(folder, key), *declared_paths(folder, key, view)))
    for top in filter(is_in_project, tops):
        yield from (name.partition(".")[0] for name in view.list(top))  # linked folders too
        for path in files_below(top, view) or [top]:
            is_skill = posixpath.basename(path).lower() == "skill.md"
            if is_skill or (key != "skills" and path.endswith(".md")):
                # The name may carry its plugin's prefix.
                yield written_name(path, view).rpartition(":")[2]
                yield posixpath.basename(posixpath.dirname(path) if is_skill else path[:-3])


def _declarations(root: str, view: View) -> Iterator[tuple[str, Node]]:
    """Each manifest and marketplace entry that makes the folder a plugin, with its host."""
    for name, host in MANIFESTS.items():
        if manifest := _json_at(join(root, name), view):
            yield host, manifest
    for above in ancestors(root):
        yield from _listed(above, view).get(root, ())


def _listed(folder: str, view: View) -> dict[str, list[tuple[str, Node]]]:
    """The entries of the marketplaces in a folder, by the folder that each is the source of."""

    def compute() -> dict[str, list[tuple[str, Node]]]:
        found: dict[str, list[tuple[str, Node]]] = {}
        for name, host in MARKETPLACES.items():
            marketplace = _json_at(join(folder, name), view)
            entries = marketplace and marketplace.get("plugins")
            for entry in entries.items if entries else ():
                source = marketplace and local_source(marketplace, entry)
                if source and is_in_project(root := join(folder, source[1])):
                    found.setdefault(root, []).append((host, entry))
        return found

    return view.memo(("marketplace", folder), compute)


def _json_at(path: str, view: View) -> Node | None:
    """None if there is no such file, and a null node if it does not parse."""
    source = view.optional_source(path) if view.kind(path) == "file" else None
    if source is None:
        return None
    try:
        return view.memo(("json", path), lambda: load_json(source))
    except ParseError:
        return Node(None, source.whole(), "plain")
