"""The rule API."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from speclint.model.verdicts import Severity, Verdicts

if TYPE_CHECKING:
    from speclint.model.document import Document, Suppression
    from speclint.model.skills import Skill
    from speclint.model.tests import Test, TestFile

T = TypeVar("T", bool, int, float, str, tuple[str, ...])
Priority = Literal["critical", "high", "medium", "low"]


class Option(Generic[T]):
    """A setting of one rule: `max_lines = Option(500, "…")` is `max-lines` in `[rules.<slug>]`."""

    def __init__(self, default: T, description: str) -> None:
        self.default: T = default
        self.description = description
        self.key = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = name.replace("_", "-")

    def __get__(self, rule: "Rule", owner: type) -> T:
        value: T = rule.configured.get(self.key, self.default)
        return value


class Sample(NamedTuple):
    """Code that the rule is unsure about, with the right answer. It calibrates a judge."""

    answer: Literal["pass", "fail"]
    path: str
    code: str


class Criteria(NamedTuple):
    """How a judge should answer the rule's questions.

    Raise `version` only when the meaning changes: that voids every stored answer.
    """

    version: int
    text: str
    samples: Sequence[Sample] = ()


class Kind(NamedTuple):
    """One shape of fault within a rule. Precision is measured, and the default chosen, by kind."""

    name: str
    summary: str  # one sentence, for the rule's page
    # A `finding` still asks where its witness is missing. A `question` is asked of a suspicious
    # shape, and a `reading` of every test, since only a reader can decide it.
    verdict: Literal["finding", "question", "reading"] = "finding"
    default: bool = True  # if not, it runs only when it or its rule is selected


class Rule:
    """Subclass this in a file named after the slug, and override one or more `check_` methods.

    The docstring is the manual page: a one-line summary, then the sections `## What it does`,
    `## Why it matters`, `## Example` and `## Better`. A check yields verdicts; yielding none is a
    pass. It does no I/O and keeps no state.
    """

    slug: ClassVar[str]
    default: ClassVar[bool] = False
    severity: ClassVar[Severity] = "warning"
    priority: ClassVar[Priority] = "medium"
    kinds: ClassVar[Sequence[Kind]] = ()  # a rule that declares none has one, named as its slug
    criteria: ClassVar[Criteria | None] = None  # needed to yield `Unsure`
    # One fault gets one finding: this rule is silent on a test that one of these fails.
    yields_to: ClassVar[tuple[str, ...]] = ()
    # Whether it reports code that does not parse. `select` leaves such a rule of the core pack on.
    reports_damage: ClassVar[bool] = False
    # Whether `check_test` also sees skipped tests, and shared examples without an includer.
    sees_skipped: ClassVar[bool] = False
    sees_unincluded: ClassVar[bool] = False

    def __init__(self, configured: Mapping[str, Any] | None = None) -> None:
        self.configured = configured or {}

    @classmethod
    def options(cls) -> list[Option[Any]]:
        members = (member for base in cls.__mro__ for member in vars(base).values())
        return [member for member in members if isinstance(member, Option)]

    def check_test(self, test: "Test") -> Verdicts:
        return ()

    def check_file(self, file: "TestFile") -> Verdicts:
        return ()

    def check_skill(self, skill: "Skill") -> Verdicts:
        return ()

    def check_document(self, document: "Document") -> Verdicts:
        """Checks any file, be it tests or a skill."""
        return ()

    def check_suppression(self, suppression: "Suppression") -> Verdicts:
        return ()

    def check_unused_suppression(self, suppression: "Suppression", slug: str) -> Verdicts:
        """Returns what to report should `slug` turn out to hide nothing."""
        return ()
