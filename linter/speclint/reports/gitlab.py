"""A GitLab Code Quality report."""

from hashlib import sha256

from speclint.model.results import Finding, Report
from speclint.reports import Context
from speclint.reports.excerpt import last_line
from speclint.reports.identity import Distinct
from speclint.reports.json import Json, dumps
from speclint.reports.text import visible

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(report: Report, context: Context) -> str:
    """Paths are from the root, as GitLab requires."""
    items: list[Json] = [
        {
            "description": visible(f"Not checked: {problem.message}"),
            "check_name": "not-checked",
            "fingerprint": sha256(ascii(problem.path).encode()).hexdigest()[:20],
            "severity": "critical",
            "location": {"path": problem.path, "lines": {"begin": 1, "end": 1}},
        }
        for problem in report.problems
    ]
    items += [
        _item(finding, _SEVERITIES[finding.severity], finding.message)
        for finding in report.findings
    ]
    if context.show_undecided:
        items += [_item(case.fault, "info", f"Undecided: {case.text}") for case in report.undecided]
    distinct = Distinct()
    return dumps([{**item, "fingerprint": distinct(item["fingerprint"])} for item in items])


def _item(finding: Finding, severity: str, text: str) -> Json:
    at = finding.location
    return {
        "description": visible(text),
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": severity,
        "location": {"path": at.path, "lines": {"begin": at.line, "end": last_line(at)}},
    }
