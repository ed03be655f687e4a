"""How a model did on examples whose answers are known."""

from collections import Counter
from typing import Literal, NamedTuple

Agreement = Literal["agreed", "disagreed", "undecided"]


class JudgedSample(NamedTuple):
    rule: str
    about: str
    expected: str
    verdict: str | None  # None if the model gave no valid answer
    reason: str
    agreement: Agreement


class Calibration(NamedTuple):
    model: str
    samples: list[JudgedSample]  # none if the model was never reached
    cost: float | None  # None for a judge whose price is unknown
    failed: bool

    def by_rule(self) -> dict[str, Counter[Agreement]]:
        counts: dict[str, Counter[Agreement]] = {}
        for sample in self.samples:
            counts.setdefault(sample.rule, Counter())[sample.agreement] += 1
        return counts
