"""Name look-up: variables by where code is written, methods by the group that runs it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from speclint.model.steps import Binding
from speclint.model.tests import Group
from speclint.model.values import Value
from speclint.readers.ruby.library import Library
from speclint.readers.ruby.outline import Code, File, Matcher, Outline

if TYPE_CHECKING:
    from speclint.readers.ruby.running import Snapshot
    from speclint.readers.ruby.tracer import Closure


class Env:
    """The local variables of one block or method."""

    __slots__ = ("block", "method", "parent", "returned", "variables")

    def __init__(self, parent: "Env | None") -> None:
        self.parent = parent
        self.variables: dict[str, Binding | Outer] = {}
        self.returned: tuple[Value, ...] = ()
        self.block: Closure | None = parent.block if parent else None  # what `yield` runs
        self.method: Member | None = parent.method if parent else None  # where `super` starts

    def holder(self, name: str) -> "Env | None":
        env: Env | None = self
        while env is not None and name not in env.variables:
            env = env.parent
        return env


class Outer:
    """A variable of a group or a file. It is evaluated once, when a test first reads it."""

    __slots__ = ("depth", "env", "file", "node", "value")

    def __init__(self, file: File, node: Node, env: Env | None, depth: int = 0) -> None:
        self.file = file
        self.node = node
        self.env = env
        self.depth = depth  # 1 for an item of the node's value, 2 for a part of one; -1 if unknown
        self.value: Value | None = None


class Member(NamedTuple):
    """Code, with the variables of the place where it is written."""

    code: Code
    env: Env | None
    everywhere: bool = False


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
        self.found: dict[str, Member | None] = {}
        self.prepared: dict[object, tuple[Snapshot | None, list[Member]]] = {}

    def chain(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def find(self, name: str) -> Member | None:
        if name in self.found:
            return self.found[name]
        if name in self.members:
            member: Member | None = self.members[name][0]
        elif self.parent is not None and self.parent.parent is not None:
            member = self.parent.find(name)
        else:
            member = self.suite.method(name, self.metadata)
        self.found[name] = member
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
        outline = self.suite.file.shared.get(name) or self.suite.library.shared(name)
        return (outline, None) if outline else None


class Suite:
    """What lies outside every group: the rest of the file, and the support code."""

    def __init__(self, file: File, library: Library, folder: str | None) -> None:
        self.file = file
        self.library = library
        self.folder = folder
        self.constants: dict[Node, Outer] = {}
        self.snapshots: dict[tuple[Member, ...], Snapshot] = {}

    def modules(self, name: str) -> list[Outline]:
        """A module or class, in each place that opens it."""
        here = self.file.modules.get(name.rpartition("::")[2], [])
        return here + [one for one in self.library.modules(name) if one.span.path != self.path]

    @property
    def path(self) -> str:
        return self.file.source.path

    def matcher(self, name: str) -> Matcher | None:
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
        """A top-level method, or one from a module that the configuration includes.

        Includes can be too dynamic to read, so a name that only one module defines is taken too.
        """
        library = self.library
        files = [self.file, *library.declaring(name)] if name in library.declared else [self.file]
        for file in files:
            for outline in (file.outline, *file.configs):
                if code := _helper(outline, name):
                    return Member(code, None)
        modules = [one for file in files[1:] for some in file.modules.values() for one in some]
        offers = [(m, code) for m in modules if m.kind == "module" and (code := _helper(m, name))]
        for module, code in offers:
            last = module.title.rpartition("::")[2]
            if any(m.name.endswith(last) and applies(m.filters, metadata) for m in library.mixins):
                return Member(code, None)
        vocabulary = library.workspace.vocabulary
        if len(offers) == 1 and not any(name in words for words in vocabulary.values()):
            return Member(offers[0][1], None)
        return None


def applies(filters: Mapping[str, str], metadata: Mapping[str, str]) -> bool:
    """Whether a hook or module that is filtered by metadata applies to a test."""
    for key, wanted in filters.items():
        actual = metadata.get(key, "nil")
        if wanted != actual and (wanted != "true" or actual in ("nil", "false")):
            return False
    return True


def _helper(outline: Outline, name: str) -> Code | None:
    for item in outline.items:
        if isinstance(item, Code) and item.name == name and item.kind in ("helper", "let"):
            return item
    return None
