"""What the modes of `speclint skill` find."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from speclint.model.results import Finding, Question
from speclint.model.source import Span

CheckResult = Literal["FAIL", "UNDECIDED", "PARTIAL", "WARN", "PASS"]
WORST_FIRST: tuple[CheckResult, ...] = ("FAIL", "UNDECIDED", "PARTIAL", "WARN", "PASS")

EVIDENCE_FOLDER = "production/qa/skill-tests"
MAX_GAPS = 5

_URGENT = ("critical", "high")
_STATIC_VERDICTS = {"FAIL": "NON-COMPLIANT", "WARN": "WARNINGS", "PASS": "COMPLIANT"}


class SkillCheck(NamedTuple):
    """A static check, an assertion, a protocol check or a metric."""

    id: str
    title: str
    result: CheckResult = "UNDECIDED"
    reason: str = ""
    quote: str = ""  # from the skill
    remedy: str = ""
    decided_by: Literal["rule", "judge"] | None = None
    applies: bool = True
    findings: Sequence[Finding] = ()
    question: Question | None = None  # what would decide it


class NamedSkill(NamedTuple):
    name: str
    path: str  # of its `SKILL.md`, from the root


class StaticReport(NamedTuple):
    skill: NamedSkill
    checks: Sequence[SkillCheck]

    @property
    def result(self) -> CheckResult:
        return worst(self.checks)

    @property
    def verdict(self) -> str:
        return _STATIC_VERDICTS.get(self.result, self.result)


class SpecCase(NamedTuple):
    number: str
    title: str
    span: Span
    fixture: Sequence[str]
    input: Sequence[str]
    expected: Sequence[str]
    assertions: Sequence[str]  # its checkboxes, or if it has none its expected steps


class CaseReport(NamedTuple):
    case: SpecCase
    checks: Sequence[SkillCheck]

    @property
    def result(self) -> CheckResult:
        return worst(self.checks) if self.checks else "UNDECIDED"


class SpecReport(NamedTuple):
    skill: NamedSkill
    spec: str  # from the studio's root
    cases: Sequence[CaseReport]
    protocol: Sequence[SkillCheck]

    @property
    def checks(self) -> list[SkillCheck]:
        return [*(check for case in self.cases for check in case.checks), *self.protocol]

    @property
    def result(self) -> CheckResult:
        results = [*(case.result for case in self.cases), worst(self.protocol)]
        result = min(results, key=WORST_FIRST.index)
        return "PARTIAL" if result == "WARN" else result


class CategoryReport(NamedTuple):
    skill: NamedSkill
    category: str
    rubric: str  # from the studio's root
    checks: Sequence[SkillCheck]

    @property
    def result(self) -> CheckResult:
        return worst(self.checks)


class CatalogEntry(NamedTuple):
    """An empty field is one that is not set."""

    name: str
    spec: str = ""  # from the folder above the framework's
    category: str = ""
    priority: str = ""
    last_static: str = ""
    last_static_result: str = ""
    last_spec: str = ""
    last_spec_result: str = ""
    last_category: str = ""
    last_category_result: str = ""


class CoverageRow(NamedTuple):
    entry: CatalogEntry  # with the newer results of evidence files
    has_spec: bool
    in_catalog: bool = True
    path: str = ""  # empty for an agent
    stale: Sequence[str] = ()  # the modes whose result is older than the skill's text


class SpecCoverage(NamedTuple):
    catalog: str  # as shown to the user; empty if there is none
    skills: Sequence[CoverageRow]
    agents: Sequence[CoverageRow]
    warnings: Sequence[str]

    @property
    def gaps(self) -> list[CoverageRow]:
        """The critical skills with no spec file, then the high priority ones."""
        lacking = [row for row in self.skills if not row.has_spec]
        ranked = [row for rank in _URGENT for row in lacking if row.entry.priority.lower() == rank]
        return ranked[:MAX_GAPS]

    def never(self, mode: str) -> int:
        return sum(not getattr(row.entry, f"last_{mode}") for row in self.skills)


class NextStep(NamedTuple):
    command: str
    purpose: str


def percentage(rows: Sequence[CoverageRow]) -> int:
    """Returns the share that is covered, which is 100 only when nothing is missing."""
    written = sum(row.has_spec for row in rows)
    share = round(100 * written / len(rows)) if rows else 0
    return share if written == len(rows) else min(share, 99)


def worst(checks: Iterable[SkillCheck]) -> CheckResult:
    results = {check.result for check in checks}
    return next((result for result in WORST_FIRST if result in results), "PASS")


def count(checks: Iterable[SkillCheck | CaseReport], result: CheckResult) -> int:
    return sum(check.result == result for check in checks)


def questions_of(checks: Iterable[SkillCheck]) -> list[Question]:
    return [check.question for check in checks if check.question]
