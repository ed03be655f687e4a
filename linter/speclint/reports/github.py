"""GitHub Actions workflow commands, which become annotations."""

from speclint.model.results import Finding, Report
from speclint.reports import Context, summary
from speclint.reports.excerpt import last_line
from speclint.reports.project import Project
from speclint.reports.text import visible

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(report: Report, context: Context) -> str:
    """Paths are from the root, which is how GitHub finds a file from any working directory."""
    project = Project(context)
    lines = [
        _command("error", {"file": path, "title": "speclint"}, [f"{path}: not checked: {message}"])
        for path, message in report.problems
    ]
    # GitHub shows only the first few annotations of a step.
    for finding in summary.worst_first(report.findings):
        text = [f"{_place(finding, project)}: {finding.message}"]
        text += [f"{project.shown(at.path)}:{at.line}: {note}" for at, note in finding.related]
        text += [f"help: {finding.help}"] if finding.help else []
        lines.append(_command(_COMMANDS[finding.severity], _properties(finding), text))
    if context.show_undecided:
        for case in report.undecided:
            text = [f"{_place(case.fault, project)}: undecided: {case.text}"]
            level = "warning" if context.undecided_fails else "notice"
            lines.append(_command(level, _properties(case.fault), text))
    if not context.quiet:
        lines += summary.sentences(report, context)
    return "".join(f"{line}\n" for line in lines)


def _place(finding: Finding, project: Project) -> str:
    """The log shows a command's text without its properties, so the text repeats the place."""
    at = finding.location
    return f"{project.shown(at.path)}:{at.line}:{at.column}"


def _properties(finding: Finding) -> dict[str, object]:
    at = finding.location
    properties: dict[str, object] = {"file": at.path, "line": at.line, "endLine": last_line(at)}
    if at.line == at.end_line:
        properties |= {"col": at.column, "endColumn": at.end_column}
    return {**properties, "title": f"speclint ({finding.rule})"}


def _command(name: str, properties: dict[str, object], lines: list[str]) -> str:
    pairs = (
        f"{key}={_encode(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{name} {','.join(pairs)}::{_encode(chr(10).join(map(visible, lines)))}"


def _encode(text: str) -> str:
    lines = text.replace("%", "%25").replace("\r", "%0D").split("\n")
    return "%0A".join(map(visible, lines))
