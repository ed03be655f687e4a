"""pytest's own settings, as far as they decide what it collects."""

import configparser
import posixpath
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import tomli

from speclint.fs.view import View

# In pytest's order. The first four count even when they say nothing.
_DEDICATED = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_FILES = (*_DEDICATED, "pyproject.toml", "tox.ini", "setup.cfg")
_SECTION = re.compile(rb"(?m)^\s*(\[(tool[.:])?|tool\.)?pytest\s*[].=\n]")
_WORD = r"""(?:"[^"]*"|'[^']*'|[^\s"'])+"""
_IGNORE_OPTION = r"(?:^|\s)--ignore(?:-glob)?[=\s]+(\S+)"
_TEST_NAME = re.compile(
    r"(.*[-_]|unit|func|py)?tests?([-_].*)?|_?test(utils?|suite|lib|helpers?|cases?)|e2e|specs?"
)


class PytestConfig(NamedTuple):
    folder: str = ""
    python_files: Sequence[str] = ("test_*.py", "*_test.py")
    python_classes: Sequence[str] = ("Test",)
    python_functions: Sequence[str] = ("test",)
    norecursedirs: Sequence[str] = (
        "*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}",
    )  # fmt: skip
    testpaths: Sequence[str] = ()
    pythonpath: Sequence[str] = ()
    usefixtures: Sequence[str] = ()
    ignore: Sequence[str] = ()
    problem: tuple[str, str] | None = None  # a config file that cannot be parsed, and why

    def collects_file(self, path: str) -> bool:
        return any(matches_path(pattern, path) for pattern in self.python_files)

    def collects_class(self, name: str) -> bool:
        return _matches_name(self.python_classes, name)

    def collects_function(self, name: str) -> bool:
        return _matches_name(self.python_functions, name)


def config_for(folder: str, view: View) -> PytestConfig:
    """Returns the nearest configuration at or above a folder."""
    return view.memo(("pytest-config", folder), lambda: _nearest(folder, view))


def names_tests(name: str) -> bool:
    """Returns whether a folder or module is named as test code is."""
    return _TEST_NAME.fullmatch(name.lower()) is not None


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def matches_path(pattern: str, path: str) -> bool:
    if "/" in pattern:
        return fnmatchcase(f"/{path}", f"*/{pattern}")
    return fnmatchcase(path.rpartition("/")[2], pattern)


def is_under(path: str, folder: str, patterns: Sequence[str]) -> bool:
    """Returns whether a path is, or lies in, one of the paths or globs given from `folder`."""
    for pattern in patterns:
        whole = posixpath.normpath(join(folder, pattern))
        if whole == "." or fnmatchcase(path, whole) or fnmatchcase(path, f"{whole}/*"):
            return True
    return False


def _matches_name(patterns: Sequence[str], name: str) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def _nearest(folder: str, view: View) -> PytestConfig:
    for name in _FILES:
        path = join(folder, name)
        source = view.optional_source(path) if view.kind(path) == "file" else None
        if source is None:
            continue
        try:
            is_for_pytest = name in _DEDICATED or _SECTION.search(source.data)
            options = _options(name, source.text) if is_for_pytest else None
        except (tomli.TOMLDecodeError, configparser.Error, AttributeError, RecursionError):
            return PytestConfig(
                folder, problem=(path, "speclint could not parse pytest's settings")
            )
        if options is not None or name in _DEDICATED:
            return _config(folder, options or {})
    return config_for(folder.rpartition("/")[0], view) if folder else PytestConfig()


def _options(name: str, text: str) -> Mapping[str, Any] | None:
    """Returns pytest's section of a file, if it has one."""
    if name.endswith(".toml"):
        table: Any = tomli.loads(text)
        for key in ("tool", "pytest") if name == "pyproject.toml" else ("pytest",):
            table = table.get(key) if isinstance(table, dict) else None
        table = table.get("ini_options", table) if isinstance(table, dict) else None
        return table if isinstance(table, dict) else None

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.read_string(text)
    section = "tool:pytest" if name == "setup.cfg" else "pytest"
    return dict(parser[section]) if section in parser else None


def _config(folder: str, options: Mapping[str, Any]) -> PytestConfig:
    given: dict[str, Any] = {
        key: _words(options[key]) for key in PytestConfig._fields[1:-2] if key in options
    }
    ignore = re.findall(_IGNORE_OPTION, " ".join(_words(options.get("addopts"))))
    return PytestConfig(folder, **given, ignore=ignore)


def _words(value: object) -> list[str]:
    if isinstance(value, str):
        return [re.sub("[\"']", "", word) for word in re.findall(_WORD, value)]
    return [word for word in value if isinstance(word, str)] if isinstance(value, list) else []
