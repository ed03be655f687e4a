"""The parent's end of a worker process."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess

from speclint.engine.documents import Target
from speclint.engine.workers.child import EXIT_OUT_OF_MEMORY, FileReply, RunSetup, serve
from speclint.model.errors import SpeclintError
from speclint.model.limits import OUT_OF_MEMORY


class Worker:
    """One child process, started on first use and again after it dies.

    A program with threads, such as the language server, must not fork: it passes `fork=False`.
    Handing one to `run` again and again spares the start-up, and the reading of unchanged helpers.
    """

    def __init__(self, fork: bool = True) -> None:
        self.queue: deque[Target] = deque()  # sent, and not yet answered
        self.last_read = ""  # the helper that it turned to last, for the first file in the queue
        self._fork = fork and sys.platform != "win32"
        self._process: BaseProcess | None = None
        self._setup: RunSetup | None = None

    def send(self, setup: RunSetup, batch: Sequence[Target]) -> None:
        if self._process and not self._process.is_alive():
            self.close()
        if not self._process:
            self._start()
        is_new, self._setup = setup is not self._setup, setup
        self.queue += batch
        with suppress(OSError):  # if it has died, `receive` will say so
            self.connection.send((setup if is_new else None, batch))

    def receive(self) -> FileReply | None:
        """Waits for the reply on the first file in the queue. None means that the worker died."""
        try:
            while isinstance(message := self.connection.recv(), str):
                self.last_read = message
        except (EOFError, OSError):
            return None
        self.last_read = ""
        self.queue.popleft()
        reply: FileReply = message
        return reply

    def close(self, kill: bool = True) -> int:
        """Ends the process and returns its exit code, which is negative for a signal."""
        process, self._process, self._setup = self._process, None, None
        self.last_read = ""
        self.queue.clear()
        if not process:
            return 0
        if kill:
            process.kill()
        process.join()
        self.connection.close()
        return process.exitcode or 0

    def _start(self) -> None:
        context = multiprocessing.get_context("fork" if self._fork else "spawn")
        try:
            self.connection, childs_end = context.Pipe()
            ends = (childs_end, self.connection if self._fork else None)
            process = context.Process(target=serve, args=ends, daemon=True)  # type: ignore[attr-defined]
            with childs_end, _safe_import_path():
                process.start()
        except OSError as error:
            raise SpeclintError(f"cannot start a worker process: {error.strerror}") from None
        self._process = process


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """Keeps the working directory, which is the linted project, off a new Python's import path."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


def cause_of_death(code: int) -> str:
    if code == EXIT_OUT_OF_MEMORY:
        return OUT_OF_MEMORY
    if code >= 0:
        return f"the worker that read it died (exit code {code})"
    name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
    if name in ("SIGPROF", "SIGALRM", "SIGXCPU"):
        return "reading it took longer than the time limit"
    if name == "SIGKILL":
        return "the worker that read it was killed, perhaps for want of memory"
    return f"the parser crashed on it ({name})"
