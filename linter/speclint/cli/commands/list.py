"""`speclint list`."""

import os
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

import click

from speclint.cli import output
from speclint.cli.options import file_options, output_options, paths_argument, quiet_option
from speclint.config.options import Options
from speclint.config.root import by_root, relative
from speclint.engine.assemble import distinct_tests, problems_in
from speclint.engine.run import run
from speclint.fs.symlinks import through_links
from speclint.reports.json import dumps
from speclint.reports.summary import passed_over
from speclint.reports.text import terminal


@click.command("list")
@paths_argument
@output_options("text", "json")
@quiet_option
@file_options
def command(
    paths: tuple[str, ...],
    output_format: str,
    output_file: str | None,
    quiet: bool,
    options: Options,
) -> None:
    """List the tests and skills found."""
    tests: list[dict[str, Any]] = []
    skills: list[dict[str, Any]] = []
    problems: list[dict[str, Any]] = []
    projects = list(by_root(paths or ["."]).values())
    for given in projects:
        with output.progress(quiet, "Reading") as progress:
            done = run(given, options._replace(rules=()), progress=progress)
        projects += [[folder] for folder in done.inner_projects]
        output.note(() if quiet else [*done.notes, *passed_over(done.passed_over)])
        shown = partial(_shown, done.root, done.links)
        for path, message in problems_in(done.results):
            problems.append({"path": shown(path), "message": message})
        for result in done.results:
            if result.skill:
                skills.append({"path": shown(result.path), "name": result.skill.name})
        for test in sorted(distinct_tests(done.results), key=lambda test: test.line):
            place = {"path": shown(test.path), "line": test.line, "end_line": test.end_line}
            tests.append({**place, "name": test.name, "framework": test.framework})
    for rows in (tests, skills, problems):
        rows.sort(key=lambda row: row["path"])
    if output_format == "json":
        text = dumps({"version": 1, "tests": tests, "skills": skills, "problems": problems})
    else:
        lines = [f"{test['path']}:{test['line']}: {test['name']}" for test in tests]
        lines += [f"{skill['path']}: {skill['name']}" for skill in skills]
        text = "".join(f"{terminal(line)}\n" for line in lines)
    output.emit(text, output_file)
    for problem in problems:
        output.complain(f"{problem['path']}: could not be read: {problem['message']}")
    sys.exit(2 if problems else 0)


def _shown(root: str, links: Mapping[str, str], path: str) -> str:
    return relative(os.path.join(root, through_links(path, links)), os.getcwd())
