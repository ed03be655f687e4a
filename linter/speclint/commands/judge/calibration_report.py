"""What `speclint judge calibrate` prints."""

import json
from collections import Counter

from speclint.commands.judge.calibration import Calibration, Mark, Trial
from speclint.judge.prices import dollars
from speclint.judge.verdict_file import Answer
from speclint.reports.text import terminal

_MARKS: tuple[Mark, ...] = ("agreed", "disagreed", "undecided")


def text(calibration: Calibration) -> str:
    rows = [*calibration.by_rule().items(), ("all", Counter(t.mark for t in calibration.trials))]
    width = max(len(name) for name in ("Rule", *(rule for rule, _ in rows)))
    lines = [f"Model: {calibration.model}", ""]
    lines.append(f"{'Rule':<{width}}  Agreement  Agreed  Disagreed  Undecided")
    for rule, counts in rows:
        agreed, disagreed, undecided = (counts[mark] for mark in _MARKS)
        share, of = agreed / counts.total(), f"{agreed}/{counts.total()}"
        lines.append(f"{rule:<{width}}  {share:>9.0%}  {of:>6}  {disagreed:>9}  {undecided:>9}")
    missed = [trial for trial in calibration.trials if trial.mark != "agreed"]
    lines += [""] if missed else []
    for trial in missed:
        outcome = f"expected {trial.expected}, got {_verdict(trial) or 'no answer'}"
        lines.append(
            f"{trial.question.rule}, {trial.question.about}: {outcome}: {trial.given.reason}"
        )
    lines += ["", f"Cost: {dollars(calibration.cost)}"]
    return "".join(f"{terminal(line)}\n" for line in lines)


def as_json(calibration: Calibration) -> str:
    rules = [
        {"rule": rule, "examples": counts.total(), **{mark: counts[mark] for mark in _MARKS}}
        for rule, counts in calibration.by_rule().items()
    ]
    examples = [
        {
            "rule": trial.question.rule,
            "about": trial.question.about,
            "expected": trial.expected,
            "verdict": _verdict(trial),
            "reason": trial.given.reason,
        }
        for trial in calibration.trials
    ]
    report = {"version": 1, "model": calibration.model, "cost": round(calibration.cost, 6)}
    return json.dumps({**report, "rules": rules, "examples": examples}, indent=2) + "\n"


def _verdict(trial: Trial) -> str | None:
    return trial.given.verdict if isinstance(trial.given, Answer) else None
