"""The child process that parses and checks files. It may crash, hang or fill its memory.

It reads a line of JSON for each batch of files, and writes a line for each file in turn: the
result, a tab, and what it rests on. Before it parses a helper it writes that path, so that a crash
can be laid to the helper.
"""

import gc
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import IO, Any

from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.engine.cache.dependencies import Ledger, Observation
from speclint.engine.codec import encode, encode_result
from speclint.engine.documents import Target
from speclint.engine.file_check import Analyser
from speclint.fs.view import View
from speclint.model import limits
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult
from speclint.workspace import Workspace

_FRAMES_PER_LEVEL = 25


class _Checker:
    """Keeps what readers worked out about helpers for as long as those files stay the same."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._current = ""
        self._view = View(os.sep)
        self._workspaces: dict[str, Workspace] = {}

    def begin(self, run: dict[str, Any]) -> None:
        overlay = {path: text.encode("latin-1") for path, text in run["overlay"].items()}
        if self._view.root != run["root"]:
            self._view, self._workspaces = View(run["root"]), {}
        self._view.before_source = self._before_source
        self._observe = run["observe"]
        self.collects: bool = run["collect"]
        if not self._view.refresh(overlay, run["refused"]):
            gc.collect()
        options = (tuple(one) if isinstance(one, list) else one for one in run["options"])
        self._project = Project(run["root"], Options._make(options))
        self._job = Job(*run["job"])
        self._analysers: dict[str, Analyser] = {}
        self.ledger = Ledger(self._view)
        self._numbers: dict[Observation, int] = {}

    def check(self, target: Target) -> tuple[FileResult, list[Observation], list[int]]:
        """The result, look-ups that this run has not yet sent, and the numbers of the file's."""
        self._view.records = set()
        self._current = target.path
        _set_deadline(self._view.size(target.path))
        try:
            result = self._analyser(target.path).analyse(target)
        except SpeclintError as error:  # the config changed while the run was under way
            result = FileResult(target.path, problem=str(error))
        _set_deadline(None)
        if not self._observe:
            return result, [], []
        self._view.records.add(("read", target.path))
        seen, numbers = self.ledger.observations(self._view.records), self._numbers
        new = [one for one in seen if one not in numbers]
        numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
        return result, new, [numbers[one] for one in seen]

    def _before_source(self, path: str) -> None:
        if path != self._current:
            self._current = path
            self._announce(path)

    def _analyser(self, path: str) -> Analyser:
        scope = self._project.scope_of(path)
        if scope.key not in self._analysers:
            workspace = self._workspaces.setdefault(
                scope.key, Workspace(self._view, scope.settings)
            )
            self._analysers[scope.key] = Analyser(workspace, scope.catalog, self._job)
        return self._analysers[scope.key]


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    _confine()

    def send(line: bytes) -> None:
        replies.write(line + b"\n")
        replies.flush()

    checker, generations = _Checker(lambda path: send(encode(path))), _generations()
    for line in requests:
        run, targets = json.loads(line)
        if run:
            checker.begin(run)
        for target in targets:
            result, new, numbers = checker.check(Target(*target))
            if result.problem == limits.OUT_OF_MEMORY:
                raise MemoryError
            rests_on = encode((new, numbers, checker.ledger.take_new_bundles()))
            send(encode_result(result) + b"\t" + rests_on)
            if checker.collects:
                gc.collect(next(generations))


def _generations() -> Iterator[int]:
    """What to collect after each file, whose model is cheapest to free while still in cache.

    A small cache may keep a model for a file or two, so older objects get a look now and then.
    """
    for files in count(1):
        yield 2 if files % 1024 == 0 else 1 if files % 16 == 0 else 0


def _confine() -> None:
    gc.disable()
    gc.freeze()
    sys.setrecursionlimit(limits.MAX_NESTING * _FRAMES_PER_LEVEL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    sys.stdout = sys.stderr  # a rule's `print` must not end up in a report
    if "faulthandler" in sys.modules:
        sys.modules["faulthandler"].disable()
    if sys.platform != "win32":
        import resource

        for alarm in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(alarm, signal.SIG_DFL)
        for kind, most in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_DATA, limits.MAX_WORKER_BYTES),
        ):
            soft, hard = resource.getrlimit(kind)
            with suppress(ValueError, OSError):
                if soft == resource.RLIM_INFINITY or soft > most:
                    resource.setrlimit(kind, (most, hard))


def _set_deadline(size: int | None) -> None:
    """The system ends the process, since native code that hangs runs no Python signal handler."""
    seconds = 0 if size is None else limits.cpu_seconds_for(size)
    if sys.platform != "win32":
        # CPU time, so that a busy machine fails no file. The clock is for a wait that uses none.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * limits.WALL_TIME_FACTOR)
    else:
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds * 2, exit=True)
