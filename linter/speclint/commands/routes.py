"""The routes of an application, read in a supervised worker."""

import os
import posixpath
from typing import Any, NamedTuple

from speclint.config.options import Job, Options
from speclint.config.root import find_root, relative, resolve
from speclint.engine.documents import Target
from speclint.engine.workers.pool import Pool
from speclint.languages.registry import project_view
from speclint.languages.ruby.rails.reader import RoutesDocument
from speclint.model.collector import CheckedFile, DataCollector
from speclint.model.errors import SpeclintError

ROUTES_FILE = "config/routes.rb"


class Routes(NamedTuple):
    rows: list[dict[str, Any]]
    unread: list[dict[str, Any]]  # the path, line and code of each call that was not followed


def _table(checked: CheckedFile) -> Routes | None:
    if not isinstance(checked.document, RoutesDocument):
        return None
    table = checked.document.table
    gaps = [gap._asdict() for gap in table.gaps]
    return Routes([route.row() for route in table.routes], gaps)


_TABLE = DataCollector(_table)


def read(given: str) -> Routes:
    """`given` is the application's folder, a folder within it, or its routes file."""
    if not os.path.exists(given):
        raise SpeclintError(f"{given}: no such file or folder")
    root = find_root(given)
    view = project_view(root)
    start = folder = relative(resolve(given), root)
    while folder and view.kind(posixpath.join(folder, ROUTES_FILE)) == "missing":
        folder = posixpath.dirname(folder)
    path = posixpath.join(folder, ROUTES_FILE)
    if view.kind(path) == "missing":  # perhaps a repository of engines
        path = posixpath.join(start, ROUTES_FILE)
    options = Options(isolated=True, rules=(), no_cache=True)
    [(result, _, _)] = Pool(options, view, Job(collector=_TABLE)).check(
        [[Target(path, "routes")]], None
    )

    def shown(path: str) -> str:
        return relative(os.path.join(root, path), os.getcwd())

    if result.problem:
        raise SpeclintError(f"{shown(path)}: could not be read: {result.problem}")
    if not (routes := _TABLE.of(result)):
        raise SpeclintError(f"no Rails application in {given}: it has no {ROUTES_FILE}")
    return routes._replace(unread=[{**gap, "path": shown(gap["path"])} for gap in routes.unread])
