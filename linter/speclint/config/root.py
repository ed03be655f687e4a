"""Which project a path belongs to."""

import os
from collections.abc import Iterator, Sequence

from speclint.config.files import config_in

_PROJECT_FILES = ("Gemfile", "pyproject.toml", "setup.py", "pytest.ini", ".claude-plugin")
_SUITE_FOLDERS = {"spec", "test", "tests", "skills"}


def resolve(path: str) -> str:
    """An absolute path without linked folders. A link to a file stays a link."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def find_root(path: str = ".") -> str:
    """The nearest folder with `.git`, else with a config, else the working directory."""
    path = resolve(path)
    start = path if os.path.isdir(path) else os.path.dirname(path)
    for folder in _upwards(start):
        if os.path.lexists(os.path.join(folder, ".git")):
            return folder
    # A nested config must not move the root, or one file would have another baseline than all.
    here = os.getcwd()
    for origin in (here, start):
        configured = next(filter(config_in, _upwards(origin)), None)
        if configured and is_within(start, configured):
            return configured
    return here if is_within(start, here) else _likely_root(start)


def by_root(paths: Sequence[str]) -> dict[str, list[str]]:
    roots: dict[str, str] = {}
    projects: dict[str, list[str]] = {}
    for path in paths:
        folder = path if os.path.isdir(path) else os.path.dirname(path) or "."
        if folder not in roots:
            roots[folder] = find_root(path)
        projects.setdefault(roots[folder], []).append(path)
    return projects


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """With `/`. The folder itself is the empty path."""
    if is_within(path, folder):
        return path[len(folder) :].lstrip(os.sep).replace(os.sep, "/")
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:  # on another drive
        return path


def _likely_root(start: str) -> str:
    """For a path elsewhere that nothing marks: a folder wide enough to hold its helpers."""
    folders = list(_upwards(start))
    for folder in folders:
        if any(os.path.exists(os.path.join(folder, name)) for name in _PROJECT_FILES):
            return folder
    for folder in folders:
        if os.path.basename(folder) in _SUITE_FOLDERS:
            parent = os.path.dirname(folder)
            return os.path.dirname(parent) if os.path.basename(parent)[:1] == "." else parent
    skill = next(
        (above for above in folders if os.path.lexists(os.path.join(above, "SKILL.md"))), None
    )
    return os.path.dirname(skill) if skill else start


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)
