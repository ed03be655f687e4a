"""Where the interpreter keeps variables, and all else that a test's hooks leave for its body."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tree_sitter import Node

from speclint.model.source import Extent, Source
from speclint.model.steps import Double
from speclint.model.tests import Trace
from speclint.model.values import Value


class Environment:
    """The variables of one call, block, group or module. A language adds its own fields."""

    is_shared = False  # it outlives a test, as that of a group or a module does
    is_block = False  # `return` leaves the function around it
    lazy_variables: Mapping[str, "LazyVariable"] = {}  # a shared one's variables, not yet evaluated
    volatile: frozenset[str] = frozenset()  # the variables that a callback may assign at any time
    is_captured = False  # a function or a block has been defined in it
    branch_depth = 0  # how many branches were open when it was made

    def __init__(self, source: Source, node: Node, parent: "Environment | None") -> None:
        self.source = source
        self.node = node
        self.parent = parent
        self.variables: dict[str, Value] = {}
        self.returns: list[Value] = []

    def holder(self, name: str, at: Extent | None = None) -> "Environment | None":
        """Returns the nearest environment with a variable of this name, as seen from `at`."""
        env: Environment | None = self
        while env is not None:
            if name in env.variables or (env.is_shared and env.declares(name, at)):
                break
            env = env.parent
        return env

    def declares(self, name: str, at: Extent | None) -> bool:
        variable = self.lazy_variables.get(name)
        return variable is not None and (at is None or at.start_byte >= variable.exists_from)

    def function(self) -> "Environment":
        """Returns the environment that a `return` here leaves."""
        env = self
        while env.is_block and env.parent is not None and not env.parent.is_shared:
            env = env.parent
        return env


@dataclass(slots=True, eq=False)
class LazyVariable:
    """A variable of a group or a file. It is evaluated once, when a test first reads it."""

    name: str
    node: Node
    env: Environment  # in which `node` is evaluated
    is_known: bool = True  # False for a parameter that nothing in sight gives a value
    depth: int = 0  # 1 for an item of the node's value, 2 for a part of such an item
    exists_from: int = 0  # above this offset, its name means something else
    value: Value | None = None


class Stub(NamedTuple):
    """A double, and the reads and calls that it answers."""

    double: Double
    target: Value
    path: tuple[str, ...]  # from the target: member names, and `()` for each call
    replacement: Value | None = None  # the mock that a patch put there


@dataclass(slots=True, eq=False)
class State:
    # Instance variables by name, and what the test has assigned to a group's variables.
    variables: dict[str | LazyVariable, Value] = field(default_factory=dict)
    memo: dict[Hashable, Value] = field(default_factory=dict)  # each `let` or fixture that has run
    changes: dict[Value, Value] = field(default_factory=dict)  # see `escape.py`
    followed: dict[int, int] = field(default_factory=dict)  # calls of each function, by node id
    # By the last name in the path. It is replaced and never changed, so it is cheap to restore.
    stubs: Mapping[str, tuple[Stub, ...]] = field(default_factory=dict)
    fakes: tuple[Value, ...] = ()  # objects of the test's classes, whose methods others may call
    has_doubles: bool = False

    def copy(self) -> "State":
        tables = self.variables.copy(), self.memo.copy(), self.changes.copy(), self.followed.copy()
        return State(*tables, self.stubs, self.fakes, self.has_doubles)


@dataclass(slots=True, eq=False)
class Snapshot:
    """A test after some of its hooks. Tests that begin alike share it, and so share its values."""

    trace: Trace = field(default_factory=Trace)
    state: State = field(default_factory=State)
    lookups: Mapping[Any, object] = field(default_factory=dict)  # what its last stage's names meant
