"""`speclint judge`."""

import sys
from collections.abc import Sequence
from typing import BinaryIO

import click

from speclint.cli import output
from speclint.cli.judge_options import model_options
from speclint.cli.options import engine_options, file_options, output_options, paths_argument
from speclint.commands.judge import calibration, verdicts
from speclint.commands.judge.gathering import COMMANDS
from speclint.config.options import Options
from speclint.config.root import find_root
from speclint.fs.git import changes_since
from speclint.judge.gathering import QuestionScope
from speclint.judge.options import JudgeOptions
from speclint.reports.calibration import as_json, as_text

_since_option = click.option(
    "--since", metavar="REF", help="Only the questions on what changed since this git ref."
)
_spec_option = click.option(
    "--spec", default="", metavar="FILE", help="The test spec that `skill spec --spec` was given."
)


@click.group("judge")
def command() -> None:
    """Answer open questions elsewhere, tidy the verdict file, or test a model."""


@command.command("export")
@paths_argument
@click.option(
    "--for",
    "commands",
    type=click.Choice([*COMMANDS, "all"]),
    multiple=True,
    default=["check"],
    help="The command whose questions are wanted. Repeatable.  [default: check]",
)
@click.option(
    "--judge-whole-files", "whole_files", is_flag=True, help="As for `audit`; implies --for audit."
)
@_spec_option
@_since_option
@click.option("--packed", is_flag=True, help="Write each text once, and name it by an id.")
@click.option("--no-verdicts", is_flag=True, help="Export answered questions too.")
@engine_options
def export(
    paths: tuple[str, ...],
    commands: tuple[str, ...],
    whole_files: bool,
    spec: str,
    since: str | None,
    packed: bool,
    no_verdicts: bool,
    options: Options,
) -> None:
    """Print the open questions as JSON Lines, each with all that is needed to answer it."""
    chosen = {*commands, "audit" if whole_files else "", "skill" if spec else ""}
    wanted = [name for name in COMMANDS if chosen & {name, "all"}]
    scope = _scope(paths or ["."], options, since)._replace(whole_files=whole_files, spec=spec)
    sys.exit(0 if verdicts.export(wanted, scope, no_verdicts, packed) else 2)


@command.command("import")
@click.argument("file", type=click.File("rb"), default="-")
@paths_argument
@click.option("--by", default="import", metavar="NAME", help="Who gave the answers.")
@_spec_option
@_since_option
@engine_options
def import_(
    file: BinaryIO, paths: tuple[str, ...], by: str, spec: str, since: str | None, options: Options
) -> None:
    """Check the answers in FILE, or on standard input, and add them to the verdict file.

    Their questions are looked for under each PATH, or else in the whole project.
    """
    if file.isatty():
        raise click.UsageError("give a file of answers, or pipe them in")
    name = file.name if isinstance(file.name, str) else "<stdin>"
    scope = _scope(paths, options, since)._replace(spec=spec)
    sys.exit(0 if verdicts.import_answers(file.read(), name, scope, by) else 2)


@command.command("prune")
@click.option("--dry-run", is_flag=True, help="Print what would be dropped, and change nothing.")
@file_options
def prune(dry_run: bool, options: Options) -> None:
    """Drop the answers that no rule or command would ask for, anywhere in the project."""
    verdicts.prune(_scope((), options)._replace(everything=True, whole_files=True), dry_run)


@command.command("calibrate")
@output_options("text", "json")
@model_options
@engine_options
def calibrate(
    output_format: str, output_file: str | None, judge: JudgeOptions, options: Options
) -> None:
    """Put examples with known answers to a model, and print how often it agrees."""
    done = calibration.calibrate(find_root(), options, judge)
    if done.samples:
        render = as_json if output_format == "json" else as_text
        output.emit(render(done), output_file)
    sys.exit(2 if done.failed else 0)


def _scope(paths: Sequence[str], options: Options, since: str | None = None) -> QuestionScope:
    root = find_root(paths[0] if paths else ".")
    changes = None if since is None else changes_since(since, root)
    return QuestionScope(root, paths or [root], options, changes=changes)
