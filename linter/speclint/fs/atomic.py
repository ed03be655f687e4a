"""Writes that leave the old file or the new one, and never half of either."""

import os
from contextlib import suppress


def write_atomically(path: str, data: bytes) -> None:
    """Keeps the file's mode. A link at `path` is replaced, so it cannot redirect the write."""
    scratch = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(scratch, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(scratch, os.stat(path).st_mode & 0o777)
        os.replace(scratch, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(scratch)
        raise
