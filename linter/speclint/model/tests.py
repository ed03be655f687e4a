"""Tests as they run, and the groups and files that hold them."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from speclint.model.context import Frame
from speclint.model.document import Document
from speclint.model.production import Definition
from speclint.model.source import Comment, Span
from speclint.model.steps import (
    AnyStep,
    Assertion,
    Binding,
    DeadCheck,
    Double,
    Request,
    Statement,
    Unreached,
)
from speclint.model.values import Call, Promise, Value
from speclint.model.vocabulary import Vocabulary

Framework = Literal[
    "rspec",
    "minitest",
    "pytest",
    "unittest",
    "jest",
    "vitest",
    "mocha",
    "jasmine",
    "node:test",
    "bun",
    "playwright",
    "unknown",
]
# `unincluded` is a shared example or a mixin's test, read without the group that will run it.
TestState = Literal["runs", "skipped", "unparsed", "unincluded"]
Tier = Literal["unit", "integration"]


OmissionKind = Literal[
    "shadowed",  # a later definition takes the test's name
    "copied",  # the same, and the two are identical
    "uncollected",  # the runner passes over its class, or it has no parameter set
    "unstarted",  # it is a coroutine or a generator, and the runner only calls it
    "unloaded",  # a file
    "unincluded",  # shared examples
    "focused",  # a test or a group that switches the others off
    "unprefixed",  # a function with a check, which is no test and which nothing calls
    "hook",  # the same, for one that is written as a hook
]


class Omission(NamedTuple):
    """Something that the runner passes over, and does not report as skipped."""

    kind: OmissionKind
    span: Span  # on a test, the cause; on a file, what is passed over
    message: str  # why


class Decorator(NamedTuple):
    name: str  # in full, with import aliases undone
    span: Span
    from_framework: bool  # a mark, a patch or the like, and not the project's own


class Base(NamedTuple):
    """A class that a test class inherits from, or a module that it mixes in."""

    name: str
    from_framework: bool  # one of the runner's own, which holds no test


@dataclass(slots=True, eq=False)
class Group:
    """An example group or a test class. A `wrapper` is a loop or an unknown block around tests."""

    kind: Literal["group", "shared", "wrapper"]
    title: str
    span: Span
    header: Span  # from its start to its block
    parent: "Group | None" = None
    metadata: Mapping[str, str] = field(default_factory=dict)  # as written; a bare tag is "true"
    docstring: str = ""
    # What else it declares that may change its tests: unknown macros, includes, class attributes.
    opaque: Sequence[Span] = ()
    decorators: Sequence[Decorator] = ()
    bases: Sequence[Base] = ()  # as its own definition lists them

    @property
    def macros(self) -> list[str]:
        """The name with which each of its `opaque` declarations starts."""
        return [re.split(r"\W", span.text, maxsplit=1)[0] for span in self.opaque]

    def chain(self) -> list["Group"]:
        """Returns the enclosing groups, outermost first, and this one."""
        groups = [self]
        while (parent := groups[-1].parent) is not None:
            groups.append(parent)
        return groups[::-1]


class Trace:
    """The steps of one test in run order, and the same steps sorted by kind."""

    def __init__(self, first_order: int = 0) -> None:
        self.first_order = first_order
        self.steps: list[AnyStep] = []
        self.assertions: list[Assertion] = []
        self.dead_checks: list[DeadCheck] = []
        self.doubles: list[Double] = []
        self.requests: list[Request] = []
        self.calls: list[Call] = []
        self.bindings: list[Binding] = []
        self.frames: list[Frame] = []
        self.statements: list[Statement] = []
        self.suspect_checks: tuple[DeadCheck, ...] = ()
        self.unreached: tuple[Unreached, ...] = ()
        self.promises: tuple[Promise, ...] = ()
        self.teardowns: tuple[Trace, ...] = ()  # traced with the setup, and added at the end

    def copy(self) -> "Trace":
        copy = Trace(self.first_order)
        copy.extend(self)
        copy.teardowns = self.teardowns
        return copy

    def extend(self, other: "Trace") -> None:
        self.steps += other.steps
        self.assertions += other.assertions
        self.dead_checks += other.dead_checks
        self.doubles += other.doubles
        self.requests += other.requests
        self.calls += other.calls
        self.bindings += other.bindings
        self.frames += other.frames
        self.statements += other.statements
        self.unreached += other.unreached
        self.promises += other.promises


@dataclass(slots=True, eq=False)
class Test:
    """One test, resolved: its body and all that it reaches. Steps are traced on first use."""

    file: "TestFile"
    framework: Framework
    title: str  # its own words: the description, or the function's name; empty for a one-liner
    name: str  # with the titles of its groups
    span: Span
    header: Span  # from `it` or `def` to the block
    body: Span | None
    group: Group | None
    tracer: Callable[[], Trace]
    state: TestState = "runs"
    empty: bool = False  # the body has no statement
    metadata: Mapping[str, str] = field(default_factory=dict)  # its groups' and marks too
    docstring: str = ""
    parameter_sets: Sequence[Mapping[str, Value]] = ()
    subject: str = ""  # the class under test, if its groups name one
    included_at: Span | None = None  # for a shared example or an inherited test
    written_name: str = ""  # its name where it is written, if it is included from there
    never_runs: Omission | None = None
    purpose: Literal["test", "benchmark", "type-check", "fuzz"] = "test"
    decorators: Sequence[Decorator] = ()
    is_method: bool = False  # it is defined by name in a class, so it can override a base's test
    namespace: str = ""  # the modules that it is written in, such as `Shop::Admin`
    _trace: Trace | None = None

    @property
    def trace(self) -> Trace:
        if self._trace is None:
            self._trace = self.tracer()
        return self._trace

    @property
    def line(self) -> int:
        return self.header.line

    @property
    def comments(self) -> Sequence[Comment]:
        """The comments in it, and directly above it."""
        return self.span.comments

    @property
    def steps(self) -> Sequence[AnyStep]:
        return (self._trace or self.trace).steps

    @property
    def assertions(self) -> Sequence[Assertion]:
        """The checks that can run. Those that cannot are in `dead_checks`."""
        return (self._trace or self.trace).assertions

    @property
    def dead_checks(self) -> Sequence[DeadCheck]:
        return (self._trace or self.trace).dead_checks

    @property
    def suspect_checks(self) -> Sequence[DeadCheck]:
        """Checks that look dead but may be meant so, each with its `doubt`. They are no steps."""
        return self.trace.suspect_checks

    @property
    def statements(self) -> Sequence[Statement]:
        """Each statement that runs, in the order in which they start."""
        return self.trace.statements

    @property
    def doubles(self) -> Sequence[Double]:
        return (self._trace or self.trace).doubles

    @property
    def requests(self) -> Sequence[Request]:
        return (self._trace or self.trace).requests

    @property
    def calls(self) -> Sequence[Call]:
        return (self._trace or self.trace).calls

    @property
    def bindings(self) -> Sequence[Binding]:
        return (self._trace or self.trace).bindings

    @property
    def groups(self) -> list[Group]:
        return self.group.chain() if self.group else []

    @property
    def reaches(self) -> list[Frame]:
        """Each hook, `let`, fixture and helper that the test runs, once, in order of first use."""
        first: dict[Span, Frame] = {}
        for frame in self.trace.frames:
            if frame.kind != "body" and not self.span.contains(span := frame.span):
                first.setdefault(span, frame)
        return list(first.values())

    def name_of(self, value: Value) -> str:
        """Returns what the test calls a value: its first variable, or else its text."""
        names = (binding.name for binding in self.bindings if binding.value is value)
        return next(names, None) or value.span.brief()


@dataclass(eq=False, kw_only=True)
class TestFile(Document):
    """A test file. A shared example is listed where it is written, and again for each inclusion."""

    vocabulary: Vocabulary
    tests: list[Test] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    tier: Tier | None = None
    # By path, why a helper that it loads cannot be read. It may grow as its tests are traced.
    broken_helpers: Mapping[str, str] = field(default_factory=dict)
    omissions: list[Omission] = field(default_factory=list)  # but for those of its tests
    # For analysis that several rules share. It is dropped with the file, as a global would not be.
    memo: dict[Hashable, Any] = field(default_factory=dict)
    # The production class or function that a value names or calls, if the language can tell.
    definition_of: Callable[[Value], Definition | None] = lambda value: None
    on_close: Callable[[], None] | None = None  # breaks the reader's own cycles

    @property
    def first_line(self) -> Span:
        """Where a fault in the whole file is reported."""
        return self.source.line_span(1)

    def close(self) -> None:
        self.memo.clear()
        self.tests.clear()
        self.source.tokenizer = None
        if self.on_close:
            self.on_close()
