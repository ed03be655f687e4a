"""Each example of a request spec, with one verdict for every rule of the pack."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from speclint.model.results import Finding, TestRecord, Undecided

Trouble = Literal["ungraded", "malformed", "error"]


class RuleGrade(NamedTuple):
    slug: str
    verdict: Literal["pass", "fail", "na", "undecided"]
    reason: str = ""
    findings: Sequence[Finding] = ()
    open_cases: Sequence[Undecided] = ()
    hidden: Sequence[Finding] = ()  # by a suppression


class Grade(NamedTuple):
    test: TestRecord
    request: Mapping[str, Any] | None  # its verb, path, route, action and filters
    rules: Sequence[RuleGrade] = ()  # failures first, in source order; none if it does not run
    by_verdict: Mapping[str, Sequence[str]] = {}  # the slugs of `rules`
    smells: Sequence[Finding] = ()
    trouble: Trouble | None = None
    trouble_reason: str = ""
    raw_replies: Sequence[str] = ()

    def slugs(self, verdict: str) -> Sequence[str]:
        return self.by_verdict.get(verdict, ())

    @property
    def result(self) -> Literal["pass", "fail"] | None:
        """Unknown never reads as a pass, and a failure stands whatever else is unknown."""
        if "fail" in self.by_verdict:
            return "fail"
        return "pass" if self.rules and "undecided" not in self.by_verdict else None

    @property
    def status(self) -> str:
        if self.result:
            return "graded"
        return self.trouble or ("undecided" if self.rules else "skipped")

    @property
    def place(self) -> str:
        """Its line; for a shared example, the including line first."""
        included = self.test.included_at
        return f"{included.line}-{self.test.line}" if included else str(self.test.line)


class SpecGrades(NamedTuple):
    path: str
    grades: Sequence[Grade]
    suite_wide: Sequence[Finding]  # in `RSpec.configure`, and so against no example
