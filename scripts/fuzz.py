"""Feed speclint damaged input, and report whatever is not a result or a clear refusal.

\b
    python scripts/fuzz.py parsers [FOLDER...] [--rounds N] [--seed N] [--keep FOLDER]
    python scripts/fuzz.py projects PROJECT... [--rounds N] [--seed N] [--keep FOLDER]

The exit code is 1 if something broke.
"""

import re
import signal
import tempfile
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple, NoReturn

import click
from measuring.mutation import mutate
from measuring.own_parsers import PARSERS, Parser
from measuring.runs import FOLDER, check, copy_of
from measuring.soundness import breaches

from speclint.model.errors import SpeclintError

CPU_SECONDS = 2  # for one input
FILES_PER_ROUND = 60
_CHECKED = re.compile(r".*_(spec|test)\.rb|test_.*\.py|SKILL\.md")
_READ = (".rb", ".py", ".md", ".yaml", ".json")

cli = click.Group(help=__doc__)
seed_option = click.option("--seed", default=1, show_default=True)
keep_option = click.option(
    "--keep", type=click.Path(path_type=Path), help="Save each input that broke something here."
)


class Break(NamedTuple):
    name: str
    cause: str
    data: bytes


@cli.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@click.option("--rounds", default=5000, show_default=True, help="Inputs for each parser.")
@seed_option
@keep_option
def parsers(folders: list[Path], rounds: int, seed: int, keep: Path | None) -> None:
    """Fuzz speclint's own parsers, from small samples and from real files in the folders."""
    signal.signal(signal.SIGPROF, _time_out)
    found: list[Break] = []
    for name, parser in PARSERS.items():
        files = [file for top in folders if parser.pattern for file in top.rglob(parser.pattern)]
        sample = parser.sample.encode()
        real = [file.read_bytes() for file in sorted(files)] or [sample]
        random = Random(f"{seed} {name}")
        starts = (random.choice(real) if number % 4 == 0 else sample for number in range(rounds))
        found += _feed(name, parser, (mutate(data, random) for data in starts))
    _finish(found, rounds * len(PARSERS), keep)


@cli.command()
@click.argument("folders", metavar="PROJECT...", nargs=-1, required=True, type=FOLDER)
@click.option("--rounds", default=10, show_default=True, help="Runs on each project.")
@seed_option
@keep_option
def projects(folders: list[Path], rounds: int, seed: int, keep: Path | None) -> None:
    """Check cut and shuffled copies of tests and skills, and of what they reach, by all rules."""
    found, count = [], 0
    for project in folders:
        with copy_of(project) as root:
            files = [
                path for path in sorted(root.rglob("*")) if path.is_file() and not path.is_symlink()
            ]
            checked = [file for file in files if _CHECKED.fullmatch(file.name)]
            others = [file for file in files if file.suffix in _READ and file not in checked]
            for number in range(rounds if checked else 0):
                random = Random(f"{seed} {number}")
                named = random.sample(checked, min(len(checked), FILES_PER_ROUND))
                reached = random.sample(others, len(others) // 4 * (number % 2))
                found += _check_damaged(root, named, reached, random)
                count += len(named)
    _finish(found, count, keep)


def _feed(name: str, parser: Parser, inputs: Iterable[bytes]) -> Iterator[Break]:
    with tempfile.TemporaryDirectory() as scratch:
        for data in inputs:
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            try:
                parser.read(data, Path(scratch))
            except SpeclintError:
                continue
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                place = f"{Path(frame.filename).name}:{frame.lineno}"
                yield Break(name, f"{type(error).__name__} at {place}", data)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)


def _check_damaged(root: Path, named: list[Path], more: list[Path], random: Random) -> list[Break]:
    originals = {file: file.read_bytes() for file in (*named, *more)}
    for file, data in originals.items():
        file.write_bytes(mutate(data, random))
    report = check(root, "--no-cache", "--select=ALL", *map(str, named), warn=False)
    found = [
        Break(f"{root.name}/{path}", cause, file.read_bytes() if file.is_file() else b"")
        for path, cause in breaches(report, root)
        for file in [root / path]
    ]
    for file, data in originals.items():
        file.write_bytes(data)
    return found


def _time_out(*_: object) -> NoReturn:
    raise TimeoutError


def _finish(found: list[Break], count: int, keep: Path | None) -> NoReturn:
    """Shows the shortest input for each cause."""
    shortest = {
        failure.cause: failure for failure in sorted(found, key=lambda failure: -len(failure.data))
    }
    for number, (name, cause, data) in enumerate(shortest.values(), 1):
        click.echo(f"{number}. {name}: {cause}")
        if keep:
            file = keep / str(number) / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
    click.echo(f"{count} inputs, {len(found)} breaks")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    cli()
