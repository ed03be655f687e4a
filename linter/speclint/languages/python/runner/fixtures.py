"""Finding fixtures: in classes, the module, each `conftest.py` above it, and plugins."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from speclint.languages.python.modules import Module
from speclint.languages.python.project import ModuleLoader
from speclint.languages.python.runner.config import join
from speclint.languages.python.runner.marks import Marker, marks_of
from speclint.languages.python.scopes import Class, Function, Namespace
from speclint.languages.python.syntax import grammar as g
from speclint.model.context import Sharing

CLASS_WIDTH, FUNCTION_WIDTH = 3, 4
_WIDTHS = {"session": 0, "package": 1, "module": 2, "class": CLASS_WIDTH}
_MAKERS = frozenset({"fixture", "yield_fixture", "async_fixture"})


class FixtureDefinition(NamedTuple):
    name: str
    function: Function
    mark: Marker
    width: int  # the wider scopes, which are set up first, are lower
    autouse: bool
    everywhere: bool
    needs: tuple[str, ...]

    @property
    def sharing(self) -> Sharing:
        return "test" if self.width == FUNCTION_WIDTH else "group" if self.width > 1 else "suite"


class Candidate:
    """A name that may be a fixture. A file uses few of those it can see, so they are read late."""

    def __init__(self, name: str, scope: Namespace, cls: Class | None, is_outside: bool) -> None:
        self.name = name
        self._scope = scope
        self._cls = cls
        self._is_outside = is_outside

    @cached_property
    def definition(self) -> FixtureDefinition | None:
        name = self.name
        function = self._cls.member(name) if self._cls else self._scope.get(name)
        if not isinstance(function, Function) or function.node.parent is None:
            return None
        marks = marks_of(function.node.parent, function.env)
        mark = next((each for each in marks if each.name in _MAKERS), None)
        if mark is None:
            return None
        renamed, scope, autouse = (mark.value(None, key) for key in ("name", "scope", "autouse"))
        is_automatic = autouse is not None and bool(autouse.literal)
        needs = [
            parameter.name
            for parameter in function.parameters
            if not parameter.stars and parameter.default is None
        ]
        if function.owner is not None and not function.is_decorated("staticmethod"):
            del needs[:1]
        return FixtureDefinition(
            (renamed and renamed.string) or name,
            function,
            mark,
            _WIDTHS.get(scope.string or "", FUNCTION_WIDTH) if scope else FUNCTION_WIDTH,
            is_automatic,
            is_automatic and self._is_outside,
            tuple(needs),
        )


class Registry(NamedTuple):
    by_name: dict[str, list[Candidate]]  # with the one that overrides the others last
    automatic: list[str]

    def find(self, name: str) -> list[FixtureDefinition]:
        return [
            found for candidate in self.by_name.get(name, ()) if (found := candidate.definition)
        ]


class Fixtures:
    def __init__(self, project: ModuleLoader) -> None:
        self._project = project
        self._registries: dict[tuple[Class, ...], Registry] = {}

    def visible_in(self, classes: tuple[Class, ...]) -> Registry:
        """Returns the fixtures that a test sees inside these classes, which are outermost first."""
        if classes not in self._registries:
            if classes:
                lineage = reversed(classes[-1].lineage)
                added = [entry for cls in lineage for entry in _candidates(cls.scope, cls, False)]
                outer = self.visible_in(classes[:-1])
            else:
                own = self._project.module
                modules = [*self._plugins(), *self.conftests, own]
                added = [
                    entry for module in modules for entry in _of_module(module, module is not own)
                ]
                outer = Registry({}, list(self._project.config.usefixtures))
            self._registries[classes] = _extended(outer, added) if added else outer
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


def _extended(outer: Registry, added: Sequence[tuple[Candidate, bool]]) -> Registry:
    by_name, automatic = outer.by_name.copy(), outer.automatic[:]
    for candidate, is_plain in added:
        name = candidate.name
        if not is_plain:
            if (fixture := candidate.definition) is None:
                continue
            name = fixture.name
            automatic += [name] if fixture.autouse else []
        by_name[name] = [*by_name.get(name, ()), candidate]
    return Registry(by_name, automatic)


def _of_module(module: Module, is_outside: bool) -> Iterator[tuple[Candidate, bool]]:
    modules = [module]
    for importer in modules:
        modules += [other for other in importer.wildcard_modules if other not in modules]
    for importer in reversed(modules):
        yield from _candidates(importer.scope, None, is_outside)


def _candidates(
    scope: Namespace, cls: Class | None, is_outside: bool
) -> Iterator[tuple[Candidate, bool]]:
    """Yields each possible fixture, and whether its text shows no new name and no `autouse`."""
    module = scope.module
    for name, statements in (scope.symbols or {}).items():
        statement = statements[-1]
        kind = statement.kind_id
        if kind == g.DECORATED:
            header = module.data[statement.start_byte : g.undecorated(statement).start_byte]
            if b"fixture" in header:
                is_plain = b"autouse" not in header and b"name" not in header
                yield Candidate(name, scope, cls, is_outside), is_plain
        elif kind == g.IMPORT_FROM and name.islower() and module.imports_test_code(statement):
            yield Candidate(name, scope, cls, is_outside), False
