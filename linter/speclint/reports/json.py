"""The JSON contract: keys may be added, and none is removed or renamed."""

import json
from typing import Any

from speclint.model.results import Finding, Problem, ProposedFix, Report, Undecided
from speclint.model.source import Location
from speclint.reports import Context, summary
from speclint.reports.habits import habits
from speclint.reports.project import Project

VERSION = 1
Json = dict[str, Any]


def render(report: Report, context: Context) -> str:
    project = Project(context)
    habit_of = {
        finding.fingerprint: habit[0].fingerprint if len(habit) > 1 else None
        for habit in habits(report.findings)
        for finding in habit
    }
    document = {
        "version": VERSION,
        "findings": [
            {**finding_json(finding, project), "habit": habit_of[finding.fingerprint]}
            for finding in report.findings
        ],
        "undecided": [undecided_json(case, project) for case in report.undecided],
        "problems": [problem_json(problem, project) for problem in report.problems],
        "passed_over": [group._asdict() for group in report.passed_over],
        "summary": {**report.summary._asdict(), "fixed": context.fixed},
    }
    if context.statistics:
        document["statistics"] = [count._asdict() for count in summary.by_rule(report)]
    return dumps(document)


def dumps(document: object) -> str:
    """ASCII only, so it suits any stream. A CI log would obey a bare `##[`."""
    text = json.dumps(document, indent=2)
    return text.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b") + "\n"


def finding_json(finding: Finding, project: Project) -> Json:
    return {
        "rule": finding.rule,
        "kind": finding.kind,
        "severity": finding.severity,
        **_place(finding.location, project),
        "test": _test(finding),
        "message": finding.message,
        "help": finding.help,
        "decided_by": finding.decided_by,
        "fingerprint": finding.fingerprint,
        "related": [
            {**_place(note.location, project), "message": note.message} for note in finding.related
        ],
        "affects": _affects(finding, project),
        "fix": _fix(finding.fix, project) if finding.fix else None,
    }


def undecided_json(case: Undecided, project: Project) -> Json:
    return {
        "rule": case.fault.rule,
        "kind": case.fault.kind,
        **_place(case.fault.location, project),
        "test": _test(case.fault),
        "question": case.text,
        "reason": case.reason,
        "asked_of_every_test": case.is_reading,
        "affects": _affects(case.fault, project),
    }


def problem_json(problem: Problem, project: Project) -> Json:
    return {"path": project.shown(problem.path), "message": problem.message}


def _place(location: Location, project: Project) -> Json:
    return {**location._asdict(), "path": project.shown(location.path)}


def _test(finding: Finding) -> Json | None:
    return {"name": finding.test.name, "line": finding.test.line} if finding.test else None


def _affects(finding: Finding, project: Project) -> list[Json]:
    places = dict.fromkeys((test.path, test.line) for test in finding.affects)
    return [{"path": project.shown(path), "line": line} for path, line in places]


def _fix(fix: ProposedFix, project: Project) -> Json:
    # Working out a Python rewrite needs libcst, which a plain check must not pay for.
    edits = [{**_place(edit.location, project), "text": edit.text} for edit in fix.edits]
    return {"title": fix.title, "safe": fix.safe, "edits": None if fix.rewrite else edits}
