"""Names that `speclint` exports."""

from speclint.model.evals import (
    MINIMUM_EVAL_CASES,
    CodedCheck,
    EvalCase,
    EvalFault,
    EvalFile,
    EvalInput,
)

__all__ = ["MINIMUM_EVAL_CASES", "CodedCheck", "EvalCase", "EvalFault", "EvalFile", "EvalInput"]
