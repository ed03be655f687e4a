"""What `import`, `require` and `export` give."""

from tree_sitter import Node

from speclint.interpret.escape import current
from speclint.interpret.state import LazyVariable
from speclint.interpret.variables import read_lazy
from speclint.languages.javascript.libraries.doubles import note_automock
from speclint.languages.javascript.libraries.exports import (
    MOCK_LIBRARIES,
    by_name,
    is_library,
    library,
)
from speclint.languages.javascript.modules import Module
from speclint.languages.javascript.resolution import join
from speclint.languages.javascript.runner.discovery import is_test_code
from speclint.languages.javascript.scopes import Arguments, Class, Function, Reference, Special
from speclint.languages.javascript.syntax.calls import call_value
from speclint.languages.javascript.syntax.members import member
from speclint.languages.javascript.syntax.nodes import operands, part
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Callee, Value


class TestModule(Special):
    """A module of the test code, whose exports are followed."""

    __slots__ = ("module",)
    module: Module

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        found = _export(t, node, self.module, name, set())
        held = found.receiver if found and found.form == "changed" else found
        if isinstance(found, Function | Special | Class | Reference):
            return found
        if (
            found
            and held
            and any(isinstance(v, Function | Special) for v in held.keywords.values())
        ):
            return found
        # Its data may be anything by now, as that of production code may.
        made = Reference(node, t.context, f"{self.name}.{name}", "production")
        return by_name(t, node, name, is_wrapped=True) or made

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        return self.call_method(t, node, "default", args)

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        return call_value(t, node, self.member(t, node, name), args)


def _export(t: Tracer, at: Node, module: Module, name: str, seen: set[Module]) -> Value | None:
    seen.add(module)
    if name in module.exports:
        return _exported_value(t, module, name)
    if "=" in module.exports:
        whole = _exported_value(t, module, "=")
        return whole if name == "default" else member(t, at, whole, name)
    libraries = []
    for specifier in module.wildcards:
        path = t.project.find(module, specifier)
        if path is None:
            libraries.append(specifier)
            continue
        inner = t.project.load(path)
        if inner and inner not in seen and (found := _export(t, at, inner, name, seen)):
            return found
    known = next(filter(is_library, libraries), None)
    return member(t, at, library(t, at, known), name) if known else None


def _exported_value(t: Tracer, module: Module, name: str) -> Value:
    variables, key = module.scope.lazy_variables, f"export {name}"
    if key not in variables:
        variables[key] = LazyVariable(name, module.exports[name], module.scope)
    return current(t, read_lazy(t, variables[key]))


def module_named(t: Tracer, at: Node, specifier: str) -> Value:
    """Returns the object that `require` or `import *` gives."""
    importer = t.env.module
    path = None if is_library(specifier) else t.project.find(importer, specifier)
    is_relative = specifier.startswith(".")
    if path is None and specifier in t.project.suite.own_names and specifier in MOCK_LIBRARIES:
        return Reference(at, t.context, specifier, "production")  # its doubles are under test
    if path is None and not is_relative:
        return library(t, at, specifier)
    place = path or join(importer.source.path, "..", specifier)
    name = (path.rpartition(".")[0] if path else place).replace(".", "-") or "index"
    if path is not None and (module := t.project.load(path)):
        made = TestModule(at, t.context, name)
        made.module = module
        return made
    is_unseen = not place.startswith("..") and is_test_code(t.project.view, place)
    callee: Callee = "unresolved" if is_unseen and not place.endswith(".json") else "production"
    reference = Reference(at, t.context, name, callee)
    reference.is_module = reference.is_in_project = True
    reference.is_mocked = specifier in importer.mocked
    return reference


class Loader(Special):
    """`require`, or `import` as a function."""

    __slots__ = ()

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        return Value("attribute", "production", node, t.context, name, None, self)

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        call = t.record(node, self.name, None, args)
        return module_named(t, node, args[0].string) if args and args[0].string else call


def _statement_around(node: Node) -> Node:
    while node.parent is not None and not node.type.endswith("_statement"):
        node = node.parent
    return node


def _source_of(t: Tracer, node: Node) -> Value:
    holder = node if node.type == "import_require_clause" else _statement_around(node)
    return module_named(t, node, t.env.module.specifier(holder))


def _named(t: Tracer, node: Node) -> Value:
    written = part(node, "name")
    specifier = t.env.module.specifier(_statement_around(node))
    if not specifier:  # `export { name }`
        return t.evaluate(written)
    name = t.text(written).strip("\"'")
    if name == "default":
        return _default(t, node)
    value = member(t, node, module_named(t, node, specifier), name)
    note_automock(t, specifier, value)
    return value


def _default(t: Tracer, node: Node) -> Value:
    whole = _source_of(t, node)
    if isinstance(whole, TestModule):
        is_whole = "default" not in whole.module.exports
        return whole if is_whole else whole.member(t, node, "default")
    if isinstance(whole, Reference) and whole.is_in_project:
        name = f"{whole.name}.{t.text(operands(node)[0])}"
        return Reference(node, t.context, name, whole.callee)
    return whole  # a package's default is mostly the package


EXPRESSIONS = {
    "import": lambda t, node: Loader(node, t.context, "import"),
    "import_specifier export_specifier": _named,
    "import_clause": _default,
    "namespace_import namespace_export import_require_clause": _source_of,
}
