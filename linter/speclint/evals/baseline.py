"""The result that each case is held to, and what a run has changed against it.

A case's baseline is its last passing result. A worse one replaces it only when it is accepted.
"""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from speclint.model.eval_runs import (
    SUITE_INVALID,
    UNFINISHED,
    CaseChange,
    CaseResult,
    CaseScore,
    RunComparison,
)

# A regression case with one of these reasons has recorded what later runs must make.
_RECORDING = ("no-baseline", "accepted")
_GOOD = ("pass", "recorded")


class EvalBaseline(NamedTuple):
    comparison: RunComparison = RunComparison("no baseline")  # with no changes in it yet
    scores: Mapping[str, CaseScore] = {}  # by id
    listed: Set[str] = frozenset()  # the ids in the last run, the skipped ones included

    def digest_of(self, case: str) -> str:
        return self.scores[case].digest if case in self.scores else ""


def conclusive(score: CaseScore, reason: str, flaky: bool) -> CaseScore | None:
    """The score, or None if the result says nothing sure about the skill."""
    if flaky or reason in (*UNFINISHED, SUITE_INVALID):
        return None
    if reason in _RECORDING:
        return score._replace(verdict="recorded")
    return None if score.verdict in ("skipped", "skip") else score


def scores_of(results: Sequence[CaseResult]) -> dict[str, CaseScore]:
    """The conclusive results of a run, by id."""
    scores = {}
    for result in results:
        outcome = result.outcome
        met = [graded.text for graded in outcome.graded if graded.grade == "pass"]
        missed = [graded.text for graded in outcome.graded if graded.grade != "pass"]
        score = CaseScore(outcome.verdict, met, outcome.digest, missed)
        if conclusive_score := conclusive(score, outcome.reason, result.flaky):
            scores[result.id] = conclusive_score
    return scores


def advanced(
    baseline: Mapping[str, CaseScore], scores: Mapping[str, CaseScore]
) -> dict[str, CaseScore]:
    """The baseline after a run with these scores."""
    after = dict(baseline)
    for case, score in scores.items():
        before = baseline.get(case, CaseScore("fail"))
        if not _is_worse(score, before):
            digest = before.digest or (score.digest if score.verdict in _GOOD else "")
            after[case] = score._replace(digest=digest)
    return after


def compare(baseline: EvalBaseline, results: Sequence[CaseResult]) -> RunComparison:
    if baseline.comparison.status != "compared":
        return baseline.comparison
    regressions, wins, new, unchanged = [], [], [], 0
    scores = scores_of([result for result in results if result.verdict != "skipped"])
    for result in results:
        before, now = baseline.scores.get(result.id), scores.get(result.id)
        if not (before or result.id in baseline.listed or result.outcome.reason == SUITE_INVALID):
            new.append(result.id)
        if before is None or now is None:
            continue
        change = CaseChange(result.id, before.verdict, now.verdict, _lost(now, before))
        if _is_worse(now, before):
            regressions.append(change)
        elif now.verdict == "pass" and before.verdict not in _GOOD:
            wins.append(change)
        else:
            unchanged += 1
    return baseline.comparison._replace(
        regressions=regressions, wins=wins, new_cases=new, unchanged=unchanged
    )


def _is_worse(now: CaseScore, before: CaseScore) -> bool:
    if now.verdict not in _GOOD and (before.verdict in _GOOD or (before.met and not now.missed)):
        return True  # a failure with nothing graded, such as a timeout, met nothing
    return bool(_lost(now, before))


def _lost(now: CaseScore, before: CaseScore) -> list[str]:
    return [criterion for criterion in now.missed if criterion in before.met]
