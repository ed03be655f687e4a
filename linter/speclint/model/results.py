"""What a run produces. These hold no syntax tree, so they cross processes and go in the cache.

Paths are relative to the project root; reports make them relative to the working directory.
"""

from collections import Counter
from typing import Literal, NamedTuple

from speclint.model.source import Location
from speclint.model.verdicts import Severity

Status = Literal["pass", "fail", "n/a", "unsure"]


class Note(NamedTuple):
    location: Location
    message: str


class TestRef(NamedTuple):
    path: str
    line: int
    name: str


class TextEdit(NamedTuple):
    location: Location
    text: str


class ProposedFix(NamedTuple):
    """`edits`, or the name and place of a Python rewrite that is yet to be turned into edits."""

    title: str
    safe: bool
    edits: tuple[TextEdit, ...]
    rewrite: Note | None = None


class Finding(NamedTuple):
    rule: str
    severity: Severity
    location: Location
    message: str
    help: str
    fingerprint: str  # of the rule, the path, the test and the evidence: it survives moved lines
    label: str = ""
    test: TestRef | None = None  # the test that the location lies in
    related: tuple[Note, ...] = ()
    affects: tuple[TestRef, ...] = ()  # the tests behind a finding at a hook or helper
    fix: ProposedFix | None = None
    decided_by: Literal["rule", "judge"] = "rule"
    subjects: tuple[int, ...] = ()  # the tests it counts against, as indexes in `FileResult.tests`
    suppressed_by: tuple[Location, ...] = ()
    kind: str = ""
    is_damage: bool = False  # it reports code that does not parse


class Excerpt(NamedTuple):
    """Whole lines of one file, as a judge sees them."""

    path: str
    line: int
    text: str
    role: str  # "test", "before hook", "let(:user)" and so on


class Question(NamedTuple):
    """All that a judge needs to answer, and the key under which the answer is stored."""

    key: str
    rule: str
    criteria: str
    text: str
    about: str  # the test's or skill's name
    excerpts: tuple[Excerpt, ...]  # questions with equal excerpts share a request
    evidence: tuple[Excerpt, ...] = ()  # what this question needs besides
    choices: tuple[str, ...] = ("pass", "fail")
    kinds: tuple[str, ...] = ()  # if set, a fail lists several findings, each of one of these kinds
    ignores: tuple[Location, ...] = ()  # comments in the excerpts that suppress the rule
    kind: str = ""  # of its rule; see `Kind`
    pack: str = ""  # questions with the same pack, a file's path, share a request
    # For a question about shared code: the keys under which it was once asked for each test.
    older_keys: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()  # to mask, besides those that the text itself gives away
    has_production_code: bool = False


class Undecided(NamedTuple):
    fault: Finding  # what to report if the answer is "fail"
    text: str
    question: Question | None = None  # built only for a job that asks for questions
    reason: str = "no judge"
    is_reading: bool = False  # its kind asks about every test, and not on a suspicion


class Outcome(NamedTuple):
    """A pass or an n/a, with its reason. Fails and questions are findings and undecided cases."""

    rule: str
    status: Status
    reason: str
    near_miss: bool = False


class Lines(NamedTuple):
    path: str
    first: int
    last: int


class TestRecord(NamedTuple):
    name: str
    title: str
    path: str
    line: int
    end_line: int
    framework: str
    state: str
    included_at: Location | None = None
    outcomes: tuple[Outcome, ...] = ()  # kept only for a job that asks for outcomes
    extent: tuple[Lines, ...] = ()  # its own lines and those it reaches, for a job that asks


class SkillRecord(NamedTuple):
    name: str
    path: str
    outcomes: tuple[Outcome, ...] = ()


class UnusedIf(NamedTuple):
    """A finding to report unless the suppression at `location` hides something of `rule`."""

    location: Location
    rule: str
    finding: Finding


class Problem(NamedTuple):
    path: str
    message: str


class FileResult(NamedTuple):
    """One file's verdicts, before answers, suppressions and the baseline are applied.

    A fault at a shared hook is here once for each of its tests.
    """

    path: str
    tests: tuple[TestRecord, ...] = ()
    skill: SkillRecord | None = None
    findings: tuple[Finding, ...] = ()
    undecided: tuple[Undecided, ...] = ()
    suppressions: tuple[UnusedIf, ...] = ()
    problem: str = ""  # why the file could not be checked
    ignored: bool = False  # once read, it held neither tests nor a skill
    collected: object = None  # read it through the job's `DataCollector.of`
    rules: str = ""  # the slugs that ran, with spaces between
    yields: tuple[tuple[str, str], ...] = ()  # a slug, and an undecided one that it yields to
    set_aside: tuple[Finding, ...] = ()  # faults whose kind is not selected, or whose rule yields
    gap: str = ""  # why it was checked only in part: it, or a helper, does not parse
    broken_helpers: tuple[Problem, ...] = ()  # those that are not excluded
    passed_over: str = ""  # if it is ignored though it holds tests, why
    is_plugin_file: bool = False  # a manifest, hook file, agent or command


class PassedOver(NamedTuple):
    """Test files that were found and not checked."""

    reason: str  # to follow the count, as in "3 outside pytest's `testpaths`"
    files: int


class Summary(NamedTuple):
    files: int = 0
    tests: int = 0
    skills: int = 0
    plugin_files: int = 0
    suppressed: int = 0
    judge_passed: int = 0  # questions that a stored answer cleared
    baselined: int = 0
    baseline_fixed: int = 0


class Report(NamedTuple):
    """What `check` prints: findings merged across tests and files, in a stable order."""

    findings: tuple[Finding, ...]
    undecided: tuple[Undecided, ...]
    problems: tuple[Problem, ...]
    summary: Summary
    passed_over: tuple[PassedOver, ...] = ()

    @property
    def doubts(self) -> list[Undecided]:
        """The undecided cases that rest on a suspicion."""
        return [case for case in self.undecided if not case.is_reading]

    @property
    def unassessed(self) -> Counter[str]:
        """By rule, the number of tests that only a reader can decide, and that none has."""
        return Counter(case.fault.rule for case in self.undecided if case.is_reading)
