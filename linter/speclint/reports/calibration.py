"""What `speclint judge calibrate` prints."""

import json
from collections import Counter
from typing import get_args

from speclint.judge.prices import dollars
from speclint.model.calibration import Agreement, Calibration
from speclint.reports.text import terminal

_COLUMNS = get_args(Agreement)


def as_text(calibration: Calibration) -> str:
    overall = Counter(sample.agreement for sample in calibration.samples)
    rows = [*calibration.by_rule().items(), ("all", overall)]
    width = max(len(name) for name in ("Rule", *(rule for rule, _ in rows)))
    lines = [f"Model: {calibration.model}", ""]
    lines.append(f"{'Rule':<{width}}  Agreement  Agreed  Disagreed  Undecided")
    for rule, counts in rows:
        agreed, disagreed, undecided = (counts[column] for column in _COLUMNS)
        share, of = agreed / counts.total(), f"{agreed}/{counts.total()}"
        lines.append(f"{rule:<{width}}  {share:>9.0%}  {of:>6}  {disagreed:>9}  {undecided:>9}")
    missed = [sample for sample in calibration.samples if sample.agreement != "agreed"]
    lines += [""] if missed else []
    for sample in missed:
        outcome = f"expected {sample.expected}, got {sample.verdict or 'no answer'}"
        lines.append(f"{sample.rule}, {sample.about}: {outcome}: {sample.reason}")
    if calibration.cost is not None:
        lines += ["", f"Cost: {dollars(calibration.cost)}"]
    return "".join(f"{terminal(line)}\n" for line in lines)


def as_json(calibration: Calibration) -> str:
    rules = [
        {"rule": rule, "examples": counts.total(), **{name: counts[name] for name in _COLUMNS}}
        for rule, counts in calibration.by_rule().items()
    ]
    examples = [sample._asdict() for sample in calibration.samples]
    cost = calibration.cost and round(calibration.cost, 6)
    report = {"version": 1, "model": calibration.model, "cost": cost}
    return json.dumps({**report, "rules": rules, "examples": examples}, indent=2) + "\n"
