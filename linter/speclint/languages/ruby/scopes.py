"""Name look-up: variables by where code is written, methods by the group that runs it."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import TYPE_CHECKING

from tree_sitter import Node

from speclint.languages.ruby.runner.outline import Code, CustomMatcher, File, Outline
from speclint.languages.ruby.runner.outliner import outline_macro
from speclint.languages.ruby.runner.support_code import Library
from speclint.model.source import Extent
from speclint.model.steps import Binding
from speclint.model.tests import Group
from speclint.model.values import Value

if TYPE_CHECKING:
    from speclint.languages.ruby.runner.hooks import Hooks, Snapshot
    from speclint.languages.ruby.tracer import Closure

_CALLABLE = ("helper", "let")
_MINITEST_OWN = re.compile(r"(assert|refute)(_(equal|nil|empty|includes|match|raises|same))?")


class Env:
    """The local variables of one block or method."""

    __slots__ = ("block", "method", "parent", "returned", "variables")

    def __init__(
        self, parent: "Env | None", block: "Closure | None" = None, method: "Member | None" = None
    ) -> None:
        self.parent = parent
        self.variables: dict[str, Binding | Outer] = {}
        self.returned: tuple[Value, ...] = ()
        self.block = block  # what `yield` runs
        self.method = method  # where `super` starts

    def holder(self, name: str, at: Extent | None = None) -> "Env | None":
        env: Env | None = self
        while env is not None:
            found = env.variables.get(name)
            is_later = isinstance(found, Outer) and at and at.start_byte < found.exists_from
            if found and not is_later:
                break
            env = env.parent
        return env


class Outer:
    """A variable of a group or a file. It is evaluated once, when a test first reads it."""

    __slots__ = ("depth", "env", "exists_from", "file", "node", "value")

    def __init__(self, file: File, node: Node, env: Env | None, depth: int = 0) -> None:
        self.file = file
        self.node = node
        self.env = env
        self.depth = depth  # 1 for an item of the node's value, 2 for a part of one; -1 if unknown
        self.exists_from = 0  # above this offset, its name means something else
        self.value: Value | None = None


class Member:
    """Code, with the variables of the place where it is written."""

    __slots__ = ("code", "env", "everywhere")

    def __init__(self, code: Code, env: Env | None, everywhere: bool = False) -> None:
        self.code = code
        self.env = env
        self.everywhere = everywhere


Offer = tuple[Member, Mapping[str, str]]


class Scope:
    """An example group or a test class, with all that has been included in it."""

    def __init__(self, parent: "Scope | None", suite: "Suite") -> None:
        self.parent = parent
        self.suite = suite
        self.members: dict[str, list[Member]] = {}  # the winning one first
        self.shared: dict[str, tuple[Outline, Env | None]] = {}
        self.before: list[Member] = []
        self.after: list[Member] = []
        self.group: Group | None = parent.group if parent else None
        self.metadata: Mapping[str, str] = parent.metadata if parent else {}
        self.described: str = parent.described if parent else ""
        self.name: str = parent.name if parent else ""
        self.skipped: bool = parent.skipped if parent else False
        self.damaged: bool = parent.damaged if parent else False
        self.incomplete: bool = parent.incomplete if parent else False  # an inclusion is unknown
        self._visible: dict[str, Member] | None = None
        self.hooks: Hooks | None = None
        self.start: Snapshot | None = None

    def chain(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    @property
    def visible(self) -> dict[str, Member]:
        """The `let`s and helpers of this group and those around it, once all are declared."""
        if self._visible is None:
            self._visible = self.parent.visible if self.parent and self.parent.parent else {}
            if self.members:
                own = {name: members[0] for name, members in self.members.items()}
                self._visible = self._visible | own
        return self._visible

    def find(self, name: str) -> Member | None:
        member = self.visible.get(name)
        if member is None and name in self.suite.names:
            return self.suite.method(name, self.metadata)
        return member

    def overridden(self, member: Member) -> Member | None:
        """What `super` reaches from a member."""
        name = member.code.name
        members = [one for scope in self.chain() for one in scope.members.get(name, ())]
        later = members[members.index(member) + 1 :] if member in members else []
        return later[0] if later else None

    def find_shared(self, name: str) -> tuple[Outline, Env | None] | None:
        for scope in self.chain():
            if name in scope.shared:
                return scope.shared[name]
        if name.startswith("self."):
            return None
        outline = self.suite.file.shared.get(name) or self.suite.library.shared(name)
        return (outline, None) if outline else None


class Suite:
    """What lies outside every group: the rest of the file, and the support code."""

    def __init__(self, file: File, library: Library, folder: str | None) -> None:
        self.file = file
        self.library = library
        self.folder = folder
        self.constants: dict[Node, Outer] = {}
        self.snapshots: dict[tuple[Snapshot | None, tuple[Member, ...]], Snapshot] = {}
        items = [item for outline in (file.outline, *file.configs) for item in outline.items]
        own = [item for item in items if isinstance(item, Code)]
        self._own = {one.name: Member(one, None) for one in own[::-1] if one.kind in _CALLABLE}
        self.names: Container[str] = library.declared
        if self._own or file.matchers:
            self.names = {*library.declared, *self._own, *file.matchers}

    def modules(self, name: str) -> list[Outline]:
        """A module or class, in each place that opens it."""
        here = self.file.modules.get(name.rpartition("::")[2], [])
        return here + [one for one in self.library.modules(name) if one.span.path != self.path]

    @property
    def path(self) -> str:
        return self.file.source.path

    def matcher(self, name: str) -> CustomMatcher | None:
        if name in self.file.matchers or name not in self.library.declared:
            return self.file.matchers.get(name)
        return self.library.matcher(name)

    def constant(self, name: str, file: File) -> Outer | None:
        holders = [file] if name in file.constants else self.library.declaring(name)
        for holder in holders:
            if node := holder.constants.get(name):
                return self.constants.setdefault(node, Outer(holder, node, None))
        return None

    def method(self, name: str, metadata: Mapping[str, str]) -> Member | None:
        """A top-level method, or one from a module that the configuration includes."""
        if name in self._own:
            return self._own[name]
        offers = self.library.offers.get(name)
        if offers is None:
            offers = self.library.offers[name] = list(_offers(self.library, name))
        for member, filters in offers:
            if not filters or applies(filters, metadata):
                return member
        return None

    def macro(self, name: str) -> Outline | None:
        """A module's method that declares hooks or examples in the group that calls it."""
        for file in self.library.declaring(name):
            for module in (module for some in file.modules.values() for module in some):
                if module.kind == "module" and (code := _helper(module, name)):
                    return outline_macro(
                        code, self.library.workspace.vocabulary, self.library.minitest
                    )
        return None

    def singleton(self, owner: str, name: str) -> Code | None:
        """A method that a module or class of the test code has, by itself or through `extend`."""
        for module in self.modules(owner):
            extended = [one for mixin in module.extends for one in self.modules(mixin)]
            holders = [module, *extended] if module.kind == "module" else extended
            found = [module.singletons.get(name), *(_helper(one, name) for one in holders)]
            if code := next(filter(None, found), None):
                return code
        return None


