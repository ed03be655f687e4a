"""The parent's end of a worker process."""

import json
import os
import signal
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, NamedTuple, NoReturn

from speclint.engine.cache.dependencies import Observation
from speclint.engine.documents import Target
from speclint.model.errors import SpeclintError
from speclint.model.limits import OUT_OF_MEMORY

if TYPE_CHECKING:
    from subprocess import Popen

_EXIT_OUT_OF_MEMORY = 3


class Reply(NamedTuple):
    target: Target
    data: bytes  # the result, as `codec` reads it
    seen: Sequence[Observation] = ()
    bundles: Mapping[str, Sequence[Observation]] = {}  # those that this worker had not yet sent


class Worker:
    """One child process, started on first use and again after it dies.

    A program with threads, such as the language server, must not fork: it passes `fork=False`.
    Handing one to `run` again and again spares the start-up, and the reading of unchanged helpers.
    """

    def __init__(self, fork: bool = True) -> None:
        self.queue: deque[Target] = deque()  # sent, and not yet answered
        self.last_read = ""  # the helper that it turned to last, for the first file in the queue
        self.is_ahead = False  # its last output came near to filling the pipe
        self._fork = fork and hasattr(os, "fork")
        self._pid = 0
        self._process: Popen[bytes] | None = None
        self._run: Mapping[str, Any] | None = None
        self._observations: list[Observation] = []
        self._unread = bytearray()

    def fileno(self) -> int:
        return self._replies.fileno()

    def start(self) -> None:
        if self._process and self._process.poll() is not None:
            self.close()
        if self._pid:
            return
        try:
            self._start_fork() if self._fork else self._start_fresh()
        except OSError as error:
            raise SpeclintError(f"cannot start a worker process: {error.strerror}") from None

    def send(self, run: Mapping[str, Any], batch: Sequence[Target]) -> None:
        self.start()
        is_new = run is not self._run
        if is_new:
            self._run, self._observations = run, []
        self.queue += batch
        with suppress(OSError):  # if it has died, `receive` will say so
            self._requests.write(json.dumps((run if is_new else None, batch)).encode() + b"\n")
            self._requests.flush()

    def receive(self) -> list[Reply] | None:
        """Waits for output, and gives the replies that are whole. None means that it died."""
        chunk = os.read(self.fileno(), 1 << 16)
        if not chunk:
            return None
        self._unread += chunk
        self.is_ahead = len(chunk) >= 1 << 14
        if b"\n" not in chunk:
            return []
        *lines, self._unread = self._unread.split(b"\n")
        replies = []
        for line in lines:
            data, tab, rests_on = bytes(line).partition(b"\t")
            self.last_read = "" if tab else json.loads(data)
            if not tab:
                continue
            new, numbers, bundles = json.loads(rests_on)
            self._observations += map(tuple, new)
            seen = [self._observations[number] for number in numbers]
            replies.append(Reply(self.queue.popleft(), data, seen, bundles))
        return replies

    def close(self, kill: bool = True) -> int:
        """Ends the process and gives its exit code, which is negative for a signal."""
        if not self._pid:
            return 0
        if self._process:
            if kill:
                self._process.kill()
            code = self._process.wait()
        else:
            if kill:
                os.kill(self._pid, signal.SIGKILL)
            code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        self._pid, self._process, self._run = 0, None, None
        self.last_read = ""
        self.queue.clear()
        self._unread.clear()
        return code

    def _start_fork(self) -> None:
        (request_in, request_out), (reply_in, reply_out) = os.pipe(), os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        self._pid = os.fork()
        if not self._pid:
            os.close(request_out)
            os.close(reply_in)
            child_main(request_in, reply_out)
        os.close(request_in)
        os.close(reply_out)
        self._requests: IO[bytes] = os.fdopen(request_out, "wb")
        self._replies: IO[bytes] = os.fdopen(reply_in, "rb")

    def _start_fresh(self) -> None:
        from subprocess import PIPE, Popen

        # -P keeps the working directory, which is the linted project, off the import path.
        code = f"import os; from {__name__} import child_main; child_main(0, os.dup(1))"
        self._process = Popen([sys.executable, "-P", "-c", code], stdin=PIPE, stdout=PIPE)
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._pid = self._process.pid
        self._requests, self._replies = self._process.stdin, self._process.stdout


def child_main(requests: int, replies: int) -> NoReturn:
    """Never returns into the parent's code, and skips the interpreter's slow teardown."""
    code = 1
    try:
        from speclint.engine.workers.worker import serve

        os.dup2(2, 1)
        serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
        code = 0
    except MemoryError:
        code = _EXIT_OUT_OF_MEMORY
    except Exception as error:
        if not isinstance(error, BrokenPipeError):
            print(f"speclint worker: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(code)


def cause_of_death(code: int) -> str:
    if code == _EXIT_OUT_OF_MEMORY:
        return OUT_OF_MEMORY
    if code >= 0:
        return f"the worker that read it died (exit code {code})"
    name = next((one.name for one in signal.Signals if one == -code), f"signal {-code}")
    if name in ("SIGPROF", "SIGALRM", "SIGXCPU"):
        return "reading it took longer than the time limit"
    if name == "SIGKILL":
        return "the worker that read it was killed, perhaps for want of memory"
    return f"the parser crashed on it ({name})"
