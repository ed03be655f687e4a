"""The fields of manifests, hook files and lists of servers."""

import posixpath
import re
from collections.abc import Iterator

from speclint import ConfigFile, Fail, Node, Related, Span, local_source
from speclint_rules.plugin._shared.parts import component_paths, manifests, mcp_servers
from speclint_rules.plugin.plugin_field_value.shapes import Shape, shape_faults, wrong_value

_PATHS = (str, list)
_PLUGIN = Shape(
    {
        **dict.fromkeys(("name", "version", "description", "homepage"), (str,)),
        **dict.fromkeys(("repository", "license"), (str,)),
        **dict.fromkeys(("keywords", "dependencies"), (list,)),
        **dict.fromkeys(("author", "userConfig"), (dict,)),
        **dict.fromkeys(("skills", "agents", "outputStyles"), _PATHS),
        **dict.fromkeys(("commands", "hooks", "mcpServers", "lspServers"), (*_PATHS, dict)),
    },
    ["name"],
)
_ENTRY = Shape({**_PLUGIN.types, "source": (str, dict), "tags": (list,)}, ["name", "source"])
_MARKETPLACE = Shape(
    {"name": (str,), "owner": (dict,), "plugins": (list,)}, ["name", "owner", "plugins"]
)
_PERSON = Shape({"name": (str,)}, ["name"])
_OPTION = Shape({}, ["type", "title", "description"])
_REMOTE_FIELDS = {
    "github": ["repo"],
    "url": ["url"],
    "git-subdir": ["url", "path"],
    "npm": ["package"],
}
_RESERVED = re.compile(
    r"(?i)(?:claude|anthropics?)(?:[-_]|$)|cc-plugin-|.*official-(?:claude|anthropic)"
)
_ANTHROPIC_MARKETPLACES = ("anthropic-agent-skills", "claude-plugins-official")
_OPTION_USE = re.compile(rb"\$\{user_config\.(\w+)\}")
_REFUSED = "Claude Code refuses it"


def faults(file: ConfigFile) -> Iterator[Fail]:
    # Codex's manifests have a format of their own, which it reads leniently.
    if file.folder.endswith(".claude-plugin"):
        yield from _marketplace_faults(file) if file.role == "marketplace" else ()
        for manifest in manifests(file):
            yield from _plugin_faults(manifest, _PLUGIN if file.role == "plugin" else _ENTRY)
            yield from _reserved_name(manifest, file)
    if file.role == "hooks" and not file.tree.has("modules"):
        shape = Shape({"hooks": (dict,)}, ["hooks"])
        yield from shape_faults(file.tree, shape, "The file", "none of its hooks runs")
    if "claude-code" in file.loaded_by and not file.folder.endswith(".codex-plugin"):
        for name, server in mcp_servers(file):
            is_remote = server.has("url") or server.text("type") in ("http", "sse", "ws")
            shape = Shape({}, ["type", "url"] if is_remote else ["command"])
            yield from shape_faults(server, shape, f"The server `{name.value}`", "it is dropped")
        yield from _undeclared_options(file)


def _reserved_name(manifest: Node, file: ConfigFile) -> Iterator[Fail]:
    name, maker = manifest.get("name"), file.tree.first("author", "owner")
    if not name or not _RESERVED.match(manifest.text("name")):
        return
    if source := file.role == "marketplace" and local_source(file.tree, manifest):
        own_manifest = posixpath.join(file.base, source[1], ".claude-plugin/plugin.json")
        if file.disk.presence(own_manifest) == "file":
            return  # it is reported there
    is_listed_by_anthropic = file.tree.text("name") in _ANTHROPIC_MARKETPLACES
    if not is_listed_by_anthropic and not (maker and maker.text("name") == "Anthropic"):
        yield Fail(
            name.span,
            f"The name `{name.value}` is reserved for Anthropic, so `claude plugin validate` fails",
            "Name the plugin for what it does",
            severity="note",
            kind="reserved-name",
        )


