"""JUnit XML: a failed case for each finding, in a suite for each file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from speclint.model.results import Finding, Report
from speclint.reports import Context, summary
from speclint.reports.full import describe
from speclint.reports.identity import Distinct
from speclint.reports.project import Project
from speclint.reports.text import xml


class Case(NamedTuple):
    name: str
    outcome: Literal["passed", "failure", "error", "skipped"] = "passed"
    message: str = ""
    details: str = ""
    file: str = ""
    line: int = 0
    kind: str = ""
    seconds: float = 0.0


def render(report: Report, context: Context) -> str:
    project = Project(context)
    suites: dict[str, list[Case]] = {}
    for case in _cases(report, context, project):
        suites.setdefault(case.file, []).append(case)
    if not suites:  # some readers of JUnit XML take a report without a case for a broken one
        totals = " ".join(summary.sentences(report, context))
        suites["speclint"] = [Case("speclint check", details=totals)]
    return document("speclint", suites)


def document(name: str, suites: Mapping[str, Sequence[Case]]) -> str:
    everything = [case for cases in suites.values() for case in cases]
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<testsuites {_totals(name, everything)}>"]
    for suite, cases in suites.items():
        distinct = Distinct("{} ({})")
        lines.append(f"  <testsuite {_totals(suite, cases)}>")
        for case in cases:
            lines += _element(case._replace(name=distinct(case.name)), suite)
        lines.append("  </testsuite>")
    text = "\n".join([*lines, "</testsuites>\n"])
    # A CI log would obey a bare `##[`, or a line that starts with `::`.
    text = re.sub(r"(?m)^( *):(?=:)", r"\1&#58;", text.replace("##", "#&#35;"))
    return text.encode("ascii", "xmlcharrefreplace").decode()


def _cases(report: Report, context: Context, project: Project) -> Iterator[Case]:
    def case_of(finding: Finding) -> Case:
        # No line in the name: a platform would take a moved finding for a new one.
        name = f"{finding.rule}: {finding.test.name}" if finding.test else finding.rule
        at = finding.location
        return Case(name, file=project.shown(at.path), line=at.line, kind=finding.rule)

    for path, message in report.problems:
        yield Case("not checked", "error", message, message, project.shown(path))
    for finding in report.findings:
        details = "\n".join(describe(finding, project))
        yield case_of(finding)._replace(outcome="failure", message=finding.message, details=details)
    for case in report.undecided if context.show_undecided else ():
        text = f"Undecided: {case.text} ({case.reason})"
        row = case_of(case.fault)._replace(message=text, details=text)
        yield row._replace(outcome="failure" if context.undecided_fails else "skipped")


def _totals(name: str, cases: Sequence[Case]) -> str:
    counts = Counter(case.outcome for case in cases)
    return (
        f'name="{xml(name)}" tests="{len(cases)}" failures="{counts["failure"]}" '
        f'errors="{counts["error"]}" skipped="{counts["skipped"]}" '
        f'time="{sum(case.seconds for case in cases):.3f}"'
    )


def _element(case: Case, suite: str) -> list[str]:
    place = (("classname", suite), ("name", case.name), ("file", case.file), ("line", case.line))
    start = f'    <testcase{_attributes(place)} time="{case.seconds:.3f}"'
    body = xml(case.details).replace("&#10;", "\n")
    if case.outcome != "passed":
        attributes = _attributes((("message", case.message), ("type", case.kind)))
        child = f"<{case.outcome}{attributes}>{body}</{case.outcome}>"
    elif body:
        child = f"<system-out>{body}</system-out>"
    else:
        return [f"{start}/>"]
    return [f"{start}>", f"      {child}", "    </testcase>"]


def _attributes(pairs: Iterable[tuple[str, str | int]]) -> str:
    return "".join(f' {key}="{xml(str(value))}"' for key, value in pairs if value)
