"""JavaScript's environments, and the values that its handlers tell apart."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from speclint.interpret.interpreter import Parameter, Routine
from speclint.interpret.state import Environment, LazyVariable
from speclint.languages.javascript.syntax.nodes import has_keyword, operands, part
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import Call, Callee, Origin, Value

if TYPE_CHECKING:
    from speclint.languages.javascript.modules import Module
    from speclint.languages.javascript.tracer import Tracer

Arguments = tuple[Value, ...]
_ORIGINS: dict[Callee, Origin] = {"production": "production"}


class Scope(Environment):
    """The variables of a call or a block."""

    parent: "Scope | None"
    functions: tuple["Function", ...] = ()  # those that it gives a name

    def __init__(self, module: "Module", node: Node, parent: "Scope | None") -> None:
        super().__init__(module.source, node, parent)
        self.module = module


class SharedScope(Scope):
    """The variables of a module or a group."""

    is_shared = True
    lazy_variables: dict[str, LazyVariable]

    def __init__(self, module: "Module", node: Node, parent: Scope | None) -> None:
        super().__init__(module, node, parent)
        self.lazy_variables = {}
        self.sources: dict[int, Value] = {}  # what each declarator takes apart, by node id


class Function(Routine):
    """A function, an arrow function or a method of the test code."""

    __slots__ = ("this",)
    env: Scope

    def __init__(self, node: Node, context: Context, name: str, env: Scope) -> None:
        super().__init__(node, context, name, node, env)
        self.this: Value | None = None

    @property
    def parameters(self) -> Sequence[Parameter]:
        """One that takes its argument apart is named by its place, such as `#0`."""
        known = self.env.module.parameters
        found = known.get(self.node.id)
        if found is None:
            found = known[self.node.id] = self._read_parameters()
        return found

    def _read_parameters(self) -> list[Parameter]:
        listed = self.node.child_by_field_name("parameters")
        found: list[Parameter] = []
        for node in operands(listed) if listed else (part(self.node, "parameter"),):
            default = None
            if node.type == "assignment_pattern":
                node, default = part(node, "left"), part(node, "right")
            elif node.type.endswith("_parameter"):
                node, default = part(node, "pattern"), node.child_by_field_name("value")
            is_rest = node.type == "rest_pattern"
            node = operands(node)[0] if is_rest else node
            if node.type != "this":
                is_plain = node.type == "identifier"
                name = self.env.source.span(node).text if is_plain else f"#{len(found)}"
                found.append(Parameter(name, node, default, "*" if is_rest else ""))
        return found

    @property
    def is_readable(self) -> bool:
        return not self.env.module.parsed.is_damaged(self.node)

    @property
    def is_async(self) -> bool:
        data, start = self.env.source.data, self.node.start_byte
        if self.node.type == "method_definition":
            return b"async " in data[start : part(self.node, "name").start_byte]
        return data.startswith((b"async ", b"async("), start)

    @property
    def is_generator(self) -> bool:
        return self.node.type != "arrow_function" and has_keyword(self.node, "*")

    @property
    def awaits(self) -> bool:
        """Whether it may stop part of the way, so that its caller goes on first."""
        return self.env.source.data.find(b"await", *self.node.byte_range) >= 0

    def holds(self, pattern: re.Pattern[bytes]) -> bool:
        """Returns whether its text matches."""
        return self.env.module.parsed.holds(self.node, pattern)

    def new_environment(self) -> Scope:
        scope = Scope(self.env.module, self.node, self.env)
        if self.node.type != "arrow_function":
            unknown = Value("unknown", "production", self.node, self.context, "this")
            scope.variables["this"] = self.this or unknown
        return scope

    def bound_to(self, this: Value) -> "Function":
        bound = Function(self.node, self.context, self.name, self.env)
        bound.this = this
        return bound


class Class(Value):
    """A class of the test code."""

    __slots__ = ("methods",)
    methods: dict[str, Function]

    def method(self, name: str) -> Function | None:
        bases = (base.method(name) for base in self.args if isinstance(base, Class))
        return self.methods.get(name) or next(bases, None)


class Instance(Call):
    """What `new` makes of a `Class`, which is its receiver."""

    __slots__ = ()


class Reference(Value):
    """A global, or what is imported from code that is not read. Its name starts with its module."""

    __slots__ = ("callee", "is_in_project", "is_mocked", "is_module", "mocked_at")

    def __init__(self, at: Extent, context: Context, name: str, callee: Callee) -> None:
        super().__init__("constant", _ORIGINS.get(callee, "unknown"), at, context, name)
        self.callee = callee
        self.is_module = False
        self.is_in_project = False  # for a module
        self.is_mocked = False  # it is a module that the file mocks, or an export of one
        self.mocked_at: Extent | None = None  # for an export of a module that is mocked whole

    def split(self) -> tuple["Reference | None", str]:
        """Returns its module, if it has one, and its name there."""
        module, _, name = self.name.rpartition(".")
        return Reference(self.at, self.context, module, self.callee) if module else None, name


class Special(Value):
    """An object of a runner or a library, which decides what its members and its calls do."""

    __slots__ = ()

    def __init__(self, at: Extent, context: Context, name: str) -> None:
        super().__init__("unknown", "unknown", at, context, name)

    def member(self, t: "Tracer", node: Node, name: str) -> Value:
        return Value("attribute", "unknown", node, t.context, name, None, self)

    def call(self, t: "Tracer", node: Node, args: Arguments) -> Value:
        return t.record(node, self.name, None, args, "framework")

    def call_method(self, t: "Tracer", node: Node, name: str, args: Arguments) -> Value:
        method = self.member(t, node, name)
        if isinstance(method, Special):
            return method.call(t, node, args)
        return t.record(node, name, self, args, "framework")

    def abandon(self, t: "Tracer") -> None:
        """Is told that the test drops it."""
