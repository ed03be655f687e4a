"""All that an audit found, for its reports."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from speclint.commands.audit.batches import Batch
from speclint.commands.audit.history import Changes
from speclint.commands.audit.manifest import Manifest
from speclint.commands.audit.whole_files import WholeFiles
from speclint.engine.run import Run
from speclint.model.results import Problem, Report


class NearMiss(NamedTuple):
    rule: str
    path: str
    line: int
    test: str
    reason: str


class Decided(NamedTuple):
    """Verdicts: one for each test that runs and each smell."""

    by_rule: int
    by_judge: int
    undecided: int


class Audit(NamedTuple):
    run: Run
    folder: str  # from the root
    started: str
    smells: tuple[str, ...]  # those that were asked for
    not_run: Mapping[str, str]  # by slug, why a smell is not assessed, or not in full
    manifest: Manifest
    batches: Sequence[Batch]
    report: Report
    decided: Decided
    near_misses: Sequence[NearMiss]
    near_miss_counts: Counter[str]
    not_assessed: Sequence[Problem]  # files, and parts of files
    whole_files: WholeFiles | None
    judge_failed: bool
    changes: Changes | None = None

    @property
    def covered(self) -> list[str]:
        return [slug for slug in self.smells if slug not in self.not_run]

    @property
    def shortfall(self) -> str:
        """Why the audit is incomplete; empty if it is not."""
        manifest = self.manifest
        if not manifest.passes_gate:
            return f"only {manifest.summarised:,} of {manifest.tests:,} tests could be read"
        if failed := sum(len(batch.failed) for batch in self.batches):
            return f"{failed:,} of {len(manifest.entries):,} files failed twice"
        if not manifest.entries and not (self.whole_files and self.whole_files.assessed):
            return "no test here is in a language that speclint reads"
        return "the judge could not answer every question" if self.judge_failed else ""
