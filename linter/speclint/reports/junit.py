"""JUnit XML: a failed case for each finding, in a suite for each file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from speclint.model.results import Finding, Report
from speclint.reports import Context, summary
from speclint.reports.full import describe
from speclint.reports.identity import Distinct
from speclint.reports.project import Project
from speclint.reports.text import visible


class JUnitCase(NamedTuple):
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
    suites: dict[str, list[JUnitCase]] = {}
    for case in _cases(report, context, project):
        suites.setdefault(case.file, []).append(case)
    if not suites:  # some readers of JUnit XML take a report without a case for a broken one
        totals = " ".join(summary.sentences(report, context))
        suites["speclint"] = [JUnitCase("speclint check", details=totals)]
    return document("speclint", suites)


def document(name: str, suites: Mapping[str, Sequence[JUnitCase]]) -> str:
    root = Element(
        "testsuites", _totals(name, [case for cases in suites.values() for case in cases])
    )
    for suite, cases in suites.items():
        distinct = Distinct("{} ({})")
        SubElement(root, "testsuite", _totals(suite, cases)).extend(
            [_element(case._replace(name=distinct(case.name)), suite) for case in cases]
        )
    indent(root)
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
    # A CI log would obey a bare `##[`, or a line that starts with `::`.
    text = re.sub(r"(?m)^( *):(?=:)", r"\1&#58;", text.replace("##", "#&#35;"))
    return text.encode("ascii", "xmlcharrefreplace").decode()


def _cases(report: Report, context: Context, project: Project) -> Iterator[JUnitCase]:
    def case_of(finding: Finding) -> JUnitCase:
        # No line in the name: a platform would take a moved finding for a new one.
        name = f"{finding.rule}: {finding.test.name}" if finding.test else finding.rule
        at = finding.location
        return JUnitCase(name, file=project.shown(at.path), line=at.line, kind=finding.rule)

    for path, message in report.problems:
        yield JUnitCase("not checked", "error", message, message, project.shown(path))
    for finding in report.findings:
        details = "\n".join(describe(finding, project))
        yield case_of(finding)._replace(outcome="failure", message=finding.message, details=details)
    for case in report.undecided if context.show_undecided else ():
        text = f"Undecided: {case.text} ({case.reason})"
        row = case_of(case.fault)._replace(message=text, details=text)
        yield row._replace(outcome="failure" if context.undecided_fails else "skipped")


def _totals(name: str, cases: Sequence[JUnitCase]) -> dict[str, str]:
    counts = Counter(case.outcome for case in cases)
    return {
        "name": _legal(name),
        "tests": str(len(cases)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }


def _element(case: JUnitCase, suite: str) -> Element:
    place = _attributes(classname=suite, name=case.name, file=case.file, line=case.line)
    element = Element("testcase", place, time=f"{case.seconds:.3f}")
    if case.outcome != "passed":
        outcome = _attributes(message=case.message, type=case.kind)
        SubElement(element, case.outcome, outcome).text = _legal(case.details)
    elif case.details:
        SubElement(element, "system-out").text = _legal(case.details)
    return element


def _attributes(**values: str | int) -> dict[str, str]:
    return {key: _legal(str(value)) for key, value in values.items() if value}


def _legal(text: str) -> str:
    """The text with its control characters spelt out, as XML cannot hold them. Line ends stay."""
    return "\n".join(map(visible, text.split("\n")))
