"""A run as JSON. Keys may be added, and none is removed or renamed."""

import os
from collections.abc import Sequence
from typing import Any

from speclint.evals.history import SIDECAR_VERSION
from speclint.evals.results import (
    Attempt,
    Benefit,
    CaseResult,
    SkillRun,
    Totals,
    pass_rate,
)

Json = dict[str, Any]


def sidecar(run: SkillRun) -> Json:
    totals, comparison = Totals.of(run.results), run.comparison
    return {
        "version": SIDECAR_VERSION,
        "path": run.path,  # near the top, where `History` looks for it
        "skill": run.name,
        "mode": run.mode,
        "date": run.started.isoformat(timespec="seconds"),
        "whole": run.whole,
        "interrupted": run.interrupted,
        "activation": "keyword-proxy" if run.mode == "fast" else "model",
        "executor": run.executor,
        "model": run.model or None,
        "repeat": run.repeat,
        "eval_files": list(run.eval_files),
        "report": os.path.basename(run.report) or None,
        "structural": {"body": run.structure.body, "evals": run.structure.evals},
        "verdict": run.verdict,
        "grade": totals.letter,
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
        "issues": [issue._asdict() for issue in run.issues],
        "results": [_result(result) for result in run.results],
        "fallback": None if run.fallback is None else [_result(one) for one in run.fallback],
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
    return {**_attempt(min(attempts, key=lambda one: one.verdict == "pass")), **_spread(attempts)}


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
                "text": one.text,
                "verdict": one.grade,
                "passed": one.grade == "pass",
                "evidence": one.evidence,
                "decided_by": "code" if one.coded else "grader",
            }
            for one in attempt.graded
        ],
        "artefacts": list(attempt.artefacts),
        "simulated": list(attempt.simulated),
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
