"""The paths that a manifest, a marketplace or `agents/openai.yaml` gives."""

import posixpath
from collections.abc import Iterator

from speclint import ConfigFile, Fail, Node, NotApplicable, local_source
from speclint_rules.plugin._shared.parts import component_paths, manifests

_ICONS = ("icon", "icon_small", "icon_large", "composerIcon", "logo", "screenshots")


def missing_paths(file: ConfigFile) -> Iterator[Fail | NotApplicable]:
    if file.role == "openai":
        yield from _icons(file, file.tree, file.base)
    for manifest in manifests(file):
        root = file.base
        if file.role == "marketplace":
            if not (source := local_source(file.tree, manifest)):
                yield NotApplicable(f"`{manifest.text('name')}` is remote, and is not fetched")
                continue
            root = posixpath.join(file.base, source[1])
            yield from _missing(file, source[0], root, "source")
            if file.disk.presence(root) != "folder":
                continue
        for _, node in component_paths(manifest):
            # Claude Code refuses a bare name or a `..`, which `plugin-field-value` reports.
            is_malformed = ".." in node.value.split("/") or {"/", "."}.isdisjoint(node.value)
            is_refused = is_malformed and ".claude-plugin" in file.folder
            if not is_refused and not any(mark in node.value for mark in ":$"):
                path = posixpath.join(root, node.value)
                # Generators write this for every plugin, and Codex does not mind.
                is_usual = ".codex-plugin" in file.folder and node.value.strip("./") == "skills"
                yield from _missing(file, node, path, "skills-folder" if is_usual else "component")
        yield from _icons(file, manifest, root)


def _icons(file: ConfigFile, holder: Node, root: str) -> Iterator[Fail]:
    interface = holder.get("interface") or holder
    for value in filter(None, map(interface.get, _ICONS)):
        for node in value.items or [value]:
            if isinstance(node.value, str) and "." in node.value and ":" not in node.value:
                yield from _missing(file, node, posixpath.join(root, node.value), "icon")


def _missing(file: ConfigFile, node: Node, path: str, kind: str) -> Iterator[Fail]:
    presence = file.disk.presence(path)
    subject = f"The {kind.replace('-', ' ')} `{node.value}`"
    if presence == "ignored":
        yield Fail(
            node.span,
            f"{subject} is absent and git ignores it, so a clone of the repository lacks it",
            "Commit it, or publish a build that has it",
            severity="note",
            kind="ignored",
        )
    elif presence in ("missing", "wrong case"):
        state = "does not exist" if presence == "missing" else "exists only in another letter case"
        remedy = f"Add `{posixpath.normpath(path)}`, or correct or remove the entry"
        yield Fail(node.span, f"{subject} {state}", remedy, kind=kind)
