"""The static structure of a Ruby test file: what is declared, before anything is run."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from speclint.languages.ruby.syntax.nodes import BlockParts, block_parts
from speclint.languages.ruby.syntax.parsing import RubyTree
from speclint.model.context import FrameKind, Sharing
from speclint.model.source import Span

OutlineKind = Literal[
    "file",
    "group",
    "shared",
    "class",
    "module",
    "config",
    "block",  # an unknown call with a block, which may be a group
    "loop",  # declares into the group around it, as does a branch
    "branch",
]
NO_METADATA: Mapping[str, str] = {}


class Code:
    """A `let`, a helper, a hook or an example's body."""

    __slots__ = (
        "alias_of", "eager", "file", "filters", "is_private", "kind", "name", "node", "owner",
        "parts", "sharing", "span",
    )  # fmt: skip

    def __init__(
        self, kind: FrameKind, name: str, file: "File", node: Node | None, span: Span
    ) -> None:
        self.kind = kind
        self.name = name
        self.file = file
        self.node = node  # the block or method; None for a hook that names a method, or a bare let
        self.span = span
        self.eager = False
        self.is_private = False
        self.alias_of = ""  # for `subject`, the name that `subject(:name)` gave it
        self.sharing: Sharing = "test"
        self.filters: Mapping[str, str] = NO_METADATA
        self.owner: Outline | None = None  # a singleton method's module, or a hook's config
        self.parts: BlockParts = block_parts(node) if node else (None, ())


class DeclaredExample:
    __slots__ = ("body", "header", "its", "metadata", "skipped")

    def __init__(
        self, body: Code, header: Span, metadata: Mapping[str, str], skipped: bool, its: str = ""
    ) -> None:
        self.body = body  # its name is the example's title
        self.header = header
        self.metadata = metadata
        self.skipped = skipped
        self.its = its  # the attribute that `its` takes as the subject


class Inclusion(NamedTuple):
    """`it_behaves_like`, `include_context` and their kin, or a call of a group's own macro."""

    name: str
    span: Span
    arguments: Sequence[Node]
    nested: bool
    customisation: "Outline | None"


class Mixin(NamedTuple):
    name: str
    span: Span
    filters: Mapping[str, str]


class Outline:
    """The declarations of one file, group, class or block, in order."""

    __slots__ = (
        "base", "collection", "described", "extends", "file", "header", "ignored_by", "items",
        "kind", "metadata", "opaque", "parameters", "singletons", "skipped", "span", "title",
        "variables",
    )  # fmt: skip

    def __init__(
        self, kind: OutlineKind, file: "File", title: str, span: Span, header: Span
    ) -> None:
        self.kind = kind
        self.file = file
        self.title = title
        self.span = span
        self.header = header
        self.items: list[Outline | Code | DeclaredExample | Inclusion | Mixin] = []
        self.extends: tuple[str, ...] = ()
        self.opaque: list[Span] = []
        self.variables: dict[str, list[Node]] = {}  # each value that one is given
        self.singletons: dict[str, Code] = {}
        self.metadata: Mapping[str, str] = NO_METADATA
        self.parameters: Node | None = None
        self.collection: Node | None = None  # what a loop runs over
        self.described = ""  # the constant that a group describes
        self.base = ""  # a class's superclass
        self.ignored_by = ""  # the method that takes this block and never calls it
        self.skipped = False


class CustomMatcher(NamedTuple):
    """A custom matcher, or another name for one."""

    span: Span
    alias_of: str = ""
    negated: bool = False


class File:
    """A parsed file, and what it declares."""

    def __init__(self, parsed: RubyTree) -> None:
        self.parsed = parsed
        self.source = parsed.source
        start = Span(self.source, 0, 0)
        self.outline = Outline("file", self, "", self.source.whole(), start)
        self.modules: dict[str, list[Outline]] = {}  # and classes, by the last part of the name
        self.methods: set[str] = set()  # the names that follow a `def`, wherever it is
        self.shared: dict[str, Outline] = {}  # those outside any group
        self.configs: list[Outline] = []
        self.matchers: dict[str, CustomMatcher] = {}
        self.constants: dict[str, Node] = {}
        self.holds_tests = False

    def close(self) -> None:
        """Lets go of the declarations, each of which refers back to the file."""
        self.outline.items.clear()
        self.modules.clear()
        self.shared.clear()
        del self.outline
