"""Shares files out among workers, and carries on when one dies."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from itertools import groupby
from typing import Any

from speclint.config.options import Job
from speclint.config.project import Project
from speclint.config.selection import selected_rules
from speclint.engine.codec import encode_result
from speclint.engine.documents import Target
from speclint.engine.workers.process import Reply, cause_of_death
from speclint.engine.workers.process import Worker as Worker
from speclint.fs.view import View
from speclint.model.results import FileResult

_BYTES_PER_WORKER = 400_000  # less than this is done before another worker has warmed up
_BYTES_WORTH_COLLECTING = 500_000  # less leaves some 20 MB of garbage, which its worker never frees
_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 16
_LEAST_SECONDS_PER_FILE = 0.0005
_LONGEST_PAUSE = 0.02


class Pool:
    """For one run. `observe` asks for the look-ups behind each result."""

    def __init__(self, project: Project, view: View, job: Job, observe: bool) -> None:
        self._project = project
        self._view = view
        self._batches: deque[list[Target]] = deque()
        self._run: dict[str, Any] = {
            "root": view.root,
            "options": project.options,
            "job": job,
            "observe": observe,
            "overlay": {path: data.decode("latin-1") for path, data in view.overlay.items()},
            "refused": {},
        }

    def check(self, targets: Sequence[Target], resident: Worker | None) -> Iterator[Reply]:
        """A reply for each target, in no set order, and one for each helper that kills workers."""
        sizes = {target: self._view.size(target.path) for target in targets}
        count = 1 if resident else _worker_count(self._project.options.jobs, sizes)
        self._run["collect"] = bool(resident) or sum(sizes.values()) > _BYTES_WORTH_COLLECTING
        if count > 1:
            self._import_for(targets)
        batches = self._batches = _batches(sizes, count)
        workers = [resident] if resident else [Worker() for _ in range(count)]
        try:
            while True:
                for index, worker in enumerate(workers):
                    if batches and not worker.queue:
                        # From opposite ends, so that few folders' helpers are read twice.
                        worker.send(self._run, batches.pop() if index % 2 else batches.popleft())
                busy = [worker for worker in workers if worker.queue]
                if not busy:
                    return
                _let_replies_gather(busy)
                for worker in _ready(busy):
                    replies = worker.receive()
                    yield from self._recover(worker) if replies is None else replies
        finally:
            for worker in workers:
                if worker is not resident or worker.queue:
                    worker.close()

    def _import_for(self, targets: Sequence[Target]) -> None:
        """Once here, in place of once in each forked worker. They report what fails."""
        with suppress(Exception):
            import_module("speclint.engine.workers.worker")
            for target in {target.holds: target for target in targets}.values():
                scope = self._project.scope_of(target.path)
                selected_rules(scope.catalog, scope.settings, target.holds)

    def _recover(self, worker: Worker) -> list[Reply]:
        """Blames the helper that was read last if the file can be checked without it."""
        (victim, *rest), suspect = worker.queue, worker.last_read
        self._batches.extendleft([rest] if rest else [])
        cause = cause_of_death(worker.close(kill=False))
        if suspect and suspect != victim.path and suspect not in self._run["refused"]:
            trial = {**self._run, "refused": {**self._run["refused"], suspect: cause}}
            worker.send(trial, [victim])
            while (replies := worker.receive()) == []:
                pass
            if replies:
                self._run = trial
                return [_failure(victim._replace(path=suspect), cause), *replies]
            worker.close(kill=False)
        return [_failure(victim, cause)]


def _failure(target: Target, cause: str) -> Reply:
    return Reply(target, encode_result(FileResult(target.path, problem=cause)))


def _let_replies_gather(workers: list[Worker]) -> None:
    """To be woken for each reply costs both processes more than the reply does."""
    files = min(0 if worker.is_ahead else len(worker.queue) - 1 for worker in workers)
    if files:
        time.sleep(min(files * _LEAST_SECONDS_PER_FILE, _LONGEST_PAUSE))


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
