"""Finds an application's classes where Rails would load them from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from speclint.languages.ruby.rails.inflector import Inflector
from speclint.languages.ruby.rails.literals import (
    Pattern,
    arguments,
    descendants,
    flatten,
    strings,
    text,
)
from speclint.languages.ruby.rails.outline import ClassOutline, outline
from speclint.languages.ruby.rails.project import RailsProject, under
from speclint.languages.ruby.syntax.parsing import parse
from speclint.model.source import Source

_PARENT = re.compile(r"(?: < |include |prepend )([A-Z:][\w:]*)")
_NOT_CODE = frozenset({"assets", "javascript", "views", "frontend", "stylesheets", "jsx"})


def _plain(name: str) -> str:
    """Returns a constant or a file name in a form in which the two agree, whatever the acronyms."""
    return name.lower().replace("_", "")


class AppCode:
    def __init__(self, project: RailsProject) -> None:
        self.project = project
        self._view = project.view

    @property
    def words(self) -> Inflector:
        return self.project.memo("inflections", self._inflections)

    def parse(self, path: str) -> tuple[Source, Node] | None:
        def compute() -> tuple[Source, Node] | None:
            if (source := self._view.needed_source(path)) is None:
                return None
            parsed = parse(source)
            if parsed.damage:
                self._view.unread[path] = f"speclint could not parse line {parsed.damage[0].line}"
            return source, parsed.root

        return self._view.memo(("rails-tree", path), compute)

    def definitions(self, path: str) -> list[ClassOutline]:
        def compute() -> list[ClassOutline]:
            parsed = self.parse(path)
            return outline(*parsed) if parsed else []

        return self._view.memo(("rails-outline", path), compute)

    def find(self, name: str, scope: str = "") -> ClassOutline | None:
        """Returns what a constant means when it is written in `scope`."""
        outer = [] if name.startswith("::") or not scope else scope.split("::")
        for depth in range(len(outer), -1, -1):
            if found := self._exactly("::".join([*outer[:depth], name.removeprefix("::")])):
                return found
        return None

    def lineage(self, definition: ClassOutline) -> list[ClassOutline]:
        """Returns a class, its modules and its parents, in Ruby's order of method lookup."""

        def compute() -> list[ClassOutline]:
            found: list[ClassOutline] = []
            pending = [definition]
            while pending:
                current = pending.pop()
                if current in found:
                    continue
                found.append(current)
                parent = self._parent(current)
                mixins = (self.find(name, current.name) for name in current.mixins if name)
                pending += filter(None, (parent, *mixins))
            return found

        return self.project.memo(("lineage", definition), compute)

    def find_anywhere(self, name: str) -> ClassOutline | None:
        """Returns a class that Rails does not autoload: one in an initializer, or deep in lib."""
        paths = self.project.memo("strays", self._strays).get(_plain(name.rpartition("::")[2]), [])
        found = (each for path in paths for each in self.definitions(path))
        return next((each for each in found if each.name == name.removeprefix("::")), None)

    def mentions(self, name: str, scope: str, signs: tuple[str, ...]) -> bool:
        """Returns whether the text of a class or its ancestors holds a sign. It parses nothing."""
        key = ("mentions", name, scope, signs)
        return self.project.memo(key, partial(self._mentions, name, scope, signs))

    def _mentions(self, name: str, scope: str, signs: tuple[str, ...]) -> bool:
        pending = [(name, scope)]
        seen: set[str] = set()
        while pending:
            name, scope = pending.pop()
            parts = _plain(name).removeprefix("::").split("::")
            outer = _plain(scope).split("::") if scope else []
            for depth in range(len(outer), -1, -1):
                for path in set(self._files([*outer[:depth], *parts])) - seen:
                    seen.add(path)
                    matches, parents = self._view.memo(
                        ("rails-skim", path, signs), partial(self._skim, path, signs)
                    )
                    if matches:
                        return True
                    pending += [(parent, "::".join([*outer[:depth], *parts])) for parent in parents]
        return False

    def _skim(self, path: str, signs: tuple[str, ...]) -> tuple[bool, list[str]]:
        code = self.project.text(path)
        if any(map(code.__contains__, signs)):
            return True, []
        return False, _PARENT.findall(code)

    def has_namespace(self, name: str) -> bool:
        tops = self.project.memo("load-paths", self._load_paths)
        return _plain(name) in tops or f"{_plain(name)}.rb" in tops

    def is_gem(self, name: str) -> bool:
        """Returns whether a constant's first word names a gem that the application depends on."""

        def compute() -> set[str]:
            files = self.project.existing("Gemfile", "Gemfile.lock")
            listed = "\n".join(map(self.project.text, files))
            found = re.findall(
                r"""^\s*gem[ (]+["']([\w-]+)|^    ([\w-]+) \(""", listed, re.MULTILINE
            )
            return {_plain((declared or other).replace("-", "")) for declared, other in found}

        return _plain(name.removeprefix("::").partition("::")[0]) in self.project.memo(
            "gems", compute
        )

    def _parent(self, definition: ClassOutline) -> ClassOutline | None:
        name, scope = definition.superclass, definition.scope
        while name and (parent := self.find(name, scope)):
            if parent is not definition:
                return parent
            if not scope:
                break
            scope = scope.rpartition("::")[0]  # `class User < User` means one further out
        return None

    def _exactly(self, name: str) -> ClassOutline | None:
        def compute() -> ClassOutline | None:
            parts = _plain(name).split("::")
            for depth in range(len(parts), 0, -1):
                for path in self._files(parts[:depth]):
                    found = [
                        each for each in self.definitions(path) if _plain(each.name) == _plain(name)
                    ]
                    if found:
                        return max(
                            found, key=lambda each: each.node.end_byte - each.node.start_byte
                        )
            return None

        return self.project.memo(("class", name), compute)

    def _files(self, parts: list[str]) -> Iterator[str]:
        names = [*parts[:-1], f"{parts[-1]}.rb"]
        for path in self.project.memo("load-paths", self._load_paths).get(names[0], ()):
            for name in names[1:]:
                path = self._entries(path).get(name, "") if path else ""
            if path:
                yield path

    def _entries(self, folder: str) -> dict[str, str]:
        def compute() -> dict[str, str]:
            return {_plain(name): under(folder, name) for name in self._view.list(folder)}

        return self._view.memo(("rails-entries", folder), compute)

    def _load_paths(self) -> dict[str, list[str]]:
        """Returns the files and folders at the top of each autoloaded folder, by name."""
        project = self.project
        folders = [
            folder
            for app in project.existing("app")
            for folder in project.folders(app)
            if folder.rpartition("/")[2] not in _NOT_CODE
        ]
        folders += [
            entries["concerns"] for entries in map(self._entries, folders) if "concerns" in entries
        ]
        tops = defaultdict(list)
        for folder in folders + project.existing("lib", "extras"):
            for name, path in self._entries(folder).items():
                tops[name].append(path)
        return tops

    def _strays(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for folder in self.project.existing("lib", "app/models", "app/services"):
            for path in self._view.walk(folder, ".rb"):
                paths[_plain(path.rpartition("/")[2][:-3])].append(path)
        for folder in self.project.existing("config/initializers"):
            for path in self._view.walk(folder, ".rb"):
                for name in re.findall(
                    r"(?m)^ *(?:class|module) +(?:\w+::)*(\w+)", self.project.text(path)
                ):
                    paths[_plain(name)].append(path)
        return paths

    def _inflections(self) -> Inflector:
        words = Inflector()
        for folder in self.project.existing("config/initializers"):
            for name in self._view.list(folder):
                parsed = self.parse(under(folder, name)) if "inflect" in name else None
                for node in descendants(parsed[1]) if parsed else ():
                    if node.type == "call":
                        _inflect(words, node)
        return words


def _inflect(words: Inflector, call: Node) -> None:
    name = text(call.child_by_field_name("method"))
    match name, arguments(call.child_by_field_name("arguments"))[0]:
        case ("irregular", [str(singular), str(plural)]):
            words.irregular(singular, plural)
        case ("uncountable", given):
            words.uncountable(strings(flatten(given)))
        case ("acronym", [str(acronym)]):
            words.acronym(acronym)
        case ("plural" | "singular", [Pattern(source), str(replacement)]) if source:
            words.rule(name == "plural", source.replace(r"\z", "$"), replacement)
        case ("plural" | "singular", [str(word), str(replacement)]):
            words.rule(name == "plural", re.escape(word), replacement)
