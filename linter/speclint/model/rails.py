"""What the Rails application around a spec says about itself. Whatever is unknown is None."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from speclint.model.source import Span

# Stands in a path for a part that only running the test would give.
UNKNOWN_PART = "\0"


class Route(NamedTuple):
    """One row of `rails routes`. A redirect or a Rack endpoint has no controller and no action."""

    name: str | None
    verb: str  # empty if it answers every verb
    path: str  # without `(.:format)`
    controller: str | None
    action: str | None
    conditional: bool = False  # drawn under a condition that cannot be read
    engine: str = ""  # the name of its engine's helper proxy, as in `spree.orders_path`
    mounted: bool = True  # false for an engine's route whose prefix is unknown
    guarded: bool = False  # a constraint on the request decides whether it matches
    requirements: tuple[tuple[str, str], ...] = ()  # parameters, with Ruby patterns
    default_format: str = ""
    mount: bool = False  # it hands every path below it to a Rack application

    @property
    def target(self) -> str:
        return f"{self.controller}#{self.action}" if self.controller and self.action else ""

    def row(self) -> dict[str, str | bool | None]:
        """Returns the route as JSON."""
        row: dict[str, str | bool | None] = {
            "name": self.name,
            "verb": self.verb,
            "path": self.path,
            "controller": self.controller,
            "action": self.action,
        }
        if self.conditional:
            row["conditional"] = True
        if self.engine:
            row["engine"] = self.engine
        return row


class OutboundCall(NamedTuple):
    """A call to an HTTP client that an action can reach."""

    span: Span
    client: str
    host: str  # empty unless the address is written out
    always: bool  # no branch lies on the way
    through: tuple[tuple[str, str], ...]  # each class and method on the way, the action first
    code: tuple[Span, ...]  # the code on the way: a whole method where it branches
    in_filter: bool = False


class Action(NamedTuple):
    controller: str
    span: Span | None  # None if Rails renders a template without a method
    filters: tuple[str, ...]  # those that run for it, inherited ones included
    outbound: tuple[OutboundCall, ...]


class Association(NamedTuple):
    many: bool
    model: str  # the class that it names, as written or implied
    owned: bool = False  # `belongs_to`: the key is in this record's own row


# What a method of a record reads: the loaded row, an association, or the database. An `unlisted`
# one is defined nowhere in a model whose columns are unknown, so it may well be a column.
Reads = Literal["attribute", "association", "query", "unlisted", "unknown"]


class Model(NamedTuple):
    """An ActiveRecord class, with what it inherits."""

    name: str
    columns: Mapping[str, str] | None  # names, to types as `schema.rb` spells them
    associations: Mapping[str, Association]
    enums: Mapping[str, Sequence[str]]
    methods: frozenset[str]
    reads: Callable[[str], Reads]


class Default(NamedTuple):
    """A literal that a factory gives."""

    keys: tuple[str, ...]  # the attribute, then the keys within its value
    value: str | int | float
    span: Span


class Factory(NamedTuple):
    """A factory with its parents and the chosen traits."""

    name: str
    model: str
    defaults: tuple[Default, ...]
    attributes: frozenset[str]  # all that it sets, literal or not
    builds: tuple[tuple[str, str], ...]  # attributes, with the other factories that fill them
    code: tuple[Span, ...]  # its definitions and those of its traits


class OwnClass(NamedTuple):
    """A class or module of the application itself."""

    name: str
    span: Span
    is_client: bool  # it does little but talk to an outside service


class RailsApp:
    """Reach it as `test.file.facts(RailsApp)`. This base class is the absence of an application.

    A `scope` is the module in which a name is written, such as `Shop::Admin`.
    """

    found = False

    def recognize(self, verb: str, path: str) -> Route | None:
        """Returns the route that answers a path, which may hold `UNKNOWN_PART`."""
        return None

    def named(self, name: str, engine: str = "") -> Route | None:
        """Returns the route behind a helper; `name` is without `_path`."""
        return None

    def answering(self, verb: str, named: Route) -> Route | None:
        """Returns the route that answers a verb at a helper's path."""
        return None

    def path_literal(self, named: Route, call: Span, by_id: Sequence[bool]) -> str | None:
        """Returns a helper call as a Ruby string. `by_id` marks arguments that mean their `id`."""
        return None

    def action(self, route: Route) -> Action | None:
        return None

    def model(self, name: str, scope: str = "") -> Model | None:
        return None

    def model_for(self, controller: str) -> Model | None:
        """Returns the model that a controller is named after: `Boat` for `api/v1/boats`."""
        return None

    def factory(self, name: str, traits: tuple[str, ...] = ()) -> Factory | None:
        return None

    def own_class(self, name: str, scope: str = "") -> OwnClass | None:
        return None

    def has_id_in_urls(self, model: str) -> bool:
        """Returns whether a model is known to leave `to_param` as it is."""
        return False

    def inflect(self, word: str, plural: bool) -> str | None:
        return None

    def is_from_gem(self, name: str) -> bool:
        """Returns whether a constant that the application does not define must come from a gem."""
        return False

    def says(self, texts: Sequence[str], route: Route | None = None) -> bool:
        """Returns whether the code, templates or translations hold any of the texts."""
        return False
