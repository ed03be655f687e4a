"""What speclint costs on real suites, beside the floor and an older build in the same run.

\b
    python benchmarks/speed.py SUITE[=N]... [--old COMMAND] [--floor COMMAND] [--runs N] [--all]

A suite is a project, or a folder of tests in one. `=N` sets its budget for a cold run, in floors.
CPU time is that of the whole process and its workers, and each figure is the best of N runs. The
exit code is 1 if a budget is missed.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from usage import SPECLINT, Usage, best, compile_bytecode, measure

FLOOR = shlex.join([sys.executable, str(Path(__file__).resolve().with_name("floor.py"))])
COLD_FLOORS, CACHED_FLOORS = 5.0, 0.6
COLD_TIMES_OLD, ONE_FILE_TIMES_OLD = 1.1, 1.5
LEAST_FLOOR = 0.3  # seconds; a smaller suite measures start-up, and has no budget
_TEST_FILE = re.compile(
    r".*(_(spec|test)\.rb|/test_[^/]*\.py|(\.(spec|test)|/__tests__/[^/.]*)\.[jt]sx?)"
)
_EXAMPLE = re.compile(rb"^\s*it\b", re.MULTILINE)  # `grade` refuses a file that has none
_ROOT_MARKS = (".git", "Gemfile", "pyproject.toml", "setup.py", "package.json")
_SCRIPT = re.compile(r"\.[jt]sx?$")
_ESLINT_CONFIG = """const load = require("node:module").createRequire(%s);
module.exports = [{
  ...load("eslint-plugin-jest").configs["flat/recommended"],
  files: ["**/*.{js,jsx,ts,tsx}"],
  languageOptions: { parser: load("typescript-eslint").parser },
  settings: { jest: { version: 29 } },
}];
"""
_FLAGS = ("--isolated", "--quiet")

Command = tuple[str, ...]


class Suite(NamedTuple):
    root: Path
    folder: str  # this and the files are relative to the root
    files: tuple[str, ...]
    cold_floors: float


class Work(NamedTuple):
    name: str
    command: Command
    files: tuple[str, ...]  # what the floor reads
    most_floors: float | None = None
    old_command: Command = ()
    most_times_old: float | None = None


def find_suite(argument: str) -> Suite:
    name, budget = argument, COLD_FLOORS
    if given := re.fullmatch(r"(.+)=(\d+(?:\.\d+)?)", argument):
        name, budget = given[1], float(given[2])
    folder = Path(name).resolve()
    marked = (up for up in (folder, *folder.parents) if any((up / m).exists() for m in _ROOT_MARKS))
    root = next(marked, folder)
    found = (file for file in sorted(folder.rglob("*")) if _is_test(file))
    files = tuple(os.path.relpath(file, root) for file in found if file.is_file())
    if not files:
        raise click.ClickException(f"{folder} holds no tests")
    return Suite(root, os.path.relpath(folder, root), files, budget)


def _is_test(file: Path) -> bool:
    return _TEST_FILE.fullmatch(file.as_posix()) is not None and "node_modules" not in file.parts


def _check(build: Command, cache: str, *arguments: str) -> Command:
    flags = (*_FLAGS, "--output-format=concise", f"--cache-dir={cache}")
    return (*build, "check", *flags, *arguments) if build else ()


def budgeted_work(suite: Suite, old: Command, scratch: str) -> Iterator[Work]:
    root, folder, files, cold_floors = suite
    typical = sorted(files, key=lambda file: (root / file).stat().st_size)[len(files) // 2]
    new_cold, old_cold = (_check(build, f"{scratch}/cold") for build in (SPECLINT, old))
    whole, single = old_cold and (*old_cold, folder), old_cold and (*old_cold, typical)
    yield Work("whole suite, cold", (*new_cold, folder), files, cold_floors, whole, COLD_TIMES_OLD)
    yield Work(
        "median file, cold", (*new_cold, typical), (typical,), None, single, ONE_FILE_TIMES_OLD
    )
    cached = _check(SPECLINT, f"{scratch}/warm", folder)
    measure(cached, root)
    yield Work("whole suite, nothing changed", cached, files, CACHED_FLOORS)


def other_work(suite: Suite, scratch: str) -> Iterator[Work]:
    root, folder, files, _ = suite
    for name, jobs in (("one worker", "--jobs=1"), ("two workers", "--jobs=2")):
        yield Work(name, _check(SPECLINT, f"{scratch}/cold", jobs, folder), files)
    requests = [file for file in files if "spec/requests/" in file]
    if requests := [file for file in requests if _EXAMPLE.search((root / file).read_bytes())]:
        reports = f"--output-dir={scratch}/cold/grade"
        grade = (*SPECLINT, "grade", *_FLAGS, "--no-cache", reports, *requests)
        yield Work("grade, all request specs", grade, tuple(requests))
    audit = (*SPECLINT, "audit", *_FLAGS, "--no-cache", f"--workdir={scratch}/cold/audit", folder)
    yield Work("audit", audit, files)


def other_linters(files: tuple[str, ...], scratch: str) -> Iterator[Work]:
    ruby = tuple(file for file in files if file.endswith("_spec.rb"))
    python = tuple(file for file in files if file.endswith(".py"))
    if ruby and _works("rubocop", "--require=rubocop-rspec", "--version"):
        config = Path(scratch, "rubocop.yml")
        config.write_text("require: rubocop-rspec\nAllCops: {TargetRubyVersion: 3.1}\n")
        flags = (f"--config={config}", "--only=RSpec", "--cache=false", "--format=quiet")
        yield Work("RuboCop, RSpec cops", ("rubocop", *flags, *ruby), ruby)
    ruff = shutil.which("ruff", path=os.path.dirname(sys.executable)) or "ruff"
    if python and _works(ruff, "--version"):
        command = (ruff, "check", "--isolated", "--no-cache", "--quiet", "--select=F,B,PT")
        yield Work("ruff, rules F, B and PT", (*command, *python), python)
    yield from _javascript_linters(tuple(file for file in files if _SCRIPT.search(file)), scratch)


def _javascript_linters(files: tuple[str, ...], scratch: str) -> Iterator[Work]:
    """Yields ESLint and oxlint, if they are on the path. ESLint's plugins must lie beside it."""
    if files and (eslint := shutil.which("eslint")):
        config = Path(scratch, "eslint.config.cjs")
        config.write_text(_ESLINT_CONFIG % json.dumps(os.path.realpath(eslint)))
        flags = (f"--config={config}", "--no-inline-config", "--quiet")
        yield Work("ESLint, Jest's rules", (eslint, *flags, *files), files)
    if files and _works("oxlint", "--version"):
        flags = ("--jest-plugin", "--vitest-plugin", "--silent")
        yield Work("oxlint", ("oxlint", *flags, *files), files)


