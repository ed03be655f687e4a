"""Which hooks run for an example, in what order, and the state that they leave."""

from collections.abc import Mapping
from typing import NamedTuple

from speclint.languages.ruby.scopes import Member, Outer, Scope, applies
from speclint.model.steps import Double
from speclint.model.tests import Trace
from speclint.model.values import Value

Stage = tuple[Member, ...]


class Hooks(NamedTuple):
    """A group's hooks. Each enclosing group's `before` hooks make one stage."""

    once: Stage = ()
    around: Stage = ()
    before: tuple[Stage, ...] = ()
    after: Stage = ()
    filtered: bool = False  # some depend on an example's metadata


class Snapshot:
    """A test's state after some of its hooks. Groups that agree on their look-ups share it."""

    __slots__ = (
        "_described", "_members", "_metadata", "_not_members", "_support", "changed", "lets",
        "outer_writes", "stubs", "trace", "variables",
    )  # fmt: skip

    def __init__(self) -> None:
        self.trace = Trace()
        self.lets: dict[Member | str, Value] = {}
        self.variables: dict[str, Value] = {}
        self.outer_writes: dict[Outer, Value] = {}
        self.changed: dict[Value, Value] = {}
        self.stubs: dict[str, tuple[Double, ...]] = {}

    def rest_on(self, scope: Scope, lookups: Mapping[str, Member | None], described: bool) -> None:
        visible = scope.visible
        self._members = {name: visible[name] for name in lookups.keys() & visible.keys()}
        self._not_members = lookups.keys() - self._members.keys()
        self._support = [(name, one) for name in self._not_members if (one := lookups[name])]
        self._metadata = scope.metadata  # under which `_support` was last seen to hold
        self._described = scope.described if described else None

    def holds_for(self, scope: Scope) -> bool:
        visible = scope.visible
        if not (
            self._members.items() <= visible.items()
            and visible.keys().isdisjoint(self._not_members)
            and self._described in (None, scope.described)
        ):
            return False
        if scope.metadata is not self._metadata:
            if any(scope.find(name) is not member for name, member in self._support):
                return False
            self._metadata = scope.metadata
        return True


def hooks_of(scope: Scope) -> Hooks:
    if scope.hooks is None:
        hooks = hooks_of(scope.parent) if scope.parent else Hooks()
        if own := scope.before:
            once = tuple([hook for hook in own if hook.code.sharing == "group"])
            around = tuple([hook for hook in own if hook.code.kind == "around"])
            rest = tuple([hook for hook in own if hook not in once and hook not in around])
            before = (*hooks.before, rest) if rest else hooks.before
            hooks = Hooks(hooks.once + once, hooks.around + around, before, *hooks[3:])
        if scope.after:
            hooks = hooks._replace(after=(*reversed(scope.after), *hooks.after))
        for hook in own + scope.after:
            if hook.code.filters:
                hooks = hooks._replace(filtered=True)
        scope.hooks = hooks
    return scope.hooks


def matching(stage: Stage, metadata: Mapping[str, str]) -> Stage:
    return tuple([hook for hook in stage if applies(hook.code.filters, metadata)])
