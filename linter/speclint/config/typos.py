"""What a mistyped selector or path may have been meant to be."""

import os
import posixpath
from collections.abc import Iterable

from speclint.model.errors import did_you_mean

_OUTPUT_FOLDERS = frozenset(
    ("__pycache__", "build", "coverage", "dist", "htmlcov", "log", "node_modules", "tmp", "venv")
)


def is_slip(word: str, choices: Iterable[str]) -> bool:
    """Whether a word is a keystroke from a choice, or two from a long one."""
    from rapidfuzz.distance import OSA

    return any(OSA.distance(word.lower(), one.lower()) <= 1 + (len(one) > 9) for one in choices)


def nearest_path(given: str) -> str:
    """A sentence that mends the first part of the path that does not exist."""
    folder, name = posixpath.split(given.rstrip("/"))
    rest = ""
    while folder and not os.path.lexists(folder):
        rest = f"/{name}{rest}"
        folder, name = posixpath.split(folder)
    try:
        names = [one for one in os.listdir(folder or ".") if not _is_output(folder, one)]
    except (OSError, ValueError):
        return ""
    return did_you_mean(name, names, lambda one: posixpath.join(folder, one) + rest, cutoff=0.5)


def _is_output(folder: str, name: str) -> bool:
    """speclint, like many tools, marks a folder that it makes with a `.gitignore` of `*`."""
    mark = os.path.join(folder, name, ".gitignore")
    if name in _OUTPUT_FOLDERS or not os.path.isfile(mark):
        return name in _OUTPUT_FOLDERS
    try:
        with open(mark, "rb") as file:
            return b"*" in file.read(4096).splitlines()
    except OSError:
        return False
