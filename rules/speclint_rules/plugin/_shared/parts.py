"""The parts of a file that rules on plugins look at, wherever the file keeps them."""

from collections.abc import Iterator

from speclint import ConfigFile, Document, Instructions, Node


def loaded_instructions(document: Document) -> Instructions | None:
    """The document, if it is a skill, agent or command that Claude Code may load."""
    if not isinstance(document, Instructions) or not document.placement.is_loaded:
        return None
    return document if "claude-code" in (document.loaded_by or {"claude-code"}) else None


def manifests(file: ConfigFile) -> list[Node]:
    """A plugin's manifest, or a marketplace's entries, which take the same fields."""
    entries = file.tree.get("plugins") if file.role == "marketplace" else None
    return [file.tree] if file.role == "plugin" else list(entries.items if entries else ())


def hook_tables(document: Document) -> Iterator[Node]:
    """Each map from events to their groups of hooks."""
    tables: list[Node | None] = []
    if instructions := loaded_instructions(document):
        field = instructions.front_matter.fields.get("hooks")
        tables = [field.node if field else None]
    elif isinstance(document, ConfigFile):
        holders = [document.tree] if document.role in ("hooks", "settings") else manifests(document)
        tables = [holder.get("hooks") for holder in holders]
    return (table.get("hooks") or table for table in tables if table and table.style == "map")


def hook_groups(document: Document) -> Iterator[tuple[str, Node]]:
    """Each matcher with its hooks, and the event that it is under."""
    for table in hook_tables(document):
        for event, groups in table.entries:
            yield from ((event.value, group) for group in groups.items)


def hooks_in(group: Node) -> list[Node]:
    hooks = group.get("hooks")
    return list(hooks.items if hooks else ())


def mcp_servers(file: ConfigFile) -> list[tuple[Node, Node]]:
    """The name and the settings of each server that the file declares."""
    if file.role == "mcp":
        tables = [file.tree.first("mcpServers", "mcp_servers") or file.tree]
    else:
        tables = [table for manifest in manifests(file) if (table := manifest.get("mcpServers"))]
    return [entry for table in tables for entry in table.entries if entry[1].style == "map"]


def component_paths(manifest: Node) -> Iterator[tuple[str, Node]]:
    """Each path that a manifest gives for a component, with its key."""
    keys = (
        "skills",
        "agents",
        "commands",
        "hooks",
        "mcpServers",
        "lspServers",
        "outputStyles",
        "apps",
    )
    for key in keys:
        if not (value := manifest.get(key)):
            continue
        sources = (command.get("source") for _, command in value.entries if key == "commands")
        for node in (value, *value.items, *sources):
            if node and isinstance(node.value, str):
                yield key, node
