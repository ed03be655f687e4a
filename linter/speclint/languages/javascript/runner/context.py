"""What a runner gives to a test: Mocha's `this`, Node's `t`, and the fixtures of the others."""

from tree_sitter import Node

from speclint.interpret.escape import escape, escape_data
from speclint.interpret.values import changed
from speclint.languages.javascript.libraries.asserts import FUNCTIONS, Asserter
from speclint.languages.javascript.libraries.doubles import Mocker
from speclint.languages.javascript.libraries.expectations import Expect
from speclint.languages.javascript.libraries.signals import Signal
from speclint.languages.javascript.runner.declarers import AfterTheTest
from speclint.languages.javascript.scopes import Arguments, Function, Special
from speclint.languages.javascript.syntax.functions import call_function, run
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Value

_CLEAN_UPS = frozenset({"after", "afterEach", "teardown", "tearDown", "onTestFinished"})
_INERT = frozenset({"timeout", "slow", "retries", "diagnostic", "comment", "log"})


class TestContext(Special):
    __slots__ = ()

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if (held := t.state.variables.get(name)) is not None:
            escape_data(t, (held,))
            return held if isinstance(held, Special | Function) else changed(held)
        if name == "assert":
            return Asserter(t, node, "node" if t.runner == "node:test" else "other")
        if name == "expect" and t.runner != "unknown":
            return Expect(t, node, "jest")
        if name == "mock":
            return Mocker(node, t.context, name)
        if name in _CLEAN_UPS:
            return AfterTheTest(node, t.context, name)
        if name in ("end", "async"):
            return Signal(node, t.context, "done")
        if self.name != "this" and t.runner == "unknown" and name != "context":
            return Asserter(t, node, "other", name)
        return Value("attribute", "production", node, t.context, name, None, self)

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        if name == "plan":
            return t.count_checks(node, name, args)
        if name == "test":
            return self._subtest(t, node, args)
        if name in ("skip", "todo") and all(given.string for given in args):
            t.exit(node, "skip")
            t.ended = None if t.runner == "node:test" else t.ended  # there the test goes on
            return t.nil(node)
        if name in _INERT:
            return t.record(node, name, self, args, "framework")
        found = self.member(t, node, name)
        if name == "async":
            t.count_checks(node, name, args)
            return found
        if isinstance(found, Function):
            return call_function(t, node, found.bound_to(self), args)
        if isinstance(found, Special):
            return found.call(t, node, args)
        if name in FUNCTIONS and self.name != "this":
            return Asserter(t, node, "other", name).call(t, node, args)
        return t.record(node, name, self, args, "unresolved")

    def _subtest(self, t: Tracer, node: Node, args: Arguments) -> Value:
        """Reads a subtest as a part of its parent, which fails if it does."""
        body = args[-1] if args else None
        if isinstance(body, Function):
            context, ended = t.context, t.ended
            run(t, node, body, (self, Signal(node, context, "done")))
            t.context, t.ended = context, ended
        else:
            escape(t, args, None)
        return t.record(node, "test", self, args[:1], "framework" if body else "unresolved")
