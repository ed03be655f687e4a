"""Which Python files pytest or unittest collects."""

from speclint.fs.symlinks import is_at_or_below
from speclint.fs.view import View
from speclint.languages.python.runner.config import (
    PytestConfig,
    config_for,
    is_under,
    join,
    matches_path,
    names_tests,
)


def is_named_as_test(path: str, view: View) -> bool:
    folder, _, name = path.rpartition("/")
    config = config_for(folder, view)
    # unittest's and Django's runners take `test*.py`, unless the project has chosen pytest's way.
    discovered = name.startswith("test") and config.python_files is PytestConfig().python_files
    return discovered or config.collects_file(path)


def why_passed_over(path: str, start: str, view: View) -> str:
    """The setting that keeps `pytest start` from the file. Those that cover `start` do not."""
    config = config_for(path.rpartition("/")[0], view)
    reason = _setting_against(path, start, config)
    # A project of its own, inside a suite that leaves it out, is input for that suite's tests.
    while not reason and any(name.startswith("test") for name in config.folder.split("/")[:-1]):
        config = config_for(config.folder.rpartition("/")[0], view)
        reason = _setting_against(path, start, config)
    return reason


def _setting_against(path: str, start: str, config: PytestConfig) -> str:
    ignore = [glob for glob in config.ignore if not is_under(start, config.folder, [glob])]
    if is_under(path, config.folder, ignore):
        return "pytest's `--ignore`"
    names = path.removeprefix(config.folder).strip("/").split("/")[:-1]
    # A suite outside `testpaths` is still run, by name. A stray `test_client.py` is not.
    is_stray = bool(config.testpaths) and not any(map(names_tests, names))
    is_default_run = is_at_or_below(config.folder, start)
    if is_stray and is_default_run and not is_under(path, config.folder, config.testpaths):
        return "outside pytest's `testpaths`"
    for depth, name in enumerate(names, 1):
        folder = "/".join(names[:depth])
        if is_at_or_below(start, join(config.folder, folder)):
            continue
        if "{{" in name:
            return "a project template"
        if any(matches_path(pattern, folder) for pattern in config.norecursedirs):
            listed = [entry for entry in config.testpaths if entry.startswith(folder)]
            return "" if is_under(folder, "", listed) else "pytest's `norecursedirs`"
    return ""
