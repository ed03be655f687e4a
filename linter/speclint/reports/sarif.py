"""SARIF 2.1.0, within what GitHub code scanning and the VS Code viewer accept."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from speclint.fixes.edits import Resolver
from speclint.model.results import Finding, Note, Report, Undecided
from speclint.model.source import Location
from speclint.reports import Context, summary
from speclint.reports.identity import Distinct
from speclint.reports.json import Json, dumps
from speclint.reports.manual import Manual, manuals
from speclint.reports.project import Project
from speclint.reports.text import plural, visible
from speclint.version import __version__

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
MAX_RESULTS = 5_000  # GitHub keeps no more, and would drop the rest without a word
_MAX_RELATED = 100
_MAX_DESCRIPTION = 1024
_ROOT = "%SRCROOT%"


def render(report: Report, context: Context) -> str:
    return dumps(log(report, context))


def log(report: Report, context: Context) -> Json:
    cases: list[Finding | Undecided] = [*report.findings]
    cases += report.undecided if context.show_undecided else ()
    notices: list[dict[str, object]] = []
    if len(cases) > MAX_RESULTS:
        left_out = plural(len(cases) - MAX_RESULTS, "less severe result")
        notices.append(
            {"level": "warning", "message": _message(f"This log leaves out {left_out}.")}
        )
        cases = [*summary.worst_first(report.findings), *cases[len(report.findings) :]]
        del cases[MAX_RESULTS:]
    slugs = sorted({(case.fault if isinstance(case, Undecided) else case).rule for case in cases})
    writer = _ResultWriter(Project(context), slugs)
    notices += [
        {
            "level": "error",
            "message": _message(f"{path} was not checked: {message}"),
            "locations": [{"physicalLocation": {"artifactLocation": writer.artifact(path)}}],
        }
        for path, message in report.problems
    ]
    driver = {
        "name": "speclint",
        "version": __version__,
        "rules": [_rule(manual) for manual in manuals(slugs, context.catalog)],
    }
    run = {
        "tool": {"driver": driver},
        # GitHub refuses the whole log if this is false, so an unread file is only a notification.
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "originalUriBaseIds": {_ROOT: {"uri": Path(context.root).as_uri().rstrip("/") + "/"}},
        # The VS Code viewer takes columns for UTF-16 whatever this says.
        "columnKind": "utf16CodeUnits",
        "results": [
            writer.undecided(case) if isinstance(case, Undecided) else writer.finding(case)
            for case in cases
        ],
        "properties": {**report.summary._asdict(), "undecided": len(report.undecided)},
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


class _ResultWriter:
    def __init__(self, project: Project, slugs: Sequence[str]) -> None:
        self._project = project
        self._indexes = {slug: index for index, slug in enumerate(slugs)}
        self._resolver = Resolver(project.view)
        self._distinct = Distinct()

    def finding(self, finding: Finding) -> Json:
        result = self._result(finding, f"{_sentence(finding.message)} {_sentence(finding.help)}")
        result["level"] = finding.severity
        result["properties"]["decidedBy"] = finding.decided_by
        if finding.fix and (changes := self._changes(finding)):
            fix = {"description": _message(finding.fix.title), "artifactChanges": changes}
            result["fixes"] = [{**fix, "properties": {"safe": finding.fix.safe}}]
        return result

    def undecided(self, case: Undecided) -> Json:
        result = self._result(case.fault, f"Undecided: {case.text}")
        result["properties"]["reason"] = case.reason
        return {**result, "kind": "open", "level": "none"}

    def artifact(self, path: str) -> Json:
        real = self._project.view.real(path)
        inside = path if real.startswith("../") else real
        return {"uri": quote(os.fsencode(inside)), "uriBaseId": _ROOT}

    def _result(self, finding: Finding, text: str) -> Json:
        at = finding.location
        lines = self._project.lines(at.path)
        if at.line < at.end_line <= len(lines):
            # A pull request shows an alert only if all of its lines are in the diff.
            at = at._replace(end_line=at.line, end_column=len(lines[at.line - 1]) + 1)
        result: Json = {
            "ruleId": finding.rule,
            "ruleIndex": self._indexes[finding.rule],
            "message": _message(text.strip()),
            "locations": [self._location(at)],
            # GitHub computes `primaryLocationLineHash` itself, and warns of any other value.
            "partialFingerprints": {"speclint/v1": self._distinct(finding.fingerprint)},
            "properties": {"test": finding.test.name} if finding.test else {},
        }
        affected = [
            Note(Location(path, line, 1, line, 1), f"affects {name}")
            for path, line, name in finding.affects
        ]
        if notes := [*finding.related, *affected][:_MAX_RELATED]:
            result["relatedLocations"] = [
                {"id": number, **self._location(place), "message": _message(note or "related")}
                for number, (place, note) in enumerate(notes, 1)
            ]
        return result

    def _changes(self, finding: Finding) -> list[Json]:
        files: dict[str, list[Json]] = {}
        for at, text in sorted(self._resolver.possible_edits(finding.fix)):
            if "\n" in text and self._project.uses_crlf(at.path):
                text = text.replace("\n", "\r\n")
            replacement = {"deletedRegion": self._region(at), "insertedContent": {"text": text}}
            files.setdefault(at.path, []).append(replacement)
        return [
            {"artifactLocation": self.artifact(path), "replacements": replacements}
            for path, replacements in files.items()
        ]

    def _location(self, at: Location) -> Json:
        physical = {"artifactLocation": self.artifact(at.path), "region": self._region(at)}
        return {"physicalLocation": physical}

    def _region(self, at: Location) -> Json:
        lines = self._project.lines(at.path)

        def column(line: int, points: int) -> int:
            before = lines[line - 1][: points - 1] if line <= len(lines) else ""
            return points + sum(char > "\uffff" for char in before)

        return {
            "startLine": at.line,
            "startColumn": column(at.line, at.column),
            "endLine": at.end_line,
            "endColumn": column(at.end_line, at.end_column),
        }


def _rule(manual: Manual) -> Json:
    return {
        "id": manual.slug,
        "name": manual.slug.title().replace("-", ""),
        "shortDescription": {"text": _cut(manual.summary)},
        "fullDescription": {"text": _cut(manual.description)},
        "help": {"text": manual.page, "markdown": manual.page},
        "defaultConfiguration": {"level": manual.severity},
        "properties": {"tags": [manual.pack], "precision": "high" if manual.default else "medium"},
    }


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_DESCRIPTION else f"{text[: _MAX_DESCRIPTION - 1]}…"


def _sentence(text: str) -> str:
    return text if not text or text.endswith((".", "?", "!")) else f"{text}."


def _message(text: str) -> Json:
    """SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    text = visible(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}
