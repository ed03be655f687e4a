"""Findings as an editor shows them."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from speclint.config.catalog import Catalog
from speclint.model.results import Finding, Note, Report
from speclint.model.source import Location
from speclint.reports.manual import manual
from speclint.reports.text import markdown_code, visible
from speclint.server.positions import Positions

SOURCE = "speclint"
_MAX_AFFECTED = 20
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class Shown(NamedTuple):
    uri: str
    diagnostic: types.Diagnostic
    finding: Finding | None  # none for a file that could not be checked


def is_half_typed(report: Report) -> bool:
    return any(finding.is_damage for finding in report.findings)


def calmed(report: Report, known: frozenset[str] | None) -> Report:
    """One syntax error, and only the findings that were `known` while the file still parsed."""
    first = next(finding for finding in report.findings if finding.is_damage)
    others = (
        finding
        for finding in report.findings
        if not finding.is_damage and (known is None or finding.fingerprint in known)
    )
    return report._replace(findings=(first, *others), undecided=())


def shown(report: Report, positions: Positions, show_undecided: bool) -> Iterator[Shown]:
    def show(finding: Finding, severity: types.DiagnosticSeverity, *lines: str) -> Shown:
        diagnostic = types.Diagnostic(
            range=positions.range(finding.location),
            message="\n".join(visible(line) for line in lines if line),
            severity=severity,
            code=finding.rule,
            source=SOURCE,
            related_information=list(_related(finding, positions)) or None,
        )
        return Shown(positions.uri(finding.location.path), diagnostic, finding)

    for path, message in report.problems:
        top = positions.range(Location(path, 1, 1, 1, 1))
        text = visible(f"speclint could not check this file: {message}")
        diagnostic = types.Diagnostic(top, text, _SEVERITIES["warning"], source=SOURCE)
        yield Shown(positions.uri(path), diagnostic, None)
    for finding in report.findings:
        remedy = finding.help and f"help: {finding.help}"
        yield show(finding, _SEVERITIES[finding.severity], finding.message, remedy)
    for case in report.undecided if show_undecided else ():
        asked = case.fault._replace(fix=None)
        yield show(asked, types.DiagnosticSeverity.Hint, f"Undecided: {case.text}")


def manual_page(slug: str, catalog: Catalog) -> str:
    return f"# {markdown_code(slug)}\n\n{manual(slug, catalog).page}"


def _related(
    finding: Finding, positions: Positions
) -> Iterator[types.DiagnosticRelatedInformation]:
    affected = [
        Note(Location(path, line, 1, line, 1), f"affects {name}")
        for path, line, name in finding.affects[:_MAX_AFFECTED]
    ]
    for at, message in (*finding.related, *affected):
        place = types.Location(positions.uri(at.path), positions.range(at))
        yield types.DiagnosticRelatedInformation(place, visible(message))
