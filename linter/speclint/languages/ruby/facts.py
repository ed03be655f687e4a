"""What a Ruby project says around its tests: which methods are private, and its suite's setup."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node

from speclint.fs.view import View, folders_above
from speclint.languages.production import IndexedCode
from speclint.languages.ruby.syntax.parsing import parse
from speclint.model.production import Member
from speclint.model.source import Source
from speclint.model.suite_setup import SuiteSetup

_SCOPES = ("class", "module", "singleton_class")
_TRANSPARENT = ("if", "unless", "then", "else", "begin")
_VISIBILITIES = {"public": False, "private": True, "protected": True}
_NAMING = {**_VISIBILITIES, "private_class_method": True, "public_class_method": False}
# Gems that restore the environment after each test. In Rails, dotenv does so from version 3.
_RESETTERS = {
    "Gemfile.lock": rb"(?m)^    (?:dotenv \((?![012]\.)|ice_age \()",
    "Gemfile": rb"""(?m)^\s*gem ["'](?:dotenv|ice_age)""",
}


class RubySetup(SuiteSetup):
    def __init__(self, view: View, path: str) -> None:
        self._view = view
        self._folders = folders_above(path)

    def sources(self) -> Sequence[Source]:
        return list(filter(None, map(self._view.optional_source, self._helpers())))

    def may_reset_environment(self) -> bool:
        for folder in self._folders:
            for name, pattern in _RESETTERS.items():
                if gems := self._view.optional_source(posixpath.join(folder, name)):
                    return re.search(pattern, gems.data) is not None
        return False

    def _helpers(self) -> Iterator[str]:
        for folder in filter(None, self._folders):
            names = self._view.list(folder)
            yield from (f"{folder}/{name}" for name in names if name.endswith("helper.rb"))
            if names.get("support") == "folder":
                yield from self._view.walk(f"{folder}/support", ".rb")


_CORE_CLASS = (
    rb"(?:::)?(?:Array|Date|Enumerable|Float|Hash|Integer|Kernel|Numeric|Object|Range|String|Symbol"
    rb"|Time)\b(?!:)"
)
_REOPENS_A_CORE_CLASS = re.compile(
    rb"(?m)^(?:(?:class|module| *refine) %b| *%b\.(?:include|prepend|extend|class_eval|_*send))"
    % (_CORE_CLASS, _CORE_CLASS)
)


class RubyCode(IndexedCode):
    suffixes = (".rb",)
    definition = rb"\bdef[ \t]+(?:self\.)?(\w+[?!=]?)|^[ \t]*(?:private[ \t]+)?attr_\w+[ (](.*)"
    clue = rb"(?:def[ \t]|attr_).*"

    def members(self, name: str) -> Sequence[Member]:
        files = (
            self.view.memo(("members", path), partial(_members, span.source))
            for path, span in self.definitions_of(name).items()
        )
        return [member for members in files for member in members.get(name, ())]

    def extends_built_ins(self) -> bool:
        return self.view.memo("extends Ruby's classes", partial(self.holds, _REOPENS_A_CORE_CLASS))

    def is_plain_attribute(self, name: str) -> bool:
        is_declared = bool(self.definitions_of(name)) or not self.is_present()
        return is_declared and not self.definitions_of(f"{name}=")


def _members(source: Source) -> dict[str, list[Member]]:
    members: dict[str, list[Member]] = {}
    stack = [(parse(source).root, "")]
    while stack:
        node, owner = stack.pop()
        if node.type in _SCOPES and (name := node.child_by_field_name("name")):
            owner = source.span(name).text.rpartition("::")[2]
        if node.type == "body_statement":
            for key, (private, at) in _definitions(node, source).items():
                span = source.span(at).first_line()
                members.setdefault(key, []).append(Member(owner, private, span, source.span(at)))
        if node.type not in ("method", "singleton_method"):
            stack += [(child, owner) for child in node.named_children]
    return members


def _definitions(body: Node, source: Source) -> dict[str, tuple[bool, Node]]:
    """Returns the methods of one class body, each with whether it is private at the end."""
    found: dict[str, tuple[bool, Node]] = {}
    section = False

    def read(node: Node, private: bool, naming: bool = False) -> None:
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
