"""`speclint routes`."""

from typing import Any

import click

from speclint.cli import output
from speclint.cli.options import output_options, quiet_option
from speclint.commands.routes import read
from speclint.reports.json import dumps
from speclint.reports.text import terminal


@click.command("routes")
@click.argument("root", default=".", metavar="[ROOT]")
@output_options("text", "json")
@quiet_option
def command(root: str, output_format: str, output_file: str | None, quiet: bool) -> None:
    """Print a Rails application's routes, without booting it."""
    routes = read(root)
    if output_format == "json":
        text = dumps({"version": 1, "routes": routes.rows, "unread": routes.unread})
    else:
        text = _table(routes.rows)
    output.emit(text, output_file)
    for gap in () if quiet else routes.unread:
        place = f"{gap['path']}:{gap['line']}"
        output.note([f"{place}: could not follow `{gap['code']}`; its routes are left out"])


def _table(routes: list[dict[str, Any]]) -> str:
    rows = [("Prefix", "Verb", "URI Pattern", "Controller#Action")]
    for route in routes:
        target = f"{route['controller']}#{route['action'] or ':action'}"
        target = target if route["controller"] else "(redirect or Rack endpoint)"
        target += f" (engine {route['engine']})" if "engine" in route else ""
        target += " (conditional)" if "conditional" in route else ""
        name, verb, path = (terminal(route[key] or "") for key in ("name", "verb", "path"))
        rows.append((name, verb, path, terminal(target)))
    names, verbs, paths = (max(len(row[column]) for row in rows) for column in range(3))
    return "".join(
        f"{name:>{names}} {verb:<{verbs}} {path:<{paths}} {target}\n"
        for name, verb, path, target in rows
    )
