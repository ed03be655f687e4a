"""How often speclint's findings are right, on folders that each hold several projects.

\b
    python scripts/precision.py sample FOLDER... --into SAMPLE [--size N] [--seed N]
    python scripts/precision.py score LABELS... [--projects FOLDER]
    python scripts/precision.py diff FOLDER... --old COMMAND [--new COMMAND]
"""

import csv
import hashlib
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path

import click
from measuring.runs import FOLDER, TABLE, THIS_BUILD, Json, check, rows_of
from measuring.sheets import LABELS, sheet

LEAST_TRUE, LEAST_WORTH_FIXING = 0.99, 0.90
COLUMNS = ("id", "repo", "path", "line", "rule", "kind", "label")

cli = click.Group(help=__doc__)
folders_argument = click.argument("folders", nargs=-1, required=True, type=FOLDER)
flags_option = click.option(
    "--flags", default="", help='More flags for `check`, such as "--ignore smell".'
)


def findings(folders: Iterable[Path], flags: str, build: str) -> Iterator[Json]:
    for project in sorted(chain.from_iterable(folder.iterdir() for folder in folders)):
        if not project.is_dir() or project.name.startswith("."):
            continue
        repeats: Counter[str] = Counter()
        for finding in check(project, *shlex.split(flags), build=build)["findings"]:
            # The id outlives a rewording, so a label holds for a later build.
            place = f"{project.name} {finding['rule']} {finding['path']}:{finding['line']}"
            repeats[place] += 1
            identity = _digest(f"{place} {repeats[place]}")
            yield {**finding, "id": identity, "repo": project.name, "project": str(project)}


def draw(found: list[Json], size: int, seed: int) -> list[Json]:
    """One from each project in turn, so that no project fills the sample."""
    by_project = defaultdict(list)
    for finding in sorted(found, key=lambda finding: _digest(f"{seed} {finding['id']}")):
        by_project[finding["project"]].append(finding)
    return list(filter(None, chain.from_iterable(zip_longest(*by_project.values()))))[:size]


@cli.command()
@folders_argument
@flags_option
@click.option("--into", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--size", default=150, show_default=True)
@click.option("--seed", default=1, show_default=True)
def sample(folders: list[Path], flags: str, into: Path, size: int, seed: int) -> None:
    """Draw findings, and write sheet.md for a labeller and labels.tsv to fill in."""
    if into.exists() and any(into.iterdir()):
        raise click.ClickException(f"{into} is not empty, and may hold labels")
    found = list(findings(folders, flags, THIS_BUILD))
    drawn = sorted(draw(found, size, seed), key=lambda row: (row["repo"], row["path"], row["line"]))
    into.mkdir(parents=True, exist_ok=True)
    (into / "sheet.md").write_text(sheet(drawn), encoding="utf-8")
    with (into / "labels.tsv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(
            file, COLUMNS, delimiter="\t", lineterminator="\n", extrasaction="ignore"
        )
        table.writeheader()
        table.writerows(drawn)
    projects = len({finding["repo"] for finding in drawn})
    click.echo(f"{len(drawn)} of {len(found)} findings, from {projects} projects")


@cli.command()
@click.argument("tables", metavar="LABELS...", nargs=-1, required=True, type=TABLE)
@click.option("--projects", multiple=True, type=FOLDER, help="Count only what is still reported.")
def score(tables: list[Path], projects: list[Path]) -> None:
    """Print the precision of each kind. Exit 1 under 99% true or 90% worth fixing."""
    rows = [row for table in tables for row in rows_of(table)]
    for row in rows:
        if row["label"] not in LABELS:
            raise click.ClickException(f"{row['id']} needs one of the labels {', '.join(LABELS)}")
    if projects:
        reported = {finding["id"] for finding in findings(projects, "", THIS_BUILD)}
        rows = [row for row in rows if row["id"] in reported]
    click.echo("| Kind | Labelled | True | Worth fixing |\n|---|--:|--:|--:|")
    for kind, some in _by_kind(rows).items():
        click.echo("| `{}` | {} | {} | {} |".format(kind, *_tally(some)))
    total, true, worth_fixing = _tally(rows)
    click.echo(f"| All | {total} | {true} | {worth_fixing} |")
    raise SystemExit(true < LEAST_TRUE * total or worth_fixing < LEAST_WORTH_FIXING * total)


@cli.command()
@folders_argument
@flags_option
@click.option("--old", required=True, metavar="COMMAND", help="It is run in each project.")
@click.option("--new", default=THIS_BUILD, metavar="COMMAND", help="Default: this build.")
def diff(folders: list[Path], flags: str, old: str, new: str) -> None:
    """Show the findings that only one of two builds has. Exit 1 if there are any."""
    before, after = (
        {finding["id"]: finding for finding in findings(folders, flags, build)}
        for build in (old, new)
    )
    changes = [{**before[key], "sign": "-"} for key in before if key not in after]
    changes += [{**after[key], "sign": "+"} for key in after if key not in before]
    for kind, changed in _by_kind(changes).items():
        signs = Counter(change["sign"] for change in changed)
        click.echo(f"{kind}: {signs['+']} new, {signs['-']} gone")
        for change in changed:
            click.echo("  {sign} {project}/{path}:{line}: {message}".format_map(change))
    click.echo(f"{len(before)} findings before, {len(after)} after")
    raise SystemExit(bool(changes))


def _tally(rows: list[Json]) -> tuple[int, int, int]:
    """How many rows there are, how many are true, and how many are worth fixing."""
    labels = Counter(row["label"] for row in rows)
    return len(rows), len(rows) - labels["untrue"], labels["fault"]


def _by_kind(found: Iterable[Json]) -> dict[str, list[Json]]:
    by_kind = defaultdict(list)
    for finding in found:
        rule, kind = finding["rule"], finding.get("kind")
        by_kind[f"{rule}:{kind}" if kind and kind != rule else rule].append(finding)
    return dict(sorted(by_kind.items()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


if __name__ == "__main__":
    cli()
