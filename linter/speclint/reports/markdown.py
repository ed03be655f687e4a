"""For a pull request or a job summary."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from speclint.model.results import Report
from speclint.reports import Context, summary
from speclint.reports.habits import habits
from speclint.reports.project import Project
from speclint.reports.text import markdown, markdown_code, plural

MAX_BYTES = 1 << 20  # GitHub refuses a larger job summary


def render(report: Report, context: Context) -> str:
    totals = [] if context.quiet else summary.totals(report, context)
    head = "## speclint\n" + _paragraphs(totals)
    tail = "" if context.quiet else _paragraphs(summary.undecided(report, context))
    rows = list(_rows(report, context))
    body = "".join(rows)
    room = MAX_BYTES - len((head + tail).encode())
    if len(body.encode()) > room:
        room -= len(_cut_note(len(rows)))
        kept = 0
        while (room := room - len(rows[kept].encode())) >= 0:
            kept += 1
        body = "".join(rows[:kept]) + _cut_note(len(rows) - kept)
    return head + body + tail


def _rows(report: Report, context: Context) -> Iterator[str]:
    """A table's heading comes with its first row, so a cut leaves no empty table."""
    project = Project(context)

    def path(name: str) -> str:
        return markdown_code(project.shown(name))

    problems = [(path(problem.path), markdown(problem.message)) for problem in report.problems]
    yield from _table("Not checked", ("File", "Why"), problems)
    if context.statistics:
        counts = [(markdown_code(n.rule), *map(str, n[1:])) for n in summary.by_rule(report)]
        yield from _table("By rule", ("Rule", "Findings", "Fixable", "Undecided"), counts)
        return
    by_path = sorted(report.findings, key=lambda finding: finding.location.path)
    for name, findings in groupby(by_path, lambda finding: finding.location.path):
        found = [
            (
                ", ".join(str(finding.location.line) for finding in habit),
                habit[0].severity,
                markdown_code(habit[0].rule),
                markdown(habit[0].message)
                + f" ({len(habit) - 1:,} more like it)" * (len(habit) > 1),
                markdown(habit[0].help),
            )
            for habit in habits(list(findings))
        ]
        yield from _table(path(name), ("Line", "Severity", "Rule", "Message", "Next step"), found)
    if context.show_undecided:
        asked = [
            (
                path(case.fault.location.path),
                str(case.fault.location.line),
                markdown_code(case.fault.rule),
                markdown(case.text),
                markdown(case.reason),
            )
            for case in report.undecided
        ]
        yield from _table("Undecided", ("File", "Line", "Rule", "Question", "Reason"), asked)


def _table(title: str, columns: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    heading = f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}\n"
    for row in rows:
        yield f"{heading}| {' | '.join(row)} |\n"
        heading = ""


def _paragraphs(lines: list[str]) -> str:
    return "".join(f"\n{line}\n" for line in lines)


def _cut_note(rows: int) -> str:
    left_out = plural(rows, "more row")
    return f"\n**This report is cut at 1 MiB.** Run `speclint check` to see {left_out}.\n"
