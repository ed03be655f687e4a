"""The interpreter's own state, and what it needs from a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from tree_sitter import Node

from speclint.interpret.recorder import Recorder
from speclint.interpret.state import Environment, Snapshot, State, Stub
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.steps import Statement
from speclint.model.values import Value

T = TypeVar("T", bound="Interpreter")
Variable = tuple[Environment, str]


@dataclass(frozen=True)
class Dialect(Generic[T]):
    """One language's handlers. `T` is its subclass of `Interpreter`."""

    # By the id of each kind of node (see `syntax.handler_table`), or as `evaluate` looks them up.
    expressions: Mapping[Any, Callable[[T, Node], Value]]
    statements: Mapping[Any, Callable[[T, Node], Value | None]]
    # Runs a `Routine`, whose arguments are bound. Returns the value that it ends with, if any.
    run_body: Callable[[T, Any, bool], Value | None]
    # Given a function or a class that has escaped, and the call that took it.
    call_back: Callable[[T, Value, Value | None], None]
    # Whether a stub is on this object, though its target is another value.
    is_stub_target: Callable[[Stub, Value], bool]
    # Adds what the language knows of a value that a statement throws away.
    on_discard: Callable[[T, Statement, Value], None] = lambda t, statement, value: None
    # Whether what a value holds escapes with it.
    exposes_contents: Callable[[T, Value], bool] = lambda t, value: True


class Parameter(NamedTuple):
    name: str
    node: Node
    default: Node | None = None
    stars: Literal["", "*", "**"] = ""  # it takes the remaining arguments, or keywords
    by_position: bool = True
    by_name: bool = True
    parts: Sequence["Parameter"] = ()  # if it destructures its argument


class Routine(Value):
    """A function, method, lambda or block of the test code."""

    __slots__ = ("env", "node")

    def __init__(
        self, at: Extent, context: Context, name: str, node: Node, env: Environment
    ) -> None:
        super().__init__("function", "unknown", at, context, name)
        self.node = node
        self.env = env  # the variables that it sees
        env.is_captured |= env.node != node

    @property
    def parameters(self) -> Sequence[Parameter]:
        raise NotImplementedError

    @property
    def is_readable(self) -> bool:
        """False if its body does not show what a call does."""
        return True

    def new_environment(self) -> Environment:
        """Returns the environment for one call."""
        return Environment(self.env.source, self.node, self.env)

    def adapt(
        self, t: Any, args: Sequence[Value] | None, keywords: Mapping[str, Value]
    ) -> tuple[Sequence[Value] | None, Mapping[str, Value]]:
        """Returns a call's arguments as the parameters receive them."""
        return args, keywords


class Interpreter(Recorder):
    """One walk through test code. Whoever changes `env` or `context` puts it back."""

    rest_type = "list"  # of the value that a `*` parameter gets
    # A helper says nothing new after this many calls, and helpers that call helpers would multiply.
    most_calls_followed = 24

    def __init__(
        self, dialect: Dialect[Any], context: Context, env: Environment, start: Snapshot | None
    ) -> None:
        super().__init__(context, start.trace if start else None)
        self.dialect = dialect
        self.env = env
        self.state = start.state.copy() if start else State()
        self.lookups: dict[Any, object] = {}  # the names that a snapshot of this walk depends on
        # For each open branch, what the variables that it has assigned held before.
        self.branches: list[dict[Variable, Value | None]] = []
        self.running: list[Routine] = []  # the blocks that have been entered
        self.deferred = 0  # inside a callback, which runs at a time that is not known

    def evaluate(self, node: Node) -> Value:
        return self.dialect.expressions[node.kind_id](self, node)

    def execute(self, node: Node) -> Value | None:
        """Runs a statement. Returns its value, in a language where it has one."""
        return self.dialect.statements[node.kind_id](self, node)

    def text(self, node: Extent) -> str:
        return self.env.source.data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def switch(self, env: Environment) -> Environment:
        """Moves into an environment. Returns the one to go back to."""
        outer, self.env = self.env, env
        return outer

    def open(self, env: Environment) -> Environment:
        """Moves into an environment that has just been made. Returns the one to go back to."""
        env.branch_depth = len(self.branches)
        return self.switch(env)

    def is_void(self, node: Node) -> bool:
        """Returns whether a node is a statement whose value nothing takes."""
        return self.statement is not None and self.statement.is_void and self.statement.at == node

    def discard(self, value: Value, node: Node) -> None:
        """Records that the running statement throws a value away, if `node` computed that value."""
        frame = value.context.frame
        if frame is self.context.frame:
            is_computed = value.at == node
        else:
            is_computed = frame.kind == "helper" and frame.call_site == node
        if is_computed and self.statement is not None:
            self.statement.value = value
            self.use(value, "discarded")
            self.dialect.on_discard(self, self.statement, value)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.trace, self.state, self.lookups)
