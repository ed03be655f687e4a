"""Running a build of speclint on a project."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

Json = dict[str, Any]
THIS_BUILD = shlex.join([sys.executable, "-m", "speclint"])
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
TABLE = click.Path(exists=True, dir_okay=False, path_type=Path)


def rows_of(table: Path) -> list[Json]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def check(project: Path, *arguments: str, build: str = THIS_BUILD, warn: bool = True) -> Json:
    """The report of `check`, with nothing hidden by the project's config, baseline or verdicts."""
    flags = ["--output-format=json", "--isolated", "--no-baseline", "--no-verdicts", "--quiet"]
    command = [*shlex.split(build), "check", *flags, *arguments]
    try:
        done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"cannot run {command[0]} in {project}: {error}") from None
    if not done.stdout:
        raise click.ClickException(f"{project}: {done.stderr.strip()}")
    report: Json = json.loads(done.stdout)
    for problem in report["problems"] if warn else ():
        click.echo(f"{project / problem['path']}: {problem['message']}", err=True)
    return report


@contextmanager
def copy_of(project: Path) -> Iterator[Path]:
    """A copy whose files can be written to, even if the original's cannot."""
    ignore = shutil.ignore_patterns(".git", ".venv", "node_modules")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, project.name)
        shutil.copytree(project, copy, symlinks=True, ignore=ignore, copy_function=shutil.copyfile)
        yield copy
