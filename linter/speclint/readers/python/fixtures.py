"""Finding fixtures: in classes, the module, each `conftest.py` above it, and plugins."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from speclint.model.context import Sharing
from speclint.readers.python import grammar as g
from speclint.readers.python.config import join
from speclint.readers.python.marks import Mark, marks_of
from speclint.readers.python.modules import Module
from speclint.readers.python.project import Project
from speclint.readers.python.scopes import Class, Function, Scope

_MAKERS = frozenset({"fixture", "yield_fixture", "async_fixture"})
CLASS_WIDTH, FUNCTION_WIDTH = 3, 4
_WIDTHS = {"session": 0, "package": 1, "module": 2, "class": CLASS_WIDTH}


class FixtureDefinition(NamedTuple):
    name: str
    function: Function
    mark: Mark
    width: int  # the wider scopes, which are set up first, are lower
    autouse: bool
    everywhere: bool
    needs: tuple[str, ...]

    @property
    def sharing(self) -> Sharing:
        return "test" if self.width == FUNCTION_WIDTH else "group" if self.width > 1 else "suite"


class Registry(NamedTuple):
    by_name: dict[str, list[FixtureDefinition]]  # with the one that overrides the others last
    automatic: list[str]

    def extended(self, added: Sequence[FixtureDefinition]) -> "Registry":
        if not added:
            return self
        by_name = self.by_name.copy()
        for fixture in added:
            by_name[fixture.name] = [*by_name.get(fixture.name, ()), fixture]
        return Registry(by_name, [*self.automatic, *(one.name for one in added if one.autouse)])


class Fixtures:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._registries: dict[tuple[Class, ...], Registry] = {}

    def visible_in(self, classes: tuple[Class, ...]) -> Registry:
        """For a test in these classes, outermost first."""
        if classes not in self._registries:
            if classes:
                lineage = reversed(classes[-1].lineage)
                added = [one for cls in lineage for one in _defined(cls.scope, False, cls)]
                outer = self.visible_in(classes[:-1])
            else:
                own = self._project.module
                modules = [*self._plugins(), *self.conftests, own]
                added = [one for module in modules for one in _of_module(module, module is not own)]
                outer = Registry({}, list(self._project.config.usefixtures))
            self._registries[classes] = outer.extended(added)
        return self._registries[classes]

    @cached_property
    def conftests(self) -> list[Module]:
        project = self._project
        found = (project.load(join(folder, "conftest.py")) for folder in reversed(project.folders))
        return [module for module in found if module is not None]

    def _plugins(self) -> list[Module]:
        project = self._project
        found: list[Module] = []
        pending = [*self.conftests, project.module]
        while pending:
            module = pending.pop(0)
            listed = module.scope.get("pytest_plugins")
            for name in listed.parts() if listed else ():
                place = name.string and project.reference(name.string, name.at, name.context).path
                plugin = project.module_at(place) if place else None
                if plugin is not None and plugin not in found:
                    found.append(plugin)
                    pending.append(plugin)
        return found


def _of_module(module: Module, everywhere: bool) -> Iterator[FixtureDefinition]:
    modules = [module]
    for one in modules:
        modules += [other for other in one.wildcard_modules if other not in modules]
    for one in reversed(modules):
        yield from _defined(one.scope, everywhere, None)


def _defined(scope: Scope, everywhere: bool, cls: Class | None) -> Iterator[FixtureDefinition]:
    module = scope.module
    for name, statements in (scope.symbols or {}).items():
        statement = statements[-1]
        if statement.kind_id == g.DECORATED:
            if (
                module.data.find(
                    b"fixture", statement.start_byte, g.undecorated(statement).start_byte
                )
                < 0
            ):
                continue
        elif name[0].isupper() or name == "*" or not module.imports_test_code(statement):
            continue
        function = cls.member(name) if cls else scope.get(name)
        if isinstance(function, Function) and function.is_decorated(*_MAKERS):
            assert function.node.parent is not None
            marks = marks_of(function.node.parent, function.scope)
            for mark in marks:
                if mark.name in _MAKERS:
                    yield _definition(name, function, mark, everywhere)


def _definition(name: str, function: Function, mark: Mark, everywhere: bool) -> FixtureDefinition:
    renamed, scope, autouse = (mark.value(None, key) for key in ("name", "scope", "autouse"))
    width = _WIDTHS.get(scope.string or "", FUNCTION_WIDTH) if scope else FUNCTION_WIDTH
    is_automatic = autouse is not None and bool(autouse.literal)
    name = (renamed and renamed.string) or name
    needs = [one.name for one in function.parameters if not one.stars and one.default is None]
    if function.owner is not None and not function.is_decorated("staticmethod"):
        del needs[:1]
    everywhere = everywhere and is_automatic
    return FixtureDefinition(name, function, mark, width, is_automatic, everywhere, tuple(needs))
