"""Writes that lose nothing: whole files, and one writer at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256


def write_atomically(path: str, data: bytes, flush: bool = True) -> None:
    """Leaves the old file or the new one, never half of either, and keeps its mode and owner.

    A symlink at `path` is replaced, so it cannot redirect the write. Without `flush`, a power cut
    may lose the file: that is for what can be made again.
    """
    scratch = os.path.join(os.path.dirname(path), f".speclint-{os.urandom(4).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            with suppress(FileNotFoundError):
                status = os.stat(path)
                with suppress(PermissionError, AttributeError):  # Windows has no `chown`
                    os.chown(scratch, status.st_uid, status.st_gid)
                os.chmod(scratch, status.st_mode & 0o777)
            file.write(data)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        os.replace(scratch, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(scratch)
        raise


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Lets one process at a time read and rewrite a file. It leaves nothing in the project."""
    # These take half as long to import as a small run takes, and few runs write.
    from tempfile import gettempdir

    from filelock import FileLock

    name = sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
    with FileLock(os.path.join(gettempdir(), f"speclint-{name}.lock"), mode=0o666):
        yield
