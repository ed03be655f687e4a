"""The one way that readers reach the disk. It records what they saw, so a cache can check it."""

import os
import stat
from collections.abc import Callable, Hashable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, Literal, TypeVar

from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_FILE_BYTES
from speclint.model.source import Source
from speclint.readers.decoding import decode

T = TypeVar("T")
Entry = Literal["file", "folder", "dangling", "other", "missing"]
Record = tuple[Literal["read", "list", "kind", "real"], str]


class View:
    """A project's files as they stood when first looked at. Paths are from the root, with `/`.

    `overlay` stands in for files on disk: standard input, or an editor's unsaved text.
    """

    def __init__(self, root: str, overlay: Mapping[str, bytes] | None = None) -> None:
        self.root = os.path.realpath(root)
        self.overlay = overlay or {}
        self.records: set[Record] = set()
        self._states: dict[Record, str] = {}
        self._listings: dict[str, dict[str, Entry]] = {}
        self._memos: dict[Hashable, tuple[Any, frozenset[Record]]] = {}

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    def read(self, path: str) -> bytes:
        """The file's bytes. Nothing is read from outside the root, through a link or otherwise."""
        record: Record = ("read", path)
        self.records.add(record)
        try:
            data = self._load(path)
        except UnreadableError as error:
            self._states[record] = str(error)
            raise
        self._states[record] = blake2b(data, digest_size=12).hexdigest()
        return data

    def source(self, path: str) -> Source:
        return decode(path, self.read(path))

    def optional_source(self, path: str) -> Source | None:
        try:
            return self.source(path)
        except UnreadableError:
            return None

    def kind(self, path: str) -> Entry:
        """What is at a path, links followed."""
        record: Record = ("kind", path)
        self.records.add(record)
        if record not in self._states:
            self._states[record] = "file" if path in self.overlay else _kind(self.absolute(path))
        return self._states[record]  # type: ignore[return-value]

    def real(self, path: str) -> str:
        """The path with links resolved. It starts with `..` if it leaves the root."""
        record: Record = ("real", path)
        self.records.add(record)
        if record not in self._states:
            real = os.path.relpath(os.path.realpath(self.absolute(path)), self.root)
            self._states[record] = real.replace(os.sep, "/")
        return self._states[record]

    def list(self, folder: str) -> Mapping[str, Entry]:
        """A folder's entries in order; none if it cannot be listed. The root is the empty path."""
        self.records.add(("list", folder))
        if folder not in self._listings:
            self._listings[folder] = self._scan(folder)
        return self._listings[folder]

    def walk(self, folder: str, suffix: str = "") -> Iterator[str]:
        """The files below a folder, in order. Linked folders are not entered."""
        for name, entry in self.list(folder).items():
            path = f"{folder}/{name}" if folder else name
            if entry == "file" and name.endswith(suffix):
                yield path
            elif entry == "folder" and not os.path.islink(self.absolute(path)):
                yield from self.walk(path, suffix)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes once. What the computation read counts as read again by each later caller."""
        if key not in self._memos:
            outer, self.records = self.records, set()
            try:
                self._memos[key] = compute(), frozenset(self.records)
            finally:
                outer |= self.records
                self.records = outer
        value: T
        value, records = self._memos[key]
        self.records |= records
        return value

    def state(self, record: Record) -> str:
        """What a record's look-up gives in this view, as a short string."""
        if record not in self._states:
            operation, path = record
            if operation == "list":
                listing = repr(self.list(path)).encode(errors="replace")
                self._states[record] = blake2b(listing, digest_size=12).hexdigest()
            elif operation == "read":
                try:
                    self.read(path)
                except UnreadableError as error:
                    return str(error)
            else:
                (self.kind if operation == "kind" else self.real)(path)
        return self._states[record]

    def _load(self, path: str) -> bytes:
        if path in self.overlay:
            data = self.overlay[path]
        else:
            if self._escapes(path):
                raise UnreadableError("it lies outside the project root")
            try:
                # Non-blocking, so that a named pipe cannot hang the run.
                flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
                with open(os.open(self.absolute(path), flags), "rb", buffering=0) as file:
                    status = os.fstat(file.fileno())
                    if not stat.S_ISREG(status.st_mode):
                        raise UnreadableError("it is not a regular file")
                    data = file.read(min(status.st_size, MAX_FILE_BYTES) + 1)
            except (OSError, ValueError) as error:
                raise UnreadableError(getattr(error, "strerror", None) or str(error)) from None
        if len(data) > MAX_FILE_BYTES:
            raise UnreadableError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MiB")
        return data

    def _escapes(self, path: str) -> bool:
        # Resolving each folder once is much cheaper than resolving each file.
        outer, self.records = self.records, set()
        linked = os.path.islink(self.absolute(path))
        real = self.real(path if linked else os.path.dirname(path))
        self.records = outer
        return real == ".." or real.startswith("../")

    def _scan(self, folder: str) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        try:
            with os.scandir(self.absolute(folder)) as listing:
                for item in listing:
                    plain = item.is_file(follow_symlinks=False)
                    entries[item.name] = "file" if plain else _kind(item.path)
        except (OSError, ValueError):
            pass
        prefix = f"{folder}/" if folder else ""
        for path in self.overlay:
            if path.startswith(prefix):
                name, slash, _ = path.removeprefix(prefix).partition("/")
                entries[name] = "folder" if slash else "file"
        return dict(sorted(entries.items()))


def _kind(path: str) -> Entry:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return "dangling" if os.path.islink(path) else "missing"
    return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "other"
