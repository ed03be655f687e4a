"""Each finding with its source, its related places and the next step."""

from collections.abc import Sequence

from speclint.model.results import Finding, Report
from speclint.reports import Context, console
from speclint.reports.excerpt import Mark, excerpt, last_line
from speclint.reports.habits import habits
from speclint.reports.project import Project
from speclint.reports.text import paint, plural, terminal

_MAX_RELATED = 5


def render(report: Report, context: Context) -> str:
    project = Project(context)
    if context.statistics:
        return console.page([console.statistics(report)], report, context, project)
    blocks = [_habit(group, project, context.colour) for group in habits(report.findings)]
    if context.show_undecided:
        for case in report.undecided:
            asked = case.fault._replace(message=case.text, label="")
            block = _located(asked, "undecided", project, context.colour)
            blocks.append([*block, _footer("reason", case.reason, context.colour)])
    return console.page(blocks, report, context, project)


def _habit(findings: Sequence[Finding], project: Project, colour: bool) -> list[str]:
    """The first finding in full, and a line for each of the others."""
    first, *others = findings
    lines = describe(first, project, colour)
    if others:
        lines.append(_footer("also", f"in {plural(len(others), 'more place')}", colour))
    for other in others:
        at = other.location
        text = other.message if other.message != first.message else project.code(at)
        lines.append(terminal(f"  {project.shown(at.path)}:{at.line}:{at.column}: {text}".rstrip()))
    return lines


def describe(finding: Finding, project: Project, colour: bool = False) -> list[str]:
    """The lines that show one finding."""
    lines = _located(finding, finding.severity, project, colour)
    if finding.decided_by == "judge":
        lines.append(_footer("note", "decided by the judge", colour))
    if finding.help:
        lines.append(_footer("help", finding.help, colour))
    if fix := finding.fix:
        flags = "--fix" if fix.safe else "--fix --unsafe-fixes"
        lines.append(_footer("fix", f"{fix.title} (`{flags}`)", colour))
    return lines


def _located(finding: Finding, level: str, project: Project, colour: bool) -> list[str]:
    at = finding.location
    files = {at.path: [Mark(at, finding.label, console.STYLES[level], primary=True)]}
    for note in finding.related[:_MAX_RELATED]:
        files.setdefault(note.location.path, []).append(Mark(note.location, note.message, "blue"))
    deepest = max(last_line(mark.location) for marks in files.values() for mark in marks)
    gutter = len(str(deepest + 1))
    message = paint(terminal(finding.message), "bold", colour)
    lines = [f"{console.tag(level, finding.rule, colour)}: {message}"]
    for path, marks in files.items():
        first, source = marks[0].location, project.lines(path)
        place = f"{terminal(project.shown(path))}:{first.line}:{first.column}"
        arrow = paint("-->" if path == at.path else ":::", "blue", colour)
        lines.append(f"{'':{gutter}}{arrow} {place}")
        if present := [mark for mark in marks if 0 < mark.location.line <= len(source)]:
            lines += excerpt(source, present, gutter, colour)
    if (more := len(finding.related) - _MAX_RELATED) > 0:
        lines.append(_footer("note", f"and {plural(more, 'more related place')}", colour))
    if finding.test:
        lines.append(_footer("test", finding.test.name, colour))
    if finding.affects:
        test, others = finding.affects[0], len(finding.affects) - 1
        text = f"{test.name} ({project.shown(test.path)}:{test.line})"
        text += f" and {plural(others, 'other test')}" if others else ""
        lines.append(_footer("affects", text, colour))
    return lines


def _footer(name: str, text: str, colour: bool) -> str:
    return f"{paint(name, 'cyan' if name == 'help' else 'bold', colour)}: {terminal(text)}"
