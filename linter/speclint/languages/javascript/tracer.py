"""The interpreter, with what JavaScript's handlers need of it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.interpret.interpreter import Dialect, Interpreter
from speclint.interpret.state import Snapshot
from speclint.languages.javascript.scopes import Arguments, Scope, Special
from speclint.model.context import Context, Failure
from speclint.model.source import Extent
from speclint.model.tests import Framework
from speclint.model.values import NO_KEYWORDS, Call, Callee, Origin, Promise, Value

# What a test leaves running, if it does not wait for it.
PendingKind = Literal[
    "promise",  # a chain of `then`, or an async function
    "each",  # an async callback of `forEach`
    "matcher",  # `expect(p).resolves` or `.rejects`
    "watch",  # it tries again until a timeout, and only then fails
    "timer",
]
ANY_FAILURE: frozenset[Failure] = frozenset({"assertion", "error", "runner"})

_ORIGINS: dict[Callee, Origin] = {"production": "production", "double": "double"}


class Pending(Promise):
    """A promise with checks in it."""

    __slots__ = ("kind",)
    kind: PendingKind


class Signalled(NamedTuple):
    """A call of `done` or `resolve` that comes only if the test gets that far."""

    order: int
    context: Context
    is_a_pause: bool  # only a timer stands before it


@dataclass(slots=True)
class Timing:
    """What shows how long a test's body, or a hook, goes on."""

    is_wrapped: bool = False  # code that was not read runs it, and may wait for more
    awaits_done: bool = False  # it takes a `done`, and does not call that at once
    chained: int = 0  # how many `then` callbacks and async functions are open
    signals: list[Signalled] = field(default_factory=list)
    floating: list[Pending] = field(default_factory=list)  # dropped, or given to a variable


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
        self._expressions = dialect.expressions

    def evaluate(self, node: Node) -> Value:
        return self._expressions[node.type](self, node)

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
        if not self.has_checked_since(start):
            return result
        made = Pending(
            "unknown", at, self.context, "promise", None, (result,), NO_KEYWORDS, "framework", start
        )
        made.is_async, made.runs = True, range(start, self.order)
        made.kind = kind
        return made

    def watch(self, promise: Pending) -> None:
        """Lists a promise that a statement drops or a variable takes."""
        if promise not in self.timing.floating:
            self.timing.floating.append(promise)

    def member_name(self, member: Node) -> str:
        """Returns `b` for `a.b`. Reading the text is quicker than finding the node."""
        data, end = self.env.source.data, member.end_byte
        return data[data.rfind(b".", 0, end) + 1 : end].lstrip().decode(errors="replace")

    def next_statement(self) -> str:
        """Returns the text of the statement after the running one, if its block has one."""
        statement = self.statement.at if self.statement else None
        following = statement.next_named_sibling if isinstance(statement, Node) else None
        while following is not None and following.is_extra:
            following = following.next_named_sibling
        return self.text(following) if following else ""

    def has_checked_since(self, start: int) -> bool:
        checks = self.trace.assertions
        return bool(checks) and checks[-1].order >= start

    def wait_for(self, at: Extent, promise: Value) -> None:
        """Records a wait for a promise that was made earlier. Any code may run meanwhile."""
        self.call(at, "await", promise, (), NO_KEYWORDS, "framework", "unknown").use = "awaited"

    def drop_unfinished(self, value: Value) -> None:
        """Reports an expectation whose chain ends before it has checked anything."""
        value = value.args[0] if isinstance(value, Pending) else value
        if isinstance(value, Special):
            value.abandon(self)

    @property
    def is_counted(self) -> bool:
        """Whether the test fails unless it makes a number of checks."""
        return "count" in self.state.memo

    def count_checks(self, at: Extent, name: str, args: Arguments) -> Value:
        call = self.state.memo["count"] = self.record(at, name, None, args, "framework")
        return call
