"""Replaces a file in one step, or leaves it alone."""

import os
import stat
import tempfile
from contextlib import suppress

from speclint.model.errors import FixError


def replace(path: str, before: bytes, after: bytes) -> None:
    """Raises FixError unless the file still holds `before`. A link keeps pointing to it."""
    path = os.path.realpath(path)
    scratch = ""
    try:
        status = os.stat(path)
        if not os.access(path, os.W_OK):
            raise FixError("it is read-only")
        handle, scratch = tempfile.mkstemp(".tmp", ".speclint-", os.path.dirname(path))
        with open(handle, "wb") as file:
            file.write(after)
            file.flush()
            os.fsync(handle)
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(scratch, status.st_uid, status.st_gid)
        os.chmod(scratch, stat.S_IMODE(status.st_mode))
        with open(path, "rb") as current:
            # `after` is there already if a link gave the file a second name.
            if current.read() not in (before, after):
                raise FixError("it changed while it was being checked; run speclint again")
        os.replace(scratch, path)
    except OSError as error:
        raise FixError(error.strerror or str(error)) from None
    finally:
        with suppress(OSError):
            os.unlink(scratch)
