"""A run as JSON. Keys may be added, and none is removed or renamed."""

import os
from collections.abc import Sequence
from typing import Any

from speclint.model.eval_runs import (
    Attempt,
    Benefit,
    CaseResult,
    CaseTotals,
    SkillRun,
    pass_rate,
)
from speclint.reports.evals import phrases
from speclint.reports.text import one_line

SIDECAR_VERSION = 1

Json = dict[str, Any]


def sidecar(run: SkillRun) -> Json:
    totals, comparison = CaseTotals.of(run.results), run.comparison
    return {
        "version": SIDECAR_VERSION,
        "path": run.path,  # near the top, where `SidecarFolder` looks for it
        "skill": run.name,
        "mode": run.mode,
        "date": run.started.isoformat(timespec="seconds"),
        "whole": run.whole,
        "interrupted": run.interrupted,
        "activation": run.activation,
        "executor": run.executor,
        "model": run.model or None,
        "repeat": run.repeat,
        "eval_files": list(run.eval_files),
        "report": os.path.basename(run.report) or None,
        "structural": {"body": run.structure.body, "evals": run.structure.evals},
        "verdict": run.verdict,
        "grade": run.grade,
        "totals": {
            **totals._asdict(),
            "total": len(run.results),
            "ran": totals.ran,
            "pass_rate": _rounded(totals.rate),
            "regressions": len(comparison.regressions),
            "wins": len(comparison.wins),
            "new_cases": len(comparison.new_cases),
        },
        "diff": {
            "status": comparison.status,
            "baseline": os.path.basename(comparison.baseline) or None,
            "note": comparison.note or None,
            "new_failures": [change._asdict() for change in comparison.regressions],
            "new_passes": [change._asdict() for change in comparison.wins],
            "unchanged": comparison.unchanged,
            "new_cases": list(comparison.new_cases),
        },
        "benefit": _benefit(Benefit.of(run.results or run.everything)),
        "issues": [issue._asdict() for issue in phrases.issues(run)],
        "results": [_result(result) for result in run.results],
        "fallback": None if run.fallback is None else [*map(_result, run.fallback)],
        "withheld": list(run.withheld),
        "accepted": run.accepted,
        "baseline": [
            {
                "id": case,
                "verdict": score.verdict,
                "expectations": [{"text": text, "passed": True} for text in score.met],
                "artefact_digest": score.digest or None,
            }
            for case, score in run.baseline.items()
        ],
    }


def _result(result: CaseResult) -> Json:
    case, outcome = result.planned.case, result.outcome
    return {
        "id": result.id,
        "kind": case.kind,
        "file": case.span.path,
        "line": case.span.line,
        "prompt": case.prompt,
        "expected_activation": case.should_activate,
        **_attempt(outcome),
        "artefact_digest": outcome.digest or None,
        **_spread(result.attempts),
        "flaky": result.flaky,
        "without_skill": _without_skill(result.without_skill),
    }


def _without_skill(attempts: Sequence[Attempt]) -> Json | None:
    if not attempts:
        return None
    worst = min(attempts, key=lambda attempt: attempt.verdict == "pass")
    return {**_attempt(worst), **_spread(attempts)}


def _spread(attempts: Sequence[Attempt]) -> Json:
    verdicts = [attempt.verdict for attempt in attempts]
    return {"attempts": verdicts, "pass_rate": _rounded(pass_rate(attempts))}


def _attempt(attempt: Attempt) -> Json:
    return {
        "verdict": attempt.verdict,
        "pass": attempt.verdict == "pass",
        "reason": attempt.reason or None,
        "evidence": attempt.evidence,
        "notes": attempt.evidence,  # the name that the harness's report template reads
        "activated": attempt.activated,
        "judge_verdict": attempt.judge_verdict,
        "judge_notes": attempt.judge_notes,
        "expectations": [
            {
                "text": graded.text,
                "verdict": graded.grade,
                "passed": graded.grade == "pass",
                "evidence": graded.evidence,
                "decided_by": "code" if graded.coded else "grader",
            }
            for graded in attempt.graded
        ],
        "artefacts": list(attempt.artefacts),
        "simulated": list(attempt.simulated),
        "tool_calls": [
            {"name": call.name, "input": one_line(call.input, 2000)} for call in attempt.tool_calls
        ],
        "output": attempt.output,
        "seconds": round(attempt.seconds, 2),
    }


def _benefit(benefit: Benefit | None) -> Json | None:
    if benefit is None:
        return None
    return {
        "cases": benefit.cases,
        "with_skill": _rounded(benefit.with_skill),
        "without_skill": _rounded(benefit.without_skill),
        "delta": _rounded(benefit.with_skill - benefit.without_skill),
        "pass_either_way": [{"id": case, "text": text} for case, text in benefit.either_way],
    }


def _rounded(rate: float | None) -> float | None:
    return None if rate is None else round(rate, 4)
