"""The tree of groups: which helpers a test sees, and which hooks run around it, in what order."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from speclint.model.context import FrameKind, Sharing
from speclint.model.tests import Group

Metadata = Mapping[str, str]


class Declared(Protocol):
    """A hook, a `let` or a helper."""

    kind: FrameKind
    name: str
    sharing: Sharing
    filters: Metadata  # a hook runs only for the tests that have this metadata


D = TypeVar("D", bound=Declared)


class HookPlan(NamedTuple, Generic[D]):
    """The hooks of a group and of those around it, in run order."""

    once: tuple[D, ...] = ()
    around: tuple[D, ...] = ()
    before: tuple[tuple[D, ...], ...] = ()  # one stage for each group, outermost first
    after: tuple[D, ...] = ()


class GroupScope(Generic[D]):
    """An example group or a test class, with all that has been included in it."""

    reverses_after_hooks = True  # within one group, the last one declared runs first

    def __init__(self, parent: Self | None) -> None:
        self.parent = parent
        self.members: dict[str, list[D]] = {}  # `let`s and helpers, with the winning one first
        self.before: list[D] = []
        self.after: list[D] = []
        self.group: Group | None = parent.group if parent else None
        self.metadata: Metadata = parent.metadata if parent else {}
        self.name: str = parent.name if parent else ""
        self.skipped: bool = parent.skipped if parent else False

    def chain(self) -> Iterator[Self]:
        """Yields this group, then those around it."""
        scope: Self | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    @cached_property
    def visible(self) -> dict[str, D]:
        """The members of this group and of those around it. Ask once all are declared."""
        outer = self.parent.visible if self.parent and self.parent.parent else {}
        own = {name: members[0] for name, members in self.members.items()}
        return outer | own if own else outer

    def find(self, name: str) -> D | None:
        return self.visible.get(name)

    def meaning_of(self, name: str) -> object:
        """Returns what a name means here. Groups that agree on a hook's names share its trace."""
        return self.find(name)

    def overridden(self, member: D) -> D | None:
        """Returns what `super` reaches from a member."""
        members = [found for scope in self.chain() for found in scope.members.get(member.name, ())]
        later = members[members.index(member) + 1 :] if member in members else []
        return later[0] if later else None

    @cached_property
    def hooks(self) -> HookPlan[D]:
        outer: HookPlan[D] = self.parent.hooks if self.parent else HookPlan()
        if not self.before and not self.after:
            return outer
        once = tuple(hook for hook in self.before if hook.sharing == "group")
        around = tuple(hook for hook in self.before if hook.kind == "around")
        rest = tuple(hook for hook in self.before if hook not in once and hook not in around)
        after = self.after[::-1] if self.reverses_after_hooks else self.after
        before = (*outer.before, rest) if rest else outer.before
        return HookPlan(outer.once + once, outer.around + around, before, (*after, *outer.after))


def applies(filters: Metadata, metadata: Metadata) -> bool:
    """Returns whether something that is filtered by metadata applies to a test."""
    for key, wanted in filters.items():
        actual = metadata.get(key, "nil")
        if wanted != actual and (wanted != "true" or actual in ("nil", "false")):
            return False
    return True


def matching(hooks: tuple[D, ...], metadata: Metadata) -> tuple[D, ...]:
    return tuple(hook for hook in hooks if not hook.filters or applies(hook.filters, metadata))
