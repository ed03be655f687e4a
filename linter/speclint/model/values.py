"""What an expression evaluates to, with variables, `let`s, fixtures and helpers resolved.

Reading a variable gives the very object that was assigned, so `a is b` means "one value", while two
calls that are spelt alike are two values. Tests of one group share the values of their hooks.
"""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal

from speclint.model.context import Context, Phase, Written
from speclint.model.source import Extent

if TYPE_CHECKING:
    from speclint.model.steps import Double

Scalar = str | int | float | bool | None
Origin = Literal["literal", "double", "production", "response", "record", "file", "unknown"]
Form = Literal[
    "literal",  # `literal` holds it; `name` is string, bytes, symbol, integer, nil and so on
    "template",  # an interpolated string; `args` are its parts
    "pattern",  # a regular expression; `literal` is its source, `args` what it interpolates
    "list",  # `args` are the items; `name` is list, tuple, set or range
    "mapping",  # `args` are keys and values in turn; `keywords` has those with plain keys
    "constant",  # a class, module or constant; `name` is its full name; `args` its value if known
    "call",  # a `Call`; indexing is the call `[]`
    "attribute",  # `receiver.name`, in a language where that is no call
    "operator",  # `name` is ==, !=, <, in, is, =~, and, or, not, +, splat and so on
    "choice",  # `args` are the alternatives; `receiver` is the condition, if there is just one
    "comprehension",  # `args[0]` for each item of `receiver`; `name` is list, generator and so on
    "function",  # a lambda, block or function; `args[0]` is its result, once it has been traced
    "class",  # a class that the test code defines; `args` are its bases
    "double",  # a test double; `name` is its maker, `args` and `keywords` what it was given
    "element",  # an item of the collection `receiver`
    "parameter",  # `name` in the test's parameter sets; `args` are the values it takes
    "changed",  # `receiver`, after code that may have changed it
    "unknown",
]
# Who receives a call. `unresolved` is a bare name with no visible definition: it may assert.
Callee = Literal["production", "builtin", "framework", "double", "unresolved"]
# What the test code does with a call's result.
Use = Literal[
    "used",  # in none of the ways below
    "awaited",
    "returned",
    "escaped",  # handed to other code, which may await it; recorded for async calls only
    "entered",  # as the context manager of a `with`
    "discarded",
]

_ANYTHING: frozenset[str] = frozenset()
NO_KEYWORDS: Mapping[str, "Value"] = MappingProxyType({})


class Value(Written):
    """An evaluated expression. Its span is where it was made, not where it is used."""

    __slots__ = ("args", "form", "keywords", "literal", "name", "origin", "receiver")

    def __init__(
        self,
        form: Form,
        origin: Origin,
        at: Extent,
        context: Context,
        name: str = "",
        literal: Scalar = None,
        receiver: "Value | None" = None,
        args: tuple["Value", ...] = (),
        keywords: Mapping[str, "Value"] = NO_KEYWORDS,
    ) -> None:
        self.form = form
        self.origin = origin
        self.at = at
        self.context = context
        self.name = name
        self.literal = literal
        self.receiver = receiver
        self.args = args
        self.keywords = keywords

    def __repr__(self) -> str:
        return f"<{self.form} {self.origin} {self.span.brief()}>"

    @property
    def string(self) -> str | None:
        """The text of a plain string or symbol."""
        return self.literal if self.form == "literal" and isinstance(self.literal, str) else None

    @property
    def root(self) -> "Value":
        """The start of a chain: `a` in `a.b.c`."""
        value = self
        while value.receiver is not None and value.form != "choice":
            value = value.receiver
        return value

    def chain(self) -> Iterator["Value"]:
        """Yields this value, then each receiver back to the root."""
        value: Value | None = self
        while value is not None:
            yield value
            value = value.receiver if value.form != "choice" else None

    def parts(self, seen: "set[Value] | None" = None) -> Iterator["Value"]:
        """Yields this value and all that it is made from, each once, but for those in `seen`."""
        seen = set() if seen is None else seen
        stack = [self]
        while stack:
            value = stack.pop()
            if value in seen:
                continue
            seen.add(value)
            yield value
            stack += value.args
            stack += value.keywords.values()
            if value.receiver is not None:
                stack.append(value.receiver)
            if isinstance(value, Call) and value.block is not None:
                stack.append(value.block)


class Call(Value):
    """A call that the reader did not follow. It is both a step and the value that it returns.

    In Python `name` is the last part of the callee, so `os.path.join(a)` is `join` on the constant
    `os.path`, and import aliases are undone. Assigning to a member is the call `name=` or `[]=`.
    """

    __slots__ = ("block", "callee", "is_async", "never_gives", "order", "stub", "use")

    def __init__(
        self,
        origin: Origin,
        at: Extent,
        context: Context,
        name: str,
        receiver: Value | None,
        args: tuple[Value, ...],
        keywords: Mapping[str, Value],
        callee: Callee,
        order: int,
    ) -> None:
        self.form = "call"
        self.origin = origin
        self.at = at
        self.context = context
        self.name = name
        self.literal = None
        self.receiver = receiver
        self.args = args
        self.keywords = keywords
        self.callee = callee
        self.order = order  # as in `Step`
        self.block: Value | None = None
        self.stub: Double | None = None  # the test's own stub, which answers this call
        self.use: Use = "used"
        self.never_gives = _ANYTHING  # the types of literal that it cannot give, or `falsy`
        self.is_async = False  # it is known to give a coroutine or a promise

    @property
    def phase(self) -> Phase:
        return self.frame.phase_at(self.order)


class Matcher(Call):
    """A call that only builds a check or a stub: `eq(1)`, `.once`, `patch(...)`. It is no step."""

    __slots__ = ()


class Promise(Call):
    """What an async function of the test code returns, with its result in `args`. It is no step."""

    __slots__ = ("runs",)
    runs: range  # the orders of the function's steps