def _undeclared_options(file: ConfigFile) -> Iterator[Fail]:
    if not file.plugin or file.role == "marketplace":
        return
    holders = list(file.plugin.manifests)
    holders += [item for node in holders if (found := node.get("channels")) for item in found.items]
    tables = [table for holder in holders if (table := holder.get("userConfig"))]
    known = {key.value for table in tables for key, _ in table.entries}
    for _, server in mcp_servers(file) if all(node.value for node in holders) else ():
        source, start, end = server.span
        for use in _OPTION_USE.finditer(source.data, start, end):
            if (option := use[1].decode()) not in known:
                known.add(option)
                yield Fail(
                    Span(source, *use.span()),
                    f"The manifest declares no option `{option}`, so the server never gets it",
                    "Declare it under `userConfig`, or correct its name",
                    kind="undeclared-option",
                )


def _marketplace_faults(file: ConfigFile) -> Iterator[Fail]:
    yield from shape_faults(file.tree, _MARKETPLACE, "The marketplace", _REFUSED)
    yield from _name_faults(file.tree, "owner")
    metadata = file.tree.get("metadata")
    has_root = metadata and metadata.has("pluginRoot")  # then a bare name is a source
    seen: dict[str, Node] = {}
    for entry in manifests(file):
        name, source = entry.get("name"), entry.get("source")
        if name and (earlier := seen.setdefault(name.span.text, name)) is not name:
            yield Fail(
                name.span,
                f"The marketplace lists two plugins named `{name.value}`",
                "Remove one of the entries, or rename it",
                related=[Related(earlier.span, "also listed here")],
                kind="duplicate-name",
            )
        if source and source.style == "map":
            shape = Shape({}, ["source", *_REMOTE_FIELDS.get(source.text("source"), ())])
            yield from shape_faults(source, shape, "The source", _REFUSED)
        elif source and isinstance(source.value, str) and ("/" in source.value or not has_root):
            yield from _path_faults("source", source)


def _plugin_faults(manifest: Node, shape: Shape) -> Iterator[Fail]:
    yield from shape_faults(manifest, shape, "The plugin", _REFUSED)
    yield from _name_faults(manifest, "author")
    homepage = manifest.get("homepage")
    if homepage and isinstance(homepage.value, str) and ":" not in homepage.value:
        yield wrong_value(homepage, "`homepage`", "a URL", _REFUSED)
    for key, node in manifest.entries:
        others = [item for item in node.items if not isinstance(item.value, str)]
        if others and key.value in ("skills", "agents", "commands", "keywords"):
            yield wrong_value(others[0], f"An entry of `{key.value}`", "a string", _REFUSED)
        for name, option in node.entries if key.value == "userConfig" else ():
            yield from shape_faults(option, _OPTION, f"The option `{name.value}`", _REFUSED)
    for component, path in component_paths(manifest):
        yield from _path_faults(component, path)


def _name_faults(node: Node, person_key: str) -> Iterator[Fail]:
    name, person = node.get("name"), node.get(person_key)
    if name and isinstance(name.value, str) and not re.fullmatch(r"\S+", name.value):
        yield wrong_value(name, "`name`", "a name without spaces", _REFUSED)
    if person and person.style == "map":
        yield from shape_faults(person, _PERSON, f"`{person_key}`", _REFUSED)


def _path_faults(key: str, node: Node) -> Iterator[Fail]:
    path = node.value
    if key == "apps" or (key == "mcpServers" and "://" in path):
        return
    if ".." in path.split("/") or not (path.startswith("./") or path == "."):
        wanted = "a path that starts with `./` and has no `..`"
    elif key == "agents" and not path.endswith(".md"):
        wanted = "the path of a `.md` file"
    elif key == "skills" and posixpath.basename(path) == "SKILL.md":
        wanted = "the path of a folder"
    else:
        return
    yield wrong_value(node, f"`{key}`", wanted, _REFUSED)
