"""What goes to standard output: a summary, JSON or JUnit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from speclint.evals import phrases
from speclint.evals.checks import one_line
from speclint.evals.results import Benefit, CaseResult, SkillRun, Totals, Verdict
from speclint.evals.sidecar import sidecar
from speclint.evals.targets import shown
from speclint.reports import junit
from speclint.reports.json import VERSION, dumps
from speclint.reports.text import terminal

_MOST_LINES = 9  # for one skill; the alarm or a blank line makes ten
_WORST_CASES = 3
_JUNIT_OUTCOMES: dict[Verdict, Literal["passed", "failure", "error", "skipped"]] = {
    "pass": "passed",
    "fail": "failure",
    "error": "error",
    "skipped": "skipped",
}


def render(output_format: str, runs: Sequence[SkillRun]) -> str:
    if output_format == "json":
        return dumps({"version": VERSION, "runs": [sidecar(run) for run in runs]})
    if output_format == "junit":
        return junit.document("speclint eval", {run.path: _junit_cases(run) for run in runs})
    regressed = sum(len(run.comparison.regressions) for run in runs)
    alarm = f"⚠ REGRESSION: {regressed} case(s)\n" if regressed else ""
    return alarm + "\n".join("".join(f"{terminal(line)}\n" for line in _summary(r)) for r in runs)


def _summary(run: SkillRun) -> list[str]:
    totals = Totals.of(run.results)
    heading = [f"Skill eval: {run.name}", phrases.score(totals), f"Mode: {run.mode}"]
    heading += filter(None, [phrases.besides(totals), "interrupted" * run.interrupted])
    details = [*_changes(run), *_worst(run), *_remarks(run)][: _MOST_LINES - 2]
    report = [f"Report: {shown(run.report)}"] if run.report else []
    return [" — ".join(heading), *(f"  {line}" for line in [*details, *report])]


def _changes(run: SkillRun) -> Iterator[str]:
    comparison = run.comparison
    if run.fallback is not None:
        drafted = f"Fallback eval (no evals.json): {phrases.score(Totals.of(run.fallback))}"
        yield f"{drafted} scenarios passed — " + ("written" if run.results else "incomplete")
    elif comparison.status != "compared":
        yield f"Regressions: {phrases.uncompared(comparison)}"
    else:
        names = one_line(", ".join(change.id for change in comparison.regressions))
        yield (
            f"Regressions: {len(comparison.regressions)}{names and f' ({names})'}; "
            f"wins: {len(comparison.wins)}; new: {len(comparison.new_cases)}"
            + (f"; {comparison.note}" if comparison.note else "")
        )


def _worst(run: SkillRun) -> Iterator[str]:
    regressed = {change.id for change in run.comparison.regressions}

    def badness(result: CaseResult) -> tuple[bool, ...]:
        partial = result.outcome.judge_verdict == "partial"
        failed, broke = result.verdict == "fail", result.verdict == "error"
        return result.id in regressed, failed and not partial, broke, failed, result.flaky, partial

    bad = [result for result in run.results or run.everything if any(badness(result))]
    for result in sorted(bad, key=badness, reverse=True)[:_WORST_CASES]:
        partial = result.verdict == "pass" and not result.flaky
        verdict = "partial" if partial else result.verdict
        yield f"{verdict} {result.id}: {one_line(phrases.explanation(result), 240)}"


def _remarks(run: SkillRun) -> Iterator[str]:
    if benefit := Benefit.of(run.results or run.everything):
        yield f"Passed: {phrases.difference(benefit)}; {len(benefit.either_way)} pass either way"
    if run.empty_files:
        yield f"No cases in {', '.join(run.empty_files)}"
    if skips := Counter(one.outcome.reason for one in run.results if one.verdict == "skipped"):
        yield f"Skipped: {', '.join(f'{count} {reason}' for reason, count in skips.items())}"
    for title, line in (("Body", run.structure.body), ("Evals", run.structure.evals)):
        if not line.startswith("pass"):
            yield f"{title}: {one_line(line)}"
    if run.mode == "fast" and any(one.outcome.activated is not None for one in run.results):
        yield "Activation is guessed by the keyword proxy; --mode full asks a model."


def _junit_cases(run: SkillRun) -> list[junit.Case]:
    cases = [
        junit.Case(
            name=result.id,
            outcome=_JUNIT_OUTCOMES[result.verdict],
            message=phrases.explanation(result),
            details="\n".join(f"{g.grade}: {g.text}: {g.evidence}" for g in result.outcome.graded),
            file=result.planned.case.span.path,
            line=result.planned.case.span.line,
            kind=result.outcome.reason or result.planned.case.kind,
            seconds=sum(attempt.seconds for attempt in result.attempts),
        )
        for result in run.results or run.everything
    ]
    empty = [junit.Case("no cases", "failure", "it has no cases", file=p) for p in run.empty_files]
    return cases + empty
