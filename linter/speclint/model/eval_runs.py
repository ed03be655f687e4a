"""What running a case, and a skill's whole set of cases, comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from speclint.model.evals import Dialect, EvalCase

EvalMode = Literal["full", "fast"]
Mark = Literal["pass", "partial", "fail"]
CaseVerdict = Literal["pass", "fail", "error", "skipped"]

ExecutorName = Literal["model", "command", "claude-code", "codex", "none"]

HOSTS = ("claude-code", "codex")
SUITE_INVALID = "suite_invalid"
# Errors that are not the evals' own fault: the job could not be done in full.
UNFINISHED = frozenset({"model-error", "executor-failed", "internal-error"})


class ToolCall(NamedTuple):
    name: str
    input: str  # as JSON


class GradedCheck(NamedTuple):
    """One expectation, criterion or coded check."""

    text: str
    grade: Mark
    evidence: str
    coded: bool = False


class Attempt(NamedTuple):
    """One run of one case."""

    verdict: CaseVerdict
    evidence: str
    reason: str = ""
    graded: Sequence[GradedCheck] = ()
    judge_verdict: Mark | Literal["skipped"] = "skipped"
    judge_notes: str = ""
    activated: bool | None = None
    executed: bool = False
    output: str = ""
    tool_calls: Sequence[ToolCall] = ()
    artefacts: Sequence[str] = ()
    simulated: Sequence[str] = ()
    digest: str = ""  # of what it made, for a regression case
    seconds: float = 0.0


class PlannedCase(NamedTuple):
    """A case, under the id that it has in this run."""

    id: str
    case: EvalCase
    dialect: Dialect
    is_drafted: bool = False


class CaseResult(NamedTuple):
    planned: PlannedCase
    attempts: Sequence[Attempt]
    without_skill: Sequence[Attempt] = ()

    @property
    def id(self) -> str:
        return self.planned.id

    @property
    def pass_rate(self) -> float | None:
        return pass_rate(self.attempts)

    @property
    def flaky(self) -> bool:
        return self.pass_rate not in (None, 0, 1)

    @property
    def outcome(self) -> Attempt:
        """The attempt that stands for the case: the worst, but activation goes by majority."""
        case, rate = self.planned.case, self.pass_rate or 0
        order: tuple[CaseVerdict, ...] = ("fail", "error", "pass", "skipped")
        if case.kind == "activation" and (rate > 0.5 or (rate == 0.5 and case.should_activate)):
            order = ("error", "pass", "fail", "skipped")
        return min(self.attempts, key=lambda attempt: order.index(attempt.verdict))

    @property
    def verdict(self) -> CaseVerdict:
        return self.outcome.verdict


class CaseChange(NamedTuple):
    id: str
    prev: str
    current: str
    lost: Sequence[str] = ()  # criteria that were met, and no longer are


class CaseScore(NamedTuple):
    """What a later run needs to know of a result."""

    verdict: str
    met: Sequence[str] = ()
    digest: str = ""
    missed: Sequence[str] = ()


class RunComparison(NamedTuple):
    status: Literal["compared", "no baseline", "incompatible-schema"]
    baseline: str = ""  # the sidecar's path
    note: str = ""
    regressions: Sequence[CaseChange] = ()
    wins: Sequence[CaseChange] = ()
    new_cases: Sequence[str] = ()
    unchanged: int = 0


class EvalIssue(NamedTuple):
    title: str
    details: str
    reason: str


class Structure(NamedTuple):
    body: str
    evals: str
    issues: Sequence[EvalIssue]


@dataclass
class SkillRun:
    name: str
    path: str  # of the skill's folder, from the project root
    mode: EvalMode
    started: datetime
    structure: Structure
    eval_files: Sequence[str]
    results: list[CaseResult] = field(default_factory=list)
    fallback: list[CaseResult] | None = None  # drafted scenarios, if it has no eval file
    comparison: RunComparison = field(default_factory=lambda: RunComparison("no baseline"))
    baseline: Mapping[str, CaseScore] = field(default_factory=dict)  # for the next run
    accepted: bool = False  # by `--accept`
    withheld: Sequence[str] = ()  # ignored files and credential stores
    empty_files: Sequence[str] = ()
    chosen: Sequence[str] = ()  # by `--case`
    interrupted: bool = False
    model: str = ""
    executor: ExecutorName = "none"
    repeat: int = 1
    report: str = ""  # where its Markdown report was written

    @property
    def everything(self) -> list[CaseResult]:
        return [*self.results, *(self.fallback or ())]

    @property
    def whole(self) -> bool:
        """Whether it tried every case, with no invalid file, interruption or total outage."""
        reasons = {result.outcome.reason for result in self.results}
        decided = any(result.pass_rate is not None for result in self.results)
        broken = SUITE_INVALID in reasons or (reasons & UNFINISHED and not decided)
        return bool(self.results) and not (self.chosen or self.interrupted or broken)

    @property
    def is_idle(self) -> bool:
        """Whether it executed nothing. A model's answers count if activation is all there is."""
        decided = [result for result in self.everything if result.pass_rate is not None]
        if any(result.outcome.executed for result in decided):
            return False
        return self.activation == "keyword-proxy" or len(decided) < len(self.everything)

    @property
    def activation(self) -> str:
        """What decides activation."""
        if self.executor in HOSTS:
            return "host"
        return "keyword-proxy" if self.mode == "fast" else "model"

    @property
    def grade(self) -> str | None:
        totals = CaseTotals.of(self.results)
        if self.is_idle or not totals.ran:
            return None
        floors = zip("ABCDF", (90, 75, 60, 45, 0), strict=True)
        return next(letter for letter, floor in floors if totals.passed * 100 >= floor * totals.ran)

    @property
    def verdict(self) -> str:
        verdict = verdict_of(self.results)
        if self.comparison.regressions and not self.accepted:
            return "fail"
        return "incomplete" if verdict == "pass" and self.empty_files else verdict


