"""The folder that holds an audit's evidence."""

import json
import os
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from speclint.fs.atomic import write_atomically
from speclint.fs.ignores import make_ignored_folder
from speclint.model.errors import SpeclintError

VERSION = 1
AUDITS = os.path.join(".speclint", "audits")
_STAMP = "%Y-%m-%dT%H-%M-%S"


class WorkFolder:
    """Making one proves that it can be written to. Nothing ever removes it."""

    def __init__(self, root: str, chosen: str | None, now: datetime) -> None:
        self.path = os.path.abspath(chosen) if chosen else os.path.join(root, AUDITS)
        try:
            if chosen:
                os.makedirs(self.path, exist_ok=True)
            else:
                self.path = _new_default_folder(root, now)
            _probe(self.path)
        except (OSError, ValueError) as error:
            name = chosen or os.path.relpath(self.path)
            advice = "choose another with --workdir"
            message = f"cannot write to the work folder {name}: {_cause(error)}; {advice}"
            raise SpeclintError(message) from None

    def store(self, name: str, content: dict[str, Any]) -> None:
        path = os.path.join(self.path, name)
        data = json.dumps({"version": VERSION, **content}, check_circular=False)
        try:
            write_atomically(path, data.encode() + b"\n")
        except OSError as error:
            raise SpeclintError(f"cannot write {path}: {_cause(error)}") from None

    def drop_batches(self) -> None:
        """Those of an earlier audit in the same folder would pass for this one's."""
        for name in os.listdir(self.path):
            if name.startswith("batch-") and name[6:].removesuffix(".json").isdigit():
                os.unlink(os.path.join(self.path, name))


def check_report_path(path: str) -> None:
    if _is_stream(path):
        return
    if os.path.isdir(path):
        raise SpeclintError(f"cannot write the report to {path}: it is a folder")
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        _probe(os.path.dirname(path) or ".")
    except (OSError, ValueError) as error:
        raise SpeclintError(f"cannot write the report to {path}: {_cause(error)}") from None


def write_report(path: str, text: str) -> str:
    """Never replaces a file: after `audit.md` come `audit-2.md` and so on. Returns the path."""
    stem, suffix = os.path.splitext(path)
    name = path
    for number in count(2):
        try:
            with open(name, "wb" if _is_stream(path) else "xb") as file:
                file.write(text.encode(errors="backslashreplace"))
            break
        except FileExistsError:
            name = f"{stem}-{number}{suffix}"
        except OSError as error:
            raise SpeclintError(f"cannot write the report to {name}: {_cause(error)}") from None
    return name


def _new_default_folder(root: str, now: datetime) -> str:
    audits = os.path.join(root, AUDITS)
    # The project is untrusted, and a link of its own must not steer writes out of it.
    if os.path.realpath(audits) != audits:
        raise OSError(0, "it is a link")
    make_ignored_folder(os.path.dirname(audits))
    make_ignored_folder(audits)
    while True:
        path = os.path.join(audits, now.strftime(_STAMP))
        try:
            os.mkdir(path)
        except FileExistsError:
            now += timedelta(seconds=1)
        else:
            return path


def _probe(folder: str) -> None:
    path = os.path.join(folder, f".probe-{os.urandom(4).hex()}")
    with open(path, "xb") as file:
        file.write(b"\n")
    os.unlink(path)


def _is_stream(path: str) -> bool:
    """Such as /dev/stdout, or a named pipe."""
    is_device = os.path.abspath(path).startswith("/dev/std")
    return is_device or (os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)))


def _cause(error: Exception) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file is in its way"
    return getattr(error, "strerror", None) or str(error)
