"""Results from earlier runs. An entry holds while all that its reader saw is still so.

There is one file of JSON lines for each subtree, configuration and job. It has a table of look-ups
with what each gave, and each entry names its own look-ups as a bit mask over that table. Look-ups
that many files share are in bundles, each in a file that is named for its contents.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from importlib.machinery import PathFinder

import speclint
from speclint.config.catalog import built_in_folder
from speclint.config.options import Job
from speclint.engine.cache.dependencies import BUNDLE, Observation, bundle_name
from speclint.engine.codec import decode_result, encode
from speclint.fs.atomic import write_atomically
from speclint.fs.view import View
from speclint.model.results import FileResult
from speclint.version import __version__

_CACHE_VERSION = "1"
_SUBTREE_DEPTH = 3  # writing a file for every folder costs more than rewriting a larger one
_KEEP_SECONDS = 30 * 24 * 3600
_PARSERS = ("tree_sitter", "tree_sitter_ruby", "tree_sitter_python", "tree_sitter_markdown", "yaml")


def default_folder() -> str:
    if folder := os.environ.get("SPECLINT_CACHE_DIR"):
        return folder
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    base = os.environ.get("XDG_CACHE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser(usual)
    return os.path.join(base, "speclint") if os.path.isabs(base) else ""


class _Shard:
    def __init__(self, file: str, stamp: str) -> None:
        self.file = file
        self.changed = False
        self.table: list[Observation] = []
        self.entries: dict[str, tuple[str, bytes]] = {}
        self.checked = self.stale = 0  # masks over the table
        self._stamp = stamp.encode()
        self._indexes: dict[Observation, int] | None = None
        with suppress(OSError, ValueError), open(file, "rb") as stored:
            seal, _, body = stored.read().partition(b"\n")
            if seal == self._seal(body):
                head, *results = body.split(b"\n")
                self.table, masks = json.loads(head)
                self.entries = dict(
                    zip(masks, zip(masks.values(), results, strict=True), strict=True)
                )

    def holds(self, mask: int, is_so: Callable[[Observation], bool]) -> bool:
        for index in _bits(mask & ~self.checked):
            if not is_so(self.table[index]):
                self.stale |= 1 << index
        self.checked |= mask
        return not mask & self.stale

    def put(self, path: str, seen: Sequence[Observation], data: bytes) -> None:
        if self._indexes is None:
            self._indexes = {(a, b, c): index for index, (a, b, c) in enumerate(self.table)}
        mask = 0
        for observation in seen:
            index = self._indexes.setdefault(observation, len(self.table))
            if index == len(self.table):
                self.table.append(observation)
            mask |= 1 << index
        self.entries[path] = (f"{mask:x}", data)
        self.changed = True

    def save(self, view: View) -> None:
        if self.stale:
            self._compact(view)
        masks = {path: mask for path, (mask, _) in self.entries.items()}
        results = (data for _, data in self.entries.values())
        body = b"\n".join([encode((self.table, masks)), *results])
        write_atomically(self.file, self._seal(body) + b"\n" + body)

    def _compact(self, view: View) -> None:
        table, entries = self.table, self.entries
        self.table, self.entries, self._indexes = [], {}, None
        for path, (mask, data) in entries.items():
            if view.kind(path) != "missing":
                seen = (table[index] for index in _bits(int(mask, 16)))
                self.put(path, [(a, b, c) for a, b, c in seen], data)

    def _seal(self, body: bytes) -> bytes:
        """Tells a file that is damaged, or from another build, before it is parsed."""
        return blake2b(self._stamp + body, digest_size=16).hexdigest().encode()


class Cache:
    """A cache that cannot be read or written is as good as none, so neither is an error."""

    def __init__(self, folder: str, view: View, job: Job) -> None:
        self._base = os.path.join(folder, _CACHE_VERSION)
        self._view = view
        self._job = job
        self._stamp = _build_stamp()
        self._shards: dict[tuple[str, str], _Shard] = {}
        self._bundles_hold: dict[str, bool] = {}
        self._new_bundles: dict[str, Sequence[Observation]] = {}

    def get(self, path: str, settings_key: str) -> FileResult | None:
        shard = self._shard(path, settings_key)
        entry = shard.entries.get(path)
        if entry is None or not shard.holds(int(entry[0], 16), self._is_so):
            return None
        return decode_result(entry[1])

    def put(self, path: str, key: str, seen: Sequence[Observation], data: bytes) -> None:
        self._shard(path, key).put(path, seen, data)

    def add_bundles(self, bundles: Mapping[str, Sequence[Observation]]) -> None:
        self._new_bundles.update(bundles)

    def save(self) -> None:
        changed = [shard for shard in self._shards.values() if shard.changed]
        if not changed:
            return
        with suppress(OSError):
            self._prepare()
            for name, bundle in self._new_bundles.items():
                if not self._bundles_hold.get(name):
                    write_atomically(os.path.join(self._base, name), json.dumps(bundle).encode())
            for shard in changed:
                with suppress(OSError):
                    shard.save(self._view)

    def _is_so(self, observation: Observation) -> bool:
        operation, name, state = observation
        if operation != BUNDLE:
            return self._view.state((operation, name)) == state
        if name not in self._bundles_hold:
            self._bundles_hold[name] = False
            with suppress(OSError), open(os.path.join(self._base, name), "rb") as file:
                if bundle_name(encoded := file.read()) == name:
                    self._bundles_hold[name] = all(map(self._is_so, json.loads(encoded)))
        return self._bundles_hold[name]

    def _shard(self, path: str, settings_key: str) -> _Shard:
        key = ("/".join(path.split("/")[:-1][:_SUBTREE_DEPTH]), settings_key)
        if key not in self._shards:
            identity = ascii((self._view.root, self._job, key)).encode()
            name = blake2b(identity, digest_size=16).hexdigest()
            self._shards[key] = _Shard(os.path.join(self._base, name), self._stamp)
        return self._shards[key]

    def _prepare(self) -> None:
        """Makes the folder, and once a day clears out what no run has written for a month."""
        os.makedirs(self._base, mode=0o700, exist_ok=True)
        marker, now = os.path.join(self._base, ".gitignore"), time.time()
        if os.path.exists(marker) and now - os.path.getmtime(marker) < 24 * 3600:
            return
        write_atomically(marker, b"*\n")
        for entry in os.scandir(self._base):
            with suppress(OSError, ValueError):
                is_shard = len(bytes.fromhex(entry.name)) == 16
                if is_shard and now - entry.stat().st_mtime > _KEEP_SECONDS:
                    os.unlink(entry.path)


def _build_stamp() -> str:
    """Changes with speclint's own source and with its parsers, even if no version does."""
    marks: list[object] = [__version__, sys.version]
    folders = [*speclint.__path__, built_in_folder()]
    for folder in folders:
        with suppress(OSError):
            for entry in sorted(os.scandir(folder), key=lambda one: one.name):
                if entry.name.endswith(".py"):
                    status = entry.stat()
                    marks.append((entry.name, status.st_size, status.st_mtime_ns))
                elif entry.name != "__pycache__" and entry.is_dir():
                    folders.append(entry.path)
    for name in _PARSERS:
        spec = PathFinder.find_spec(name)
        marks.append(spec and spec.origin and os.stat(spec.origin).st_mtime_ns)
    return blake2b(repr(marks).encode(), digest_size=16).hexdigest()


def _bits(mask: int) -> Iterator[int]:
    digits = f"{mask:b}"[::-1]
    index = digits.find("1")
    while index >= 0:
        yield index
        index = digits.find("1", index + 1)
