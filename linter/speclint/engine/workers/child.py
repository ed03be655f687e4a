"""The process that parses and checks files. It may crash, hang or fill its memory.

It sends a `FileReply` for each file in turn. Before it parses a helper it sends that path, so that
the parent can tell which file a crash was in.
"""

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple, NoReturn

from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.engine.cache.dependencies import Bundler, Observation
from speclint.engine.documents import Target
from speclint.engine.file_check import FileChecker
from speclint.fs.view import Overlay, View
from speclint.languages.registry import project_view
from speclint.model import limits
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult
from speclint.workspace import Workspace

EXIT_OUT_OF_MEMORY = 3
_FRAMES_PER_LEVEL = 25


class RunSetup(NamedTuple):
    """What is the same for every file of a run."""

    root: str
    options: Options
    job: Job
    overlay: Overlay
    observe: bool  # whether to report the look-ups behind each result
    refused: Mapping[str, str] = {}  # helpers that kill a worker, each with the cause


class FileReply(NamedTuple):
    result: FileResult
    observations: Sequence[Observation] = ()
    bundles: Mapping[str, Sequence[Observation]] = {}  # those that this worker had not yet sent


class _Session:
    """Keeps what readers worked out about helpers for as long as those files stay the same."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._current = ""
        self._view = View(os.sep)
        self._workspaces: dict[str, Workspace] = {}

    def begin(self, setup: RunSetup) -> None:
        if self._view.root != setup.root:
            self._view, self._workspaces = project_view(setup.root), {}
        self._view.before_source = self._before_source
        if not self._view.refresh(setup.overlay, setup.refused):
            gc.collect()
        self._setup = setup
        self._project = Project(setup.root, setup.options)
        self._checkers: dict[str, FileChecker] = {}
        self._bundler = Bundler(self._view)

    def check(self, target: Target) -> FileReply:
        self._view.records = {("read", target.path)}
        self._current = target.path
        set_deadline = partial(_set_deadline, self._view.size(target.path))
        set_deadline()
        try:
            result = self._checker(target.path).check(target, on_read=set_deadline)
        except SpeclintError as error:  # the config changed while the run was under way
            result = FileResult(target.path, problem=str(error))
        _set_deadline(None)
        if result.problem == limits.OUT_OF_MEMORY:
            raise MemoryError
        records = self._view.records if self._setup.observe else ()
        observations = tuple(self._bundler.observations(records))
        return FileReply(result, observations, self._bundler.take_new_bundles())

    def _before_source(self, path: str) -> None:
        if path != self._current:
            self._current = path
            self._announce(path)

    def _checker(self, path: str) -> FileChecker:
        scope = self._project.scope_of(path)
        if scope.key not in self._checkers:
            workspace = self._workspaces.setdefault(
                scope.key, Workspace(self._view, scope.settings)
            )
            self._checkers[scope.key] = FileChecker(workspace, scope.catalog, self._setup.job)
        return self._checkers[scope.key]


def serve(parent: Connection, inherited: Connection | None) -> NoReturn:
    """Checks batches of files until the parent hangs up. `inherited` is the parent's own end."""
    code = 1
    try:
        if inherited:
            inherited.close()
        _confine()
        session, files = _Session(parent.send), 0
        while True:
            setup, targets = parent.recv()
            if setup:
                session.begin(setup)
            for target in targets:
                parent.send(session.check(target))
                files += 1
                # A model is cheapest to free just after its file. Older objects get a rare look.
                gc.collect(2 if files % 1024 == 0 else 1 if files % 16 == 0 else 0)
    except (EOFError, ConnectionError):
        code = 0
    except MemoryError:
        code = EXIT_OUT_OF_MEMORY
    except Exception as error:
        print(f"speclint worker: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(code)


def _confine() -> None:
    gc.disable()
    gc.freeze()
    sys.setrecursionlimit(limits.MAX_NESTING * _FRAMES_PER_LEVEL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    os.dup2(2, 1)  # a rule's `print` must not end up in a report
    sys.stdout = sys.stderr
    faulthandler.disable()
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


def _set_deadline(size: int | None, tests: int = 0) -> None:
    """The system ends the process, since native code that hangs runs no Python signal handler."""
    seconds = 0 if size is None else limits.cpu_seconds_for(size, tests)
    if sys.platform != "win32":
        # CPU time, so that a busy machine fails no file. The clock is for a wait that uses none.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * limits.WALL_TIME_FACTOR)
    else:
        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds * 2, exit=True)
