"""Python's scopes, and the values that carry one: modules, functions and classes."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from tree_sitter import Node

from speclint.interpret.interpreter import Parameter, Routine
from speclint.interpret.state import Environment
from speclint.languages.python.syntax import grammar as g
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import Call, Callee, Origin, Value

if TYPE_CHECKING:
    from speclint.languages.python.modules import Module

Symbols = dict[str, list[Node]]
_REFERENCE_ORIGINS: dict[Callee, Origin] = {"production": "production"}
_DEFAULTED = g.kinds("default_parameter typed_default_parameter")
_TYPED = g.kind("typed_parameter")
_STARS: dict[int, Literal["*", "**"]] = {
    g.kind("list_splat_pattern"): "*",
    g.kind("dictionary_splat_pattern"): "**",
}
_KEYWORD_SEPARATOR = g.kind("keyword_separator")
_PLACEHOLDER = re.compile(
    rb"(?:(['\"]{3}).*?\1\s*)?(?:#[^\n]*+\s*+)*+raise NotImplementedError", re.DOTALL
)


class Namespace(Environment):
    """The names of a function, class or module. Those in `symbols` are evaluated on first use."""

    parent: "Namespace | None"
    outer_names: Mapping[str, str] = {}  # `global` or `nonlocal`, for each name so declared
    on_yield: Callable[[Value], None] | None = None

    def __init__(
        self,
        module: "Module",
        node: Node,
        parent: "Namespace | None",
        owner: "Function | None" = None,
        symbols: Symbols | None = None,
    ) -> None:
        super().__init__(module.source, node, parent)
        self.module = module
        self.owner = owner  # the function that it is in
        self.symbols = symbols
        self.is_shared = symbols is not None
        self.nested: list[Function] = []  # the functions that its code has defined
        self.yields: list[Value] = []
        module.scopes.append(self)

    def declares(self, name: str, at: Extent | None) -> bool:
        return self.get(name) is not None

    def get(self, name: str) -> Value | None:
        value = self.variables.get(name)
        if value is None and self.symbols is not None and name in self.symbols:
            return self.module.define(self, name)
        return value


class Reference(Value):
    """Something imported or built in, known by its dotted name."""

    __slots__ = ("callee", "owner", "path")

    def __init__(
        self, at: Extent, context: Context, name: str, callee: Callee, path: str | None = None
    ) -> None:
        super().__init__("constant", _REFERENCE_ORIGINS.get(callee, "unknown"), at, context, name)
        self.callee = callee
        self.path = path  # for a module or package of the project: without `.py`
        self.owner: Reference | None = None

    def split(self) -> tuple["Reference | None", str]:
        """Returns `os.path` and `join`, for `os.path.join`."""
        prefix, _, last = self.name.rpartition(".")
        if prefix and self.owner is None:
            self.owner = Reference(self.at, self.context, prefix, self.callee)
        return self.owner, last


class Function(Routine):
    """A function or lambda of the test code. Binding a method makes a copy with `bound` set."""

    __slots__ = ("bound", "decorators", "owner")
    env: Namespace

    def __init__(
        self,
        node: Node,
        context: Context,
        name: str,
        scope: Namespace,
        decorators: Sequence[Value] = (),
    ) -> None:
        super().__init__(node, context, name, node, scope)
        self.decorators = decorators
        self.owner: Class | None = None
        self.bound: Value | None = None

    @property
    def code(self) -> bytes:
        return self.env.module.data[self.node.start_byte : self.node.end_byte]

    @property
    def parameters(self) -> list[Parameter]:
        return self.env.module.parameters(self.node)

    @property
    def is_coroutine(self) -> bool:
        """Whether calling it surely gives a coroutine. A decorator may run it instead."""
        if not self.env.module.data.startswith(b"async", self.node.start_byte):
            return False
        names = set(map(last_name, self.decorators))
        return names <= {"staticmethod", "classmethod"} and b"yield" not in self.code

    @property
    def is_readable(self) -> bool:
        """False for damaged code, and for a method that only stands for what subclasses supply."""
        node, module = self.node, self.env.module
        if node.has_error or node.start_byte in module.parsed.broken:
            return False
        if self.owner is None:
            return True
        is_placeholder = _PLACEHOLDER.match(module.data, *g.part(node, g.BODY).byte_range)
        return not is_placeholder and not self.is_decorated("abstractmethod")

    def new_environment(self) -> Namespace:
        scope = Namespace(self.env.module, self.node, self.env, self)
        if self.bound is not None and self.parameters and self.parameters[0].by_position:
            scope.variables[self.parameters[0].name] = self.bound
        return scope

    def is_decorated(self, *names: str) -> bool:
        return any(last_name(decorator) in names for decorator in self.decorators)

    def bind(self, receiver: Value) -> "Function":
        method = Function(self.node, self.context, self.name, self.env, self.decorators)
        method.owner, method.bound = self.owner, receiver
        return method


class Class(Value):
    """A class of the test code. `args` are its bases."""

    __slots__ = ("asserting_methods", "decorators", "lineage", "may_assert", "node", "scope")

    def __init__(
        self,
        node: Node,
        context: Context,
        name: str,
        scope: Namespace,
        bases: tuple[Value, ...],
        decorators: Sequence[Value],
    ) -> None:
        origin: Origin = "unknown"
        for value in (*bases, *decorators):
            if value.origin == "production":
                origin = "production"
        super().__init__("class", origin, node, context, name, None, None, bases)
        self.node = node
        self.scope = scope
        self.decorators = decorators
        self.may_assert: bool | None = None  # once it is known
        self.asserting_methods: dict[str, Function] | None = None  # likewise
        self.lineage: list[Class] = [self, *_linearised(bases)]

    @property
    def outside_bases(self) -> list[Value]:
        """The ancestors whose code is not read."""
        return [base for cls in self.lineage for base in cls.args if not isinstance(base, Class)]

    def member(self, name: str, after: "Class | None" = None) -> Value | None:
        lineage = self.lineage
        if after is not None:
            lineage = lineage[lineage.index(after) + 1 :] if after in lineage else after.lineage[1:]
        for ancestor in lineage:
            if (value := ancestor.scope.get(name)) is not None:
                if isinstance(value, Function) and value.owner is None:
                    value.owner = ancestor
                return value
        return None


class Instance(Call):
    """An object of a class of the test code."""

    __slots__ = ("cls",)
    cls: Class


class TestSelf(Value):
    """`self` in a test method."""

    __slots__ = ()


class Fixture(Value):
    """A fixture that pytest or a plugin provides."""

    __slots__ = ("callee",)
    callee: Callee


def last_name(value: Value) -> str:
    return value.name.rpartition(".")[2]


def dotted(value: Value) -> str:
    """Returns the full name of a reference, or of what a call calls."""
    if value.form == "call" and isinstance(value.receiver, Reference):
        return f"{value.receiver.name}.{value.name}"
    return value.name


def read_parameters(data: bytes, function: Node) -> list[Parameter]:
    found = []
    positional = True
    listed = function.child_by_field_id(g.PARAMETERS)
    for node in listed.named_children if listed else ():
        kind = node.kind_id
        if kind == _TYPED:
            node = node.named_children[0]
            kind = node.kind_id
        if kind == g.IDENTIFIER:
            found.append(Parameter(g.text(data, node), node, None, "", positional))
        elif kind in _DEFAULTED:
            name = g.part(node, g.NAME)
            found.append(Parameter(g.text(data, name), name, g.part(node, g.VALUE), "", positional))
        elif kind in _STARS:
            found.append(
                Parameter(g.text(data, node).lstrip("* "), node, None, _STARS[kind], False)
            )
            positional = False
        elif kind == _KEYWORD_SEPARATOR:
            positional = False
    return found


def _linearised(bases: tuple[Value, ...]) -> list[Class]:
    """Returns the ancestors in method resolution order: depth first, a shared one at the last."""
    every = [ancestor for base in bases if isinstance(base, Class) for ancestor in base.lineage]
    return list(dict.fromkeys(reversed(every)))[::-1] if len(bases) > 1 else every
