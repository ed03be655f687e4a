"""Which Python files pytest or unittest collects."""

import re
from collections.abc import Sequence
from functools import partial

from speclint.fs.symlinks import is_at_or_below
from speclint.fs.view import View, folders_above
from speclint.languages.python.runner.config import (
    PytestConfig,
    config_for,
    is_under,
    join,
    matches_path,
    names_tests,
)

# What a condition adds to the list is not counted.
_COLLECT_IGNORE = re.compile(rb"(?m)^collect_ignore(?:_glob)?(?::[^=\n]*)? *= *\[([^]]*)\]")


def is_named_as_test(path: str, view: View) -> bool:
    folder, _, name = path.rpartition("/")
    config = config_for(folder, view)
    # unittest's and Django's runners take `test*.py`, unless the project has chosen pytest's way.
    discovered = name.startswith("test") and config.python_files is PytestConfig().python_files
    return discovered or config.collects_file(path)


def why_passed_over(path: str, start: str, view: View) -> str:
    """Returns the setting that keeps `pytest start` from the file, unless it covers `start` too."""
    if "{{" in path.rpartition("/")[0].removeprefix(start):
        return "in a project template"
    config = config_for(path.rpartition("/")[0], view)
    reason = _setting_against(path, start, config) or _conftest_against(path, start, view)
    # A project of its own, inside a suite that leaves it out, is input for that suite's tests.
    while not reason and any(name.startswith("test") for name in config.folder.split("/")[:-1]):
        config = config_for(config.folder.rpartition("/")[0], view)
        reason = _setting_against(path, start, config)
    return reason


def _setting_against(path: str, start: str, config: PytestConfig) -> str:
    if _is_ignored(path, start, config.folder, config.ignore):
        return "left out by pytest's `--ignore`"
    names = path.removeprefix(config.folder).strip("/").split("/")[:-1]
    # A suite outside `testpaths` is still run, by name. A stray `test_client.py` is not.
    is_stray = bool(config.testpaths) and not any(map(names_tests, names))
    is_default_run = is_at_or_below(config.folder, start)
    if is_stray and is_default_run and not is_under(path, config.folder, config.testpaths):
        return "outside pytest's `testpaths`"
    for depth in range(1, len(names) + 1):
        folder = "/".join(names[:depth])
        if is_at_or_below(start, join(config.folder, folder)):
            continue
        if any(matches_path(pattern, folder) for pattern in config.norecursedirs):
            listed = [entry for entry in config.testpaths if entry.startswith(folder)]
            return "" if is_under(folder, "", listed) else "left out by pytest's `norecursedirs`"
    return ""


def _conftest_against(path: str, start: str, view: View) -> str:
    for folder in folders_above(path):
        globs = view.memo(("collect_ignore", folder), partial(_collect_ignore, folder, view))
        if _is_ignored(path, start, folder, globs):
            return "left out by pytest's `collect_ignore`"
    return ""


def _collect_ignore(folder: str, view: View) -> list[str]:
    listed = b"".join(_COLLECT_IGNORE.findall(view.data(join(folder, "conftest.py")))).decode()
    return re.findall(r"""["']([^"'\n]+)["']""", re.sub(r"(?m)#.*", "", listed))


def _is_ignored(path: str, start: str, folder: str, globs: Sequence[str]) -> bool:
    return is_under(path, folder, [glob for glob in globs if not is_under(start, folder, [glob])])
