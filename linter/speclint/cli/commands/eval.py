"""`speclint eval`."""

import sys
from typing import Any

import click

from speclint.cli import output
from speclint.cli.judge_options import model_options
from speclint.cli.options import exit_zero_option, file_options, output_options
from speclint.config.options import Options
from speclint.judge.options import JudgeOptions


@click.command("eval")
@click.argument("targets", nargs=-1, metavar="TARGET...")
@click.option(
    "--all",
    "every_skill",
    is_flag=True,
    help="Run every skill that has an eval file, below the TARGET folders or the working one.",
)
@click.option(
    "--mode",
    type=click.Choice(["full", "fast"]),
    default="full",
    show_default=True,
    help="Full calls a model. Fast calls none, and guesses activation from keywords.",
)
@click.option(
    "--case", "cases", multiple=True, metavar="ID", help="Run only this case; repeatable."
)
@click.option(
    "--eval-file",
    "eval_files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Run this file's cases in place of the skill's own; repeatable.",
)
@click.option(
    "--executor-command",
    metavar="COMMAND",
    help="Execute cases with your own agent: a shell command, given the task on standard input.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1, 100),
    default=1,
    metavar="N",
    help="Run each case N times, and mark the flaky ones.",
)
@click.option("--without-skill", is_flag=True, help="Also execute each case with no skill.")
@click.option(
    "--compare",
    type=click.Path(exists=True, readable=False),
    metavar="SIDECAR",
    help="Compare with this run, and not with the latest one.",
)
@click.option(
    "--output-dir",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Write reports and sidecars here.  [default: .speclint/evals]",
)
@click.option("--no-write", is_flag=True, help="Leave the skill's folder untouched.")
@click.option("--write-evals", is_flag=True, help="Keep drafted scenarios as evals/evals.json.")
@click.option("--init", is_flag=True, help="Write a starter evals/suite.yaml, and run nothing.")
@output_options("text", "json", "junit")
@exit_zero_option
@model_options
@file_options
def command(
    targets: tuple[str, ...],
    every_skill: bool,
    eval_files: tuple[str, ...],
    init: bool,
    output_format: str,
    output_file: str | None,
    exit_zero: bool,
    judge: JudgeOptions,
    options: Options,
    **flags: Any,
) -> None:
    """Run a skill's evals, and catch regressions.

    A TARGET is a skill's path, its name, or plugin/skill.
    """
    from speclint.evals import targets as lookup
    from speclint.evals.command import anchored
    from speclint.evals.output import render
    from speclint.evals.planning import RunOptions
    from speclint.evals.session import Session, initialise
    from speclint.reports.text import terminal

    _refuse_conflicts(click.get_current_context().params)
    flags["executor_command"] = anchored(flags["executor_command"] or "")
    chosen = RunOptions(**{name: value for name, value in flags.items() if value is not None})
    if every_skill:
        paths = lookup.skills_with_evals(targets or ["."], options)
    else:
        paths = [lookup.skill_named(target, options) for target in targets or [""]]
    subjects, problems, settings = lookup.read_subjects(paths, options)
    for problem in problems:
        output.complain(problem)
    if eval_files:
        subjects = [lookup.with_eval_files(subject, eval_files) for subject in subjects]
    if init:
        for subject in subjects:
            line = f"Wrote {initialise(subject)}. Fill in its placeholders, then run it."
            output.emit(f"{terminal(line)}\n", None)
        sys.exit(2 if problems else 0)
    with output.progress(doing="Running") as progress:
        session = Session(chosen, judge.configured(settings), progress)
        session.evaluate(subjects)
    text = render(output_format, session.runs)
    if not paths:
        nothing = "No skill here has an eval file, so there is nothing to run."
        output.note([nothing] if text else [])
        text = text or f"{nothing}\n"
    output.emit(text, output_file)
    if session.interrupted:
        raise KeyboardInterrupt
    code = 2 if problems else session.exit_code
    sys.exit(0 if exit_zero and code == 1 else code)


def _refuse_conflicts(given: dict[str, Any]) -> None:
    fast = given["mode"] == "fast"
    conflicts = {
        "--init and --no-write": given["init"] and given["no_write"],
        "--init and --all": given["init"] and given["every_skill"],
        "--init and --eval-file": given["init"] and given["eval_files"],
        "--all and --eval-file": given["every_skill"] and given["eval_files"],
        "--write-evals and --no-write": given["write_evals"] and given["no_write"],
        "--write-evals and --mode fast": given["write_evals"] and fast,
    }
    for pair in (pair for pair, clash in conflicts.items() if clash):
        raise click.UsageError(f"{pair} cannot be used together")
    if given["executor_command"] is not None and not given["executor_command"].strip():
        raise click.UsageError("--executor-command is empty")
