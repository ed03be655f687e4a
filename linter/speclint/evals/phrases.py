"""Sentences that several of the reports share."""

from speclint.evals.results import Benefit, CaseResult, Comparison, Totals
from speclint.reports.text import plural


def percent(rate: float) -> str:
    """Never 100% with a failure, or 0% with a pass."""
    whole = int(rate * 100 + 0.5)
    return f"{min(max(whole, 1), 99) if 0 < rate < 1 else whole}%"


def score(totals: Totals) -> str:
    rate = "" if totals.rate is None else f" ({percent(totals.rate)})"
    return f"{totals.passed}/{totals.ran}{rate}"


def besides(totals: Totals) -> str:
    """The counts that the pass rate does not show."""
    counts = {"skipped": totals.skipped, "partial": totals.partial, "flaky": totals.flaky}
    parts = [f"{count} {name}" for name, count in counts.items() if count]
    return ", ".join([*parts, plural(totals.errors, "error")] if totals.errors else parts)


def uncompared(comparison: Comparison) -> str:
    return comparison.status + (f" ({comparison.note})" if comparison.note else "")


def repeats(result: CaseResult) -> str:
    """Empty for a case that ran once."""
    verdicts = [one.verdict for one in result.attempts if one.verdict in ("pass", "fail")]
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
