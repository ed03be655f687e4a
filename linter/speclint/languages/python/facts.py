"""What a Python project says around its tests: its private names, and its suite's setup."""

import re
from collections.abc import Sequence

from speclint.fs.view import View, folders_above
from speclint.languages.production import IndexedCode
from speclint.languages.python.runner.config import join
from speclint.model.production import Member
from speclint.model.source import Source
from speclint.model.suite_setup import SuiteSetup

_CONFIGS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")
_SETS_ENVIRONMENT = re.compile(rb"(?m)^(?:(?:set_?)?env *=|\[tool\.pytest_env\])")


class PythonCode(IndexedCode):
    suffixes = (".py",)
    definition = (
        rb"(?:\b(?:def|class)[ \t]+(_\w+)|(?:^[ \t]*|\.)(_\w+)[ \t]*(?::|=(?!=))|['\"](_\w+)['\"])"
    )
    clue = rb"_(?<!\w_)\w.*"

    def members(self, name: str) -> Sequence[Member]:
        return [Member("", True, span) for span in self.definitions_of(name).values()]


class PytestSetup(SuiteSetup):
    def __init__(self, view: View, path: str) -> None:
        self._view = view
        self._folders = folders_above(path)

    def sources(self) -> Sequence[Source]:
        hooks = [file for file in self._named("conftest.py") if b"def pytest_runtest_" in file.data]
        return hooks + [
            file for file in self._named(*_CONFIGS) if _SETS_ENVIRONMENT.search(file.data)
        ]

    def may_reset_environment(self) -> bool:
        return False

    def _named(self, *names: str) -> list[Source]:
        paths = (join(folder, name) for folder in self._folders for name in names)
        return list(filter(None, map(self._view.optional_source, paths)))
