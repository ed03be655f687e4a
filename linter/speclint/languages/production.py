"""Finds where production code defines a name, and whether it is private there."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from speclint.fs.view import View
from speclint.model.production import Member, ProductionCode
from speclint.model.source import Source, Span
from speclint.workspace import Workspace

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_PRODUCTION = frozenset(
    "spec test tests testing_support features fixtures node_modules vendor venv site-packages "
    "__pycache__ tmp log public build dist db coverage".split()
)
_TEST_FILE = re.compile(r"^test_|_(?:test|spec)\.\w+$|^conftest\.py$")
_RUBY_NAMES = rb"\bdef[ \t]+(?:self\.)?(\w+[?!=]?)|^[ \t]*(?:private[ \t]+)?attr_\w+[ (](.*)"
_PYTHON_NAMES = (
    rb"(?:\b(?:def|class)[ \t]+(_\w+)|(?:^[ \t]*|\.)(_\w+)[ \t]*(?::|=(?!=))|['\"](_\w+)['\"])"
)
# The rest of a line that may hold a name. These are found far sooner than the names themselves.
_CLUES = {".rb": rb"(?:def[ \t]|attr_).*", ".py": rb"_(?<!\w_)\w.*"}
_SCOPES = ("class", "module", "singleton_class")
_TRANSPARENT = ("if", "unless", "then", "else", "begin")
_VISIBILITIES = {"public": False, "private": True, "protected": True}
_NAMING = {**_VISIBILITIES, "private_class_method": True, "public_class_method": False}


def provide(path: str, workspace: Workspace) -> ProductionCode:
    return _Project(workspace.view, path[-3:])


class _Project(ProductionCode):
    def __init__(self, view: View, suffix: str) -> None:
        self._view = view
        self._suffix = suffix

    def is_present(self) -> bool:
        return bool(self._paths())

    def members(self, name: str) -> Sequence[Member]:
        view = self._view
        places = view.memo(("production names", self._suffix), self._index).get(name, {})
        if self._suffix == ".py":
            return [Member("", True, span) for span in places.values()]
        return [
            member
            for path, span in places.items()
            for member in view.memo(("members", path), partial(_ruby_members, span.source)).get(
                name, ()
            )
        ]

    def gives(self, name: str, value: str) -> bool:
        word, given = name.encode(), re.escape(value.encode())
        line = re.compile(rb"%b\b.*(?<![\w.])(?i:%b)(?![\w.])" % (re.escape(word), given))
        sources = map(self._view.optional_source, self._paths())
        return any(one and word in one.data and line.search(one.data) for one in sources)

    def documents(self, name: str) -> bool:
        return name in self._view.memo("documented names", self._documented)

    def _paths(self) -> list[str]:
        key = ("production files", self._suffix)
        return self._view.memo(key, lambda: list(_walk(self._view, "", (self._suffix,))))

    def _index(self) -> dict[str, dict[str, Span]]:
        """By name and path, the first text that looks like a definition."""
        index: dict[str, dict[str, Span]] = {}
        for path in self._paths():
            if source := self._view.optional_source(path):
                for match in _definition_matches(source.data, self._suffix):
                    group = match.lastindex or 0
                    span = Span(source, *match.span(group))
                    for name in re.findall(r"\w+[?!=]?", span.text):
                        index.setdefault(name, {}).setdefault(path, span)
        return index

    def _documented(self) -> frozenset[str]:
        paths = [
            path for top in ("docs", "doc") for path in _walk(self._view, top, (".md", ".rst"))
        ]
        manual = (path for path in paths if not re.search(r"(?i)change|history|release", path))
        texts = (source.text for path in manual if (source := self._view.optional_source(path)))
        return frozenset(name for text in texts for name in re.findall(r"[.`](_\w+)[`(]", text))


def _definition_matches(data: bytes, suffix: str) -> Iterator[re.Match[bytes]]:
    pattern = re.compile(_PYTHON_NAMES if suffix == ".py" else _RUBY_NAMES, re.MULTILINE)
    for clue in re.finditer(_CLUES[suffix], data):
        yield from pattern.finditer(data, data.rfind(b"\n", 0, clue.start()) + 1, clue.end())


def _walk(view: View, folder: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    entries = view.list(folder)
    if "pyvenv.cfg" in entries:
        return
    for name, entry in entries.items():
        path = f"{folder}/{name}" if folder else name
        if entry == "file" and name.endswith(suffixes) and not _TEST_FILE.search(name):
            yield path
        elif entry == "folder" and name[0] != "." and view.real(path) == path:
            # `lib/db` and `app/features` are production code, and `db` and `features` are not.
            inside = not {"app", "lib", "src"}.isdisjoint(folder.split("/"))
            if name not in _NOT_PRODUCTION or (inside and name in ("db", "features", "public")):
                yield from _walk(view, path, suffixes)


def _ruby_members(source: Source) -> dict[str, list[Member]]:
    from speclint.languages.ruby.syntax.parsing import parse

    members: dict[str, list[Member]] = {}
    stack = [(parse(source).root, "")]
    while stack:
        node, owner = stack.pop()
        if node.type in _SCOPES and (name := node.child_by_field_name("name")):
            owner = source.span(name).text.rpartition("::")[2]
        if node.type == "body_statement":
            for key, (private, at) in _definitions(node, source).items():
                span = source.span(at).first_line()
                members.setdefault(key, []).append(Member(owner, private, span))
        if node.type not in ("method", "singleton_method"):
            stack += [(child, owner) for child in node.named_children]
    return members


def _definitions(body: "Node", source: Source) -> dict[str, tuple[bool, "Node"]]:
    """The methods of one class body, each with whether it is private at the end."""
    found: dict[str, tuple[bool, Node]] = {}
    section = False

    def read(node: "Node", private: bool, naming: bool = False) -> None:
        def text(field: str) -> str:
            child = node.child_by_field_name(field)
            return source.span(child).text if child else ""

        if node.type in ("method", "singleton_method"):
            found[text("name")] = (private and (naming or node.type == "method"), node)
        elif node.type == "simple_symbol":
            name = source.span(node).text[1:]
            found[name] = (private, found.get(name, (private, node))[1])
        elif node.type == "call" and (listed := node.child_by_field_name("arguments")):
            method = text("method")
            if method in _NAMING or method.startswith("attr_"):
                for argument in listed.named_children:
                    read(argument, _NAMING.get(method, private), naming=True)

    stack = body.named_children[::-1]
    while stack:
        statement = stack.pop()
        if statement.type in _TRANSPARENT:
            stack += statement.named_children[::-1]
        elif statement.type == "identifier":
            section = _VISIBILITIES.get(source.span(statement).text, section)
        else:
            read(statement, section)
    return found
