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
        mark = next((one for one in marks if one.name in _MAKERS), None)
        if mark is None:
            return None
        renamed, scope, autouse = (mark.value(None, key) for key in ("name", "scope", "autouse"))
        is_automatic = autouse is not None and bool(autouse.literal)
        needs = [one.name for one in function.parameters if not one.stars and one.default is None]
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
        return [found for one in self.by_name.get(name, ()) if (found := one.definition)]


class Fixtures:
    def __init__(self, project: ModuleLoader) -> None:
        self._project = project
        self._registries: dict[tuple[Class, ...], Registry] = {}

    def visible_in(self, classes: tuple[Class, ...]) -> Registry:
        """For a test in these classes, outermost first."""
        if classes not in self._registries:
            if classes:
                lineage = reversed(classes[-1].lineage)
                added = [one for cls in lineage for one in _candidates(cls.scope, cls, False)]
                outer = self.visible_in(classes[:-1])
            else:
                own = self._project.module
                modules = [*self._plugins(), *self.conftests, own]
                added = [one for module in modules for one in _of_module(module, module is not own)]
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
    for one in modules:
        modules += [other for other in one.wildcard_modules if other not in modules]
    for one in reversed(modules):
        yield from _candidates(one.scope, None, is_outside)


def _candidates(
    scope: Namespace, cls: Class | None, is_outside: bool
) -> Iterator[tuple[Candidate, bool]]:
    """Each with whether it is plain: neither renamed nor automatic, as far as its text shows."""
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
