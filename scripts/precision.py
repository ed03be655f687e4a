"""How often speclint's findings are right, on folders that each hold several projects.

\b
    python scripts/precision.py sample FOLDER... --into SAMPLE [--seed N]
    python scripts/precision.py score SAMPLE LABELS...
    python scripts/precision.py diff FOLDER... --old COMMAND [--new COMMAND]
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path

import click
from measuring.runs import FOLDER, THIS_BUILD, Json, check
from measuring.sheets import sheet

TARGET = 0.95
VERSION = 1
SAMPLE_FILE = "sample.json"

cli = click.Group(help=__doc__)
folders_argument = click.argument("folders", nargs=-1, required=True, type=FOLDER)
select_option = click.option("--select", metavar="RULES", help="Default: the default rules.")


def findings(folders: Iterable[Path], select: str | None, build: str) -> Iterator[Json]:
    selection = ["--select", select] if select else []
    for project in sorted(chain.from_iterable(folder.iterdir() for folder in folders)):
        if not project.is_dir() or project.name.startswith("."):
            continue
        repeats: Counter[str] = Counter()
        for finding in check(project, *selection, build=build)["findings"]:
            # The id outlives a rewording, so a label can be carried to a later sample.
            place = f"{project.name} {finding['rule']} {finding['path']}:{finding['line']}"
            repeats[place] += 1
            yield {**finding, "id": _digest(f"{place} {repeats[place]}"), "project": str(project)}


def draw(found: list[Json], size: int, seed: int) -> list[Json]:
    """One from each project in turn, so that no project's habit fills the sample."""
    by_project = defaultdict(list)
    for finding in sorted(found, key=lambda one: _digest(f"{seed} {one['id']}")):
        by_project[finding["project"]].append(finding)
    return list(filter(None, chain.from_iterable(zip_longest(*by_project.values()))))[:size]


@cli.command()
@folders_argument
@select_option
@click.option("--into", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--size", default=30, show_default=True, help="The most findings of one rule.")
@click.option("--seed", default=1, show_default=True)
def sample(folders: list[Path], select: str | None, into: Path, size: int, seed: int) -> None:
    """Draw findings, and write a labelling sheet for each rule."""
    if into.exists() and any(into.iterdir()):
        raise click.ClickException(f"{into} is not empty, and may hold labels")
    by_rule = _by_rule(findings(folders, select, THIS_BUILD))
    into.mkdir(parents=True, exist_ok=True)
    rules = {}
    for rule, found in by_rule.items():
        drawn = draw(found, size, seed)
        rules[rule] = {"found": len(found), "drawn": drawn}
        (into / f"{rule}.md").write_text(sheet(rule, drawn), encoding="utf-8")
        click.echo(f"{rule:28} {len(drawn):3} of {len(found)}")
    document = {"version": VERSION, "seed": seed, "rules": rules}
    (into / SAMPLE_FILE).write_text(json.dumps(document, indent=1), encoding="utf-8")


@cli.command()
@click.argument("sample_folder", metavar="SAMPLE", type=FOLDER)
@click.argument("labels", nargs=-1, required=True, type=click.File(encoding="utf-8-sig"))
def score(sample_folder: Path, labels: list[Iterable[str]]) -> None:
    """Print each rule's precision, then the wrong findings. Exit 1 if a rule is under 95%."""
    if not (sample_folder / SAMPLE_FILE).is_file():
        raise click.ClickException(f"{sample_folder} holds no {SAMPLE_FILE}")
    document = json.loads((sample_folder / SAMPLE_FILE).read_text(encoding="utf-8"))
    if document["version"] > VERSION:
        raise click.ClickException("the sample was drawn by a newer version of this script")
    by_id = {one["id"]: one for one in map(_label, filter(str.strip, chain(*labels)))}
    click.echo("| Rule | Findings | Labelled | Right | Precision | Projects |")
    click.echo("|---|--:|--:|--:|--:|---|")
    remarks, missed = [], False
    for rule, result in document["rules"].items():
        labelled = [one for one in result["drawn"] if one["id"] in by_id]
        wrong = [one for one in labelled if by_id[one["id"]]["label"] == "wrong"]
        right = len(labelled) - len(wrong)
        share = f"{100 * right // len(labelled)}%" if labelled else "-"
        projects = ", ".join(sorted({Path(one["project"]).name for one in labelled}))
        cells = (rule, result["found"], len(labelled), right, share, projects)
        click.echo(f"| {' | '.join(map(str, cells))} |")
        missed |= right < TARGET * len(labelled)
        remarks += [f"{_place(one)} {by_id[one['id']].get('reason', '')}" for one in wrong]
        if unlabelled := len(result["drawn"]) - len(labelled):
            remarks.append(f"{rule}: {unlabelled} drawn but not labelled")
    click.echo("\n".join(["", *remarks]))
    raise SystemExit(missed)


@cli.command()
@folders_argument
@select_option
@click.option("--old", required=True, metavar="COMMAND", help="It is run in each project.")
@click.option("--new", default=THIS_BUILD, metavar="COMMAND", help="Default: this build.")
def diff(folders: list[Path], select: str | None, old: str, new: str) -> None:
    """Show the findings that only one of two builds has. Exit 1 if there are any."""
    before, after = (
        {one["id"]: one for one in findings(folders, select, build)} for build in (old, new)
    )
    changes = [{**one, "sign": "-"} for key, one in before.items() if key not in after]
    changes += [{**one, "sign": "+"} for key, one in after.items() if key not in before]
    for rule, changed in _by_rule(changes).items():
        signs = Counter(one["sign"] for one in changed)
        click.echo(f"{rule}: {signs['+']} new, {signs['-']} gone")
        for one in changed:
            click.echo(f"  {one['sign']} {_place(one)} {one['message']}")
    click.echo(f"{len(before)} findings before, {len(after)} after")
    raise SystemExit(bool(changes))


def _label(line: str) -> Json:
    try:
        label: Json = json.loads(line)
        if isinstance(label["id"], str) and label["label"] in ("right", "wrong"):
            return label
    except (ValueError, KeyError, TypeError):
        pass
    raise click.ClickException(f'not an id with the label "right" or "wrong": {line.strip()}')


def _by_rule(found: Iterable[Json]) -> dict[str, list[Json]]:
    by_rule = defaultdict(list)
    for finding in found:
        by_rule[finding["rule"]].append(finding)
    return dict(sorted(by_rule.items()))


def _place(finding: Json) -> str:
    return f"{finding['project']}/{finding['path']}:{finding['line']}: {finding['rule']}:"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


if __name__ == "__main__":
    cli()
