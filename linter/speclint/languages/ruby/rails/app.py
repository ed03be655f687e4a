"""The Rails application around one spec, as rules see it."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.factories import read_factory
from speclint.languages.ruby.rails.project import RailsProject, root_of
from speclint.languages.ruby.rails.records import read_model
from speclint.model.rails import Action, Factory, Model, OwnClass, RailsApp, Route
from speclint.model.source import Span
from speclint.workspace import Workspace

if TYPE_CHECKING:
    from speclint.languages.ruby.rails.routes.table import RouteTable

T = TypeVar("T")
_TEXT_FILES = (".rb", ".erb", ".haml", ".slim", ".jbuilder", ".builder", ".yml", ".yaml", ".rabl")
_ASSETS = frozenset({"assets", "javascript", "frontend", "stylesheets", "jsx"})
_RECORDS = ("< ApplicationRecord", "< ActiveRecord::Base")
_SLUGS = ("to_param", "friendly_id", "make_permalink", "acts_as_url")
_CLIENT_NAME = re.compile(r"(Client|Api|API|Gateway|Adapter|Http|HTTP|Connection|Connector)$")
_LONGEST_CLIENT = 400  # lines


def provide(path: str, workspace: Workspace) -> RailsApp:
    root = root_of(path, workspace.view)
    return RailsApp() if root is None else _App(RailsProject(workspace.view, root), workspace)


class _App(RailsApp):
    """One for each spec file. The readers that a default `check` never needs load on first use."""

    found = True

    def __init__(self, project: RailsProject, workspace: Workspace) -> None:
        self._project = project
        self._code = AppCode(project)
        self._workspace = workspace
        self._seen: dict[Hashable, Any] = {}

    def recognize(self, verb: str, path: str) -> Route | None:
        return self._routes.recognize(verb, path)

    def named(self, name: str, engine: str = "") -> Route | None:
        return self._routes.named(name, engine)

    def answering(self, verb: str, named: Route) -> Route | None:
        return self._routes.answering(verb, named)

    def path_literal(self, named: Route, call: Span, by_id: Sequence[bool]) -> str | None:
        def compute() -> str | None:
            from speclint.languages.ruby.rails.routes.literal_paths import path_literal

            return path_literal(named, code, by_id)

        code = call.text
        return self._once(("literal", named, code, *by_id), compute)

    def action(self, route: Route) -> Action | None:
        def compute() -> Action | None:
            from speclint.languages.ruby.rails.controllers import read_action

            return read_action(self._code, route.controller or "", route.action or "", clients)

        clients, target = self._workspace.vocabulary["http-clients"], route.target
        return self._once(("action", target, clients), compute) if target else None

    def model(self, name: str, scope: str = "") -> Model | None:
        def compute() -> Model | None:
            definition = self._code.find(name, scope)
            return read_model(self._code, definition) if definition else None

        return self._once(("model", name, scope), compute)

    def model_for(self, controller: str) -> Model | None:
        def compute() -> tuple[str, str]:
            words = self._code.words
            scope, _, name = words.camelize(words.singularize(controller)).rpartition("::")
            return name, scope

        return self.model(*self._once(("named after", controller), compute))

    def factory(self, name: str, traits: tuple[str, ...] = ()) -> Factory | None:
        return self._once(("factory", name, traits), lambda: read_factory(self._code, name, traits))

    def own_class(self, name: str, scope: str = "") -> OwnClass | None:
        key = ("own", name, scope, self._workspace)
        return self._once(key, lambda: self._own_class(name, scope))

    def has_id_in_urls(self, model: str) -> bool:
        def compute() -> bool:
            code = self._code
            return code.mentions(model, "", _RECORDS) and not code.mentions(model, "", _SLUGS)

        return self._once(("id in urls", model), compute)

    def inflect(self, word: str, plural: bool) -> str | None:
        words = self._code.words
        return words.pluralize(word) if plural else words.singularize(word)

    def is_from_gem(self, name: str) -> bool:
        def compute() -> bool:
            code, top = self._code, name.partition("::")[0]
            is_whole = self._project.existing("Gemfile") and self._project.existing("app")
            return code.is_gem(top) or bool(is_whole and not code.has_namespace(top))

        return self._once(("from a gem", name), compute)

    def says(self, texts: Sequence[str], route: Route | None = None) -> bool:
        # The action's own files hold most of what its specs expect, and spare reading the rest.
        near = [f"app/views/{route.controller}"] if route and route.controller else []
        places = (*near, "app/controllers", "config/locales", "app/models", "app/helpers")
        places += ("app/views", "app", "lib", "config/initializers")
        return any(self._says_in(place, text) for place in places for text in texts)

    def _says_in(self, place: str, text: str) -> bool:
        def compute() -> bool:
            return _comparable(text.encode(errors="replace")) in self._text_of(place)

        return self._once(("says", place, text), compute)

    @cached_property
    def _routes(self) -> "RouteTable":
        def compute() -> "RouteTable":
            from speclint.languages.ruby.rails.routes.table import read_routes

            return read_routes(self._code)

        return self._once("routes", compute)

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Asks the view once for this spec, which is enough to record what the answer rests on."""
        if key not in self._seen:
            self._seen[key] = self._project.memo(("answer", key), compute)
        value: T = self._seen[key]
        return value

    def _text_of(self, place: str) -> bytes:
        def compute() -> bytes:
            project = self._project
            folders = project.existing(place)
            if place == "app":
                inner = (folder for app in folders for folder in project.folders(app))
                read = _ASSETS | {"controllers", "models", "helpers", "views"}
                folders = [folder for folder in inner if folder.rpartition("/")[2] not in read]
            paths = (path for folder in folders for path in project.view.walk(folder))
            wanted = (p for p in paths if p.endswith(_TEXT_FILES) and "testing_support" not in p)
            return b"\n".join(map(_comparable, map(project.view.data, wanted)))

        return self._once(("text", place), compute)

    def _own_class(self, name: str, scope: str) -> OwnClass | None:
        code = self._code
        definition = code.find(name, scope)
        if definition is None and not code.is_gem(name):
            definition = code.find_anywhere(name)
        if definition is None:
            return None
        words = self._workspace.vocabulary
        body = definition.source.span(definition.node)
        used = set(
            re.findall(
                r"\b[A-Z]\w*(?:::[A-Z]\w*)*(?=\.\w|\s*$)",
                re.sub(r"(?m)^\s*#.*", "", body.text),
                re.MULTILINE,
            )
        )
        clients = words["http-clients"] | words["service-clients"]
        calls_out = any(
            {constant, constant.partition("::")[0], constant.rpartition("::")[0]} & clients
            for constant in used
        )
        is_client = definition.name in clients or (
            calls_out
            and not definition.name.endswith("Controller")
            and read_model(code, definition) is None
            and (
                bool(_CLIENT_NAME.search(definition.name))
                or (
                    body.end_line - body.line < _LONGEST_CLIENT
                    and not re.search(
                        r"\.(save|update|create|destroy|where|find_by)\b!?(?![(\s]*(from|to|body):)",
                        body.text,
                    )
                )
            )
        )
        return OwnClass(definition.name, definition.span, is_client)


def _comparable(data: bytes) -> bytes:
    """Bytes, since one emoji would make a string of all the files four times the size."""
    lower = data.lower() if data.isascii() else data.decode().lower().encode()
    return lower.replace(b"\\", b"")
