"""Source to model.

Each family of readers is a package with two modules. `claims.claim(path, workspace, named)` gives
the file to read for a path, or None, and imports no grammar. `reader.read(path, workspace)` gives
the document, or None if the file turns out to hold nothing to check.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from speclint.readers.workspace import Workspace

if TYPE_CHECKING:
    from speclint.model.document import Document

_TEST_FAMILIES = {"rb": "ruby", "py": "python"}


class Target(NamedTuple):
    path: str
    family: str

    @property
    def holds(self) -> str:
        return "skills" if self.family == "skill" else "tests"


def claim(path: str, workspace: Workspace, named: bool = False) -> Target | None:
    """What to read for a path. A skill also claims its other files, if the user `named` one."""
    for family in (_TEST_FAMILIES.get(path.rpartition(".")[2]), "skill"):
        if family and (found := _module(family, "claims").claim(path, workspace, named)):
            return Target(found, family)
    return None


def read(target: Target, workspace: Workspace) -> "Document | None":
    document: Document | None = _module(target.family, "reader").read(target.path, workspace)
    return document


@cache
def _module(family: str, name: str) -> ModuleType:
    return import_module(f"speclint.readers.{family}.{name}")
