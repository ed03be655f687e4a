"""The interpreter, with what JavaScript's handlers need of it."""

from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.interpret.interpreter import Dialect, Interpreter
from speclint.interpret.state import Snapshot
from speclint.languages.javascript.scopes import Arguments, Reference, Scope
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.tests import Framework
from speclint.model.values import NO_KEYWORDS, Call, Callee, Origin, Promise, Value

# What a test leaves running, if it does not wait for it.
PendingKind = Literal[
    "promise",  # a chain of `then`, or an async function
    "each",  # an async callback of `forEach`
    "matcher",  # `expect(p).resolves` or `.rejects`
    "page",  # a matcher that watches a page
    "poll",  # it tries again until a timeout, and only then fails
    "timer",
]
_ORIGINS: dict[Callee, Origin] = {"production": "production", "double": "double"}


class Pending(Promise):
    """A promise with checks in it. The trace lists it only once it may be lost."""

    __slots__ = ("kind", "waits")
    kind: PendingKind
    waits: int  # how often the test had waited when it was made


@dataclass(slots=True)
class Timing:
    """What shows how long a test's body goes on."""

    waits: int = 0  # how often it has awaited something
    chained: int = 0  # how many `then` callbacks are open
    signals: list[Call] = field(default_factory=list)  # calls of `done` that come later
    guarantee: Call | None = None  # it fails a test that stops short: `done`, or a count of checks
    is_counted: bool = False
    is_wrapped: bool = False  # code that was not read runs the body, and may wait for more
    last_action: Call | None = None  # on a page: it throws if its element is missing
    waits_at: dict[Value, int] = field(default_factory=dict)  # for each call that took a callback
    imported: dict[Value, Reference] = field(default_factory=dict)  # the function behind a call


class Tracer(Interpreter):
    env: Scope
    # A helper says nothing new after this many calls, and helpers that call helpers would multiply.
    most_calls_followed = 12

    def __init__(
        self, dialect: Dialect["Tracer"], context: Context, scope: Scope, start: Snapshot | None
    ) -> None:
        super().__init__(dialect, context, scope, start)
        self.project = scope.module.project
        self.runner: Framework = self.project.runner
        self.timing = Timing()

    def evaluate(self, node: Node) -> Value:
        return self.dialect.expressions[node.type](self, node)

    def execute(self, node: Node) -> Value | None:
        return self.dialect.statements[node.type](self, node)

    @property
    def is_defining(self) -> bool:
        """Whether this is the value of a shared variable, which must change nothing in a test."""
        return self.context.frame.root.kind == "definition"

    def record(
        self,
        at: Extent,
        name: str,
        receiver: Value | None,
        args: Arguments,
        callee: Callee = "production",
    ) -> Call:
        """Returns a call that is not followed, whose arguments escape."""
        origin = _ORIGINS.get(callee, "unknown")
        call = self.call(at, name, receiver, args, NO_KEYWORDS, callee, origin)
        if args:
            escape(self, args, call)
        return call

    def pending(self, at: Extent, result: Value, start: int, kind: PendingKind) -> Value:
        """Returns a promise of the result, or the result if no check was made since `start`."""
        result = result.args[0] if isinstance(result, Pending) else result
        checks = self.trace.assertions
        if not checks or checks[-1].order < start:
            return result
        made = Pending(
            "unknown", at, self.context, "promise", None, (result,), NO_KEYWORDS, "framework", start
        )
        made.is_async, made.runs = True, range(start, self.order)
        made.kind, made.waits = kind, self.timing.waits
        return made

    def watch(self, promise: Pending) -> None:
        """Lists a promise that a statement drops or a variable takes."""
        if promise not in self.trace.promises:
            self.trace.promises += (promise,)
