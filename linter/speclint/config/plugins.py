"""Rules written in Python outside speclint: a project's own modules, and installed packages."""

import glob
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from importlib import import_module
from pkgutil import iter_modules
from traceback import extract_tb
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from speclint.config.catalog import BUILT_IN_PACKAGE, rules_in
from speclint.config.files import shown
from speclint.config.schema import SLUG
from speclint.model.errors import SpeclintError
from speclint.model.rule import Rule
from speclint.model.verdicts import SEVERITIES

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


ENTRY_POINT_GROUP = "speclint.rules"
HOUSE_PACK = "house"
_BUILT_IN = f"{BUILT_IN_PACKAGE}."


class Plugin(NamedTuple):
    pack: str
    rules: tuple[type[Rule], ...]
    stamp: str  # of its source, for the cache


def locate(name: str, folder: str) -> str:
    """The absolute path of a project's module, or else the name, for an installed package.

    An installed name wins, so that a folder of the same name does not hide it.
    """
    if "/" in name or name.endswith(".py"):
        return os.path.normpath(os.path.join(folder, name))
    stem = os.path.join(folder, *name.split("."))
    local = next((path for path in (f"{stem}.py", stem) if os.path.exists(path)), None)
    return name if local is None or name in _entry_points() else local


def load_plugin(name: str, allowed: bool) -> Plugin | None:
    """None for a project's own module that may not be run."""
    if not os.path.isabs(name):
        return _installed(name)
    if not allowed:
        return None
    if not os.path.exists(name):
        raise SpeclintError(f"plugin {shown(name)} does not exist; mend its path in `plugins`")
    return _local(name, _stamp(name))


def modules_in(folder: str) -> list[str]:
    files = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    return [file for file in files if file.endswith(".py")]


def all_installed() -> list[Plugin]:
    return [_installed(name) for name in _entry_points()]


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow to import, and few projects need it

    return {point.name: point for point in sorted(entry_points(group=ENTRY_POINT_GROUP))}


@cache
def _installed(name: str) -> Plugin:
    if name not in _entry_points():
        raise SpeclintError(
            f"plugin `{name}` is neither a module beside the config nor an installed package's "
            f"`{ENTRY_POINT_GROUP}` entry point; install it, or take it out of `plugins`"
        )
    point = _entry_points()[name]
    try:
        loaded = point.load()
        rules = tuple(_rules_below(loaded)) if isinstance(loaded, ModuleType) else (loaded,)
    except (Exception, SystemExit) as error:
        raise _failed(name, error, "reinstall or remove that package") from None
    top = sys.modules[point.module.partition(".")[0]]
    source = next(iter(getattr(top, "__path__", ())), None) or top.__file__ or ""
    return Plugin(name, _checked(name, rules), _stamp(source))


@cache
def _local(path: str, stamp: str) -> Plugin:
    """Imports below a private package, so `sys.path` is untouched and relative imports work."""
    folder, name = os.path.split(path)
    package = f"_speclint_plugin_{stamp}"
    sys.modules[package] = ModuleType(package)
    sys.modules[package].__path__ = [folder]
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        sys.path_importer_cache.pop(folder, None)
        sys.path_importer_cache.pop(path, None)
        rules = tuple(_rules_below(import_module(f"{package}.{name.removesuffix('.py')}")))
    except (Exception, SystemExit) as error:
        raise _failed(shown(path), error, "mend it, or take it out of `plugins`") from None
    finally:
        sys.dont_write_bytecode = writes_bytecode
    return Plugin(HOUSE_PACK, _checked(shown(path), rules), stamp)


def _rules_below(module: ModuleType) -> Iterator[type[Rule]]:
    """A module's rules, and those of a package's public modules. Tests are left alone."""
    # A built-in rule is there only to be subclassed.
    yield from (rule for rule in rules_in(module) if not rule.__module__.startswith(_BUILT_IN))
    for found in iter_modules(getattr(module, "__path__", [])):
        if not found.ispkg and not found.name.startswith(("_", "test_", "conftest")):
            yield from _rules_below(import_module(f"{module.__name__}.{found.name}"))


def _checked(name: str, rules: tuple[type[Rule], ...]) -> tuple[type[Rule], ...]:
    if not rules or not all(isinstance(rule, type) and issubclass(rule, Rule) for rule in rules):
        raise SpeclintError(f"plugin {name} has no rule; subclass `speclint.Rule` and set `slug`")
    for rule in rules:
        if not re.fullmatch(SLUG, str(getattr(rule, "slug", ""))):
            needs = "a `slug` of lower-case words joined by hyphens"
        elif rule.severity not in SEVERITIES:
            needs = f"a `severity` among {', '.join(SEVERITIES)}"
        else:
            continue
        raise SpeclintError(f"plugin {name}: `{rule.__name__}` needs {needs}")
    return tuple(dict.fromkeys(rules))


def _failed(name: str, error: BaseException, remedy: str) -> SpeclintError:
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
    where = f" ({shown(frames[-1].filename)}, line {frames[-1].lineno})" if frames else ""
    cause = f"{type(error).__name__}: {error}{where}"
    return SpeclintError(f"plugin {name} failed to import: {cause}; {remedy}")


def _stamp(path: str) -> str:
    """Covers what a relative import can reach: the folder, or a lone file's neighbours."""
    if os.path.isdir(path):
        files = modules_in(path)
    else:
        files = glob.glob(os.path.join(glob.escape(os.path.dirname(path)), "*.py"))
    digest = blake2b(os.fsencode(path), digest_size=8)
    for file in sorted(files):
        if os.path.isfile(file) and os.access(file, os.R_OK):
            with open(file, "rb") as source:
                digest.update(os.fsencode(file) + source.read())
    return digest.hexdigest()
