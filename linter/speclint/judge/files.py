"""Writing a file that other processes read and write too."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """One process at a time. The lock leaves no file in the folder, and dies with its holder."""
    if sys.platform == "win32":
        import msvcrt
        import tempfile

        with open(os.path.join(tempfile.gettempdir(), "speclint-verdicts.lock"), "ab") as file:
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def replace(path: str, data: bytes) -> None:
    """A reader sees the old content or the new, and never a part."""
    scratch = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, scratch)
        os.replace(scratch, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(scratch)
