"""Which Python files pytest or unittest collects."""

from speclint.languages.python.runner.config import (
    PytestConfig,
    config_for,
    is_under,
    matches_path,
    names_tests,
)
from speclint.workspace import Workspace


def claim(path: str, workspace: Workspace, named: bool) -> str | None:
    folder, _, name = path.rpartition("/")
    config = config_for(folder, workspace.view)
    # unittest's and Django's runners take `test*.py`, unless the project has chosen pytest's way.
    discovered = name.startswith("test") and config.python_files is PytestConfig().python_files
    if not discovered and not config.collects_file(path):
        return None
    is_wanted = named or (_is_searched(path, config) and not _is_a_sample(path, config, workspace))
    return path if is_wanted else None


def _is_a_sample(path: str, config: PytestConfig, workspace: Workspace) -> bool:
    """A project of its own inside a suite that leaves it out is input for that suite's tests."""
    while any(name.startswith("test") for name in config.folder.split("/")[:-1]):
        config = config_for(config.folder.rpartition("/")[0], workspace.view)
        if not _is_searched(path, config):
            return True
    return False


def _is_searched(path: str, config: PytestConfig) -> bool:
    if is_under(path, config.folder, config.ignore):
        return False
    folders = path.removeprefix(config.folder).strip("/").split("/")[:-1]
    if any("{{" in folder for folder in folders):
        return False  # a project template, which is not Python until it is rendered
    # A suite outside `testpaths` is still run, by name. A stray `test_client.py` is not.
    is_stray = bool(config.testpaths) and not any(map(names_tests, folders))
    if is_stray and not is_under(path, config.folder, config.testpaths):
        return False
    for depth in range(1, len(folders) + 1):
        folder = "/".join(folders[:depth])
        if any(matches_path(pattern, folder) for pattern in config.norecursedirs):
            return is_under(folder, "", [one for one in config.testpaths if one.startswith(folder)])
    return True
