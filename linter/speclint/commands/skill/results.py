"""What the modes of `speclint skill` find."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from speclint.commands.judge.judging import Judged
from speclint.model.results import Finding, Question
from speclint.skills.studio.specs import Case

Result = Literal["FAIL", "UNDECIDED", "PARTIAL", "WARN", "PASS"]
WORST_FIRST: tuple[Result, ...] = ("FAIL", "UNDECIDED", "PARTIAL", "WARN", "PASS")

_STATIC_VERDICTS = {"FAIL": "NON-COMPLIANT", "WARN": "WARNINGS", "PASS": "COMPLIANT"}


class Check(NamedTuple):
    """A static check, an assertion, a protocol check or a metric."""

    id: str
    title: str
    result: Result = "UNDECIDED"
    reason: str = ""
    quote: str = ""  # from the skill
    remedy: str = ""
    decided_by: Literal["rule", "judge"] | None = None
    applies: bool = True
    findings: Sequence[Finding] = ()
    question: Question | None = None  # what would decide it

    def settled(self, judged: Judged) -> "Check":
        if self.question is None:
            return self
        answer = judged.answers.get(self.question.key)
        if answer is None:
            return self._replace(reason=judged.failures[self.question.key].reason)
        result = next(one for one in WORST_FIRST if one == answer.verdict.upper())
        quote = " ".join(answer.quote.split())
        return self._replace(result=result, reason=answer.reason, quote=quote, decided_by="judge")


class Subject(NamedTuple):
    name: str
    path: str  # of its `SKILL.md`, from the root


class StaticReport(NamedTuple):
    skill: Subject
    checks: Sequence[Check]

    @property
    def result(self) -> Result:
        return worst(self.checks)

    @property
    def verdict(self) -> str:
        return _STATIC_VERDICTS.get(self.result, self.result)


class CaseReport(NamedTuple):
    case: Case
    checks: Sequence[Check]

    @property
    def result(self) -> Result:
        return worst(self.checks) if self.checks else "UNDECIDED"


class SpecReport(NamedTuple):
    skill: Subject
    spec: str  # from the studio's root
    cases: Sequence[CaseReport]
    protocol: Sequence[Check]

    @property
    def checks(self) -> list[Check]:
        return [*(check for case in self.cases for check in case.checks), *self.protocol]

    @property
    def result(self) -> Result:
        results = [*(case.result for case in self.cases), worst(self.protocol)]
        result = min(results, key=WORST_FIRST.index)
        return "PARTIAL" if result == "WARN" else result


class CategoryReport(NamedTuple):
    skill: Subject
    category: str
    rubric: str  # from the studio's root
    checks: Sequence[Check]

    @property
    def result(self) -> Result:
        return worst(self.checks)


def worst(checks: Iterable[Check]) -> Result:
    results = {check.result for check in checks}
    return next((result for result in WORST_FIRST if result in results), "PASS")


def count(checks: Iterable[Check | CaseReport], result: Result) -> int:
    return sum(check.result == result for check in checks)


def questions_of(checks: Iterable[Check]) -> list[Question]:
    return [check.question for check in checks if check.question]
