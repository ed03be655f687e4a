"""The routes of an application and its engines, and which of them answers a request."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.routes.drawing import MAIN, Drawing, RouteGap
from speclint.languages.ruby.rails.routes.mapper import UnknownRouteError
from speclint.model.rails import UNKNOWN_PART, Route

_VARIABLE = re.compile(r"[:*(]")


class RouteTable:
    def __init__(self, routes: list[Route], gaps: list[RouteGap]) -> None:
        self.routes = routes
        self.gaps = gaps
        self._by_name: dict[str, list[Route]] = defaultdict(list)
        self._by_path: dict[str, list[Route]] = defaultdict(list)
        for route in routes:
            self._by_name[route.name or ""].append(route)
            self._by_path[route.path].append(route)
        self._starts = [(_VARIABLE.split(route.path, 1)[0].rstrip("/"), route) for route in routes]

    def named(self, name: str, engine: str) -> Route | None:
        """Returns a helper's route. With no engine given, the application's own comes first."""
        routes = self._by_name.get(name, [])
        wanted = "" if engine == "main_app" else engine
        exact = [route for route in routes if route.engine == wanted]
        if exact or engine:
            return exact[0] if exact else None
        return routes[0] if routes else None

    def answering(self, verb: str, named: Route) -> Route | None:
        if _answers(named, verb) and not named.guarded:
            earlier = self._by_path[named.path][: self._by_path[named.path].index(named)]
            if not any(route.guarded and _answers(route, verb) for route in earlier):
                return named
        same = [route for route in self._by_path[named.path] if route.engine == named.engine]
        found = _first((route, True) for route in same if _answers(route, verb))
        return found or self.recognize(
            verb, re.sub(r"[:*]\w+", UNKNOWN_PART, _required(named.path))
        )

    def recognize(self, verb: str, path: str) -> Route | None:
        path = re.sub(r"^https?://[^/]*|[?#].*", "", path, flags=re.DOTALL)
        if path.startswith(UNKNOWN_PART):
            return None
        path = "/" + "/".join(filter(None, path.split("/")))
        return _first(self._matches(verb, path))

    def _matches(self, verb: str, path: str) -> Iterator[tuple[Route, bool]]:
        """Yields each route that may answer, and whether its patterns are known to be met."""
        for start, route in self._starts:
            if not path.startswith(start) or not _answers(route, verb):
                continue
            if route.mount:
                if path[len(start) : len(start) + 1] in ("", "/"):
                    yield route, True
                continue
            names, pattern = _compile(route.path, frozenset(dict(route.requirements)))
            if match := pattern.fullmatch(path):
                parts = dict(zip(names, match.groups(), strict=True))
                met = [_meets(parts.get(name), source) for name, source in route.requirements]
                if False not in met:
                    yield route, None not in met


def read_routes(code: AppCode) -> RouteTable:
    drawing = Drawing(code)
    for path in code.project.routes_files():
        try:
            drawing.read(path)
        except UnknownRouteError:
            drawing.gaps.append(RouteGap(path, 1, "the file cannot be read"))
    placed = {MAIN}

    def with_engines(name: str, prefix: str, proxy: str, outer: Route | None) -> Iterator[Route]:
        for route in drawing.mappers[name].routes:
            engine = drawing.mounts.get(route) if route.mount else None
            if name != MAIN:
                route = route._replace(
                    path=(prefix.rstrip("/") + route.path).rstrip("/") or "/",
                    engine=proxy,
                    mounted=outer is not None and outer.mounted,
                    conditional=route.conditional or bool(outer and outer.conditional),
                )
            if engine in drawing.mappers and engine not in placed:
                placed.add(engine)
                yield from with_engines(engine, route.path, route.name or "", route)
            yield route

    routes = list(with_engines(MAIN, "", "", None))
    for name in drawing.mappers:
        if name not in placed:
            placed.add(name)
            routes += with_engines(name, "", drawing.engine(name).proxy, None)
    return RouteTable(routes, list(dict.fromkeys(drawing.gaps)))


def _first(matches: Iterable[tuple[Route, bool]]) -> Route | None:
    """Returns the first match, unless it may be passed over for one that leads somewhere else."""
    first = None
    for route, certain in matches:
        if first is None and route.mount and route.path == "/":
            continue  # an application at the root hands on what it does not know
        if first and route.target and route.target != first.target and "*" not in route.path:
            return None
        first = first or route
        if certain and not route.guarded and not route.conditional:
            break
    return first


def _answers(route: Route, verb: str) -> bool:
    return route.verb in ("", verb) or (route.verb, verb) == ("GET", "HEAD")


def _required(path: str) -> str:
    while "(" in path and (shorter := re.sub(r"\([^()]*\)", "", path)) != path:
        path = shorter
    return path


def _meets(part: str | None, source: str) -> bool | None:
    if part is None:
        return True
    if source and UNKNOWN_PART not in part and "(?=" not in source:
        with suppress(re.error):
            return bool(re.fullmatch(source.replace(r"\h", "[0-9a-fA-F]"), part))
    return None


@lru_cache(maxsize=4096)
def _compile(path: str, constrained: frozenset[str]) -> tuple[list[str], re.Pattern[str]]:
    names, pattern = [], ""
    for token in re.findall(r"[:*]\w+|[()]|[^:*()]+|.", path):
        if len(token) > 1 and token[0] in ":*":
            names.append(token[1:])
            loose = token[1:] in constrained
            pattern += "(.+?)" if token[0] == "*" else "([^/]+?)" if loose else "([^/.]+)"
        else:
            pattern += {"(": "(?:", ")": ")?"}.get(token) or re.escape(token)
    try:
        return names, re.compile(pattern + r"(?:\.[^/.]+)?/?")
    except re.error:  # unbalanced parentheses, which Rails refuses too
        return [], re.compile("(?!)")
