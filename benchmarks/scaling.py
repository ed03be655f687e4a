"""What ten times the tests cost: as more files, as a longer file and as deeper nesting.

\b
    python benchmarks/scaling.py [--tests N] [--runs N] [--select RULES] [--keep FOLDER]

The suites are made up, with a hook at each level and a fault in every tenth test. `Net` leaves out
start-up, which would hide growth. The exit code is 1 if time or memory grows over twelve times.
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

import click
from usage import SPECLINT, Usage, best, compile_bytecode, measure

FACTOR = 10
BUDGET = 12
TESTS_PER_FILE = 20
LEVELS = 8  # times FACTOR, it stays within the 100 levels that Python itself allows


class Language(NamedTuple):
    path: str
    head: str
    group: str
    test: str
    end: str


LANGUAGES = {
    "Ruby": Language(
        "spec/tank{n}_spec.rb",
        "RSpec.describe Tank do\n",
        'context "at level {n}" do\n'
        "  let(:tank) {{ Tank.new({n}) }}\n"
        "  before {{ Pump.prime({n}) }}\n",
        'it "holds {n}" do\n  level = tank.fill({n})\n  expect({actual}).to eq({n})\nend\n',
        "end\n",
    ),
    "Python": Language(
        "tests/test_tank{n}.py",
        "import pytest\nfrom plant import Pump, Tank\n",
        "class TestLevel{n}:\n"
        "  @pytest.fixture\n  def tank(self):\n    return Tank({n})\n"
        "  @pytest.fixture(autouse=True)\n  def primed{n}(self):\n    Pump.prime({n})\n",
        "def test_holds_{n}(self, tank):\n  level = tank.fill({n})\n  assert {actual} == {n}\n",
        "",
    ),
}


def file_text(language: Language, tests: range, levels: int = 1) -> str:
    text = ""
    for level in reversed(range(levels)):
        own = (language.test.format(n=n, actual="level" if n % 10 else n) for n in tests)
        inside = "".join(list(own)[level::levels]) + text
        text = language.group.format(n=level) + indent(inside, "  ") + language.end
    return language.head + text + language.end


def more_files(language: Language, tests: int, scale: int) -> Iterator[str]:
    for first in range(0, tests * scale, TESTS_PER_FILE):
        yield file_text(language, range(first, first + TESTS_PER_FILE))


def longer_file(language: Language, tests: int, scale: int) -> Iterator[str]:
    yield file_text(language, range(tests * scale))


def deeper_nesting(language: Language, tests: int, scale: int) -> Iterator[str]:
    yield file_text(language, range(tests * scale), LEVELS * scale)


SHAPES: dict[str, Callable[[Language, int, int], Iterator[str]]] = {
    "more files": more_files,
    "a longer file": longer_file,
    "deeper nesting": deeper_nesting,
}


def cost(folder: Path, language: Language, texts: list[str], runs: int, select: str) -> Usage:
    for number, text in enumerate(texts):
        file = folder / language.path.format(n=number)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    (folder / "speclint.toml").touch()
    command = [*SPECLINT, "check", "--no-cache", "--jobs=1", "--output-format=concise"]
    command += ["--select", select] if select else []
    return best(measure(command, folder) for _ in range(runs))


@click.command(help=__doc__)
@click.option("--tests", default=1000, show_default=True, help="In the smaller suite.")
@click.option("--runs", default=3, show_default=True, type=click.IntRange(1))
@click.option("--select", default="", metavar="RULES", help="Default: the default rules.")
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the suites here, to profile.")
def main(tests: int, runs: int, select: str, keep: Path | None) -> None:
    compile_bytecode()
    click.echo("| Language | Shape | CPU s | Growth | Net | Peak MiB | Growth |")
    click.echo("|---|---|--:|--:|--:|--:|--:|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for name, language in LANGUAGES.items():
            top = (keep or Path(scratch)) / name.lower()
            idle = cost(top / "idle", language, [file_text(language, range(1))], runs, select)
            for title, shape in SHAPES.items():
                suites = {top / f"{shape.__name__}_{n}": n for n in (1, FACTOR)}
                small, large = (
                    cost(folder, language, list(shape(language, tests, scale)), runs, select)
                    for folder, scale in suites.items()
                )
                time, memory = large.cpu / small.cpu, large.memory / small.memory
                extra = small.cpu - idle.cpu
                net = f"{(large.cpu - idle.cpu) / extra:.1f}" if extra > idle.cpu / 10 else "-"
                click.echo(
                    f"| {name} | {title} | {small.cpu:.2f} to {large.cpu:.2f} | {time:.1f} | {net} "
                    f"| {small.memory:.0f} to {large.memory:.0f} | {memory:.1f} |"
                )
                worst = max(worst, time, memory)
    raise SystemExit(worst > BUDGET)


if __name__ == "__main__":
    main()
