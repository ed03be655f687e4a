"""`it`, `describe`, the hooks, and what their modifiers make of them."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from tree_sitter import Node

from speclint.interpret.control_flow import read_unreached
from speclint.interpret.escape import escape
from speclint.languages.javascript.libraries.expectations import Expect
from speclint.languages.javascript.scopes import Arguments, Function, Special
from speclint.languages.javascript.syntax.functions import run, run_after_the_test
from speclint.languages.javascript.tracer import Tracer
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import NO_KEYWORDS, Value

Declared = Literal["test", "group", "before", "after", "before-all", "after-all", "setting"]

_NAMES: dict[Declared, str] = {
    "test": "it test specify xit xtest xspecify fit",
    "group": "describe context suite xdescribe xcontext fdescribe",
    "before": "beforeEach setup",
    "after": "afterEach teardown",
    "before-all": "beforeAll before suiteSetup",
    "after-all": "afterAll after suiteTeardown",
}
DECLARERS = {name: declared for declared, names in _NAMES.items() for name in names.split()}
# A test that is expected to fail is not judged either.
_NOT_RUN = frozenset({"skip", "todo", "fixme", "fails", "failing", "fail"})
_SETTINGS = frozenset({"use", "configure", "setTimeout", "slow", "info", "step", "scoped", "run"})
_CONDITIONS = frozenset({"skipIf", "runIf", "if", "todoIf", "failingIf"})


class Declarer(Special):
    """A function that declares a test, a group or a hook."""

    table: Value | None = None  # the cases of `each`
    fixtures: Mapping[str, Value] = NO_KEYWORDS

    def __init__(self, at: Extent, context: Context, name: str) -> None:
        super().__init__(at, context, name)
        self.declares: Declared = DECLARERS.get(name, "test")
        self.is_skipped = name.startswith("x")
        self.is_focused = name in ("fit", "fdescribe")

    def _modified(self, t: Tracer, at: Node, name: str) -> "Declarer":
        made = Declarer(at, t.context, name)
        made.__dict__.update(self.__dict__)
        return made

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if name == "expect":
            return Expect(t, node, "jest")
        made = self._modified(t, node, name)
        made.declares = "setting" if name in _SETTINGS else DECLARERS.get(name, self.declares)
        made.is_skipped |= name in _NOT_RUN
        made.is_focused |= name == "only"
        return made

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        made = self._modified(t, node, "modified")
        if self.name in ("each", "for", "prop"):
            made.table = args[0] if args else None
        elif self.name == "extend":
            made.fixtures = {**self.fixtures, **(args[0].keywords if args else {})}
        elif self.declares == "group" and len(args) == 1 and args[0].string:
            made.declares = "test"  # uvu's `suite`
        elif self.name not in _CONDITIONS and not t.is_defining:
            return self._call_in_a_test(t, node, args)
        return made

    def _call_in_a_test(self, t: Tracer, node: Node, args: Arguments) -> Value:
        body = next((given for given in args[::-1] if isinstance(given, Function)), None)
        if body is None or (self.is_skipped and self.name != "skip"):
            if self.is_skipped and not args:
                t.exit(node, "skip")
            return t.record(node, self.name, None, (), "framework")
        if self.declares in ("after", "after-all"):
            return run_after_the_test(t, node, body)
        if self.name == "step":
            start = t.order
            return t.pending(node, run(t, node, body, None), start, "promise")
        if self.declares == "test" and t.runner == "mocha" and t.context.frame.kind == "body":
            inner = partial(run, t, node, body, None)
            read_unreached(t, "ignored-block", t.span(node).first_line(), inner)
        else:
            escape(t, (body,), None)
        return t.record(node, self.name, None, (), "unresolved")


class AfterTheTest(Special):
    """A function that takes a clean-up, such as `onTestFinished`."""

    __slots__ = ()

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        return run_after_the_test(t, node, args[0]) if args else t.nil(node)


def chosen(choice: Value) -> Value:
    """Returns the option that stands for all, as `it` does in `ready ? it : it.skip`."""
    options = [chosen(option) if option.form == "choice" else option for option in choice.args]
    declarers = [option for option in options if isinstance(option, Declarer)]
    if declarers:
        return min(declarers, key=lambda option: (option.is_skipped, option.is_focused))
    is_a_library = all(isinstance(o, Special) and o.form == "unknown" for o in options)
    return options[0] if options and is_a_library else choice
