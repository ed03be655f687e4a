"""Names that `speclint` exports."""

from speclint.model.paths import Gap, gaps, is_unconditional, supply_of
from speclint.model.reasoning import Parameters, is_filled, same, settled, truth

__all__ = [
    "Gap", "Parameters", "gaps", "is_filled", "is_unconditional", "same", "settled", "supply_of",
    "truth",
]  # fmt: skip
