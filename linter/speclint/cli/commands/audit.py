"""`speclint audit`."""

import os
import sys
from datetime import datetime
from typing import Any

import click

from speclint.cli import output
from speclint.cli.judge_options import judge_options
from speclint.cli.options import (
    exit_zero_option,
    fail_on_option,
    file_options,
    quiet_option,
)
from speclint.commands.audit.run import AuditRequest, audit
from speclint.commands.audit.scope import check_folder, chosen_smells, every_smell
from speclint.commands.audit.workdir import WorkFolder, check_report_path, write_report
from speclint.config.options import Options
from speclint.config.root import find_root
from speclint.engine.assemble import fails
from speclint.judge.options import JudgeOptions
from speclint.model.audit import Audit
from speclint.reports import Context
from speclint.reports.audit import markdown
from speclint.reports.audit.json import as_json, as_sarif
from speclint.reports.text import plural, terminal

_CONTEXT_WINDOW = 200_000


def _complete_smells(_ctx: click.Context, _param: click.Parameter, typed: str) -> list[str]:
    earlier, comma, last = typed.rpartition(",")
    return [earlier + comma + slug for slug in (*every_smell(), "all") if slug.startswith(last)]


@click.command("audit")
@click.argument("folder", metavar="DIR")
@click.option(
    "--smells",
    multiple=True,
    metavar="SLUGS",
    shell_complete=_complete_smells,
    help="Exact slugs with commas between, or `all` or `everything`.  [default: all]",
)
@click.option("--workdir", metavar="DIR", help="Default: .speclint/audits/<date and time>.")
@click.option(
    "--output-format",
    type=click.Choice(["markdown", "json", "sarif"]),
    default="markdown",
    help="JSON and SARIF go to standard output, and audit.md is still written.",
)
@click.option(
    "-o", "--output-file", metavar="FILE", help="Write the report here, under a new name."
)
@click.option(
    "--judge-whole-files",
    is_flag=True,
    help="Send test files in other languages whole to a model, at a cost.",
)
@click.option(
    "--context-window",
    type=click.IntRange(min=1),
    default=_CONTEXT_WINDOW,
    show_default=True,
    metavar="TOKENS",
    help="The model's context window. Whole files fill at most 60% of it.",
)
@fail_on_option
@exit_zero_option
@quiet_option
@judge_options
@file_options
def command(folder: str, options: Options, judge: JudgeOptions, **flags: Any) -> None:
    """Report every test smell in a whole suite."""

    smells = chosen_smells(flags["smells"])
    check_folder(folder)
    if flags["output_file"] not in (None, "-"):
        check_report_path(flags["output_file"])
    root = find_root(folder)
    work = WorkFolder(root, flags["workdir"], datetime.now())
    window = flags["context_window"] if flags["judge_whole_files"] else None
    with output.progress(flags["quiet"], "Auditing") as progress:
        request = AuditRequest(folder, root, smells, options, judge, window)
        found, run = audit(request, work, progress)
    if not flags["quiet"]:
        output.note(run.notes)
    context = Context(run.root, os.getcwd(), catalog=lambda: run.catalog)
    _report(found, context, work.path, flags["output_format"], flags["output_file"], flags["quiet"])
    if found.shortfall:
        output.complain(f"audit incomplete: {found.shortfall}")
        sys.exit(2)
    failed = fails(found.report, flags["fail_on"] or run.settings.fail_on)
    sys.exit(int(failed and not flags["exit_zero"]))


def _report(
    found: Audit, context: Context, workdir: str, form: str, file: str | None, quiet: bool
) -> None:

    text = markdown.render(found, context)
    is_markdown = form == "markdown"
    chosen = file if is_markdown and file != "-" else None
    path = write_report(chosen or _shown(os.path.join(workdir, "audit.md")), text)
    lines = [f"Report: {path}"]
    if not is_markdown:
        text = (as_json if form == "json" else as_sarif)(found, context, path)
        if file not in (None, "-"):
            lines.append(f"{form.upper()}: {write_report(file, text)}")
    to_stdout = file == "-" or (not is_markdown and file is None)
    if to_stdout:
        output.emit(text)
    lines += [] if quiet else _coverage(found)
    if not (quiet and to_stdout):
        print(*map(terminal, lines), sep="\n", file=sys.stderr if to_stdout else sys.stdout)


def _coverage(found: Audit) -> list[str]:

    findings = sum(finding.rule in found.smells for finding in found.report.findings)
    tests = plural(found.manifest.summarised, "test")
    totals = f"{plural(findings, 'finding')} and {len(found.report.doubts):,} undecided in {tests}"
    if found.not_assessed:
        names = [problem.path for problem in found.not_assessed]
        more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
        totals += f"; not assessed, or not in full: {', '.join(names[:3])}{more}"
    partial = " (audit incomplete)" if found.shortfall else ""
    lines = [f"Smells covered: {', '.join(found.covered) or 'none'}"]
    if found.report.unassessed:
        lines.append(f"Smells not assessed without `--judge`: {', '.join(found.report.unassessed)}")
    return [*lines, f"{totals}{partial}."]


def _shown(path: str) -> str:
    here = os.getcwd() + os.sep
    return path.removeprefix(here)
