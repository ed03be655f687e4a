"""What a rule says about a test, a file or a skill."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from speclint.model.source import Span

if TYPE_CHECKING:
    from speclint.model.tests import Test

Severity = Literal["note", "warning", "error"]
FailOn = Severity | Literal["undecided"]
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "error")


class Edit(NamedTuple):
    span: Span
    text: str


class Rewrite(NamedTuple):
    """A named change to the Python statement at `span`. libcst makes it, only when it is needed."""

    name: Literal["assert", "call", "raise", "move-out-of-raises"]
    span: Span


class Fix(NamedTuple):
    """A remedy that speclint can apply. It is safe only if it cannot change a test's outcome."""

    title: str
    edits: Sequence[Edit] = ()
    safe: bool = False
    rewrite: Rewrite | None = None


class Related(NamedTuple):
    span: Span
    message: str


class Pass(NamedTuple):
    """No fault. `near_miss` marks a look-alike that the rule weighed and let go."""

    reason: str = ""
    near_miss: bool = False


class NotApplicable(NamedTuple):
    """The rule's trigger is absent."""

    reason: str = ""


class Fail(NamedTuple):
    """A proven fault. A fault in a shared hook needs the same message for each of its tests."""

    span: Span
    message: str
    help: str
    label: str = ""  # a few words printed under the span
    related: Sequence[Related] = ()
    fix: Fix | None = None
    severity: Severity | None = None  # if it differs from the rule's
    tests: Sequence["Test"] = ()  # from `check_file`: the tests that it concerns
    kind: str = ""  # the name of one of the rule's `kinds`, if it declares any


class Unsure(NamedTuple):
    """A question that the code alone can answer, and the fault to report if the answer is "fail".

    The judge sees the test and all it reaches, or the skill, and `evidence` besides. `subject`
    tells apart several questions of one rule about one test, and must not hold a path or a line.
    """

    question: str
    fault: Fail
    subject: str = ""
    evidence: Sequence[Related] = ()


Verdict = Pass | NotApplicable | Fail | Unsure
Verdicts = Iterable[Verdict]
