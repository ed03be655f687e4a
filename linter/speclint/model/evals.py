"""A skill's evals, in one shape whatever file they came from."""

import re
from typing import Literal, NamedTuple

from speclint.model.source import Source, Span

# `plugin` is a case of `claude plugin eval`. It counts as coverage, and only that runner runs it.
Dialect = Literal["evals.json", "suite.yaml", "triggers", "plugin"]
CaseKind = Literal["activation", "functional", "edge-case", "regression"]
CheckKind = Literal["file_created", "contains", "matches", "equals", "expected_error"]

MINIMUM_EVAL_CASES = 3
DEFAULT_TIMEOUT_SECONDS = 120

_PLACEHOLDER = re.compile(r"(?i:<replace[-_ ][^<>\n]{1,200}>)|\AREPLACE:|\(REPLACE with ")


def holds_placeholder(text: str) -> bool:
    """Whether a generator left this text for the author to fill in."""
    return _PLACEHOLDER.search(text) is not None


class CodedCheck(NamedTuple):
    """A check that needs no model."""

    kind: CheckKind
    operand: str
    span: Span
    within: str = ""  # for `matches`: a glob of created files to search instead of the output

    @property
    def text(self) -> str:
        return f"{self.kind}: {self.operand}" + (f" in {self.within}" if self.within else "")


class EvalInput(NamedTuple):
    """A file or folder that a case hands to the agent."""

    name: str  # as the case wrote it
    span: Span
    path: str = ""  # from the project root; empty if it is inline or unusable
    content: str | None = None  # if it is inline
    fault: Literal["", "missing", "outside"] = ""


class EvalCase(NamedTuple):
    id: str
    kind: CaseKind
    prompt: str
    span: Span
    should_activate: bool | None = None
    checks: tuple[CodedCheck, ...] = ()
    expectations: tuple[str, ...] = ()  # for a grader: expectations, assertions or criteria
    expected_output: str = ""  # prose for the grader
    inputs: tuple[EvalInput, ...] = ()
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    case_type: str = ""
    skill: str = ""  # in a file that several skills share: the one that this case is for


class EvalFault(NamedTuple):
    """Something wrong in an eval file. After a `fatal` one, none of its cases can be trusted."""

    span: Span
    message: str
    help: str
    fatal: bool = True


class EvalFile(NamedTuple):
    source: Source
    dialect: Dialect
    cases: tuple[EvalCase, ...] = ()
    faults: tuple[EvalFault, ...] = ()
    placeholders: tuple[Span, ...] = ()
    skill: str = ""  # the name that the file gives its skill
    has_own_format: bool = False  # its faults only show that it is for a runner of its author's

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def fatal_fault(self) -> EvalFault | None:
        return next((fault for fault in self.faults if fault.fatal), None)
