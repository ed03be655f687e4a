"""Results from earlier runs. An entry holds while each look-up behind it gives the same answer.

There is one file, a shard, for each subtree, configuration and job. Look-ups that many entries
share are in bundles, each in a file that is named for its contents. All are MessagePack, so a
forged one can run no code.
"""

import os
import pickle
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from importlib.util import find_spec
from typing import NamedTuple, TypeVar

import msgspec

import speclint
from speclint.config.catalog import built_in_folder
from speclint.config.options import Job
from speclint.engine.cache.dependencies import BUNDLE, Observation
from speclint.fs.atomic import write_atomically
from speclint.fs.ignores import make_ignored_folder
from speclint.fs.view import View
from speclint.model.results import FileResult
from speclint.version import __version__

T = TypeVar("T")

_CACHE_VERSION = "1"
_SUBTREE_DEPTH = 3  # writing a file for every folder costs more than rewriting a larger one
_DAY = 24 * 3600
_KEEP_SECONDS = 30 * _DAY
_RESULT = msgspec.msgpack.Decoder(FileResult)


def default_folder() -> str:
    if folder := os.environ.get("SPECLINT_CACHE_DIR"):
        return folder
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    base = os.environ.get("XDG_CACHE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser(usual)
    return os.path.join(base, "speclint") if os.path.isabs(base) else ""


class _CacheEntry(NamedTuple):
    observations: Sequence[Observation]
    result: bytes


class Cache:
    """A cache that cannot be read or written is as good as none, so neither is an error."""

    def __init__(self, folder: str, view: View, job: Job) -> None:
        self._folder = os.path.join(folder, _CACHE_VERSION)
        self._view = view
        self._collected_type = job.collector and job.collector.type
        self._run_key = pickle.dumps((view.root, job))  # it names functions, and is only hashed
        self._stamp = _build_stamp()
        self._shards: dict[str, dict[str, _CacheEntry]] = {}
        self._unsaved: dict[str, object] = {}  # shards and bundles, by name
        self._holds: dict[Observation, bool] = {}

    def get(self, path: str, settings_key: str) -> FileResult | None:
        entry = self._shards[self._open_shard(path, settings_key)].get(path)
        if entry is None or not all(map(self._still_holds, entry.observations)):
            return None
        try:
            result = _RESULT.decode(entry.result)
            if self._collected_type and result.collected is not None:
                collected = msgspec.convert(result.collected, self._collected_type)
                return result._replace(collected=collected)
        except (msgspec.DecodeError, TypeError):  # a plugin's value is not of its declared type
            return None
        return result

    def put(self, result: FileResult, settings_key: str, seen: Sequence[Observation]) -> None:
        if not (data := _encoded(result)) or not _encoded(seen):
            return
        name = self._open_shard(result.path, settings_key)
        shard = self._shards[name]
        if name not in self._unsaved:
            for gone in [path for path in shard if self._view.kind(path) == "missing"]:
                del shard[gone]
        shard[result.path] = _CacheEntry(seen, data)
        self._unsaved[name] = shard

    def add_bundles(self, bundles: Mapping[str, Sequence[Observation]]) -> None:
        for name, bundle in bundles.items():
            if not self._holds.get((BUNDLE, name, "")):
                self._unsaved[name] = bundle

    def save(self) -> None:
        with suppress(OSError):
            if self._unsaved:
                self._prepare()
            for name, content in self._unsaved.items():
                body = _encoded(content)
                path = os.path.join(self._folder, name)
                write_atomically(path, self._checksum(body) + body, flush=False)

    def _still_holds(self, observation: Observation) -> bool:
        holds = self._holds.get(observation)
        if holds is None:
            operation, name, state = observation
            if operation == BUNDLE:
                bundle = self._read(name, list[Observation])
                holds = bundle is not None and all(map(self._still_holds, bundle))
            else:
                holds = self._view.state((operation, name)) == state
            self._holds[observation] = holds
        return holds

    def _open_shard(self, path: str, settings_key: str) -> str:
        """Loads the shard that a path belongs in, and returns its name."""
        key = ascii((path.split("/")[:-1][:_SUBTREE_DEPTH], settings_key)).encode()
        name = blake2b(self._run_key + key, digest_size=16).hexdigest()
        if name not in self._shards:
            self._shards[name] = self._read(name, dict[str, _CacheEntry]) or {}
        return name

    def _read(self, name: str, kind: type[T]) -> T | None:
        path = os.path.join(self._folder, name)
        with suppress(OSError, msgspec.DecodeError), open(path, "rb") as file:
            checksum, body = file.read(16), file.read()
            if checksum == self._checksum(body):
                return msgspec.msgpack.decode(body, type=kind)
        return None

    def _checksum(self, body: bytes) -> bytes:
        """It differs for a file that is damaged, or from another build."""
        return blake2b(self._stamp + body, digest_size=16).digest()

    def _prepare(self) -> None:
        """Makes the folder, and once a day clears out what no run has written for a month."""
        make_ignored_folder(self._folder, mode=0o700)
        marker, now = os.path.join(self._folder, ".gitignore"), time.time()
        if now - os.path.getmtime(marker) < _DAY:
            return
        os.utime(marker)
        for entry in os.scandir(self._folder):
            with suppress(OSError, ValueError):
                is_ours = len(bytes.fromhex(entry.name)) == 16
                if is_ours and now - entry.stat().st_mtime > _KEEP_SECONDS:
                    os.unlink(entry.path)


def _encoded(value: object) -> bytes:
    """Empty for what cannot be stored, such as a file name that is not UTF-8."""
    try:
        return msgspec.msgpack.encode(value)
    except (UnicodeError, TypeError, OverflowError):
        return b""


def _build_stamp() -> bytes:
    """Changes with speclint's own source and with its parsers, even if no version does."""
    marks: list[object] = [__version__, sys.version]
    folders = [*speclint.__path__, built_in_folder()]
    for folder in folders:
        with suppress(OSError):
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
                if entry.is_file():
                    status = entry.stat()
                    marks.append((entry.name, status.st_size, status.st_mtime_ns))
                elif entry.name != "__pycache__":
                    folders.append(entry.path)
    # The folder of installed packages changes when any of them does.
    if (parser := find_spec("tree_sitter")) and parser.origin:
        marks.append(os.stat(os.path.dirname(os.path.dirname(parser.origin))).st_mtime_ns)
    return blake2b(repr(marks).encode(), digest_size=16).digest()
