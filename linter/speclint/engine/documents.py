"""Which reader a file belongs to, and the document that it makes of the file."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

from speclint.languages.base import Language
from speclint.languages.registry import language_of
from speclint.model.document import Document
from speclint.model.production import ProductionCode
from speclint.model.rails import RailsApp
from speclint.model.suite_setup import SuiteSetup
from speclint.skills import discovery as skill_discovery
from speclint.skills.plugins import discovery as plugin_discovery
from speclint.workspace import Workspace


class Target(NamedTuple):
    """A file to check."""

    path: str
    holds: Literal["tests", "skills", "plugins", "routes"]


def claim(path: str, workspace: Workspace, named: bool = False) -> Target | None:
    """What to read if a path is checked. A skill also claims a file of its own that is `named`."""
    language = language_of(path)
    if language and language.may_hold_tests(path, workspace):
        return Target(path, "tests")
    if plugin_discovery.role_of(path, workspace.view):
        return Target(path, "plugins")
    skill = skill_discovery.claim(path, workspace, named)
    return Target(skill, "skills") if skill else None


def claim_link(path: str, workspace: Workspace) -> Target | None:
    """A symbolic link that is to be checked itself, besides the file that it leads to."""
    return (
        Target(path, "plugins") if plugin_discovery.is_linked_for_codex(path, workspace) else None
    )


def read(target: Target, workspace: Workspace) -> Document | None:
    """The document, or None if the file turns out to hold nothing to check."""
    language = language_of(target.path) if target.holds == "tests" else None
    reader = language.read if language else _other_reader(target)
    document = reader(target.path, workspace)
    if document is not None:
        document.facts = _facts(target.path, language, workspace)
        document.syntax_checker = language.syntax_checker if language else ""
    return document


def _other_reader(target: Target) -> Callable[[str, Workspace], Document | None]:
    """Each loads a grammar, and so is imported only for a file that needs it."""
    if target.holds == "routes":
        from speclint.languages.ruby.rails.reader import read as read_routes

        return read_routes
    from speclint.skills import reader

    return reader.read_plugin_file if target.holds == "plugins" else reader.read


def _facts(path: str, language: Language | None, workspace: Workspace) -> Callable[[type], Any]:
    @cache
    def facts(kind: type) -> object:
        if kind is RailsApp:
            from speclint.languages.ruby.rails.app import provide

            return provide(path, workspace)
        if language and kind is ProductionCode:
            return language.production_code(workspace)
        if language and kind is SuiteSetup:
            return language.suite_setup(path, workspace)
        raise LookupError(f"there is no {kind.__name__} for {path}")

    return facts
