"""Sentences that several of the reports share."""

from speclint.model.eval_runs import (
    Benefit,
    CaseChange,
    CaseResult,
    CaseTotals,
    EvalIssue,
    RunComparison,
    SkillRun,
)
from speclint.reports.text import plural


def percent(rate: float) -> str:
    """Never 100% with a failure, or 0% with a pass."""
    whole = int(rate * 100 + 0.5)
    return f"{min(max(whole, 1), 99) if 0 < rate < 1 else whole}%"


def score(totals: CaseTotals) -> str:
    rate = "" if totals.rate is None else f" ({percent(totals.rate)})"
    skipped = f", {totals.skipped} skipped" if totals.skipped else ""
    return f"{totals.passed}/{totals.ran}{rate}{skipped}"


def besides(totals: CaseTotals) -> str:
    """The counts that the score does not show."""
    counts = {"partial": totals.partial, "flaky": totals.flaky}
    parts = [f"{count} {name}" for name, count in counts.items() if count]
    return ", ".join([*parts, plural(totals.errors, "error")] if totals.errors else parts)


def uncompared(comparison: RunComparison) -> str:
    return comparison.status + (f" ({comparison.note})" if comparison.note else "")


def repeats(result: CaseResult) -> str:
    """Empty for a case that ran once."""
    verdicts = [run.verdict for run in result.attempts if run.verdict in ("pass", "fail")]
    if len(result.attempts) < 2 or not verdicts:
        return ""
    return f"{'flaky, ' * result.flaky}passed {verdicts.count('pass')}/{len(verdicts)}"


def explanation(result: CaseResult) -> str:
    outcome = result.outcome
    named = outcome.reason not in ("", result.id)
    text = f"{outcome.reason}: {outcome.evidence}" if named else outcome.evidence
    return f"{repeats(result)}; {text}" if repeats(result) else text


def difference(benefit: Benefit) -> str:
    points = round((benefit.with_skill - benefit.without_skill) * 100)
    return (
        f"{percent(benefit.with_skill)} with the skill, {percent(benefit.without_skill)} without"
        f" ({points:+} points over {plural(benefit.cases, 'case')})"
    )


def change(changed: CaseChange) -> str:
    lost = ", ".join(f'"{criterion}"' for criterion in changed.lost)
    return f"{changed.id}: {changed.prev} → {changed.current}" + (lost and f"; lost {lost}")


def issues(run: SkillRun) -> list[EvalIssue]:
    found = list(run.structure.issues)
    found += [EvalIssue("no cases", path, "The file tests nothing") for path in run.empty_files]
    for result in run.everything:
        now, where = result.outcome, f"Case {result.id}"
        missed = [graded for graded in now.graded if graded.grade != "pass"]
        if now.verdict == "error" or (now.verdict == "fail" and not missed):
            title = now.reason.replace("-", " ")
            found.append(EvalIssue(title, f"{where}: {now.evidence}", "The case was not graded"))
        for graded in missed:
            title = f"{'failed' if graded.grade == 'fail' else 'partial'} expectation"
            found.append(EvalIssue(title, f'{where}: "{graded.text}"', graded.evidence))
    return found
