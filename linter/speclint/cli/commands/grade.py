"""`speclint grade`."""

import sys
from typing import TYPE_CHECKING

import click

from speclint.cli import output
from speclint.cli.judge_options import judge_options
from speclint.cli.options import exit_zero_option, file_options, output_options, quiet_option
from speclint.config.options import Options
from speclint.judge.options import JudgeOptions

if TYPE_CHECKING:
    from speclint.commands.grade.session import Graded


@click.command("grade")
@click.argument("specs", nargs=-1, required=True, metavar="FILE[:LINE]...", type=click.Path())
@output_options("markdown", "json", "sarif")
@click.option(
    "--output-dir",
    metavar="DIR",
    help="Write the folders of reports here.  [default: tmp/grade-reports; none for JSON or SARIF]",
)
@click.option("--ignore", "ignored", multiple=True, metavar="RULES", help="Count these as n/a.")
@quiet_option
@exit_zero_option
@file_options
@judge_options
def command(
    specs: tuple[str, ...],
    output_format: str,
    output_file: str | None,
    output_dir: str | None,
    ignored: tuple[str, ...],
    quiet: bool,
    exit_zero: bool,
    options: Options,
    judge: JudgeOptions,
) -> None:
    """Grade every example of Rails request specs."""
    from speclint.commands.grade.selection import parse
    from speclint.commands.grade.session import grade
    from speclint.reports.project import Project

    wanted = [parse(spec) for spec in specs]
    options = options._replace(ignore=tuple(" ".join(ignored).replace(",", " ").split()))
    write = output_format == "markdown" or output_dir is not None
    with output.progress(quiet, "Grading") as progress:
        graded = grade(wanted, options, judge, output_dir, write, progress)
    whole = len(wanted) == 1 and wanted[0].line is not None
    if graded.specs:
        output.emit(_render(output_format, graded, whole), output_file)
    project = Project(graded.context)
    problems = [result for result in graded.run.results if result.problem]
    for result in problems:
        output.complain(f"{project.shown(result.path)}: not graded: {result.problem}")
    for path, line in graded.damage:
        output.complain(f"{project.shown(path)}:{line}: speclint could not parse this")
    failed = any(row.result == "fail" for spec in graded.specs for row in spec.grades)
    sys.exit(
        2
        if problems or graded.judge_failed
        else int((failed or bool(graded.damage)) and not exit_zero)
    )


def _render(output_format: str, graded: "Graded", whole: bool) -> str:
    from speclint.reports import grade_summary, render
    from speclint.reports.grade_report import report
    from speclint.reports.project import Project

    project, specs = Project(graded.context), graded.specs
    grades = [grade for spec in specs for grade in spec.grades]
    if output_format == "json":
        return grade_summary.as_json(grades, project)
    if output_format == "sarif":
        from speclint.engine.assemble import assemble

        return render("sarif", assemble(graded.results), graded.context)
    alone = len(specs) == 1
    parts = [
        grade_summary.summary(spec, graded.folders[spec.path], project, suite_wide=False)
        if spec.suite_wide and not alone
        else graded.summaries[spec.path]
        for spec in specs
    ]
    if not alone:
        parts += [grade_summary.outside_examples(specs, project), grade_summary.total(specs)]
    parts.append(grade_summary.house_style(grades))
    parts += [report(grade, project) for grade in grades] if whole else []
    return "\n".join(filter(None, parts))
