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
    "--executor",
    type=click.Choice(["model", "claude-code", "codex"]),
    help="Execute cases with the judge's model, or in a real host.  [default: model, in full mode]",
)
@click.option("--executor-model", metavar="MODEL", help="The model that the host is to use.")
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
    help="Compare with this run, and not with the output folder's.",
)
@click.option("--accept", is_flag=True, help="Make this run's results the baseline, even if worse.")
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
    from speclint.evals.planning import RunOptions
    from speclint.evals.session import EvalSession, initialise
    from speclint.judge.programs import anchored
    from speclint.reports.evals.summary import render
    from speclint.reports.text import terminal

    _refuse_conflicts(click.get_current_context().params, judge)
    flags["executor_command"] = anchored(flags["executor_command"] or "")
    flags["executor"] = flags["executor"] or _default_executor(flags, judge)
    chosen = RunOptions(**{name: value for name, value in flags.items() if value is not None})
    if every_skill:
        paths = lookup.skills_with_evals(targets or ["."], options)
    else:
        paths = [lookup.skill_named(target, options) for target in targets or [""]]
    skills, problems, settings = lookup.read_skills(paths, options)
    for problem in problems:
        output.complain(problem)
    if eval_files:
        skills = [lookup.with_eval_files(skill, eval_files) for skill in skills]
    if init:
        for skill in skills:
            line = f"Wrote {initialise(skill)}. Fill in its placeholders, then run it."
            output.emit(f"{terminal(line)}\n", None)
        sys.exit(2 if problems else 0)
    with output.progress(doing="Running") as progress:
        session = EvalSession(chosen, judge.configured(settings), progress)
        session.evaluate(lookup.without_repeats(skills))
    text = render(output_format, session.runs)
    if not paths:
        nothing = "No skill here has an eval file, so there is nothing to run; --init writes one."
        output.note([nothing] if text else [])
        text = text or f"{nothing}\n"
    output.emit(text, output_file)
    if session.interrupted:
        raise KeyboardInterrupt
    code = 2 if problems else session.exit_code
    sys.exit(0 if exit_zero and code == 1 else code)


def _default_executor(flags: dict[str, Any], judge: JudgeOptions) -> str:
    if flags["executor_command"]:
        return "command"
    if flags["mode"] == "fast":
        return "none"
    if judge.provider in ("claude-code", "codex"):
        return judge.provider
    return "model" if judge.is_api else "none"


def _refuse_conflicts(given: dict[str, Any], judge: JudgeOptions) -> None:
    fast, by_model = given["mode"] == "fast", given["executor"] == "model"
    conflicts = {
        "--init and --no-write": given["init"] and given["no_write"],
        "--init and --all": given["init"] and given["every_skill"],
        "--init and --eval-file": given["init"] and given["eval_files"],
        "--all and --eval-file": given["every_skill"] and given["eval_files"],
        "--write-evals and --no-write": given["write_evals"] and given["no_write"],
        "--write-evals and --mode fast": given["write_evals"] and fast,
        "--executor and --executor-command": given["executor"] and given["executor_command"],
        "--executor model and --mode fast": by_model and fast,
        "--executor model and a provider with no tools": by_model and not judge.is_api,
    }
    for pair in (pair for pair, clash in conflicts.items() if clash):
        raise click.UsageError(f"{pair} cannot be used together")
    if given["executor_command"] is not None and not given["executor_command"].strip():
        raise click.UsageError("--executor-command is empty")
