"""What the two formats for people at a terminal share."""

from speclint.model.results import Report
from speclint.reports import Context, summary
from speclint.reports.project import Project
from speclint.reports.text import paint, terminal

STYLES = {"error": "red", "warning": "yellow", "note": "cyan", "undecided": "blue"}


def tag(level: str, rule: str, colour: bool) -> str:
    return paint(f"{level}[{terminal(rule)}]", STYLES[level], colour)


def problems(report: Report, project: Project, colour: bool) -> list[str]:
    return [
        f"{paint(terminal(project.shown(problem.path)), 'bold', colour)}: "
        f"{paint('not checked', 'red', colour)}: {terminal(problem.message)}"
        for problem in report.problems
    ]


def statistics(report: Report) -> list[str]:
    counts = summary.by_rule(report)
    if not counts:
        return []
    rows = [
        f"{n.findings:>8}  {n.fixable:>7}  {n.undecided:>9}  {terminal(n.rule)}" for n in counts
    ]
    return ["findings  fixable  undecided  rule", *rows]


def page(blocks: list[list[str]], report: Report, context: Context, project: Project) -> str:
    """Blocks of lines with a blank line between them, then the problems and the totals."""
    blocks = [*blocks, problems(report, project, context.colour)]
    if not context.quiet:
        blocks.append(summary.sentences(report, context))
    elif context.undecided_fails:
        blocks.append(summary.undecided(report, context))
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks if block)
