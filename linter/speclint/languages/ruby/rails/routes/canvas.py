"""Canvas LMS's `ApiRouteSet`, which puts a prefix before each path and name."""

from typing import NamedTuple

from speclint.languages.ruby.rails.inflector import Inflector
from speclint.languages.ruby.rails.literals import join, strings
from speclint.languages.ruby.rails.routes.mapper import (
    Mapper,
    Options,
    RouteScope,
    UnknownRouteError,
)


class ApiRouteSet(NamedTuple):
    prefix: str
    name_prefix: str

    def match(self, mapper: Mapper, scope: RouteScope, path: str, options: Options) -> None:
        name = options.get("as") or options.get("path_name")
        named = {"as": join((self.name_prefix, name))} if name else {}
        mapper.match(scope, f"{self.prefix}/{path}", options | named)

    def resources(
        self, mapper: Mapper, scope: RouteScope, name: str, options: Options, words: Inflector
    ) -> None:
        """Draws its own `resources`: five routes to the scope's controller, by `:thing_id`."""
        many = join(filter(None, (options.get("path_prefix"), name)), "/")
        prefix = join([options.get("name_prefix")])
        if not isinstance(many, str) or not isinstance(prefix, str):
            raise UnknownRouteError
        singular = words.singularize(name)
        member = f"{many}/:{singular}_id"
        routes = (
            ("get", "index", many, prefix + name),
            ("get", "show", member, prefix + singular),
            ("post", "create", many, None),
            ("put", "update", member, None),
            ("delete", "destroy", member, None),
        )
        for verb, action, path, called in routes:
            chosen = action in strings(options.get("only", action))
            if chosen and action not in strings(options.get("except")):
                self.match(
                    mapper, scope, path, options | {"via": verb, "action": action, "as": called}
                )