def _offers(library: Library, name: str) -> Iterator[Offer]:
    """The support code's definitions of a name, best first, each with the metadata that it needs.

    Includes can be too dynamic to read, so a name that only one module defines is offered to all.
    """
    files = list(library.declaring(name))
    for outline in (one for file in files for one in (file.outline, *file.configs)):
        if (code := _helper(outline, name)) and not _loses_at_top_level(library, name):
            yield Member(code, None), {}
    modules = [one for file in files for some in file.modules.values() for one in some]
    found = [(m, code) for m in modules if m.kind == "module" and (code := _helper(m, name))]
    for module, code in found:
        member, last = Member(code, None), module.title.rpartition("::")[2]
        yield from ((member, one.filters) for one in library.mixins if one.name.endswith(last))
        if len(found) == 1 and not _is_built_in(library, name):
            yield member, {}


def _loses_at_top_level(library: Library, name: str) -> bool:
    """A top-level method belongs to `Object`, which comes after Minitest's own."""
    return library.minitest and _MINITEST_OWN.fullmatch(name) is not None


def _is_built_in(library: Library, name: str) -> bool:
    lists = library.workspace.vocabulary.values()
    return name == "described_class" or any(name in words for words in lists)


def applies(filters: Mapping[str, str], metadata: Mapping[str, str]) -> bool:
    """Whether a hook or module that is filtered by metadata applies to a test."""
    for key, wanted in filters.items():
        actual = metadata.get(key, "nil")
        if wanted != actual and (wanted != "true" or actual in ("nil", "false")):
            return False
    return True


def _helper(outline: Outline, name: str) -> Code | None:
    for item in outline.items:
        if isinstance(item, Code) and item.name == name and item.kind in _CALLABLE:
            return item
    return None
