"""Finds the file behind an import: by its path, by `tsconfig.json` or in a workspace."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from speclint.fs.view import View, folders_above

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_NOT_JSON = re.compile(rb'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)
_PNPM_PACKAGE = re.compile(rb"""(?m)^\s*- *["']?([\w@.*/-]+)""")
_MOST_EXTENDED = 8


def read_json(view: View, path: str) -> Mapping[str, Any]:
    """Returns a file's object, which may hold comments. It is empty if there is none."""

    def load() -> Mapping[str, Any]:
        text = view.data(path) if view.kind(path) == "file" else b""
        for _ in range(2):  # a comment may stand between a comma and its bracket
            text = _NOT_JSON.sub(lambda match: match[1] or b"", text)
        try:
            found = json.loads(text)
        except (ValueError, RecursionError):
            return {}
        return found if isinstance(found, dict) else {}

    return view.memo(("json", path), load)


def table(holder: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    """Returns a nested object, or an empty one if the setting has another type."""
    found = holder.get(key)
    return found if isinstance(found, dict) else {}


def strings(setting: object) -> list[str]:
    listed = setting if isinstance(setting, list) else [setting]
    return [item for item in listed if isinstance(item, str)]


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def resolve(view: View, importer: str, specifier: str) -> str | None:
    """Returns the project's file that an import names, or None for a package or a missing file."""
    folder = posixpath.dirname(importer)
    if specifier.startswith("."):
        return file_at(view, join(folder, specifier))

    def search() -> str | None:
        found = (file_at(view, base) for base in _aliased(view, importer, specifier))
        return next(filter(None, found), None)

    return view.memo(("import", folder, specifier), search)


def file_at(view: View, base: str) -> str | None:
    """Returns the file that a path stands for, with or without its suffix."""

    def search() -> str | None:
        stem, suffix = posixpath.splitext(base)
        names = [base] if suffix in SUFFIXES else []
        stems = (stem,) if names else (base, join(base, "index"))
        names += [stem + suffix for stem in stems for suffix in SUFFIXES]
        return next((name for name in names if view.kind(name) == "file"), None)

    return None if base.startswith(("..", "/")) else view.memo(("module file", base), search)


def _aliased(view: View, importer: str, specifier: str) -> Iterator[str]:
    """Yields the places that a bare specifier may stand for."""
    for folder in folders_above(importer):
        for name in ("tsconfig.json", "jsconfig.json"):
            yield from _by_paths(view, join(folder, name), specifier, _MOST_EXTENDED)
    size = 2 if specifier.startswith("@") else 1
    parts = specifier.split("/")
    home = view.memo("workspaces", lambda: _workspaces(view)).get("/".join(parts[:size]))
    if home is not None:
        inner, manifest = "/".join(parts[size:]), read_json(view, join(home, "package.json"))
        entries = strings(table(manifest, "exports").get(f"./{inner}" if inner else "."))
        entries += [join("src", inner), inner, *([] if inner else strings(manifest.get("main")))]
        yield from (join(home, entry) for entry in entries)


def _by_paths(view: View, config: str, specifier: str, hops: int) -> Iterator[str]:
    settings = read_json(view, config)
    folder, options = posixpath.dirname(config), table(settings, "compilerOptions")
    base = join(folder, *strings(options.get("baseUrl")), "")
    for pattern, targets in table(options, "paths").items():
        start, star, end = pattern.partition("*")
        if specifier.startswith(start) and specifier.endswith(end) if star else specifier == start:
            middle = specifier[len(start) : len(specifier) - len(end)]
            yield from (join(base, target.replace("*", middle)) for target in strings(targets))
    if "baseUrl" in options:
        yield join(base, specifier)
    for parent in strings(settings.get("extends")) if hops else ():
        path = join(folder, parent.removesuffix(".json") + ".json")
        if parent.startswith(".") and not path.startswith(".."):
            yield from _by_paths(view, path, specifier, hops - 1)


def _workspaces(view: View) -> dict[str, str]:
    """Returns the folder of each package of a monorepo, by name."""
    manifest = read_json(view, "package.json")
    patterns = strings(table(manifest, "workspaces").get("packages") or manifest.get("workspaces"))
    patterns += [
        found.decode() for found in _PNPM_PACKAGE.findall(view.data("pnpm-workspace.yaml"))
    ]
    homes = {}
    for pattern in patterns:
        parent, star, _ = pattern.partition("*")
        if (parent := join(parent or ".")).startswith(("..", "/")):
            continue
        for home in [join(parent, name) for name in view.list(parent)] if star else [parent]:
            for name in strings(read_json(view, join(home, "package.json")).get("name")):
                homes[name] = home
    return homes
