"""Rules that look across files. They see a small summary of each test, never a syntax tree."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from speclint.model.rule import Rule
from speclint.model.source import Location

if TYPE_CHECKING:
    from speclint.model.tests import Test, TestFile, Tier


class TestSummary(NamedTuple):
    location: Location  # of its first line
    name: str
    title: str
    facts: Any  # what the rule's `summarise_test` gave


class FileSummary(NamedTuple):
    path: str
    tier: "Tier | None"
    tests: Sequence[TestSummary]  # those that the rule summarised
    facts: Any  # what the rule's `summarise_file` gave


class SuiteFault(NamedTuple):
    """A fault in a test or a whole file. With a `question`, it is reported if a judge agrees."""

    at: TestSummary | FileSummary
    message: str
    help: str
    related: Sequence[tuple[TestSummary | FileSummary, str]] = ()
    question: str = ""
    kind: str = ""


class SuiteRule(Rule):
    """A rule with a suite-wide part, which only `speclint audit` runs.

    Summaries are JSON data, and should be small: those of the whole suite are in memory at once.
    A test that this rule or one in `yields_to` has already failed is not reported again.
    """

    def summarise_test(self, test: "Test") -> Any:
        """Returns what `check_suite` needs of a test that runs, or None to leave it out."""
        return None

    def summarise_file(self, file: "TestFile") -> Any:
        return None

    def check_suite(self, files: Sequence[FileSummary]) -> Iterable[SuiteFault]:
        """Returns the faults that show across files, which come in the order of their paths."""
        return ()
