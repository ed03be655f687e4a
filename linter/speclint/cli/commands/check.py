"""`speclint check`."""

import os
import sys
from typing import Any

import click

from speclint.cli import output
from speclint.cli.options import engine_options, output_options, paths_argument
from speclint.engine.options import Options
from speclint.reports import FORMATS, Context, render


@click.command("check")
@paths_argument
@output_options(*FORMATS)
@click.option("--show-undecided", is_flag=True)
@click.option("--exit-zero", is_flag=True)
@engine_options
def command(paths: tuple[str, ...], options: Options, **flags: Any) -> None:
    """Lint tests and skills."""
    from speclint.engine.assemble import assemble, fails
    from speclint.engine.run import run

    done = run(paths, options)
    output.note(done.notes)
    report = assemble(done.results)
    context = Context(done.root, os.getcwd(), show_undecided=flags["show_undecided"])
    output.emit(render(flags["output_format"], report, context), flags["output_file"])
    failed = fails(report.findings, done.settings.fail_on) and not flags["exit_zero"]
    sys.exit(2 if report.problems else int(failed))
