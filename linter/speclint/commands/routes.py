"""The routes of an application, read in a supervised worker."""

import os
import posixpath
from typing import TYPE_CHECKING, Any, NamedTuple

from speclint.config.options import Job, Options
from speclint.config.project import Project
from speclint.config.root import find_root, relative, resolve
from speclint.engine.codec import decode_result
from speclint.engine.documents import Target
from speclint.engine.workers.pool import Pool
from speclint.fs.view import View
from speclint.model.errors import SpeclintError

if TYPE_CHECKING:
    from speclint.languages.ruby.rails.reader import RoutesDocument

ROUTES_FILE = "config/routes.rb"


class Routes(NamedTuple):
    rows: list[dict[str, Any]]
    unread: list[dict[str, Any]]  # the path, line and code of each call that was not followed


def read(given: str) -> Routes:
    """`given` is the application's folder, a folder within it, or its routes file."""
    if not os.path.exists(given):
        raise SpeclintError(f"{given}: no such file or folder")
    root = find_root(given)
    view = View(root)
    start = folder = relative(resolve(given), root)
    while folder and view.kind(posixpath.join(folder, ROUTES_FILE)) == "missing":
        folder = posixpath.dirname(folder)
    path = posixpath.join(folder, ROUTES_FILE)
    if view.kind(path) == "missing":  # perhaps a repository of engines
        path = posixpath.join(start, ROUTES_FILE)
    options = Options(isolated=True, rules=(), no_cache=True)
    pool = Pool(Project(root, options), view, Job(digest=f"{__name__}:digest"), observe=False)
    [reply] = pool.check([Target(path, "routes")], None)
    result = decode_result(reply.data)

    def shown(path: str) -> str:
        return relative(os.path.join(root, path), os.getcwd())

    if result.ignored:
        raise SpeclintError(f"no Rails application in {given}: it has no {ROUTES_FILE}")
    if result.problem:
        raise SpeclintError(f"{shown(path)}: could not be read: {result.problem}")
    rows, gaps = result.digest
    return Routes(
        rows, [{"path": shown(at), "line": line, "code": code} for at, line, code in gaps]
    )


def digest(document: "RoutesDocument", *_: object) -> object:
    return [route.row() for route in document.table.routes], document.table.gaps