class CaseTotals(NamedTuple):
    passed: int
    partial: int  # the grader's verdict, so these are among the passed or the failed too
    failed: int
    errors: int
    skipped: int
    flaky: int

    @classmethod
    def of(cls, results: Sequence[CaseResult]) -> "CaseTotals":
        verdicts = [result.verdict for result in results]
        return cls(
            passed=verdicts.count("pass"),
            partial=sum(result.outcome.judge_verdict == "partial" for result in results),
            failed=verdicts.count("fail"),
            errors=verdicts.count("error"),
            skipped=verdicts.count("skipped"),
            flaky=sum(result.flaky for result in results),
        )

    @property
    def ran(self) -> int:
        return self.passed + self.failed + self.errors

    @property
    def rate(self) -> float | None:
        return self.passed / self.ran if self.ran else None


class Benefit(NamedTuple):
    """What the skill adds, over the cases that were decided both with and without it."""

    cases: int
    with_skill: float
    without_skill: float
    either_way: Sequence[tuple[str, str]]  # case id and expectation

    @classmethod
    def of(cls, results: Sequence[CaseResult]) -> "Benefit | None":
        rates, either_way = [], []
        for result in results:
            helped, alone = result.pass_rate, pass_rate(result.without_skill)
            if helped is not None and alone is not None:
                rates.append((helped, alone))
                both = _always_passing([*result.attempts, *result.without_skill])
                either_way += [(result.id, text) for text in both]
        if not rates:
            return None
        with_skill, without = (sum(column) / len(rates) for column in zip(*rates, strict=True))
        return cls(len(rates), with_skill, without, either_way)


def pass_rate(attempts: Sequence[Attempt]) -> float | None:
    """Returns the share that passed, of the attempts that were decided."""
    verdicts = [attempt.verdict for attempt in attempts if attempt.verdict in ("pass", "fail")]
    return verdicts.count("pass") / len(verdicts) if verdicts else None


def verdict_of(results: Sequence[CaseResult]) -> str:
    verdicts = {result.verdict for result in results}
    return "fail" if "fail" in verdicts else "pass" if verdicts == {"pass"} else "incomplete"


def _always_passing(attempts: Sequence[Attempt]) -> list[str]:
    first, *others = (
        [graded.text for graded in attempt.graded if graded.grade == "pass"]
        for attempt in attempts
        if attempt.verdict in ("pass", "fail")
    )
    return [text for text in first if all(text in other for other in others)]
