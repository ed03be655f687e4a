"""`speclint rule`."""

from typing import TYPE_CHECKING, Any

import click

from speclint.cli import output
from speclint.cli.options import complete_rules, config_options, output_options
from speclint.config.options import Options

if TYPE_CHECKING:
    from speclint.config.project import ConfigScope

Row = dict[str, Any]


@click.command("rule")
@click.argument("slug", required=False, shell_complete=complete_rules)
@click.option("--all", "explain_all", is_flag=True, help="Explain every rule.")
@output_options("text", "json")
@config_options
def command(
    slug: str | None,
    explain_all: bool,
    output_format: str,
    output_file: str | None,
    options: Options,
) -> None:
    """List the rules, or those of a pack, or explain one."""
    from speclint.config.project import Project
    from speclint.config.root import find_root, relative, resolve
    from speclint.config.schema import unknown
    from speclint.reports.json import dumps
    from speclint.reports.text import terminal

    root = find_root()
    scope = Project(root, options).scope_in(relative(resolve("."), root))
    catalog = scope.catalog
    if slug not in catalog.packs:
        scope.add_installed_rules()
    output.note(scope.notes())
    if slug and slug not in catalog.selectors():
        raise unknown("rule", slug, catalog.selectors())
    wanted = catalog.expand([slug or "ALL"])
    rows = [_row(slug, scope) for slug in catalog.packs if slug in wanted]
    is_one = slug in catalog.packs
    if output_format == "json":
        text = dumps({"version": 1, "rules": rows})
    else:
        lines = _pages(rows) if is_one or explain_all else _table(rows)
        text = "".join(f"{terminal(line.expandtabs(4))}\n" for line in lines)
    output.emit(text, output_file)


def _row(slug: str, scope: "ConfigScope") -> Row:
    from speclint.config.selection import is_selected
    from speclint.reports.manual import manual

    page, rule = manual(slug, scope.catalog), scope.catalog.load(slug)
    return {
        "slug": slug,
        "pack": page.pack,
        "summary": page.summary,
        "severity": scope.settings.severity.get(slug, page.severity),
        "default": scope.catalog.is_default(slug),
        "enabled": is_selected(scope.catalog, scope.settings, slug),
        "asks_judge": rule.criteria is not None,
        "kinds": [kind._asdict() for kind in rule.kinds],
        "options": [
            {"key": option.key, "default": option.default, "description": option.description}
            for option in rule.options()
        ],
        "manual": page.page,
    }


def _table(rows: list[Row]) -> list[str]:
    columns = [
        (row["slug"], row["pack"], "on" if row["enabled"] else "off", row["severity"])
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*columns, strict=True)]
    return [
        "  ".join([*map(str.ljust, cells, widths), row["summary"]])
        for cells, row in zip(columns, rows, strict=True)
    ]


def _pages(rows: list[Row]) -> list[str]:
    import json

    lines: list[str] = []
    for row in rows:
        state = "on" if row["default"] else "off"
        facts = f"Pack `{row['pack']}`, severity {row['severity']}, {state} by default."
        lines += ["", f"# {row['slug']}", "", facts, "", *row["manual"].split("\n")]
        if row["options"]:
            lines += ["", "## Options", "", f"In `[rules.{row['slug']}]`:", ""]
        for option in row["options"]:
            default = json.dumps(option["default"], ensure_ascii=False)
            lines.append(f"- `{option['key']} = {default}`: {option['description']}")
    return lines[1:]
