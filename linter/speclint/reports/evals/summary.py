"""What goes to standard output: a summary, JSON or JUnit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from speclint.config.files import shown
from speclint.model.eval_runs import Benefit, CaseResult, CaseTotals, CaseVerdict, SkillRun
from speclint.reports import junit
from speclint.reports.evals import phrases
from speclint.reports.evals.pages import run_report
from speclint.reports.evals.sidecar import sidecar
from speclint.reports.json import VERSION, dumps
from speclint.reports.text import one_line, terminal

_MOST_DETAILS = 7  # with the heading, the path and the alarm, a skill takes ten lines
_WORST_CASES = 3
_JUNIT_OUTCOMES: dict[CaseVerdict, Literal["passed", "failure", "error", "skipped"]] = {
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
    regressed = sum(len(run.comparison.regressions) for run in runs if not run.accepted)
    alarm = f"⚠ REGRESSION: {regressed} case(s)\n" if regressed else ""
    summaries = (_summary(run, with_report=len(runs) == 1) for run in runs)
    return alarm + "\n".join("".join(f"{terminal(line)}\n" for line in text) for text in summaries)


def _summary(run: SkillRun, with_report: bool) -> Iterator[str]:
    totals = CaseTotals.of(run.results)
    heading = [f"Skill eval: {run.name}", phrases.score(totals), f"Mode: {run.mode}"]
    heading += filter(None, [phrases.besides(totals), "interrupted" * run.interrupted])
    yield " — ".join(heading)
    yield from (
        f"  {line}" for line in [*_changes(run), *_worst(run), *_remarks(run)][:_MOST_DETAILS]
    )
    if with_report:
        yield from ("", *run_report(run).split("\n"))
    if run.report:
        yield f"  Report: {shown(run.report)}"


def _changes(run: SkillRun) -> Iterator[str]:
    comparison = run.comparison
    if run.fallback is not None:
        drafted = f"Fallback eval (no evals.json): {phrases.score(CaseTotals.of(run.fallback))}"
        yield f"{drafted} scenarios passed — " + ("written" if run.results else "incomplete")
    elif comparison.status != "compared":
        yield f"Regressions: {phrases.uncompared(comparison)}"
    else:
        names = one_line(", ".join(change.id for change in comparison.regressions))
        yield (
            f"Regressions: {len(comparison.regressions)}{names and f' ({names})'}; "
            f"wins: {len(comparison.wins)}; new: {len(comparison.new_cases)}"
            + (f"; {comparison.note}" if comparison.note else "")
            + "; accepted as the baseline" * run.accepted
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
    skipped = [result.outcome for result in run.results if result.verdict == "skipped"]
    if skips := Counter(outcome.reason for outcome in skipped):
        yield f"Skipped: {', '.join(f'{count} {reason}' for reason, count in skips.items())}"
    if unsupported := [skip.evidence for skip in skipped if skip.reason == "unsupported"]:
        yield one_line("; ".join(dict.fromkeys(unsupported)))
    if run.withheld:
        yield f"Withheld: {one_line(', '.join(run.withheld))}"
    for title, line in (("Body", run.structure.body), ("Evals", run.structure.evals)):
        if not line.startswith("pass"):
            yield f"{title}: {one_line(line)}"
    has_activation = any(result.outcome.activated is not None for result in run.results)
    if has_activation and run.activation == "keyword-proxy":
        yield "Activation is guessed by the keyword proxy; --mode full asks a model."


def _junit_cases(run: SkillRun) -> list[junit.JUnitCase]:
    changes = () if run.accepted else run.comparison.regressions
    lost = {change.id: phrases.change(change) for change in changes if change.current == "pass"}
    cases = [
        junit.JUnitCase(
            name=result.id,
            outcome="failure" if result.id in lost else _JUNIT_OUTCOMES[result.verdict],
            message=lost.get(result.id) or phrases.explanation(result),
            details="\n".join(f"{g.grade}: {g.text}: {g.evidence}" for g in result.outcome.graded),
            file=result.planned.case.span.path,
            line=result.planned.case.span.line,
            kind=result.outcome.reason or result.planned.case.kind,
            seconds=sum(attempt.seconds for attempt in result.attempts),
        )
        for result in run.results or run.everything
    ]
    empty = [
        junit.JUnitCase("no cases", "failure", "it has no cases", file=p) for p in run.empty_files
    ]
    return cases + empty
