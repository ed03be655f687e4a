"""Tells cheaply whether a run would come out differently now."""

import os
from collections.abc import Iterable


def stamp(paths: Iterable[str]) -> dict[str, object]:
    """Equal stamps mean that none of the paths was written, made or removed in between."""
    return {path: _file_stamp(path) for path in paths}


def _file_stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
