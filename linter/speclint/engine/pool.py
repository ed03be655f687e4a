"""Starts workers, feeds them, and replaces those that die."""

import json
import os
import signal
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import IO, TYPE_CHECKING, Any, NamedTuple, NoReturn

from speclint.engine.options import Job, Options
from speclint.model.errors import SpeclintError
from speclint.model.results import FileResult
from speclint.readers import Target
from speclint.readers.view import Observation, View

if TYPE_CHECKING:
    from subprocess import Popen

_BYTES_PER_WORKER = 400_000  # less than this is done before another worker has warmed up
_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 16
_EXIT_OUT_OF_MEMORY = 3


class Reply(NamedTuple):
    target: Target
    data: list[Any]  # the result, as `codec` reads it
    seen: Sequence[Observation] = ()


class Worker:
    """One child process, started on first use and again after it dies.

    A program with threads, such as the language server, must not fork: it passes `fork=False`.
    Handing one to `run` again and again spares the start-up, and the reading of unchanged helpers.
    """

    def __init__(self, fork: bool = True) -> None:
        self.queue: deque[Target] = deque()  # sent, and not yet answered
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
        if b"\n" not in chunk:
            return []
        *lines, self._unread = self._unread.split(b"\n")
        replies = []
        for line in lines:
            data, new, numbers = json.loads(line)
            self._observations += map(tuple, new)  # type: ignore[arg-type]
            seen = [self._observations[number] for number in numbers]
            replies.append(Reply(self.queue.popleft(), data, seen))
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
        from speclint.engine.worker import serve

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


def check_all(
    targets: Sequence[Target], view: View, options: Options, job: Job, resident: Worker | None
) -> Iterator[Reply]:
    """A reply for each target, in no set order."""
    sizes = {target: view.size(target.path) for target in targets}
    count = 1 if resident else _worker_count(options.jobs, sizes)
    batches = _batches(sizes, count)
    workers = [resident] if resident else [Worker() for _ in range(count)]
    overlay = {path: data.decode("latin-1") for path, data in view.overlay.items()}
    run = {"root": view.root, "options": options, "job": job, "overlay": overlay, "refused": {}}
    try:
        while True:
            for worker in workers:
                if batches and not worker.queue:
                    # From opposite ends, so that few folders' helpers are read by two workers.
                    worker.send(
                        run, batches.pop() if workers.index(worker) % 2 else batches.popleft()
                    )
            busy = [worker for worker in workers if worker.queue]
            if not busy:
                return
            for worker in _ready(busy):
                replies = worker.receive()
                if replies is None:
                    victim, *rest = worker.queue
                    batches.extendleft([rest] if rest else [])
                    problem = _cause_of_death(worker.close(kill=False))
                    replies = [Reply(victim, list(FileResult(victim.path, problem=problem)))]
                yield from replies
    finally:
        for worker in workers:
            if worker is not resident or worker.queue:
                worker.close()


def _ready(workers: list[Worker]) -> list[Worker]:
    if len(workers) == 1:
        return workers
    from select import select

    return select(workers, [], [])[0]


def _worker_count(jobs: int, sizes: Mapping[Target, int]) -> int:
    if sys.platform == "win32":  # it cannot wait on several pipes
        return 1
    if not jobs:
        affinity = getattr(os, "sched_getaffinity", None)
        cores = len(affinity(0)) if affinity else os.cpu_count() or 1
        jobs = min(cores, _MOST_WORKERS, sum(sizes.values()) // _BYTES_PER_WORKER)
    return max(1, min(jobs, len(sizes), 128))


def _batches(sizes: Mapping[Target, int], workers: int) -> deque[list[Target]]:
    """Runs of neighbouring files, small enough that the workers finish together."""
    if workers == 1:
        return deque([list(sizes)])
    share = sum(sizes.values()) // (workers * _BATCHES_PER_WORKER) + 1
    starts, total = {}, 0
    for target, size in sizes.items():
        starts[target], total = total // share, total + size
    return deque(list(batch) for _, batch in groupby(sizes, starts.__getitem__))


def _cause_of_death(code: int) -> str:
    if code == _EXIT_OUT_OF_MEMORY:
        return "there is not enough memory to read it"
    if code >= 0:
        return f"the worker that read it died (exit code {code})"
    name = next((one.name for one in signal.Signals if one == -code), f"signal {-code}")
    if name in ("SIGPROF", "SIGALRM", "SIGXCPU"):
        return "reading it took longer than the time limit"
    if name == "SIGKILL":
        return "the worker that read it was killed, perhaps for want of memory"
    return f"the parser crashed on it ({name})"
