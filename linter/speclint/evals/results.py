"""What running a case, and a skill's whole set of cases, comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from speclint.model.evals import Dialect, EvalCase

Mode = Literal["full", "fast"]
Grade = Literal["pass", "partial", "fail"]
Verdict = Literal["pass", "fail", "error", "skipped"]

SUITE_INVALID = "suite_invalid"
# Errors that are not the evals' own fault: the job could not be done in full.
UNFINISHED = frozenset({"model-error", "executor-failed", "internal-error"})


class CaseError(Exception):
    """Ends one case. `reason` is a stable code, and the message is for people."""

    def __init__(self, verdict: Verdict, reason: str, message: str) -> None:
        super().__init__(message)
        self.verdict = verdict
        self.reason = reason


def timed_out(seconds: float) -> CaseError:
    """A failure and not an error: the limit is one of the case's own demands."""
    return CaseError("fail", "timeout", f"timed out after {seconds:g} s")


class Execution(NamedTuple):
    """What an agent did with a prompt."""

    output: str
    files: Mapping[str, bytes]  # those it created or changed
    steps: Sequence[str] = ()  # its tool calls
    simulated: Sequence[str] = ()  # what it could only describe
    diagnostics: str = ""  # a command's standard error


class Graded(NamedTuple):
    """One expectation, criterion or coded check."""

    text: str
    grade: Grade
    evidence: str
    coded: bool = False


class Attempt(NamedTuple):
    """One run of one case."""

    verdict: Verdict
    evidence: str
    reason: str = ""
    graded: Sequence[Graded] = ()
    judge_verdict: Grade | Literal["skipped"] = "skipped"
    judge_notes: str = ""
    activated: bool | None = None
    output: str = ""
    artefacts: Sequence[str] = ()
    simulated: Sequence[str] = ()
    digest: str = ""  # of what it made, for a regression case
    seconds: float = 0.0


class Planned(NamedTuple):
    """A case, under the id that it has in this run."""

    id: str
    case: EvalCase
    dialect: Dialect


class CaseResult(NamedTuple):
    planned: Planned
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
        order: tuple[Verdict, ...] = ("fail", "error", "pass", "skipped")
        if case.kind == "activation" and (rate > 0.5 or (rate == 0.5 and case.should_activate)):
            order = ("error", "pass", "fail", "skipped")
        return min(self.attempts, key=lambda attempt: order.index(attempt.verdict))

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict


class Change(NamedTuple):
    id: str
    prev: str
    current: str


class Comparison(NamedTuple):
    status: Literal["compared", "no baseline", "incompatible-schema"]
    baseline: str = ""  # the sidecar's path
    note: str = ""
    regressions: Sequence[Change] = ()
    wins: Sequence[Change] = ()
    new_cases: Sequence[str] = ()
    unchanged: int = 0


class Issue(NamedTuple):
    title: str
    details: str
    reason: str


class Structure(NamedTuple):
    body: str
    evals: str
    issues: Sequence[Issue]


@dataclass
class SkillRun:
    name: str
    path: str  # of the skill's folder, from the project root
    mode: Mode
    started: datetime
    structure: Structure
    eval_files: Sequence[str]
    results: list[CaseResult] = field(default_factory=list)
    fallback: list[CaseResult] | None = None  # drafted scenarios, if it has no eval file
    comparison: Comparison = field(default_factory=lambda: Comparison("no baseline"))
    empty_files: Sequence[str] = ()
    chosen: Sequence[str] = ()  # by `--case`
    interrupted: bool = False
    model: str = ""
    executor: Literal["model", "command", "none"] = "none"
    repeat: int = 1
    report: str = ""  # where its Markdown report was written

    @property
    def everything(self) -> list[CaseResult]:
        return [*self.results, *(self.fallback or ())]

    @property
    def issues(self) -> list[Issue]:
        found = list(self.structure.issues)
        found += [Issue("no cases", path, "The file tests nothing") for path in self.empty_files]
        for result in self.everything:
            now, where = result.outcome, f"Case {result.id}"
            missed = [one for one in now.graded if one.grade != "pass"]
            if now.verdict == "error" or (now.verdict == "fail" and not missed):
                title = now.reason.replace("-", " ")
                found.append(Issue(title, f"{where}: {now.evidence}", "The case was not graded"))
            for one in missed:
                title = f"{'failed' if one.grade == 'fail' else 'partial'} expectation"
                found.append(Issue(title, f'{where}: "{one.text}"', one.evidence))
        return found

    @property
    def whole(self) -> bool:
        """Whether it can be a later run's baseline."""
        reasons = {result.outcome.reason for result in self.results}
        decided = any(result.pass_rate is not None for result in self.results)
        # After an outage, the run before it is still the last word on the skill.
        broken = SUITE_INVALID in reasons or (reasons & UNFINISHED and not decided)
        return bool(self.results) and not (self.chosen or self.interrupted or broken)

    @property
    def verdict(self) -> str:
        verdict = verdict_of(self.results)
        return "incomplete" if verdict == "pass" and self.empty_files else verdict


class Totals(NamedTuple):
    passed: int
    partial: int  # the grader's verdict, so these are among the passed or the failed too
    failed: int
    errors: int
    skipped: int
    flaky: int

    @classmethod
    def of(cls, results: Sequence[CaseResult]) -> "Totals":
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

    @property
    def letter(self) -> str | None:
        if not self.ran:
            return None
        floors = zip("ABCDF", (90, 75, 60, 45, 0), strict=True)
        return next(letter for letter, floor in floors if self.passed * 100 >= floor * self.ran)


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
    """Over the attempts that were decided."""
    verdicts = [attempt.verdict for attempt in attempts if attempt.verdict in ("pass", "fail")]
    return verdicts.count("pass") / len(verdicts) if verdicts else None


def verdict_of(results: Sequence[CaseResult]) -> str:
    verdicts = {result.verdict for result in results}
    return "fail" if "fail" in verdicts else "pass" if verdicts == {"pass"} else "incomplete"


def _always_passing(attempts: Sequence[Attempt]) -> list[str]:
    first, *others = (
        [one.text for one in attempt.graded if one.grade == "pass"]
        for attempt in attempts
        if attempt.verdict in ("pass", "fail")
    )
    return [text for text in first if all(text in other for other in others)]
