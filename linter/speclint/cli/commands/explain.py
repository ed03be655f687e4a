"""`speclint explain`."""

import os

import click

from speclint.cli import output
from speclint.cli.options import engine_options, output_options
from speclint.commands.explain import STEPS
from speclint.commands.judge.judging import judge_results
from speclint.config.options import Job, Options
from speclint.engine.run import run
from speclint.judge.options import JudgeOptions
from speclint.judge.questions import question_to_look_up
from speclint.model.errors import SpeclintError
from speclint.reports.explanation import explanations, render
from speclint.reports.json import dumps


@click.command("explain")
@click.argument("place", metavar="FILE:LINE")
@output_options("text", "json")
@click.option("--no-verdicts", is_flag=True, help="Ignore the answers in the verdict file.")
@engine_options
def command(
    place: str, output_format: str, output_file: str | None, no_verdicts: bool, options: Options
) -> None:
    """Show one test's steps, where each comes from, and each rule's verdict."""
    path, _, line = place.rpartition(":")
    if not (path and line.isascii() and line.isdigit()):
        path, line = place, "0"
    if os.path.isdir(path):
        raise SpeclintError(f"{path} is a folder. Name a test as FILE:LINE.")
    job = Job(None if no_verdicts else question_to_look_up, outcomes=("ALL",), collector=STEPS)
    done = run([path], options._replace(no_cache=True), job)
    results = [result for result in done.results if not result.ignored]
    if not results:
        raise SpeclintError(f"{path} is neither a test file nor a skill.")
    if results[0].problem:
        raise SpeclintError(f"{path} could not be read: {results[0].problem}")
    if not no_verdicts:
        results = judge_results(results, done.root, JudgeOptions(), done.settings.judge)[0].results
    result = results[0]
    found = explanations(result, STEPS.of(result) or [], done.root, int(line))
    if not found:
        lines = [test.line for test in result.tests if test.path == result.path]
        nearest = min(lines, key=lambda start: abs(start - int(line)), default=None)
        problem = f"No test holds or runs line {line} of {path}."
        problem = problem if line != "0" else "Name a line too."
        raise SpeclintError(problem + (f" The nearest is {path}:{nearest}." if nearest else ""))
    text = dumps({"version": 1, "tests": found}) if output_format == "json" else render(found)
    output.emit(text, output_file)
