"""The one way that readers reach the disk. It records what they saw, so a cache can check it."""

import os
import stat
from collections.abc import Callable, Hashable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, Literal, TypeVar

from speclint.fs.decoding import PLAIN_TEXT, TextFormat, decode
from speclint.fs.symlinks import is_outside
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_FILE_BYTES
from speclint.model.source import Source

T = TypeVar("T")
Entry = Literal["file", "folder", "dangling", "other", "missing"]
Record = tuple[str, str]  # an operation (read, list, kind or real) and its path
Overlay = Mapping[str, bytes | None]  # None hides the file on disk
# Non-blocking, so that a named pipe cannot hang the run.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Memo:
    __slots__ = ("records", "unread", "value")

    def __init__(self, value: Any, records: "set[Record | Memo]", unread: dict[str, str]) -> None:
        self.value = value
        self.records = records
        self.unread = unread


class View:
    """A project's files as they stood when first looked at. Paths are from the root, with `/`.

    `overlay` stands in for files on disk: standard input, unsaved text or another commit.
    """

    def __init__(
        self,
        root: str,
        overlay: Overlay | None = None,
        text_format_of: Callable[[str], TextFormat] = lambda _: PLAIN_TEXT,
    ) -> None:
        self.root = os.path.realpath(root)
        self._prefix = os.path.join(self.root, "")
        self._text_format_of = text_format_of
        self._set_overlay(overlay or {})
        self.refused: Mapping[str, str] = {}  # files that crash a parser, each with the reason
        self.before_source: Callable[[str], None] | None = None
        self.records: set[Record | Memo] = set()
        # Files that the current check needs and cannot read in full, each with the cause to report.
        # The cause is empty if a finding gives it.
        self.unread: dict[str, str] = {}
        self._states: dict[Record, str] = {}
        self._listings: dict[str, dict[str, Entry]] = {}
        self._not_links: set[str] = set()  # as listings have shown
        self._memos: dict[Hashable, Memo] = {}

    @property
    def unsaved(self) -> dict[str, bytes]:
        """The overlay's texts, without the files that it hides."""
        return {path: data for path, data in self.overlay.items() if data is not None}

    def absolute(self, path: str) -> str:
        return path if os.path.isabs(path) else self._prefix + path

    def read(self, path: str) -> bytes:
        """The file's bytes. Nothing is read from outside the root, through a link or otherwise."""
        record: Record = ("read", path)
        self.records.add(record)
        try:
            data = self._load(path)
        except UnreadableError as error:
            self._saw(record, str(error))
            raise
        self._saw(record, blake2b(data, digest_size=12).hexdigest())
        return data

    def size(self, path: str) -> int:
        """For sharing out work. It is not recorded, so no verdict may depend on it."""
        try:
            return len(self.overlay.get(path) or b"") or os.path.getsize(self.absolute(path))
        except OSError:
            return 0

    def source(self, path: str) -> Source:
        if self.before_source:
            self.before_source(path)
        return decode(path, self.read(path), self._text_format_of(path))

    def optional_source(self, path: str) -> Source | None:
        try:
            return self.source(path)
        except UnreadableError:
            return None

    def needed_source(self, path: str) -> Source | None:
        """The file's source, or None. One that exists and cannot be read is added to `unread`."""
        try:
            return self.source(path)
        except UnreadableError as error:
            if self.kind(path) == "file" and not self._escapes(path):
                self.unread[path] = str(error)
            return None

    def data(self, path: str) -> bytes:
        """A file's text for searching, which no parser will see. Empty if it cannot be read."""
        try:
            return decode(path, self.read(path), self._text_format_of(path)).data
        except UnreadableError:
            return b""

    def kind(self, path: str) -> Entry:
        """What is at a path, links followed."""
        record: Record = ("kind", path)
        self.records.add(record)
        if record not in self._states:
            folder, _, name = path.rpartition("/")
            overlaid = self._overlaid.get(folder, {}).get(name)
            self._states[record] = overlaid or _kind(self.absolute(path))
        return self._states[record]  # type: ignore[return-value]

    def real(self, path: str) -> str:
        """The path with links resolved. It starts with `..` if it leaves the root."""
        record: Record = ("real", path)
        self.records.add(record)
        if record not in self._states:
            real = os.path.realpath(self.absolute(path))
            is_inside = real.startswith(self._prefix) and real != self._prefix
            real = real[len(self._prefix) :] if is_inside else os.path.relpath(real, self.root)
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
            elif entry == "folder" and not self._is_link(path):
                yield from self.walk(path, suffix)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes once. What the computation read counts as read again by each later caller."""
        memo = self._memos.get(key)
        if memo is None:
            outer, self.records = self.records, set()
            outer_unread, self.unread = self.unread, {}
            try:
                memo = self._memos[key] = Memo(compute(), self.records, self.unread)
            except BaseException:
                outer |= self.records
                raise
            finally:
                self.records, self.unread = outer, outer_unread
        if memo.records:
            self.records.add(memo)
        if memo.unread:
            self.unread |= memo.unread
        value: T = memo.value
        return value

    def paths_looked_at(self) -> set[str]:
        return {path for _, path in self._states} | self._listings.keys()

    def refresh(self, overlay: Overlay, refused: Mapping[str, str]) -> bool:
        """Looks at the disk again, and says whether the memos still hold.

        If one does not, all go: another may have been computed from its value.
        """
        before = {record: self.state(record) for record in _flatten(set(self._memos.values()))}
        self._states, self._listings, self._not_links = {}, {}, set()
        self._set_overlay(overlay)
        self.refused = refused
        if any(self.state(record) != state for record, state in before.items()):
            self._memos = {}
            return False
        return True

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

    def _set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self._overlaid: dict[str, dict[str, Entry]] = {}  # by folder and name
        for path, data in overlay.items():
            entry: Entry = "missing" if data is None else "file"
            for folder in folders_above(path)[: 1 if data is None else None]:
                self._overlaid.setdefault(folder, {})[path.rpartition("/")[2]] = entry
                path, entry = folder, "folder"

    def _saw(self, record: Record, state: str) -> None:
        if self._states.setdefault(record, state) != state:
            self._states[record] = f"changed during run {os.urandom(8).hex()}"

    def _load(self, path: str) -> bytes:
        if path in self.refused:
            raise UnreadableError(self.refused[path])
        if path in self.overlay:
            if (data := self.overlay[path]) is None:
                raise UnreadableError("it does not exist")
            return _within_limit(data)
        # Resolving each folder once is much cheaper than resolving each file.
        if self._escapes(path if self._is_link(path) else os.path.dirname(path)):
            raise UnreadableError("it lies outside the project root")
        return read_file(self.absolute(path))

    def _is_link(self, path: str) -> bool:
        return path not in self._not_links and os.path.islink(self.absolute(path))

    def _escapes(self, path: str) -> bool:
        if (real := self._states.get(("real", path))) is None:
            outer, self.records = self.records, set()
            real, self.records = self.real(path), outer
        return is_outside(real)

    def _scan(self, folder: str) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        prefix = f"{folder}/" if folder else ""
        try:
            with os.scandir(self.absolute(folder)) as listing:
                for item in listing:
                    if item.is_file(follow_symlinks=False):
                        entries[item.name] = "file"
                    elif item.is_dir(follow_symlinks=False):
                        entries[item.name] = "folder"
                    else:
                        entries[item.name] = _kind(item.path)
                        continue
                    self._not_links.add(prefix + item.name)
        except (OSError, ValueError):
            pass
        entries |= self._overlaid.get(folder, {})
        return {name: entry for name, entry in sorted(entries.items()) if entry != "missing"}


def folders_above(path: str) -> list[str]:
    """The folder that holds a path, then each one above it, up to the root."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def read_file(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """A regular file of a sane size, wherever it is. Readers use `View.read` instead."""
    try:
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("it is not a regular file")
            return _within_limit(os.read(descriptor, min(status.st_size, limit) + 1), limit)
        finally:
            os.close(descriptor)
    except (OSError, ValueError) as error:
        raise UnreadableError(getattr(error, "strerror", None) or str(error)) from None


def _within_limit(data: bytes, limit: int = MAX_FILE_BYTES) -> bytes:
    if len(data) > limit:
        raise UnreadableError(f"it is over the limit of {limit >> 20} MiB")
    return data


def _flatten(records: set[Record | Memo]) -> set[Record]:
    seen, pending = set(records), [item for item in records if isinstance(item, Memo)]
    while pending:
        new = pending.pop().records - seen
        seen |= new
        pending += [item for item in new if isinstance(item, Memo)]
    return {item for item in seen if not isinstance(item, Memo)}


def _kind(path: str) -> Entry:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return "dangling" if os.path.islink(path) else "missing"
    return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "other"
