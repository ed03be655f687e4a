"""One line for each finding."""

from speclint.model.results import Finding, Report
from speclint.reports import Context, console
from speclint.reports.project import Project
from speclint.reports.text import paint, terminal


def render(report: Report, context: Context) -> str:
    project = Project(context)
    if context.statistics:
        return console.page([console.statistics(report)], report, context, project)

    def line(finding: Finding, level: str, text: str) -> str:
        at = finding.location
        path = paint(terminal(project.shown(at.path)), "bold", context.colour)
        tag = console.tag(level, finding.rule, context.colour)
        return f"{path}:{at.line}:{at.column}: {tag} {terminal(text)}"

    lines = [line(finding, finding.severity, finding.message) for finding in report.findings]
    if context.show_undecided:
        lines += [
            line(case.fault, "undecided", f"{case.text} ({case.reason})")
            for case in report.undecided
        ]
    return console.page([lines], report, context, project)
