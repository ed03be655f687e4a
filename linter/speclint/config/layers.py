"""Config files and flags, layered into `Settings`."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from speclint.config.files import parse_toml, read_table, shown
from speclint.config.options import Options
from speclint.config.plugins import locate
from speclint.config.root import is_within, relative
from speclint.config.schema import MisplacedKeyError, as_fields, validate
from speclint.fs.globs import anchored, check_patterns
from speclint.model.errors import SpeclintError
from speclint.model.settings import JudgeSettings, Settings, SkillSettings

_PATTERN_LISTS = ("include", "extend-include", "exclude", "extend-exclude")


class Layer(NamedTuple):
    """One source of settings. Its paths and patterns are already relative to the root."""

    origin: str  # for messages
    table: dict[str, Any]
    file: str = ""


@contextmanager
def blaming(origin: str) -> Iterator[None]:
    try:
        yield
    except MisplacedKeyError as error:
        is_section = origin.endswith("pyproject.toml")
        place = "directly under `[tool.speclint]`" if is_section else "above the first table"
        raise SpeclintError(f"{origin}: {error}; move it {place}") from None
    except SpeclintError as error:
        raise SpeclintError(f"{origin}: {error}" if origin else str(error)) from None


def file_layers(
    path: str, root: str, from_root: bool = False, extended_by: tuple[str, ...] = ()
) -> list[Layer]:
    """A config file, after those that it extends. Its patterns start at its folder, or the root."""
    real = os.path.realpath(path)
    if real in extended_by:
        raise SpeclintError(f"{shown(path)}: `extend` leads back to this file")
    folder = os.path.realpath(os.path.dirname(path))
    base = "" if from_root else _base(folder, root)
    layer = _layer(shown(path), read_table(path), folder, base, root)._replace(file=path)
    if "extend" not in layer.table:
        return [layer]
    parent = os.path.join(folder, os.path.expanduser(layer.table["extend"]))
    if not os.path.isfile(parent):
        raise SpeclintError(f"{layer.origin}: `extend` names {shown(parent)}, which is not a file")
    return [*file_layers(parent, root, extended_by=(*extended_by, real)), layer]


def named_config(options: Options) -> str | None:
    """The file that `--config` names, if it names one."""
    files = [value for value in options.config if not _is_inline(value)]
    if len(files) > 1:
        raise SpeclintError("--config takes only one file; use `extend` to combine several")
    if files and options.isolated:
        raise SpeclintError("--isolated cannot be used with a --config file")
    return os.path.abspath(files[0]) if files else None


def flag_layers(options: Options, root: str) -> list[Layer]:
    here = os.getcwd()
    base = _base(here, root)
    inline = [parse_toml(value, "--config") for value in options.config if _is_inline(value)]
    if any("extend" in table for table in inline):
        raise SpeclintError("--config: `extend` works only in a file")
    flags = {
        "select": options.select,
        "extend-select": options.extend_select or None,
        "ignore": options.ignore or None,
        "exclude": options.exclude,
        "extend-exclude": options.extend_exclude or None,
        "force-exclude": options.force_exclude,
        "respect-gitignore": options.respect_gitignore,
    }
    given = {key: value for key, value in flags.items() if value is not None}
    _rebase(given, base, root)
    return [*(_layer("--config", table, here, base, root) for table in inline), Layer("", given)]


def merge(layers: Sequence[Layer]) -> Settings:
    """Later layers win. The selection is left out: it needs the rules that these settings add."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.table.items():
            merged[key] = _combined(key, merged[key], value) if key in merged else value
    merged["exclude"] = merged.get("exclude", ()) + merged.pop("extend-exclude", ())
    merged["skills"] = SkillSettings(**as_fields(merged.get("skills", {})))
    merged["judge"] = JudgeSettings(**as_fields(merged.get("judge", {})))
    for key in ("version", "extend", "select", "extend-select", "ignore"):
        merged.pop(key, None)
    return Settings(**as_fields(merged))


def _combined(key: str, old: Any, new: Any) -> Any:
    if key == "rules":
        return {**old, **{slug: {**old.get(slug, {}), **table} for slug, table in new.items()}}
    if key == "vocabulary":
        return {**old, **{name: old.get(name, ()) + words for name, words in new.items()}}
    if key == "house-rules":
        return tuple({rule.slug: rule for rule in old + new}.values())
    if key == "plugins" or key.startswith("extend-"):
        return old + new
    return {**old, **new} if isinstance(new, dict) else new


def _is_inline(value: str) -> bool:
    return "=" in value and not os.path.isfile(value)


def _base(folder: str, root: str) -> str:
    return relative(folder, root) if is_within(folder, root) else ""


def _layer(origin: str, table: dict[str, Any], folder: str, base: str, root: str) -> Layer:
    with blaming(origin):
        table = validate(table)
        _rebase(table, base, root)
    if plugins := table.get("plugins"):
        table["plugins"] = tuple(locate(name, folder) for name in plugins)
    return Layer(origin, table)


def _rebase(table: dict[str, Any], base: str, root: str) -> None:
    """What a layer says from the folder `base`, said from the root."""

    def patterns(some: Sequence[str]) -> tuple[str, ...]:
        check_patterns(some)
        return tuple(anchored(pattern, base) for pattern in some)

    def path(given: str) -> str:
        given = relative(given, root) if os.path.isabs(given) else posixpath.join(base, given)
        return posixpath.normpath(given)

    for key in _PATTERN_LISTS:
        if key in table:
            table[key] = patterns(table[key])
    if ignores := table.get("per-file-ignores"):
        table["per-file-ignores"] = dict(zip(patterns(ignores), ignores.values(), strict=True))
    if tiers := table.get("tiers"):
        table["tiers"] = {name: patterns(some) for name, some in tiers.items()}
    if house := table.get("house-rules"):
        table["house-rules"] = tuple(rule._replace(paths=patterns(rule.paths)) for rule in house)
    skills = table.get("skills", {})
    if "paths" in skills:
        skills["paths"] = tuple(map(path, skills["paths"]))
    if skills.get("framework"):
        skills["framework"] = path(skills["framework"])
