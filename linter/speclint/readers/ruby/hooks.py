"""Which hooks run for an example, in what order, and the state that they leave."""

from collections.abc import Mapping
from typing import NamedTuple

from speclint.model.steps import Double
from speclint.model.tests import Trace
from speclint.model.values import Value
from speclint.readers.ruby.scopes import Member, Outer, Scope, applies

Stage = tuple[Member, ...]


class Hooks(NamedTuple):
    """A group's hooks. Each enclosing group's `before` hooks make one stage."""

    once: Stage = ()
    around: Stage = ()
    before: tuple[Stage, ...] = ()
    after: Stage = ()
    filtered: bool = False  # some depend on an example's metadata


class Snapshot:
    """A test's state after some of its hooks. It holds for any group that agrees on `lookups`."""

    __slots__ = (
        "changed", "lets", "lookups", "outer_writes", "stubs", "tail", "trace", "variables",
    )  # fmt: skip

    def __init__(self) -> None:
        self.trace = Trace()
        self.tail: Trace | None = None
        self.lets: dict[Member | str, Value] = {}
        self.variables: dict[str, Value] = {}
        self.outer_writes: dict[Outer, Value] = {}
        self.changed: dict[Value, Value] = {}
        self.stubs: dict[str, tuple[Double, ...]] = {}
        self.lookups: Mapping[str, Member | str | None] = {}

    def holds_for(self, scope: Scope) -> bool:
        visible = scope.visible
        for name, found in self.lookups.items():
            member = visible.get(name)
            if member is found:
                continue
            if name == "::":
                if found != scope.described:
                    return False
            elif member or not isinstance(found, Member) or not _is_same(scope.find(name), found):
                return False
        return True


def _is_same(one: Member | None, other: Member) -> bool:
    return one is not None and one.code is other.code and one.env is other.env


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