def report(suite: Suite, runs: int, floor: Command, old: Command, everything: bool) -> bool:
    """Prints one suite's table, and returns whether it kept to its budgets."""
    with tempfile.TemporaryDirectory() as scratch:
        works = list(budgeted_work(suite, old, scratch))
        if everything:
            works += [*other_work(suite, scratch), *other_linters(suite.files, scratch)]
        listed = (((*floor, *work.files), work.command, work.old_command) for work in works)
        commands = dict.fromkeys(command for some in listed for command in some if command)
        # Taking turns spreads a busy spell over all the commands.
        rounds = [
            [_cold(command, suite.root, scratch) for command in commands] for _ in range(runs)
        ]
    used = dict(zip(commands, map(best, zip(*rounds, strict=True)), strict=True))
    whole_floor = used[*floor, *suite.files].cpu
    click.echo(
        f"\n{suite.root / suite.folder}: {len(suite.files)} files, floor {whole_floor:.2f} s\n"
    )
    click.echo("| Work | CPU s | Wall s | Peak MiB | Times the floor | Times the old build |")
    click.echo("|---|--:|--:|--:|--:|--:|")
    has_budgets, cells = whole_floor >= LEAST_FLOOR, []
    for work in works:
        cpu, wall, memory = used[work.command]
        floors = _ratio(cpu, used[*floor, *work.files], work.most_floors if has_budgets else None)
        times_old = _ratio(cpu, used.get(work.old_command), work.most_times_old)
        cells += [floors, times_old]
        click.echo(
            f"| {work.name} | {cpu:.2f} | {wall:.2f} | {memory:.0f} | {floors} | {times_old} |"
        )
    return not any("missed" in cell for cell in cells)


def _ratio(cpu: float, yardstick: Usage | None, budget: float | None) -> str:
    """Returns a table's cell: the ratio, and how it stands to its budget."""
    if yardstick is None:
        return ""
    ratio = cpu / yardstick.cpu
    if budget is None:
        return f"{ratio:.2f}"
    return f"{ratio:.2f} ({'within' if ratio <= budget else 'missed'} {budget:g})"


def _cold(command: Sequence[str], root: Path, scratch: str) -> Usage:
    shutil.rmtree(Path(scratch, "cold"), ignore_errors=True)
    return measure(command, root)


def _works(*command: str) -> bool:
    is_installed = shutil.which(command[0]) is not None
    return is_installed and subprocess.run(command, capture_output=True).returncode == 0


@click.command(help=__doc__)
@click.argument("arguments", metavar="SUITE[=N]...", nargs=-1, required=True)
@click.option("--old", default="", metavar="COMMAND", help="An older build of speclint.")
@click.option("--floor", default=FLOOR, metavar="COMMAND", help="It is given the test files.")
@click.option("--runs", default=3, show_default=True, type=click.IntRange(1))
@click.option("--all", "everything", is_flag=True, help="Add grade, audit and other linters.")
def main(arguments: list[str], old: str, floor: str, runs: int, everything: bool) -> None:
    suites = [find_suite(argument) for argument in arguments]
    compile_bytecode()
    floor_command, old_command = tuple(shlex.split(floor)), tuple(shlex.split(old))
    kept = [report(suite, runs, floor_command, old_command, everything) for suite in suites]
    raise SystemExit(not all(kept))


if __name__ == "__main__":
    main()
