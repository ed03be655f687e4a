"""Reads the suite, and reads once more whatever failed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from speclint.commands.audit.collector import AUDITED, AUDITED_WITH_PARTS
from speclint.config.options import Job, Options
from speclint.engine.run import Progress, Run, run
from speclint.model.audit import Batch
from speclint.model.results import FileResult

_MOST_FILES = 50


def read_suite(
    folder: str, options: Options, questions: bool, progress: Progress | None = None
) -> tuple[Run, list[Batch]]:
    """All batches go through one pool of workers, which share what they learn of helpers."""
    job = Job(questions, collector=AUDITED_WITH_PARTS if questions else AUDITED)
    first = run([folder], options, job, progress=progress)
    results = {result.path: result for result in first.results}
    failed = {path for path, result in results.items() if result.problem}
    if again := [first.view.absolute(p) for p in sorted(failed) if first.view.kind(p) == "file"]:
        second = run(again, options._replace(force_exclude=False), job)
        if second.root == first.root:
            results.update({one.path: one for one in second.results if one.path in failed})
    batches = [
        Batch(paths, not failed.isdisjoint(paths), tuple(p for p in paths if results[p].problem))
        for paths in _by_folder(first.results)
    ]
    return first._replace(results=tuple(results.values())), batches


def _by_folder(results: Sequence[FileResult]) -> Iterator[tuple[str, ...]]:
    """A folder is split only if it is too large for one batch."""
    batch: list[str] = []
    paths = sorted((result.path for result in results), key=lambda path: path.rpartition("/"))
    for _, group in groupby(paths, key=lambda path: path.rpartition("/")[0]):
        files = list(group)
        if batch and len(batch) + len(files) > _MOST_FILES:
            yield tuple(batch)
            batch = []
        batch += files
        while len(batch) > _MOST_FILES:
            yield tuple(batch[:_MOST_FILES])
            del batch[:_MOST_FILES]
    if batch:
        yield tuple(batch)
