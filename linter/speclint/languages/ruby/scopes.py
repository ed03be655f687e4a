"""Which method, shared group, matcher or constant a name means, in the group that runs it."""

import re
from collections.abc import Container, Iterator, Mapping

from tree_sitter import Node

from speclint.interpret.groups import GroupScope, applies
from speclint.interpret.running import Snapshots
from speclint.interpret.state import LazyVariable, Snapshot
from speclint.languages.ruby.routines import Declaration, Locals
from speclint.languages.ruby.runner.outline import Code, CustomMatcher, File, Outline
from speclint.languages.ruby.runner.outliner import outline_macro
from speclint.languages.ruby.runner.support_code import Library

DESCRIBED = "the described class"  # a key for `Tracer.lookups` that no method can have
_CALLABLE = ("helper", "let")
_MINITEST_OWN = re.compile(r"(assert|refute)(_(equal|nil|empty|includes|match|raises|same))?")


Offer = tuple[Declaration, Mapping[str, str]]


class ExampleGroup(GroupScope[Declaration]):
    """A group, with its shared groups and the support code that it sees."""

    def __init__(self, parent: "ExampleGroup | None", suite: "Suite") -> None:
        super().__init__(parent)
        self.suite = suite
        self.shared: dict[str, tuple[Outline, Locals | None]] = {}
        self.described: str = parent.described if parent else ""
        self.damaged: bool = parent.damaged if parent else False
        self.incomplete: bool = parent.incomplete if parent else False  # an inclusion is unknown
        self.start: Snapshot | None = None  # for the examples with no metadata of their own

    def find(self, name: str) -> Declaration | None:
        member = self.visible.get(name)
        if member is None and name in self.suite.names:
            return self.suite.method(name, self.metadata)
        return member

    def meaning_of(self, name: str) -> object:
        return self.described if name == DESCRIBED else self.find(name)

    def find_shared(self, name: str) -> tuple[Outline, Locals | None] | None:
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
        self.constants: dict[Node, LazyVariable] = {}
        self.snapshots = Snapshots()
        self.env = Locals(file, file.parsed.root, None)
        items = [item for outline in (file.outline, *file.configs) for item in outline.items]
        own = [item for item in items if isinstance(item, Code)]
        self._own = {
            code.name: Declaration(code, None) for code in own[::-1] if code.kind in _CALLABLE
        }
        self.names: Container[str] = library.declared
        if self._own or file.matchers:
            self.names = {*library.declared, *self._own, *file.matchers}

    def modules(self, name: str) -> list[Outline]:
        """Returns each place that opens a module or class."""
        here = self.file.modules.get(name.rpartition("::")[2], [])
        return here + [
            module for module in self.library.modules(name) if module.span.path != self.path
        ]

    @property
    def path(self) -> str:
        return self.file.source.path

    def matcher(self, name: str) -> CustomMatcher | None:
        if name in self.file.matchers or name not in self.library.declared:
            return self.file.matchers.get(name)
        return self.library.matcher(name)

    def constant(self, name: str, file: File) -> LazyVariable | None:
        holders = [file] if name in file.constants else self.library.declaring(name)
        for holder in holders:
            if node := holder.constants.get(name):
                return self.constants.setdefault(
                    node, LazyVariable(name, node, Locals(holder, node, None))
                )
        return None

    def method(self, name: str, metadata: Mapping[str, str]) -> Declaration | None:
        """Returns a top-level method, or one from a module that the configuration includes."""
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
        """Returns a module's method as the hooks and examples that it declares in its caller."""
        for file in self.library.declaring(name):
            for module in (module for some in file.modules.values() for module in some):
                if module.kind == "module" and (code := _helper(module, name)):
                    return outline_macro(
                        code, self.library.workspace.vocabulary, self.library.minitest
                    )
        return None

    def singleton(self, owner: str, name: str) -> Code | None:
        """Returns a method of a module or class of the test code, its own or from `extend`."""
        for module in self.modules(owner):
            extended = [base for mixin in module.extends for base in self.modules(mixin)]
            holders = [module, *extended] if module.kind == "module" else extended
            found = [module.singletons.get(name), *(_helper(holder, name) for holder in holders)]
            if code := next(filter(None, found), None):
                return code
        return None


def _offers(library: Library, name: str) -> Iterator[Offer]:
    """Yields the support code's definitions of a name, best first, with the metadata each needs.

    Includes can be too dynamic to read, so a name that only one module defines is offered to all.
    """
    files = list(library.declaring(name))
    for outline in (holder for file in files for holder in (file.outline, *file.configs)):
        if (code := _helper(outline, name)) and not _loses_at_top_level(library, name):
            yield Declaration(code, None), {}
    modules = [module for file in files for some in file.modules.values() for module in some]
    found = [(m, code) for m in modules if m.kind == "module" and (code := _helper(m, name))]
    for module, code in found:
        member, last = Declaration(code, None), module.title.rpartition("::")[2]
        yield from (
            (member, mixin.filters) for mixin in library.mixins if mixin.name.endswith(last)
        )
        if len(found) == 1 and not _is_built_in(library, name):
            yield member, {}


def _loses_at_top_level(library: Library, name: str) -> bool:
    """Returns whether Minitest's own method hides a top-level one, which belongs to `Object`."""
    return library.minitest and _MINITEST_OWN.fullmatch(name) is not None


def _is_built_in(library: Library, name: str) -> bool:
    lists = library.workspace.vocabulary.values()
    return name == "described_class" or any(name in words for words in lists)


def _helper(outline: Outline, name: str) -> Code | None:
    for item in outline.items:
        if isinstance(item, Code) and item.name == name and item.kind in _CALLABLE:
            return item
    return None
