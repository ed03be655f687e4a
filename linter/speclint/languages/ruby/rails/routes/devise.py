"""The routes that `devise_for` draws for the modules of a model."""

from collections.abc import Collection
from typing import NamedTuple

from speclint.languages.ruby.rails.literals import Symbol, strings
from speclint.languages.ruby.rails.routes.mapper import Mapper, Options, RouteScope


class DeviseModel(NamedTuple):
    modules: Collection[str]
    providers: list[str]
    sign_out_via: list[str]


# For each controller: the modules that turn it on, then `verb action segments name` for its routes.
# A segment is a key of `path_names`, and `%` in a name is the scope.
_CONTROLLERS = {
    "sessions": (
        "database_authenticatable two_factor_authenticatable ldap_authenticatable",
        "get new sign_in new_%_session; post create sign_in %_session;"
        "out destroy sign_out destroy_%_session",
    ),
    "passwords": (
        "recoverable",
        "get new password/new new_%_password; get edit password/edit edit_%_password;"
        "patch update password %_password; put update password -; post create password -",
    ),
    "registrations": (
        "registerable",
        "get cancel registration/cancel cancel_%_registration;"
        "get new registration/sign_up new_%_registration;"
        "get edit registration/edit edit_%_registration; patch update registration %_registration;"
        "put update registration -; delete destroy registration -; post create registration -",
    ),
    "confirmations": (
        "confirmable",
        "get new confirmation/new new_%_confirmation; get show confirmation %_confirmation;"
        "post create confirmation -",
    ),
    "unlocks": (
        "lockable",
        "get new unlock/new new_%_unlock; get show unlock %_unlock; post create unlock -",
    ),
    "invitations": (
        "invitable",
        "get edit invitation/accept accept_%_invitation;"
        "get destroy invitation/remove remove_%_invitation;"
        "get new invitation/new new_%_invitation;"
        "patch update invitation %_invitation; put update invitation -; post create invitation -",
    ),
    "omniauth_callbacks": ("omniauthable", ""),
}


def draw_devise(
    mapper: Mapper,
    scope: RouteScope,
    plural: str,
    singular: str,
    options: Options,
    model: DeviseModel,
) -> None:
    scope = mapper.scope(
        scope, {"path": options.get("path", plural), "constraints": options.get("constraints")}
    )
    owner = str(options.get("singular") or "_".join(filter(None, (scope.name, singular))))
    module = options.get("module") or scope.module or "devise"
    segments = {"registration": "", **scope.path_names, **_hash(options, "path_names")}
    scope = scope._replace(name="", module="")

    def draw(verbs: list[str], controller: str, action: str, path: str, name: str) -> None:
        to = _hash(options, "controllers").get(controller, f"{module}/{controller}")
        route = {"via": verbs, "controller": to, "action": action, "path": path}
        mapper.match(scope, Symbol(action), route | {"as": name.replace("%", owner).strip("-")})

    for controller, (modules, routes) in _CONTROLLERS.items():
        if not _wanted(controller, options) or not set(modules.split()) & set(model.modules):
            continue
        for verb, action, path, name in map(str.split, filter(None, routes.split(";"))):
            verbs = (
                (strings(options.get("sign_out_via")) or model.sign_out_via)
                if verb == "out"
                else [verb]
            )
            parts = (segments.get(part, part) for part in path.split("/"))
            draw(verbs, controller, action, "/".join(strings(list(parts))) or "/", name)
        for provider in () if routes else model.providers:
            path, name = f"auth/{provider}", f"%_{provider}_omniauth"
            draw(["get", "post"], controller, "passthru", path, f"{name}_authorize")
            draw(["get", "post"], controller, provider, f"{path}/callback", f"{name}_callback")


def _wanted(controller: str, options: Options) -> bool:
    def names(key: str) -> set[str]:
        return {name.removesuffix("s") for name in strings(options.get(key))}

    name = controller.removesuffix("s")
    return not names("skip") & {"all", name} and ("only" not in options or name in names("only"))


def _hash(options: Options, key: str) -> Options:
    value = options.get(key)
    return value if isinstance(value, dict) else {}
