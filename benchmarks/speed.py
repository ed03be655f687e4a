"""What speclint costs on real suites, as multiples of the floor in the same run.

\b
    python benchmarks/speed.py SUITE... [--runs N] [--floor COMMAND] [--no-others]

A suite is a project, or a folder of tests in one. CPU time is that of the whole process and its
workers, and each figure is the best of N runs. The exit code is 1 if a budget is missed.
"""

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
COLD, ONE_FILE, CACHED = 3, 6, 0.6
LEAST_FLOOR = 0.4  # seconds; a smaller suite measures start-up, and has no budget
TWO_WORKERS = 2 / 3  # of one worker's wall time
_TEST_FILE = re.compile(r".*_(spec|test)\.rb|test_.*\.py")
_EXAMPLE = re.compile(rb"^\s*it\b", re.MULTILINE)  # `grade` refuses a file that has none
_ROOT_MARKS = (".git", "Gemfile", "pyproject.toml", "setup.py")


class Work(NamedTuple):
    name: str
    command: Sequence[str]
    files: tuple[str, ...]  # what the floor reads
    budget: float | None = None


def own_work(suite: str, files: tuple[str, ...], root: Path, scratch: str) -> Iterator[Work]:
    flags = ("--isolated", "--quiet")
    check = (*SPECLINT, "check", *flags, "--output-format=concise")
    cold = (*check, f"--cache-dir={scratch}/cold")
    yield Work("whole suite, cold", (*cold, suite), files, COLD)
    yield Work("one worker", (*cold, "--jobs=1", suite), files)
    yield Work("two workers", (*cold, "--jobs=2", suite), files)
    cached = (*check, f"--cache-dir={scratch}/warm", suite)
    measure(cached, root)
    yield Work("whole suite, nothing changed", cached, files, CACHED)
    requests = [file for file in files if "spec/requests/" in file]
    requests = [file for file in requests if _EXAMPLE.search((root / file).read_bytes())]
    if requests:
        typical = sorted(requests, key=lambda file: (root / file).stat().st_size)[
            len(requests) // 2
        ]
        yield Work(f"one request spec, cold ({typical})", (*cold, typical), (typical,), ONE_FILE)
        reports = f"--output-dir={scratch}/cold/grade"
        grade = (*SPECLINT, "grade", *flags, "--no-cache", reports, *requests)
        yield Work("grade, all request specs", grade, tuple(requests))
    audit = (*SPECLINT, "audit", *flags, "--no-cache", f"--workdir={scratch}/cold/audit", suite)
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


def report(folder: Path, runs: int, floor: Sequence[str], others: bool) -> bool:
    """Prints one suite's table, and says whether it kept to its budgets."""
    marked = (up for up in (folder, *folder.parents) if any((up / m).exists() for m in _ROOT_MARKS))
    root = next(marked, folder)
    found = (file for file in sorted(folder.rglob("*")) if _TEST_FILE.fullmatch(file.name))
    files = tuple(os.path.relpath(file, root) for file in found if file.is_file())
    if not files:
        raise click.ClickException(f"{folder} holds no tests")
    with tempfile.TemporaryDirectory() as scratch:
        works = list(own_work(os.path.relpath(folder, root), files, root, scratch))
        works += other_linters(files, scratch) if others else ()
        commands = {work.files: (*floor, *work.files) for work in works}
        commands |= {(work.name,): tuple(work.command) for work in works}
        # Taking turns spreads a busy spell over all the commands.
        rounds = [[_cold(one, root, scratch) for one in commands.values()] for _ in range(runs)]
    used = dict(zip(commands, map(best, zip(*rounds, strict=True)), strict=True))
    is_large, kept = used[files].cpu >= LEAST_FLOOR, True
    click.echo(f"\n{folder}: {len(files)} files, floor {used[files].cpu:.2f} s\n")
    click.echo("| Work | CPU s | Wall s | Peak MiB | Times the floor | Budget |")
    click.echo("|---|--:|--:|--:|--:|---|")
    for work in works:
        cpu, wall, memory = used[work.name,]
        ratio, verdict = cpu / used[work.files].cpu, ""
        if work.budget and is_large:
            verdict = f"{work.budget}{'' if ratio <= work.budget else ', missed'}"
            kept &= ratio <= work.budget
        cells = f"{cpu:.2f} | {wall:.2f} | {memory:.0f} | {ratio:.2f}"
        click.echo(f"| {work.name} | {cells} | {verdict} |")
    share = used["two workers",].wall / used["one worker",].wall
    click.echo(f"\nTwo workers take {share:.0%} of one's wall time (budget: {TWO_WORKERS:.0%}).")
    return kept and (share <= TWO_WORKERS or not is_large)


def _cold(command: Sequence[str], root: Path, scratch: str) -> Usage:
    shutil.rmtree(Path(scratch, "cold"), ignore_errors=True)
    return measure(command, root)


def _works(*command: str) -> bool:
    is_installed = shutil.which(command[0]) is not None
    return is_installed and subprocess.run(command, capture_output=True).returncode == 0


@click.command(help=__doc__)
@click.argument(
    "suites",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
)
@click.option("--runs", default=3, show_default=True, type=click.IntRange(1))
@click.option("--floor", default=FLOOR, metavar="COMMAND", help="It is given the test files.")
@click.option("--others/--no-others", default=True, help="Run RuboCop and ruff too, if installed.")
def main(suites: list[Path], runs: int, floor: str, others: bool) -> None:
    compile_bytecode()
    kept = [report(suite, runs, shlex.split(floor), others) for suite in suites]
    raise SystemExit(not all(kept))


if __name__ == "__main__":
    main()
