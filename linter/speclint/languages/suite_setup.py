"""Finds the helper files and the libraries that set up a test file's suite."""

import re
from collections.abc import Iterator, Sequence

from speclint.fs.view import View
from speclint.model.source import Source
from speclint.model.suite_setup import SuiteSetup
from speclint.workspace import Workspace

# In a Rails application, dotenv does so from version 3.
_LOCKED_RESETTER = re.compile(rb"(?m)^    (?:dotenv \((?![012]\.)|ice_age \()")
_NAMED_RESETTER = re.compile(rb"""(?m)^\s*gem ["'](?:dotenv|ice_age)""")
_CONFIGS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")
_SETS_ENVIRONMENT = re.compile(rb"(?m)^(?:(?:set_?)?env *=|\[tool\.pytest_env\])")


def provide(path: str, workspace: Workspace) -> SuiteSetup:
    return _Setup(workspace.view, path)


class _Setup(SuiteSetup):
    def __init__(self, view: View, path: str) -> None:
        self._view = view
        self._is_ruby = path.endswith(".rb")
        parts = path.split("/")[:-1]
        # The file's folder and each one above it, as prefixes.
        self._folders = ["".join(f"{one}/" for one in parts[:n]) for n in range(len(parts), -1, -1)]

    def sources(self) -> Sequence[Source]:
        if self._is_ruby:
            return list(filter(None, map(self._read, self._ruby_helpers())))
        conftests = (self._read(f"{folder}conftest.py") for folder in self._folders)
        configs = (self._read(folder + name) for folder in self._folders for name in _CONFIGS)
        return [
            *(one for one in conftests if one and b"def pytest_runtest_" in one.data),
            *(one for one in configs if one and _SETS_ENVIRONMENT.search(one.data)),
        ]

    def may_reset_environment(self) -> bool:
        for folder in self._folders if self._is_ruby else ():
            if lock := self._read(f"{folder}Gemfile.lock"):
                return _LOCKED_RESETTER.search(lock.data) is not None
            if gemfile := self._read(f"{folder}Gemfile"):
                return _NAMED_RESETTER.search(gemfile.data) is not None
        return False

    def _ruby_helpers(self) -> Iterator[str]:
        for folder in filter(None, self._folders):
            names = self._view.list(folder[:-1])
            yield from (folder + name for name in names if name.endswith("helper.rb"))
            if names.get("support") == "folder":
                yield from self._view.walk(f"{folder}support", ".rb")

    def _read(self, path: str) -> Source | None:
        return self._view.optional_source(path) if self._view.kind(path) == "file" else None
