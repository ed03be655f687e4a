"""An audit as JSON or SARIF: the output of `check`, with what only an audit knows beside it."""

import json
from typing import Any

from speclint.model.audit import Audit
from speclint.reports import Context, render
from speclint.reports.json import dumps, problem_json
from speclint.reports.project import Project
from speclint.reports.sarif import log


def as_json(audit: Audit, context: Context, report_path: str) -> str:
    document = json.loads(render("json", audit.report, context))
    return dumps({**document, "audit": _details(audit, Project(context), report_path)})


def as_sarif(audit: Audit, context: Context, report_path: str) -> str:
    document, project = log(audit.report, context), Project(context)
    [run] = document["runs"]
    [invocation] = run["invocations"]
    run["properties"]["audit"] = _details(audit, project, report_path)
    notices = [
        ("warning", f"{project.shown(path)}: not assessed, since {reason}")
        for path, reason in audit.not_assessed
    ]
    if audit.shortfall:
        notices.append(("error", f"audit incomplete: {audit.shortfall}"))
    invocation["toolExecutionNotifications"] += [
        {"level": level, "message": {"text": text.replace("[", r"\[").replace("]", r"\]")}}
        for level, text in notices
    ]
    return dumps(document)


def _details(audit: Audit, project: Project, report_path: str) -> dict[str, Any]:
    manifest, changes, whole = audit.manifest, audit.changes, audit.whole_files
    return {
        "report": report_path,
        "folder": project.shown(audit.folder),
        "complete": not audit.shortfall,
        "shortfall": f"audit incomplete: {audit.shortfall}" if audit.shortfall else None,
        "smells": audit.covered,
        "smells_not_assessed": dict(audit.not_run),
        "manifest": manifest.totals(),
        "gate": {
            "passed": manifest.passes_gate,
            "tests": manifest.tests,
            "summarised": manifest.summarised,
        },
        "batches": len(audit.batches),
        "decided": audit.decided._asdict(),
        "not_assessed": [problem_json(problem, project) for problem in audit.not_assessed],
        "whole_files": whole
        and {
            "assessed": [project.shown(path) for path in whole.assessed],
            "batches": whole.batches,
            "bound_by": whole.bound_by,
        },
        "changes": changes
        and {
            "since": changes.since,
            "new": [seen.fingerprint for seen in changes.new],
            "fixed": [seen.fingerprint for seen in changes.fixed],
        },
    }
