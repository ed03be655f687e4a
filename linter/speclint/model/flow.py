"""Names that `speclint` exports."""

from speclint.model.reasoning import Parameters, is_filled, same, settled, truth

__all__ = ["Parameters", "is_filled", "same", "settled", "truth"]
