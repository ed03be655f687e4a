"""The state of one walk through test code. The modules that `reader` imports give it its syntax."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from tree_sitter import Node

from speclint.interpret.recorder import Recorder, merged_origin
from speclint.languages.python.scopes import Class, Function, Instance, Scope
from speclint.languages.python.syntax import grammar as g
from speclint.model.context import Context, Guard, GuardKind
from speclint.model.source import Extent
from speclint.model.steps import Double
from speclint.model.values import Call, Value

Evaluator = Callable[["Tracer", Node], Value]
Executor = Callable[["Tracer", Node], None]
Definer = Callable[["Tracer", Node, Sequence[Value], bool], Value]
Settler = Callable[["Tracer", Function, Node], None]
Keywords = Mapping[str, Value]
StubKey = tuple[Value | str, str]
E = TypeVar("E", bound=Evaluator)
X = TypeVar("X", bound=Executor)
D = TypeVar("D", bound=Definer)


def _unknown(tracer: "Tracer", node: Node) -> Value:
    return Value("unknown", "unknown", node, tracer.context)


def _nothing(tracer: "Tracer", node: Node) -> None:
    """Comments, `pass` and declarations of types."""


EVALUATORS: list[Evaluator] = [_unknown] * g.KIND_COUNT
EXECUTORS: list[Executor] = [_nothing] * g.KIND_COUNT
_DEFINERS: dict[int, Definer] = {}
_SETTLERS: list[Settler] = []


def evaluates(names: str) -> Callable[[E], E]:
    def register(evaluator: E) -> E:
        for kind in g.kinds(names):
            EVALUATORS[kind] = evaluator
        return evaluator

    return register


def executes(names: str) -> Callable[[X], X]:
    def register(executor: X) -> X:
        for kind in g.kinds(names):
            EXECUTORS[kind] = executor
        return executor

    return register


def defines(name: str) -> Callable[[D], D]:
    def register(definer: D) -> D:
        _DEFINERS[g.kind(name)] = definer
        return definer

    return register


def settles(settler: Settler) -> Settler:
    _SETTLERS.append(settler)
    return settler


class Tracer(Recorder):
    def __init__(self, context: Context, scope: Scope, start: "Tracer | None" = None) -> None:
        super().__init__(context, start.trace if start else None)
        self.scope = scope
        self.data = scope.module.data
        self.test_class: Class | None = start.test_class if start else None
        # Those of the test's `self`, which is itself under the empty name.
        self.attributes: dict[str, Value] = start.attributes.copy() if start else {}
        # What stands for a list or a mock, now that other code has had it.
        self.changes: dict[Value, Value] = start.changes.copy() if start else {}
        self.stubs: dict[StubKey, Double] = start.stubs.copy() if start else {}
        self.replacements: dict[StubKey, Value] = start.replacements.copy() if start else {}
        self.has_doubles: bool = start.has_doubles if start else False
        self.asserting = scope.module.project.vocabulary["python-assertions"]
        self.followed: dict[int, int] = start.followed.copy() if start else {}  # times, by node id
        self.fakes: list[Instance] = start.fakes[:] if start else []
        self.touched: list[Value] = []  # the lists, mocks and functions that expressions have read
        self.nested: list[Function] = []  # defined by the function that is running
        self.running: list[int] = []
        self.returns: list[Value] = []
        self.has_routes = False
        self.deferred = 0  # inside a callback, which runs at a time that is not known
        self.on_yield: Callable[[Value], None] | None = None
        self.parameter: Value | None = None  # `request.param`

    def evaluate(self, node: Node) -> Value:
        return EVALUATORS[node.kind_id](self, node)

    def execute(self, node: Node) -> None:
        EXECUTORS[node.kind_id](self, node)

    def define(self, statement: Node) -> Value:
        """A function or class outside any test: nothing in it runs yet."""
        decorators = [self._decorator(node) for node in g.decorators(statement)]
        definition = g.undecorated(statement)
        return _DEFINERS[definition.kind_id](self, definition, decorators, False)

    def define_now(self, definition: Node, decorators: Sequence[Value]) -> Value:
        return _DEFINERS[definition.kind_id](self, definition, decorators, True)

    def settle(self, function: Function, home: Node) -> None:
        """Deals with a nested function that has not run by the end of the one that holds it."""
        for settler in _SETTLERS:
            settler(self, function, home)

    def _decorator(self, node: Node) -> Value:
        """What decorates, without its arguments: a table of parameters is costly to evaluate."""
        if node.has_error:
            return self.unknown(node)
        return self.evaluate(g.part(node, g.CALLEE) if node.kind_id == g.CALL else node)

    def switch(self, scope: Scope) -> Scope:
        """Moves into a scope. Returns the one to go back to."""
        outer, self.scope, self.data = self.scope, scope, scope.module.data
        return outer

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode()

    def code(self, node: Extent) -> bytes:
        return self.data[node.start_byte : node.end_byte]

    def new_guard(self, kind: GuardKind, at: Extent, subject: Value | None = None) -> Guard:
        return Guard(kind, self.context.frame.source, at, subject)

    def has_own_checks(self) -> bool:
        """Whether the test has asserted anything, the checks of suite-wide fixtures aside."""
        return any(not one.context.frame.root.everywhere for one in self.trace.assertions)

    def words(self, key: str) -> frozenset[str]:
        return self.scope.module.project.vocabulary[key]

    def mutate(self, call: Call) -> None:
        """A collection of the test's own is now as this call on it has left it."""
        held = call.receiver
        if held is not None and held.form == "changed" and held.receiver in self.changes:
            held = held.receiver
        if held is not None and is_mutable(held):
            value = self.changes[held] = changed(held)
            value.args = (call,)
            value.origin = merged_origin((value, *call.args))

    def change(self, value: Value) -> Value:
        if value not in self.changes:
            self.changes[value] = changed(value)
        return self.changes[value]


def changed(value: Value, name: str = "") -> Value:
    if value.form == "changed":
        return value
    origin = "unknown" if value.origin in ("literal", "double") else value.origin
    return Value("changed", origin, value.at, value.context, name, None, value)


def is_mutable(value: Value) -> bool:
    """Whether this is a collection, written in the test code, that can change."""
    if value.form == "list":
        return value.name in ("list", "set")
    return value.form == "mapping" or (value.form == "comprehension" and value.name != "generator")
