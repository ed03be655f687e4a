"""Reads the suite, and reads once more whatever failed."""

from speclint.commands.audit.collector import AUDITED, AUDITED_WITH_PARTS
from speclint.config.options import Job, Options
from speclint.engine.run import Progress, Run, run
from speclint.model.audit import Batch
from speclint.model.collector import QuestionBuilder


def read_suite(
    folder: str,
    options: Options,
    questions: QuestionBuilder | None,
    progress: Progress | None = None,
    extents: bool = False,
) -> tuple[Run, list[Batch]]:
    """All batches go through one pool of workers, which share what they learn of helpers."""
    job = Job(questions, collector=AUDITED_WITH_PARTS if questions else AUDITED, extents=extents)
    first = run([folder], options, job, progress=progress)
    results = {result.path: result for result in first.results}
    failed = {path for path, result in results.items() if result.problem}
    if again := [first.view.absolute(p) for p in sorted(failed) if first.view.kind(p) == "file"]:
        second = run(again, options._replace(force_exclude=False), job)
        if second.root == first.root:
            results.update(
                {result.path: result for result in second.results if result.path in failed}
            )
    units = (tuple(path for path in batch if path in results) for batch in first.batches)
    batches = [
        Batch(paths, not failed.isdisjoint(paths), tuple(p for p in paths if results[p].problem))
        for paths in units
        if paths
    ]
    examined = first.examined.settled(results.values())
    return first._replace(results=tuple(results.values()), examined=examined), batches
