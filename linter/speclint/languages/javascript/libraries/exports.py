"""What a global name, or a package's export, stands for."""

from collections.abc import Callable

from tree_sitter import Node

from speclint.languages.javascript.libraries import standard
from speclint.languages.javascript.libraries.asserts import Asserter, Failure
from speclint.languages.javascript.libraries.doubles import Mocker
from speclint.languages.javascript.libraries.expectations import TYPE_CHECKS, Expect, Fluent, Style
from speclint.languages.javascript.runner.declarers import DECLARERS, AfterTheTest, Declarer
from speclint.languages.javascript.runner.detection import RUNNER_MODULES
from speclint.languages.javascript.scopes import Arguments, Reference, Special
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Callee, Value

_NODE_ASSERT = frozenset({"assert", "assert/strict", "power-assert"})
_HOLDERS = frozenset({*RUNNER_MODULES, "chai", "expect", "expect-type", "tsd"})
MOCK_LIBRARIES = frozenset({"sinon"})
_MOCKERS = frozenset({"vi", "vitest", "jest", "sinon", "jasmine", "mock", "spyOn"})
_OTHER_LIBRARIES: dict[str, Callable[[Tracer, Node], Value]] = {
    "sinon": lambda t, at: Mocker(at, t.context, "sinon"),
    "uvu/assert": lambda t, at: Asserter(t, at, "node"),
}


class Library(Special):
    """The module of a runner or of an assertion library."""

    __slots__ = ()

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if name == "expect":
            return Expect(t, node, "chai" if self.name == "chai" else "jest")
        if name == "should":
            return Library(node, t.context, name)
        if name in ("default", "not"):
            return self if name == "default" else Asserter(t, node, "other", name)
        if name in ("skip", "only", "todo", "serial", "extend"):
            return Declarer(node, t.context, "test").member(t, node, name)
        return by_name(t, node, name) or Reference(node, t.context, name, "production")

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        if self.name == "expect":
            return Expect(t, node, "jest").call(t, node, args)
        return Asserter(t, node, "other") if self.name == "should" else super().call(t, node, args)

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        if name == "use":
            return self
        if self.name == "should":
            return Asserter(t, node, "other", name).call(t, node, args)
        found = self.member(t, node, name)
        if isinstance(found, Special):
            return found.call(t, node, args)
        return t.record(node, name, self, args)


def is_library(specifier: str) -> bool:
    name = specifier.removeprefix("node:")
    return specifier in _HOLDERS or name in _NODE_ASSERT or name in _OTHER_LIBRARIES


def library(t: Tracer, at: Node, specifier: str) -> Value:
    """Returns the module of a package. One that is not known may be the code under test."""
    name = specifier.removeprefix("node:")
    if specifier in _HOLDERS:
        return Library(at, t.context, specifier)
    if name in _NODE_ASSERT:
        return Asserter(t, at, "node")
    if name in _OTHER_LIBRARIES:
        return _OTHER_LIBRARIES[name](t, at)
    callee: Callee = "builtin" if name in standard.FILE_MODULES else "production"
    module = Reference(at, t.context, name.replace(".", "-"), callee)
    module.is_module, module.is_mocked = True, specifier in t.env.module.mocked
    return module


def member_of_module(t: Tracer, at: Node, module: Reference, name: str) -> Value:
    """Returns an export of a module that is not read."""
    may_serve_tests = not module.is_in_project or module.callee == "unresolved"
    known = by_name(t, at, name, is_wrapped=True) if may_serve_tests else None
    export = Reference(at, t.context, f"{module.name}.{name}", module.callee)
    export.is_mocked = module.is_mocked
    return known or export


def by_name(t: Tracer, at: Node, name: str, is_wrapped: bool = False) -> Special | None:
    """Returns the runner's object of this name. A wrapped one comes from code that is not read."""
    if name in ("expect", "expectAsync"):
        return Expect(t, at, "unknown" if is_wrapped else _global_style(t), name)
    if name == "assert":
        return Asserter(t, at, "other")
    if name in TYPE_CHECKS or name == "cy":
        return Fluent(at, t.context, name)
    if is_wrapped:
        is_declarer = name in ("it", "test", "describe", "beforeEach", "afterEach")
        return Declarer(at, t.context, name) if is_declarer else None
    if name in DECLARERS:
        return Declarer(at, t.context, name)
    if name in _MOCKERS:
        return Mocker(at, t.context, name)
    if name == "onTestFinished":
        return AfterTheTest(at, t.context, name)
    if name in ("chai", "should", "QUnit", "Deno"):
        return Library(at, t.context, name)
    return Failure(at, t.context, name) if name == "fail" else None


def _global_style(t: Tracer) -> Style:
    if t.runner == "mocha":
        return "chai" if "chai" in t.project.suite.packages else "unknown"
    return "jest"


def global_value(t: Tracer, at: Node, name: str) -> Value:
    if known := by_name(t, at, name):
        return known
    if name in standard.GLOBALS:
        return Reference(at, t.context, name, "builtin")
    is_known = name in standard.HOST or name[0].isupper()
    return Reference(at, t.context, name, "production" if is_known else "unresolved")
