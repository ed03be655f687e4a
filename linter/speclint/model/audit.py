"""All that an audit found, for its reports."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from speclint.model.results import Finding, Problem, Report

LEAST_PERCENT = 95  # of the tests must be read, for the suite-wide rules to run
NEAR_MISSES_SHOWN = 5  # of each smell
MOST_TESTS = 100  # in a request about whole files, so that the reply has room for a finding in each


class ForeignFile(NamedTuple):
    """A test file that no reader knows."""

    path: str
    language: str
    characters: int
    lines: tuple[int, ...]  # where its tests start


class Entry(NamedTuple):
    path: str
    characters: int
    tests: int
    summarised: int
    frameworks: tuple[str, ...] = ()
    tier: str | None = None


class Manifest(NamedTuple):
    entries: Sequence[Entry]
    foreign: Sequence[ForeignFile]  # outside the gate

    @property
    def characters(self) -> int:
        return sum(entry.characters for entry in self.entries)

    @property
    def tests(self) -> int:
        return sum(entry.tests for entry in self.entries)

    @property
    def summarised(self) -> int:
        return sum(entry.summarised for entry in self.entries)

    @property
    def passes_gate(self) -> bool:
        return self.summarised * 100 >= self.tests * LEAST_PERCENT

    @property
    def frameworks(self) -> list[str]:
        return sorted({name for entry in self.entries for name in entry.frameworks})

    @property
    def tiers(self) -> dict[str, int]:
        """The number of files in each tier."""
        tiers = [entry.tier for entry in self.entries if entry.tier]
        return {tier: tiers.count(tier) for tier in sorted(set(tiers))}

    def totals(self) -> dict[str, Any]:
        return {
            "files": len(self.entries),
            "characters": self.characters,
            "tests": self.tests,
            "frameworks": self.frameworks,
            "tier_conventions": self.tiers,
        }


class Batch(NamedTuple):
    paths: tuple[str, ...]
    retried: bool
    failed: tuple[str, ...]  # the files that failed the second time too


class Seen(NamedTuple):
    fingerprint: str
    rule: str
    path: str
    line: int


class Changes(NamedTuple):
    since: str
    was_complete: bool
    new: Sequence[Seen]
    fixed: Sequence[Seen]


class WholeFiles(NamedTuple):
    assessed: tuple[str, ...]
    findings: tuple[Finding, ...]
    problems: tuple[Problem, ...]  # why each of the other files is not assessed
    batches: int
    token_budget: int
    bound_by: str  # "input" or "output"
    failed: bool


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
    folder: str  # from the root
    started: str
    smells: tuple[str, ...]  # those that were asked for
    left_out: tuple[str, ...]  # the others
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
