"""Source to model.

Each family of readers has two modules. `discovery.claim(path, workspace, named)` gives
the file to read for a path, or None, and imports no grammar. `reader.read(path, workspace)` gives
the document, or None if the file turns out to hold nothing to check.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from speclint.workspace import Workspace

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
        if family and (found := module_of(family, "discovery").claim(path, workspace, named)):
            return Target(found, family)
    return None


def read(target: Target, workspace: Workspace) -> "Document | None":
    document: Document | None = module_of(target.family, "reader").read(target.path, workspace)
    return document


@cache
def module_of(family: str, name: str) -> ModuleType:
    if family == "skill":
        return import_module(f"speclint.skills.{name}")
    folder = "runner." if name == "discovery" else ""
    return import_module(f"speclint.languages.{family}.{folder}{name}")
