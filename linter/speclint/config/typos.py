"""What a mistyped selector or path may have been meant to be."""

import os
import posixpath
from collections.abc import Iterable

from speclint.model.errors import did_you_mean

_OUTPUT_FOLDERS = frozenset(
    ("__pycache__", "build", "coverage", "dist", "htmlcov", "log", "node_modules", "tmp", "venv")
)


def is_typo(word: str, choices: Iterable[str]) -> bool:
    """Whether a word is a keystroke from a choice, or two from a long one."""
    from rapidfuzz.distance import OSA  # slow to import, and needed only for a mistake

    return any(
        OSA.distance(word.lower(), choice.lower()) <= 1 + (len(choice) > 9) for choice in choices
    )


def nearest_path(given: str) -> str:
    """A sentence that mends the first part of the path that does not exist."""
    folder, name = posixpath.split(given.rstrip("/"))
    rest = ""
    while folder and not os.path.lexists(folder):
        rest = f"/{name}{rest}"
        folder, name = posixpath.split(folder)
    try:
        names = [entry for entry in os.listdir(folder or ".") if not _is_output(folder, entry)]
    except (OSError, ValueError):
        return ""
    return did_you_mean(name, names, lambda entry: posixpath.join(folder, entry) + rest, cutoff=0.5)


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
