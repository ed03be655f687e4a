"""What speclint says about tests as they were before their maintainers repaired them.

TABLE has the columns repo, commit, path and line. TREES holds each row's project as it was at the
commit's parent, in a folder named `<repo>-<the commit's first ten digits>`.
"""

from collections import Counter
from pathlib import Path

import click
from measuring.runs import FOLDER, TABLE, THIS_BUILD, Json, check, rows_of


def said_about(report: Json, path: str, line: int) -> tuple[str, str]:
    """`failed`, `asked` or `silent`, and the rule that spoke, for the test at a line."""
    for outcome, items in (("failed", report["findings"]), ("asked", report["undecided"])):
        for item in items:
            places = [item, {**item, **(item["test"] or {})}, *item["affects"]]
            if any((place["path"], place["line"]) == (path, line) for place in places):
                return outcome, item["rule"]
    return "silent", ""


@click.command(help=__doc__)
@click.argument("table", type=TABLE)
@click.argument("trees", type=FOLDER)
@click.option("--build", default=THIS_BUILD, metavar="COMMAND", help="Default: this build.")
def main(table: Path, trees: Path, build: str) -> None:
    outcomes: Counter[str] = Counter()
    for row in rows_of(table):
        tree = trees / f"{row['repo']}-{row['commit'][:10]}"
        report = check(tree, row["path"], build=build)
        outcome, rule = said_about(report, row["path"], int(row["line"]))
        outcomes[outcome] += 1
        click.echo(f"{outcome}: {tree.name}/{row['path']}:{row['line']} {rule}".rstrip())
    click.echo(", ".join(f"{outcomes[word]} {word}" for word in ("failed", "asked", "silent")))


if __name__ == "__main__":
    main()
