"""What an agent did with a case, and the error that ends a case."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from speclint.model.eval_runs import CaseVerdict, ToolCall


class Execution(NamedTuple):
    output: str
    files: Mapping[str, bytes]  # those it created or changed
    steps: Sequence[str] = ()  # what it said and did on the way, for the grader
    simulated: Sequence[str] = ()  # what it could only describe
    diagnostics: str = ""  # a command's standard error
    calls: Sequence[ToolCall] = ()
    trace: str = ""  # a host's events, as JSON lines
    inputs: Mapping[str, bytes] = {}  # the case's files, as they were before it ran


class CaseError(Exception):
    """Ends one case. `reason` is a stable code, and the message is for people."""

    def __init__(self, verdict: CaseVerdict, reason: str, message: str) -> None:
        super().__init__(message)
        self.verdict = verdict
        self.reason = reason


def timed_out(seconds: float) -> CaseError:
    """A failure and not an error, because the limit is one of the case's own demands."""
    return CaseError("fail", "timeout", f"timed out after {seconds:g} s")


def out_of_turns(turns: int) -> CaseError:
    return CaseError("fail", "turn-limit", f"the agent was not done after {turns} turns")


def executor_failed(message: str) -> CaseError:
    return CaseError("error", "executor-failed", message)
