"""What a test does, in terms that hold for every framework."""

from dataclasses import dataclass
from typing import Literal

from speclint.model.context import Context, DeadReason, Ending, Failure, Phase, Written
from speclint.model.source import Extent, Span
from speclint.model.values import Call, Value
from speclint.model.verdicts import Fix

MatcherKind = Literal[
    "equality",
    "identity",  # also `be(true)`, `be_nil` and `is None`, with that literal as expected
    "truthiness",
    "presence",  # present or non-empty; negated, blank or empty
    "type",
    "shape",  # keys, attributes or methods exist
    "containment",  # actual holds expected
    "pattern",
    "ordering",  # `matcher` is the operator
    "raises",
    "change",
    "interaction",
    "status",
    "predicate",  # `be_valid`
    "failure",  # `fail`, `flunk`, `raise` or `assert False`: the guards are the check
    "other",  # a custom or library matcher, or a call that is known to assert
]
DoubleKind = Literal["stub", "expectation", "constant", "http"]
BindingScope = Literal["local", "instance", "let", "fixture", "parameter", "shared", "global"]
# Why a check that looks dead may be meant as it is.
Doubt = Literal[
    "may-raise",  # its own expression may be there to raise or to warn
    "may-act",  # a member or a predicate, which may be read for its effect
    "may-be-callable",  # a call's result, in the place of a function
    "may-be-options",  # a call's result, in the place of a hash
    "may-wait",  # a browser's predicate, which also waits for the page
    "may-be-reported",  # the handler passes the failure on, or notes it for a later check
    "may-finish",  # nothing awaits it, but the test goes on, perhaps for long enough
    "may-be-setup",  # it is allowed to fail, on the way to checks that are not
]


@dataclass(slots=True, eq=False)
class Step(Written):
    at: Extent
    context: Context
    order: int  # grows in run order

    @property
    def phase(self) -> Phase:
        return self.frame.phase_at(self.order)


@dataclass(slots=True, eq=False)
class Statement(Written):
    """A statement that ran. Its steps have the orders from `start` up to, but not with, `end`."""

    at: Extent
    context: Context
    parent: "Statement | None"  # the one that holds it, or that called its function
    is_void: bool  # nothing takes its value, as is so for all but the last of a Ruby block
    start: int
    end: int = 0
    ending: Ending | None = None  # how it always leaves its block, if it does
    value: Value | None = None  # what it computed and threw away
    has_effect: bool = False  # `value` looks like a check, but computing it is known to act


@dataclass(slots=True, eq=False)
class Assertion(Step):
    """A check that can run. Each part of a compound matcher is an assertion of its own."""

    kind: MatcherKind
    matcher: str  # as the framework spells it: eq, assert_equal, ==
    actual: Value | None  # a `function` for a block; for `change`, what is watched
    expected: tuple[Value, ...] = ()
    negated: bool = False
    actual_at: Extent | None = None
    # The matcher, then what refines it: `change`, `by`; `receive`, `with`, `once`.
    chain: tuple[Call, ...] = ()
    block: Value | None = None  # the action, for a check that wraps one
    message: Value | None = None  # shown on failure
    each: bool = False  # it holds for every item of `actual`, and so for an empty one
    alternative: bool = False  # one side of an `or`
    failure: Failure = "assertion"

    @property
    def actual_span(self) -> Span:
        """The actual value as this assertion spells it."""
        return self.context.frame.source.span(self.actual_at or self.at)


@dataclass(slots=True, eq=False)
class DeadCheck(Step):
    """Something written as a check that can never fail the test."""

    reason: DeadReason
    cause: Span | None = None  # the `return`, the raising call, the handler or the function
    value: Value | None = None
    fix: Fix | None = None
    doubt: Doubt | None = None  # only in `Test.suspect_checks`
    statement: Statement | None = None  # for a discarded value, or a check that can leave its block


@dataclass(slots=True, eq=False)
class Unreached(Step):
    """Code that never runs, with the steps that it would take."""

    reason: DeadReason
    cause: Span
    assertions: list[Assertion]
    calls: list[Call]
    function: Value | None = None  # the uncalled function, if it takes no arguments


@dataclass(slots=True, eq=False)
class Double(Step):
    """Behaviour that the test replaces. An expectation is an `interaction` assertion too."""

    kind: DoubleKind
    target: Value | None  # the object or class; for `http`, the call that made the stub
    method: str  # for `constant`, its name; a chain of messages is joined by dots
    returns: tuple[Value, ...] = ()
    any_instance: bool = False
    calls_original: bool = False
    chain: tuple[Call, ...] = ()


@dataclass(slots=True, eq=False)
class Request(Step):
    """An HTTP request to the application under test."""

    verb: str  # upper case; empty if unknown
    path: Value | None
    path_at: Extent | None
    call: Call
    parameters: Value | None = None
    headers: Value | None = None


@dataclass(slots=True, eq=False)
class Binding(Step):
    """A name given to a value. `shared` names outlive the test: class and module variables."""

    name: str
    value: Value
    scope: BindingScope
    read: bool = False  # kept for locals and parameters only
    manager: Value | None = None  # `m`, for the `x` of `with m as x`


@dataclass(slots=True, eq=False)
class Exit(Step):
    """The test ends here without passing or failing on its own checks."""

    kind: Literal["skip", "raise"]


AnyStep = Assertion | DeadCheck | Double | Request | Binding | Exit | Call
