"""What Rails' routing methods mean: how scopes nest, and how a route gets its path and name."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from speclint.languages.ruby.rails.inflector import Inflector
from speclint.languages.ruby.rails.literals import (
    UNKNOWN,
    Pattern,
    Symbol,
    Unknown,
    as_list,
    strings,
)
from speclint.model.rails import Route

Options = dict[Any, Any]
_CANONICAL = frozenset({"index", "create", "new", "show", "update", "destroy"})
_RESOURCE_OPTIONS = frozenset({"as", "controller", "path", "only", "except", "param", "concerns"})
_INHERITED = ("controller", "action", "to", "via", "format", "defaults", "shallow")
# An unknown value for any of these would make a path or a name a guess.
_SHAPING = frozenset({"path", "as", "module", "only", "except", "param", "shallow", "via", "on"})
_COLLECTION_ROUTES = ("collection", (("get", "index"), ("post", "create")))
_NEW_ROUTES = ("new", (("get", "new"),))
_MEMBER_ROUTES = ("member", (
    ("get", "edit"), ("get", "show"), ("patch", "update"), ("put", "update"), ("delete", "destroy"),
))  # fmt: skip
_WORD = re.compile(r"[\w/-]+")
_NAME_START = re.compile("[_a-zA-Z]")


class UnknownRouteError(Exception):
    """The call cannot be followed, so the routes that it draws are left out."""


class Resource(NamedTuple):
    path: str
    member_name: str
    collection_name: str
    param: str  # empty for a singular resource


class RouteScope(NamedTuple):
    path: str = ""
    name: str = ""
    module: str = ""
    shallow_path: str = ""
    shallow_name: str = ""
    level: str = ""  # resources, resource, nested, member, collection, new or root
    resource: Resource | None = None
    options: Mapping[str, Any] = {}  # those in `_INHERITED`, and `only` and `except`
    path_names: Mapping[str, Any] = {}
    requirements: Mapping[str, str] = {}
    guarded: bool = False


class Mapper:
    """Draws the routes of one application or engine."""

    def __init__(self, words: Inflector, api_only: bool, in_doubt: Callable[[], bool]) -> None:
        self.routes: list[Route] = []
        self.concerns: dict[str, Callable[[RouteScope, Options], Any]] = {}
        self._names: set[str] = set()
        self._words = words
        self._api_only = api_only
        self._in_doubt = in_doubt

    def scope(self, outer: RouteScope, options: Options) -> RouteScope:
        _require_known(options)
        path, name = options.get("path"), options.get("as")
        shallow_path, shallow_name = options.get("shallow_path"), options.get("shallow_prefix")
        if outer.level != "nested":
            shallow_path, shallow_name = shallow_path or path, shallow_name or name
        inherited = {**outer.options, **{key: options[key] for key in _INHERITED if key in options}}
        if "only" in options or "except" in options:
            inherited |= {key: options.get(key) for key in ("only", "except")}
        names = options.get("path_names")
        return _constrained(outer, options)._replace(
            path=_join_path(outer.path, path),
            name=_join("_", outer.name, name),
            module=_join("/", outer.module, options.get("module")),
            shallow_path=_join_path(outer.shallow_path, shallow_path),
            shallow_name=_join("_", outer.shallow_name, shallow_name),
            options=inherited,
            path_names={**outer.path_names, **(names if isinstance(names, dict) else {})},
        )

    def namespace(self, outer: RouteScope, name: str, options: Options) -> RouteScope:
        if outer.level in ("resource", "resources"):
            outer = self.enter(outer, "nested")
        whole = {"module": name, "as": name, "path": name, **options}
        shallow = {"shallow_path": whole["path"], "shallow_prefix": whole["as"]}
        return self.scope(outer, shallow | whole)

    def enter(self, scope: RouteScope, level: str) -> RouteScope:
        """Returns the scope inside `member`, `collection`, `new` or `nested`."""
        resource = scope.resource
        if resource is None or level not in ("member", "collection", "new", "nested"):
            raise UnknownRouteError
        path, name = scope.path, scope.name
        if level in ("member", "nested") and resource.param and scope.options.get("shallow"):
            path, name = scope.shallow_path, scope.shallow_name
        tail, requirements = "", scope.requirements
        if level == "new":
            tail = _path_name(scope, "new")
        elif level == "member" and resource.param:
            tail = f":{resource.param}"
        elif level == "nested":
            name = _join("_", name, resource.member_name)
            if resource.param:
                tail = f":{resource.member_name}_{resource.param}"
            if resource.param in requirements:
                requirements = {**requirements, tail[1:]: requirements[resource.param]}
        path = _join_path(path, f"{resource.path}/{tail}")
        return scope._replace(path=path, name=name, level=level, requirements=requirements)

    def resources(
        self,
        scope: RouteScope,
        name: str,
        many: bool,
        options: Options,
        body: Callable[[RouteScope], Any],
    ) -> None:
        _require_known(options)
        if options.get("shallow"):
            scope = scope._replace(options={**scope.options, "shallow": True})
        if scope.level in ("resource", "resources"):
            scope = self.enter(scope, "nested")
        scope = self.scope(scope, {k: v for k, v in options.items() if k not in _RESOURCE_OPTIONS})
        called = str(options.get("as") or name)
        member = self._words.singularize(called) if many else called
        resource = Resource(
            path=str(name if options.get("path") is None else options["path"]),
            member_name=member,
            collection_name=f"{called}_index" if many and member == called else called,
            param=str(options.get("param") or "id") if many else "",
        )
        controller = options.get("controller") or (name if many else self._words.pluralize(name))
        actions = self._actions(many, options, scope)
        scope = scope._replace(
            level="resources" if many else "resource",
            resource=resource,
            options={**scope.options, "controller": controller},
        )
        body(scope)
        self.use_concerns(scope, as_list(options.get("concerns")), {})
        rest = (_NEW_ROUTES, _MEMBER_ROUTES)
        for level, routes in (_COLLECTION_ROUTES, *rest) if many else (*rest, _COLLECTION_ROUTES):
            if drawn := [(verb, action) for verb, action in routes if action in actions]:
                inner = self.enter(scope, level)
                for verb, action in drawn:
                    self._add(inner, Symbol(action), {"via": verb})

    def use_concerns(self, scope: RouteScope, names: list[Any], options: Options) -> None:
        for name in names:
            if not isinstance(name, str) or name not in self.concerns:
                raise UnknownRouteError
            self.concerns[name](scope, options)

    def root(self, scope: RouteScope, options: Options) -> None:
        if scope.level == "resources" and scope.resource:
            scope = scope._replace(level="root", path=_join_path(scope.path, scope.resource.path))
        self.match(scope, "/", {"as": "root", "via": "get", **options})

    def match(self, scope: RouteScope, target: str, options: Options, mount: bool = False) -> None:
        """Draws one route. A symbol names an action, and a string is a path."""
        _require_known(options)
        implied = {"resources": "nested", "resource": "member"}.get(scope.level)
        if level := options.get("on") or implied:
            scope = self.enter(scope, level)
        self._add(_constrained(scope, options), target, options, mount)

    def _add(self, scope: RouteScope, target: str, options: Options, mount: bool = False) -> None:
        canonical = scope.level in ("member", "collection", "new") and target in _CANONICAL
        tail = options.get("path") if isinstance(target, Symbol) else target
        if tail is None:
            tail = "" if canonical else _path_name(scope, target)
        path = _normalize(quote(f"{scope.path}/{tail}", safe="/:*()@!$&'+,;=?[]"))
        settings = {**scope.options, **options}
        path = path.removesuffix("(.:format)") + (
            ".:format" if settings.get("format") is True else ""
        )
        word = target if _WORD.fullmatch(target) else ""
        name = self._name(scope, options, "" if canonical else word, bool(word))
        controller, action = _endpoint(scope, target, word, settings)
        verbs = strings(settings.get("via"))
        if not verbs:
            raise UnknownRouteError
        requirements = tuple(pair for pair in scope.requirements.items() if pair[0] in path)
        self.routes += [
            Route(
                name,
                "" if verb == "all" else verb.upper(),
                path,
                controller,
                action,
                conditional=self._in_doubt(),
                guarded=scope.guarded,
                requirements=requirements,
                default_format=_default_format(settings),
                mount=mount,
            )
            for verb in verbs
        ]

    def _actions(self, many: bool, options: Options, scope: RouteScope) -> set[str]:
        chosen = options if options.keys() & {"only", "except"} else scope.options
        actions = {"index", "show", "create", "update", "destroy"}
        if chosen.get("only") is not None:
            actions = set(strings(chosen["only"]))
        elif not self._api_only:
            actions |= {"new", "edit"}
        return actions.difference(strings(chosen.get("except")), () if many else ["index"])

    def _name(self, scope: RouteScope, options: Options, word: str, nameable: bool) -> str | None:
        given = options.get("as")
        if ("as" in options and not given) or (scope.resource and not given and not nameable):
            return None
        prefix = _normalize(str(given or word).replace("-", "_"))[1:].replace("/", "_")
        _, member, collection, _ = scope.resource or ("", "", "", "")
        parts = {
            "nested": (scope.name, prefix),
            "collection": (prefix, scope.name, collection),
            "new": (prefix, "new", scope.name, member),
            "member": (prefix, scope.name, member),
            "root": (scope.name, collection, prefix),
        }.get(scope.level, (scope.name, member, prefix))
        name = _join("_", *parts)
        if not given and (name in self._names or not _NAME_START.match(name)):
            return None
        self._names.add(name)
        return name


def _endpoint(
    scope: RouteScope, target: str, word: str, settings: Options
) -> tuple[str | None, str | None]:
    to, controller, action = map(settings.get, ("to", "controller", "action"))
    bare = target.removesuffix("(.:format)")
    if not (to or action or isinstance(target, Symbol)) and re.fullmatch(r"/?[-\w]+/[-\w/]+", bare):
        to = "#".join(bare.removeprefix("/").replace("-", "_").rsplit("/", 1))
    if isinstance(to, str) and "#" in to:
        controller, action = to.split("#")[0] or controller, to.split("#")[1]
    elif isinstance(to, str):
        action = to
    elif to is not None:
        return None, None
    if action is None and word and "/" not in word:
        action = word.replace("-", "_")
    if controller is None and scope.module:
        controller = ""  # the namespace's own controller
    if not isinstance(controller, str):
        return None, None
    controller = controller[1:] if controller[:1] == "/" else _join("/", scope.module, controller)
    return controller, str(action) if isinstance(action, str) else None


def _default_format(settings: Options) -> str:
    defaults = settings.get("defaults")
    given = defaults.get("format") if isinstance(defaults, dict) else settings.get("format")
    return str(given) if isinstance(given, str) else ""


def _constrained(scope: RouteScope, options: Options) -> RouteScope:
    given = options.get("constraints")
    pairs = given if isinstance(given, dict) else {}
    patterns = {
        key: value.source for key, value in (options | pairs).items() if isinstance(value, Pattern)
    }
    guarded = bool(given) and (not pairs or bool(pairs.keys() & {"subdomain", "host", "domain"}))
    if not patterns and not guarded:
        return scope
    requirements = {**scope.requirements, **patterns}
    return scope._replace(requirements=requirements, guarded=scope.guarded or guarded)


def _require_known(options: Options) -> None:
    if UNKNOWN in options:
        raise UnknownRouteError
    for key in _SHAPING.intersection(options):
        if Unknown in map(type, as_list(options[key])):
            raise UnknownRouteError


def _path_name(scope: RouteScope, action: str) -> str:
    name = scope.path_names.get(action, action)
    if not isinstance(name, str):
        raise UnknownRouteError
    return name


def _join(separator: str, *parts: Any) -> str:
    return separator.join(map(str, filter(None, parts)))


def _join_path(parent: str, child: Any) -> str:
    return _normalize(f"{parent}/{child}") if child else parent


def _normalize(path: str) -> str:
    path = "/" + ("/".join(filter(None, path.split("/"))) if "//" in path else path.strip("/"))
    if "(" not in path:
        return path
    # An optional part takes its slash with it, unless that would leave the path without one.
    path = re.sub(r"/(\(+)/?", r"\1/", path)
    if re.fullmatch(r"\(+[^)]+\)(\(+/:[^)]+\))*", path):
        path = re.sub(r"^(\(+)/", r"/\1", path)
    return path
