"""Follows routes files, and hands each routing call to the mapper of its application or engine."""

import posixpath
import re
from typing import Any, NamedTuple

from speclint.interpret.syntax import damage
from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.literals import (
    UNKNOWN,
    Symbol,
    Unknown,
    flatten,
    join,
    strings,
    text,
)
from speclint.languages.ruby.rails.routes.canvas import ApiRouteSet
from speclint.languages.ruby.rails.routes.core_methods import Yield
from speclint.languages.ruby.rails.routes.devise import DeviseModel, draw_devise
from speclint.languages.ruby.rails.routes.interpreter import SELF, Message, RouteInterpreter
from speclint.languages.ruby.rails.routes.mapper import (
    Mapper,
    Options,
    RouteScope,
    UnknownRouteError,
)
from speclint.model.rails import Route

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "options", "head", "match"})
_TRANSPARENT = frozenset({"defaults", "devise_scope", "as", "authenticate", "instance_eval"})
_DRAWS_NOTHING = frozenset(
    {"direct", "resolve", "redirect", "require", "require_relative", "require_dependency", "puts"}
    | {"default_url_options", "raise", "private"}
)
_LOOPS = frozenset({"each", "each_key", "each_pair", "each_value", "each_with_index", "map"})
_ENGINE_SETUP = frozenset({"isolate_namespace", "engine_name"})
_DEVISE = frozenset({"devise"})
MAIN = ""


class RouteGap(NamedTuple):
    """A place where routes may be drawn that could not be read."""

    path: str
    line: int
    code: str


class Engine(NamedTuple):
    proxy: str
    module: str


