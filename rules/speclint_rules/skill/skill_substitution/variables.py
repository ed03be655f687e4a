"""A path that starts with a variable which the host does not replace."""

import posixpath
import re
from collections.abc import Iterator

from speclint import Edit, Fail, Fix, Instructions, Placeholder, Related, Unsure

_REST_OF_PATH = re.compile(rb'"?/([\w./-]*[\w/])')
_CONFIGURATION = ("json", "jsonc", "yaml", "yml", "toml", "markdown", "md")  # for another file
_NEVER_REPLACED_IN = {
    "skill": (),
    "command": ("CLAUDE_SKILL_DIR",),
    "agent": ("CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR"),
}


def left_unreplaced(document: Instructions) -> Iterator[Fail | Unsure]:
    is_outside = document.project is not None and not document.disk.plugins_around(document.folder)
    for name, uses in _paths_by_variable(document).items():
        if is_outside and "PLUGIN" in name:
            yield _outside_plugin(document, uses)
        elif name in _NEVER_REPLACED_IN[document.role]:
            continue  # braces would not help
        elif unbraced := [use for use in uses if use[0].kind == "unbraced variable"]:
            yield _unbraced(document, unbraced)


def unknown_to_codex(document: Instructions) -> Iterator[Fail]:
    for name, uses in _paths_by_variable(document).items():
        if real := [found for found, path in uses if _exists(document, name, path)]:
            yield Fail(
                real[0].span,
                f"Codex does not replace `{real[0].span.text}`, so this path leads nowhere",
                "Write the path from the skill's folder, without a variable",
                related=[Related(other.span, "also here") for other in real[1:6]],
                kind="unknown-to-codex",
            )


def _paths_by_variable(document: Instructions) -> dict[str, list[tuple[Placeholder, str]]]:
    """Each variable that starts a path, with the rest of it. Not one that the text sets itself."""
    uses: dict[str, list[tuple[Placeholder, str]]] = {}
    data = document.source.data
    for found in document.placeholders:
        if "variable" in found.kind and (rest := _REST_OF_PATH.match(data, found.span.end_byte)):
            block = document.body.block_at(found.span)
            if block and block.language not in _CONFIGURATION:
                uses.setdefault(found.name, []).append((found, rest[1].decode()))
    return {name: paths for name, paths in uses.items() if f"{name}=".encode() not in data}


def _exists(document: Instructions, variable: str, path: str) -> bool:
    homes = {
        "CLAUDE_PLUGIN_ROOT": document.plugin_roots,
        "CLAUDE_SKILL_DIR": [document.folder],
        "CLAUDE_PROJECT_DIR": [] if document.project is None else [document.project],
    }
    found = (document.disk.presence(posixpath.join(home, path)) for home in homes.get(variable, ()))
    return not {"file", "folder"}.isdisjoint(found)


def _unbraced(document: Instructions, uses: list[tuple[Placeholder, str]]) -> Fail | Unsure:
    name = uses[0][0].name
    real = [found.span for found, path in uses if _exists(document, name, path)]
    first, *others = real or [found.span for found, _ in uses]
    fault = Fail(
        first,
        f"Claude Code does not replace `${name}` without braces, and the agent's shell lacks it",
        f"Write `${{{name}}}`",
        related=[Related(other, "also here") for other in others[:5]],
        fix=Fix("Add the braces", [Edit(span, f"${{{name}}}") for span in (first, *others)]),
        kind="unbraced-variable",
    )
    if real and f"`{name}`" not in document.body.span.text:  # or else the variable is its subject
        return fault
    return Unsure(f"Does the text work with `${name}` unset?", fault, name)


def _outside_plugin(document: Instructions, uses: list[tuple[Placeholder, str]]) -> Fail | Unsure:
    first, path = uses[0]
    fault = Fail(
        first.span,
        f"`{first.span.text}` is replaced only in a plugin, and this {document.role} is in none",
        "Use `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PROJECT_DIR}`",
        related=[Related(other.span, "also here") for other, _ in uses[1:6]],
        kind="outside-plugin",
    )
    is_run = any(found.base == "plugin" and found.use == "run" for found in document.mentions)
    if is_run or _exists(document, first.name, path) or _exists(document, "CLAUDE_SKILL_DIR", path):
        return fault
    return Unsure(f"Does the text work with `{first.span.text}` unset?", fault, first.name)
