"""An application's routes as a document, so that the engine's workers can read them."""

import posixpath
from dataclasses import dataclass

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.project import RailsProject
from speclint.languages.ruby.rails.routes.table import RouteTable, read_routes
from speclint.model.document import Document
from speclint.model.source import Source
from speclint.workspace import Workspace


@dataclass(eq=False, kw_only=True)
class RoutesDocument(Document):
    table: RouteTable


def read(path: str, workspace: Workspace) -> RoutesDocument | None:
    """Returns the routes of the application whose `config/routes.rb` is, or would be, `path`."""
    project = RailsProject(workspace.view, posixpath.dirname(posixpath.dirname(path)))
    if not project.routes_files():
        return None
    if workspace.view.kind(path) != "missing":
        workspace.view.source(path)  # says why, if it cannot be read
    return RoutesDocument(
        source=Source(path, b""),
        comments=lambda _: (),
        table=read_routes(AppCode(project)),
    )
