"""A skill's evals, in one shape whatever file they came from."""

import re
from typing import Literal, NamedTuple

from speclint.model.source import Source, Span

# `plugin` is a case of `claude plugin eval`.
Dialect = Literal["evals.json", "suite.yaml", "triggers", "plugin"]
CaseKind = Literal["activation", "functional", "edge-case", "regression"]
CheckKind = Literal[
    "file_created", "contains", "matches", "equals", "expected_error", "tool_used", "tool_order"
]

MINIMUM_EVAL_CASES = 3
DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_MAX_TURNS = 40

_PLACEHOLDER = re.compile(r"(?i:<replace[-_ ][^<>\n]{1,200}>)|\AREPLACE:|\(REPLACE with ")


def holds_placeholder(text: str) -> bool:
    """Returns whether a generator left this text for the author to fill in."""
    return _PLACEHOLDER.search(text) is not None


class ToolPattern(NamedTuple):
    name: str
    input_pattern: str = ""  # sought in the call's input, as JSON


class CodedCheck(NamedTuple):
    """A check that needs no model."""

    kind: CheckKind
    operand: str
    span: Span
    within: str = ""  # for `matches`: a glob of created files to search instead of the output
    # For `matches`: `file` is the one at `within`, created or not, and `files` is their names.
    target: Literal["", "file", "files", "trace"] = ""
    flags: str = "m"
    least: int = 1  # of the matches, files or calls that it counts
    most: int | None = None
    tools: tuple[ToolPattern, ...] = ()
    name: str = ""
    needs_skill: bool = False  # it is left out of a run without the skill

    @property
    def text(self) -> str:
        text = f"{self.kind}: {self.operand}" + (f" in {self.within}" if self.within else "")
        text = f"not {text}" if self.most == 0 else text
        return f"{self.name} ({text})" if self.name else text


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
    max_turns: int = DEFAULT_MAX_TURNS
    # What only `claude plugin eval` itself can do.
    unsupported_graders: tuple[str, ...] = ()
    unsupported_setup: tuple[str, ...] = ()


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