class Drawing:
    def __init__(self, code: AppCode) -> None:
        self.mappers: dict[str, Mapper] = {}  # by engine class
        self.mounts: dict[Route, str] = {}
        self.gaps: list[RouteGap] = []
        self._code = code
        self._ruby = RouteInterpreter(self._receive, code.words)
        self._files: list[str] = []
        self._folder = ""
        self._mapper = self._mapper_for(MAIN)
        self._scope = RouteScope()
        self._shared: Options = {}  # from `with_options`
        self._api: ApiRouteSet | None = None

    def read(self, path: str) -> None:
        self._folder = posixpath.dirname(path)
        self._follow(path)

    def engine(self, name: str) -> Engine:
        definition = self._code.find(name)
        macros = {
            macro.name: macro.args
            for macro in (definition.calls(_ENGINE_SETUP) if definition else ())
        }
        isolated = next(iter(macros.get("isolate_namespace", ())), None)
        module = self._code.words.underscore(getattr(isolated, "name", "").removeprefix("::"))
        usual = module or self._code.words.underscore(name)
        proxy = next(iter(strings(macros.get("engine_name"))), usual.replace("/", "_"))
        return Engine(proxy, module)

    def _mapper_for(self, name: str) -> Mapper:
        if name not in self.mappers:
            config = self._code.project.config("application.rb")
            api_only = re.search(r"^\s*config\.api_only\s*=\s*true", config, re.MULTILINE)
            self.mappers[name] = Mapper(
                self._code.words, bool(api_only) and name == MAIN, lambda: self._ruby.doubt > 0
            )
        return self.mappers[name]

    def _follow(self, path: str) -> None:
        parsed = self._code.parse(path)
        if parsed is None or path in self._files:
            raise UnknownRouteError
        source, root = parsed
        self.gaps += [RouteGap(path, span.line, span.brief()) for span in damage(source, root)]
        self._files.append(path)
        try:
            self._ruby.run(root)
        finally:
            self._files.pop()

    def _receive(self, message: Message) -> Any:
        try:
            if message.receiver is not SELF:
                return self._on_object(message)
            args, options = message.args[:], self._shared | message.options
            if args and isinstance(args[-1], dict):
                options |= args.pop()
            self._route(message.name, args, options, message.block)
        except UnknownRouteError:
            parent = message.node.parent
            # A call that only gives a value, such as a condition, draws nothing itself.
            if (
                message.block
                or (
                    parent
                    and parent.type in ("body_statement", "block_body", "then", "else", "program")
                )
                or message.name in _VERBS
            ):
                line = message.node.start_point.row + 1
                self.gaps.append(RouteGap(self._files[-1], line, text(message.node).split("\n")[0]))
        return UNKNOWN

    def _on_object(self, message: Message) -> Any:
        receiver, name, args, options, block, _ = message
        owner = receiver.name.removeprefix("::")
        if name in ("application", "routes", "root", "instance") and owner and not args:
            return Unknown(f"{owner}.{name}")
        if owner == "Rails.root" and name == "join":
            return join([self._code.project.root or ".", *args], "/")
        if owner.endswith(".routes") and name in ("draw", "append", "prepend") and block:
            self._draw(owner.partition(".")[0], block)
        elif owner.startswith("ApiRouteSet") and name == "draw" and block:
            version = owner.partition("::")[2].lower()
            prefix = args[1] if len(args) > 1 else f"/api/{version}"
            if not isinstance(prefix, str):
                raise UnknownRouteError
            outer, self._api = self._api, ApiRouteSet(prefix, version and f"api_{version}_")
            self._within(self._scope, block)
            self._api = outer
        elif block and name in _LOOPS:
            self._ruby.doubt += 1
            block(UNKNOWN)
            self._ruby.doubt -= 1
        elif SELF in args:
            definition = self._code.find(owner) if owner else None
            method = definition.class_methods.get(name) if definition else None
            if method is None:
                raise UnknownRouteError
            self._ruby.invoke(method, [*args, options] if options else args, block)
        return UNKNOWN

    def _draw(self, owner: str, block: Yield) -> None:
        name = owner if owner.endswith("Engine") else MAIN
        outer, self._mapper = self._mapper, self._mapper_for(name)
        self._within(RouteScope(module=self.engine(name).module if name else ""), block)
        self._mapper = outer

    def _within(self, scope: RouteScope, block: Yield | None, argument: Any = SELF) -> None:
        outer, self._scope = self._scope, scope
        try:
            if block:
                block(argument)
        finally:
            self._scope = outer

    def _route(self, name: str, args: list[Any], options: Options, block: Yield | None) -> None:
        mapper, scope = self._mapper, self._scope
        match name, args:
            case _ if name in _VERBS:
                self._match(args, options if name == "match" else options | {"via": name})
            case ("resources" | "resource", _):
                for resource in _names(args):
                    if self._api:
                        self._api.resources(mapper, scope, resource, options, self._code.words)
                        continue
                    many = name == "resources"
                    mapper.resources(
                        scope, resource, many, options, lambda at: self._within(at, block)
                    )
            case ("namespace", [str(path)]):
                self._within(mapper.namespace(scope, path, options), block)
            case ("scope", _):
                given = {"path": join(flatten(args), "/")} if args else {}
                self._within(mapper.scope(scope, options | given), block)
            case ("member" | "collection" | "new" | "nested", []):
                self._within(mapper.enter(scope, name), block)
            case ("controller", [controller]):
                self._within(mapper.scope(scope, {"controller": controller}), block)
            case ("shallow", []):
                self._within(mapper.scope(scope, {"shallow": True}), block)
            case ("constraints", _):
                constraints = args[0] if args else options
                self._within(mapper.scope(scope, {"constraints": constraints}), block)
            case ("authenticated" | "unauthenticated", _):
                self._within(scope._replace(guarded=True), block)
            case ("root", _):
                mapper.root(scope, options | {"to": args[0]} if args else options)
            case ("concern", [str(called), *_]) if block:
                mapper.concerns[called] = lambda at, given: self._within(at, block, dict(given))
            case ("concerns", _):
                mapper.use_concerns(scope, flatten(args), options)
            case ("with_options", []):
                outer, self._shared = self._shared, options
                self._within(scope, block)
                self._shared = outer
            case ("draw", [str(file)]):
                self._follow(posixpath.normpath(f"{self._folder}/routes/{file}.rb"))
            case ("load", [str(file)]):
                self._follow(posixpath.normpath(file))
            case ("mount", _):
                self._mount(args, options)
            case ("devise_for", _):
                for resource in _names(args):
                    self._devise(resource, options)
            case ("extend" | "include", [Unknown() as module]):
                if definition := self._code.find(module.name):
                    self._ruby.methods.update(definition.methods)
            case _ if name in _TRANSPARENT:
                self._within(scope, block)
            case _ if name not in _DRAWS_NOTHING:
                raise UnknownRouteError

    def _match(self, paths: list[Any], options: Options) -> None:
        if not paths:  # get "path" => "controller#action"
            path = next((key for key in options if not isinstance(key, Symbol)), None)
            if path == "via" or not isinstance(path, str):
                raise UnknownRouteError
            to = options.pop(path)
            is_name = isinstance(to, str) and "#" not in to
            key = "action" if isinstance(to, Symbol) else "controller" if is_name else "to"
            paths, options = [path], options | {key: to}
        for path in _names(paths):
            if self._api:
                self._api.match(self._mapper, self._scope, path, options)
            else:
                self._mapper.match(self._scope, path, options)

    def _mount(self, args: list[Any], options: Options) -> None:
        app = args[0] if args else next((key for key in options if isinstance(key, Unknown)), None)
        path = options.get("at") if args else options.pop(app, None)
        if not isinstance(path, str):
            raise UnknownRouteError
        name = app.name.removeprefix("::") if isinstance(app, Unknown) else ""
        # A gem's engine takes its name from code that is not here.
        known = name.endswith("Engine") and self._code.find(name)
        called = options.get("as") or (self.engine(name).proxy if known else None)
        route = {"via": "all", **options, "as": called, "to": UNKNOWN}
        self._mapper.match(self._scope, str(path), route, mount=True)
        self.mounts[self._mapper.routes[-1]] = name

    def _devise(self, plural: str, options: Options) -> None:
        code = self._code
        singular = code.words.singularize(plural)
        class_name = next(iter(strings(options.get("class_name"))), code.words.camelize(singular))
        lineage = code.lineage(definition) if (definition := code.find(class_name)) else []
        calls = [macro for cls in lineage for macro in cls.calls(_DEVISE)]
        if not calls:
            raise UnknownRouteError
        given = next(
            (m.options[key] for m in calls for key in m.options if key == "omniauth_providers"),
            None,
        )
        setup = code.project.config("initializers/devise.rb")
        providers = (
            strings(given) if given else re.findall(r"(?m)^\s*config\.omniauth[ (]+:(\w+)", setup)
        )
        via = re.search(r"(?m)^\s*config\.sign_out_via\s*=(.*)", setup)
        verbs = re.findall(r"get|post|delete", via[1].partition("#")[0]) if via else []
        modules = [module for macro in calls for module in strings(macro.args)]
        model = DeviseModel(modules, providers, verbs or ["delete"])
        draw_devise(self._mapper, self._scope, plural, singular.replace("/", "_"), options, model)


def _names(args: list[Any]) -> list[str]:
    names = flatten(args)
    if not all(isinstance(name, str) for name in names):
        raise UnknownRouteError
    return names
