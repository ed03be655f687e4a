"""A module of test code. Its names are evaluated when something first asks for them."""

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from speclint.interpret.interpreter import Parameter
from speclint.interpret.values import changed, is_mutable
from speclint.languages.python.dialect import PYTHON
from speclint.languages.python.scopes import (
    Class,
    Namespace,
    Reference,
    Symbols,
    read_parameters,
)
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.classes import define
from speclint.languages.python.syntax.parsing import PythonTree
from speclint.languages.python.syntax.symbols import imported
from speclint.languages.python.tracer import PythonTracer
from speclint.model.context import Context, Frame
from speclint.model.values import Value

if TYPE_CHECKING:
    from speclint.languages.python.project import ModuleLoader

_MUTATION = re.compile(
    rb"[.\]](?:(?<=\.)(?:append|extend|insert|add|update|setdefault|pop|popitem|remove|discard"
    rb"|clear|sort|reverse)\b|(?<=\]) *[-+|*]?=(?!=))"
)
_GLOBAL = re.compile(rb"global +([\w, ]+)")
_MEMBER_ASSIGNMENT = re.compile(rb"\.(\w+) *([-+|*]?)=(?!=)")


class Module:
    def __init__(self, project: "ModuleLoader", parsed: PythonTree, symbols: Symbols) -> None:
        self.project = project
        self.parsed = parsed
        self.source = parsed.source
        self.data = parsed.source.data
        self.symbols = symbols
        self.scopes: list[Namespace] = []  # all that have been opened in it
        self.scope = Namespace(self, parsed.root, None, None, symbols)
        self.context = Context(Frame("definition", "", self.source, parsed.root, sharing="group"))
        self.decorators: dict[tuple[int, bool, str], Value] = {}  # each spelling, evaluated once
        self._parameters: dict[int, list[Parameter]] = {}
        self._imports: dict[int, dict[str, tuple[str, Node]]] = {}
        self._sources: dict[int, Reference] = {}
        self._searching: set[str] = set()

    def close(self) -> None:
        """Lets go of its scopes' values: functions and classes refer back to their scopes."""
        for scope in self.scopes:
            for value in scope.variables.values():
                if type(value) is Class:
                    value.lineage.clear()
            scope.variables.clear()
        vars(self).clear()

    def lookup(self, name: str) -> Value | None:
        """Returns the value of a name of this module, wildcard imports from test code included."""
        value = self.scope.get(name)
        if value is not None or "*" not in self.symbols or name in self._searching:
            return value
        self._searching.add(name)
        found = [module.lookup(name) for module in reversed(self.wildcard_modules)]
        # In a cycle of imports, a module may hold only a dangling reference to the name.
        defined = (
            candidate
            for candidate in found
            if candidate and getattr(candidate, "callee", "") != "unresolved"
        )
        value = next(defined, None)
        self._searching.remove(name)
        return value

    @cached_property
    def wildcards(self) -> list[Reference]:
        return [self.imported_from(statement) for statement in self.symbols.get("*", ())]

    @cached_property
    def wildcard_modules(self) -> list["Module"]:
        project = self.project
        places = [
            source.path
            for source in self.wildcards
            if source.path and project.is_test_code(source.path)
        ]
        return [module for place in places if (module := project.module_at(place))]

    def imported_from(self, statement: Node) -> Reference:
        if statement.id not in self._sources:
            node = statement.named_children[0]
            name = "".join(g.text(self.data, node).split())
            self._sources[statement.id] = self.project.reference(name, node, self.context)
        return self._sources[statement.id]

    def imports_test_code(self, statement: Node) -> bool:
        if statement.kind_id != g.IMPORT_FROM:
            return False
        place = self.imported_from(statement).path
        return place is not None and self.project.is_test_code(place)

    def import_value(self, statement: Node, name: str, at: Node, context: Context) -> Value:
        if statement.kind_id != g.IMPORT_FROM:
            return self.project.reference(name, at, context)
        return self.project.member(self.imported_from(statement), name, at, context)

    def parameters(self, function: Node) -> list[Parameter]:
        found = self._parameters.get(start := function.start_byte)
        if found is None:
            found = self._parameters[start] = read_parameters(self.data, function)
        return found

    def evaluate(self, node: Node, scope: Namespace | None = None) -> Value:
        """Returns the value of an expression outside any test, and drops its steps."""
        return PythonTracer(PYTHON, self.context, scope or self.scope).evaluate(node)

    def tracer(self, context: Context) -> PythonTracer:
        return PythonTracer(PYTHON, context, self.scope)

    def define(self, scope: Namespace, name: str) -> Value | None:
        assert scope.symbols is not None
        key = f"{scope.node.start_byte}:{scope is self.scope}:{name}"
        if key in self._searching:  # `name = name` in a class, or a cycle of imports
            return None
        self._searching.add(key)
        try:
            value = scope.variables[name] = self._definition(scope, name, scope.symbols[name])
        finally:
            self._searching.remove(key)
        return value

    def assignments_to(self, attribute: str) -> int:
        """Returns how many places in the module set some `x.attribute`."""
        return self._assigned_members[attribute.encode()]

    def _definition(self, scope: Namespace, name: str, statements: list[Node]) -> Value:
        last = statements[-1]
        # `except ImportError: name = None` is the rare case.
        if last.kind_id == g.EXPRESSION or last.parent != scope.node:
            last = next(
                (statement for statement in statements if statement.kind_id in g.IMPORTS), last
            )
        if last.kind_id == g.FUNCTION and last.parent != scope.node:
            # Of a function's two versions, the shorter is the one for a missing dependency.
            last = max(statements, key=lambda version: version.end_byte - version.start_byte)
        if last.kind_id in g.IMPORTS:
            if last.id not in self._imports:
                self._imports[last.id] = {
                    entry[0]: entry[1:] for entry in imported(self.data, last)
                }
            original, at = self._imports[last.id][name]
            return self.import_value(last, original, at, self.context)
        value = self.run_definition(scope, name, last)
        if value.form in ("function", "class"):
            return value
        if len(statements) > 1 or self._may_change(scope, name, value):
            return changed(value, name)
        return value

    def run_definition(self, scope: Namespace, name: str, statement: Node) -> Value:
        unknown = Value("unknown", "unknown", statement, self.context, name)
        if statement.kind_id in g.COMPOUND:
            return unknown
        if statement.kind_id != g.EXPRESSION:
            return define(PythonTracer(PYTHON, self.context, scope), statement)
        # A scope of its own, so that a name is stored only when it is asked for.
        scratch = Namespace(self, statement, scope)
        PythonTracer(PYTHON, self.context, scratch).execute(statement)
        return scratch.variables.get(name, unknown)

    def _may_change(self, scope: Namespace, name: str, value: Value) -> bool:
        word = name.encode()
        if is_mutable(value) and (word in self._mutated or not value.args):
            return True
        if scope is self.scope:
            return b"global " in self.data and word in self._globals
        return value.origin == "literal" and word in self._assigned_members

    @cached_property
    def _mutated(self) -> set[bytes]:
        """The words that come before a change to a collection, on its line."""
        data = self.data
        starts = {
            data.rfind(b"\n", 0, match.start()) + 1: match for match in _MUTATION.finditer(data)
        }
        heads = (data[start : match.start()] for start, match in starts.items())
        return {word for head in heads for word in re.findall(rb"\w+", head)}

    @cached_property
    def _globals(self) -> set[bytes]:
        return {name.strip() for names in _GLOBAL.findall(self.data) for name in names.split(b",")}

    @cached_property
    def _assigned_members(self) -> Counter[bytes]:
        return Counter(name for name, _ in _MEMBER_ASSIGNMENT.findall(self.data))
