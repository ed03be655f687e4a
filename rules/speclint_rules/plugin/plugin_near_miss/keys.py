"""Keys that a host ignores, though they were meant as its own."""

from collections.abc import Collection, Iterator, Sequence

from speclint import ConfigFile, Edit, Fail, Fix, Instructions, Node, Span
from speclint_rules.plugin._shared.parts import manifests
from speclint_rules.skill._shared.keys import ALL_KEYS, restates_default
from speclint_rules.skill._shared.spelling import near_miss

_AGENT = (
    *("name", "description", "tools", "disallowedTools", "model", "permissionMode", "maxTurns"),
    *("skills", "mcpServers", "hooks", "memory", "background", "effort", "isolation"),
    "initialPrompt",
)
_MANIFEST = (
    *("name", "version", "description", "source", "skills", "agents", "commands", "hooks"),
    *("mcpServers", "lspServers", "outputStyles", "userConfig", "dependencies"),
)
_OPENAI = {
    "interface": (
        *("display_name", "short_description", "default_prompt"),
        *("icon_small", "icon_large", "brand_color"),
    ),
    "policy": ("allow_implicit_invocation",),
    "dependencies": ("tools",),
}


def in_front_matter(document: Instructions) -> Iterator[Fail]:
    fields = document.front_matter.fields
    written = [
        (key, field.key_span)
        for key, field in fields.items()
        if not restates_default(key.replace("_", "-"), field)
    ]
    if document.role == "command":
        yield from _misspelt(written, ALL_KEYS)
    elif document.role == "agent":
        yield from _misspelt(written, _AGENT)
        is_loaded = document.project is None or {"name", "description"} <= fields.keys()
        for key, span in written if is_loaded and "tools" not in fields else ():
            if key == "allowed-tools" or near_miss(key, ["allowed-tools"]):
                message = f"An agent takes `tools`, not `{key}`, so this one gets every tool"
                yield _renaming(span, key, "tools")._replace(message=message)


def in_config(file: ConfigFile) -> Iterator[Fail]:
    for manifest in manifests(file):
        yield from in_map(manifest, _MANIFEST)
    if file.role == "openai":
        yield from in_map(file.tree, _OPENAI)
        for key, node in file.tree.entries:
            yield from in_map(node, _OPENAI.get(key.value, ()))


def in_map(node: Node, known: Collection[str]) -> Iterator[Fail]:
    return _misspelt([(key.value, key.span) for key, _ in node.entries], known)


def _misspelt(written: Sequence[tuple[str, Span]], known: Collection[str]) -> Iterator[Fail]:
    unused = set(known) - {key for key, _ in written}
    for key, span in written:
        if key not in known and (meant := near_miss(key, unused)):
            unused.remove(meant)
            yield _renaming(span, key, meant)


def _renaming(span: Span, key: str, meant: str) -> Fail:
    return Fail(
        span,
        f"The host ignores the unknown key `{key}`; did you mean `{meant}`?",
        f"Rename it to `{meant}`",
        fix=Fix(f"Rename the key to `{meant}`", [Edit(span, span.text.replace(key, meant))]),
        kind="key",
    )
