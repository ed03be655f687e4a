"""Shares files out among workers, and carries on when one dies."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing.connection import wait

from speclint.config.options import Job, Options
from speclint.engine.documents import Target
from speclint.engine.workers.child import FileReply, RunSetup
from speclint.engine.workers.process import Worker as Worker
from speclint.engine.workers.process import cause_of_death
from speclint.fs.view import View
from speclint.model.results import FileResult

_BYTES_PER_WORKER = 400_000  # less than this is done before another worker has warmed up
_MOST_WORKERS = 8


class Pool:
    """For one run. `observe` asks for the look-ups behind each result."""

    def __init__(self, options: Options, view: View, job: Job, observe: bool = False) -> None:
        self._view = view
        self._batches: deque[list[Target]] = deque()
        self._setup = RunSetup(view.root, options, job, view.overlay, observe)

    def check(
        self, planned: Sequence[list[Target]], resident: Worker | None
    ) -> Iterator[FileReply]:
        """A reply for each target, in no set order, and for each helper that kills workers."""
        count = 1 if resident else self._worker_count(planned)
        batches = self._batches = deque(planned)
        workers = [resident] if resident else [Worker() for _ in range(count)]
        try:
            while batches or any(worker.queue for worker in workers):
                for index, worker in enumerate(workers):
                    if batches and not worker.queue:
                        # From opposite ends, so that few folders' helpers are read twice.
                        batch = batches.pop() if index % 2 else batches.popleft()
                        worker.send(self._setup, batch)
                for worker in _ready([worker for worker in workers if worker.queue]):
                    reply = worker.receive()
                    yield from [reply] if reply else self._recover(worker)
        finally:
            for worker in workers:
                if worker is not resident or worker.queue:
                    worker.close()

    def _worker_count(self, batches: Sequence[list[Target]]) -> int:
        jobs = self._setup.options.jobs
        if not jobs:
            affinity = getattr(os, "sched_getaffinity", None)
            cores = len(affinity(0)) if affinity else os.cpu_count() or 1
            size = sum(self._view.size(target.path) for batch in batches for target in batch)
            jobs = min(cores, _MOST_WORKERS, size // _BYTES_PER_WORKER)
        return max(1, min(jobs, len(batches), 60))  # Windows can wait on no more

    def _recover(self, worker: Worker) -> list[FileReply]:
        """Blames the helper that was read last if the file can be checked without it."""
        (target, *rest), helper = worker.queue, worker.last_read
        self._batches.extendleft([rest] if rest else [])
        cause = cause_of_death(worker.close(kill=False))
        refused = self._setup.refused
        if helper and helper != target.path and helper not in refused:
            trial = self._setup._replace(refused={**refused, helper: cause})
            worker.send(trial, [target])
            if reply := worker.receive():
                self._setup = trial
                return [_failure(helper, cause), reply]
            worker.close(kill=False)
        return [_failure(target.path, cause)]


def _failure(path: str, cause: str) -> FileReply:
    return FileReply(FileResult(path, problem=cause))


def _ready(busy: list[Worker]) -> list[Worker]:
    if len(busy) == 1:
        return busy
    readable = wait([worker.connection for worker in busy])
    return [worker for worker in busy if worker.connection in readable]
