"""The folder of reports for each spec."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from speclint.fs.atomic import write_atomically
from speclint.fs.ignores import make_ignored_folder
from speclint.model.errors import SpeclintError

DEFAULT = os.path.join("tmp", "grade-reports")


class Folders:
    def __init__(self, parent: str, is_default: bool) -> None:
        self._parent = parent
        self._started = time.time()
        self._made: dict[str, str] = {}
        self._written: dict[str, str] = {}
        with self._writing():
            make_ignored_folder(parent) if is_default else os.makedirs(parent, exist_ok=True)

    def of(self, spec: str) -> str:
        """A new folder. If its name is taken it has the next second's, which keeps the format."""
        moment = self._started
        while spec not in self._made:
            stamp = time.strftime("%Y%m%d-%H%M%S", time.localtime(moment))
            name = f"{os.path.splitext(os.path.basename(spec))[0]}-{stamp}"
            with self._writing(), suppress(FileExistsError):
                os.mkdir(folder := os.path.join(self._parent, name))
                self._made[spec] = folder
            moment += 1
        return self._made[spec]

    def write(self, spec: str, files: Mapping[str, str]) -> None:
        """Writes those that are new, and swaps in those that have changed."""
        folder = self.of(spec)
        with self._writing():
            for name, text in files.items():
                path = f"{folder}{os.sep}{name}"
                earlier, data = self._written.get(path), text.encode(errors="backslashreplace")
                if earlier != text:
                    write_atomically(path, data, flush=False)
                    self._written[path] = text

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SpeclintError(
                f"cannot write reports in {self._parent}: {error.strerror}"
            ) from None
