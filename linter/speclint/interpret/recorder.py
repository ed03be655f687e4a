"""Records a test's steps while the interpreter walks its code."""

from collections.abc import Mapping
from typing import Literal

from speclint.interpret.values import ValueBuilder
from speclint.model.context import (
    TEARDOWN_ORDER,
    Context,
    DeadReason,
    Ending,
    Frame,
    Guard,
    GuardKind,
)
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_STEPS_PER_TEST
from speclint.model.source import Extent, Span
from speclint.model.steps import (
    Assertion,
    Binding,
    BindingScope,
    DeadCheck,
    Double,
    Exit,
    MatcherKind,
    Statement,
)
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS, Call, Callee, Matcher, Origin, Promise, Use, Value
from speclint.model.verdicts import Fix


class Recorder(ValueBuilder):
    """Whoever changes `context` puts it back."""

    def __init__(self, context: Context, start: Trace | None = None) -> None:
        self.context = context
        self.trace = start.copy() if start else Trace()
        self.ended: Ending | None = None  # why the statements that follow are not reached
        self.statement: Statement | None = None  # the innermost one that is running
        self.frames_entered = 0

    @property
    def order(self) -> int:
        return self.trace.first_order + len(self.trace.steps)

    def span(self, at: Extent) -> Span:
        return self.context.frame.source.span(at)

    def enter(self, frame: Frame) -> Context:
        """Moves into a frame, under the same guards. Returns the context to go back to."""
        outer = self.context
        self.context = Context(frame, outer.guards)
        self.trace.frames.append(frame)
        self.frames_entered += 1
        if self.frames_entered + len(self.trace.steps) > MAX_STEPS_PER_TEST:
            raise UnreadableError(f"a test in it takes more than {MAX_STEPS_PER_TEST:,} steps")
        return outer

    def guard(self, guard: Guard) -> Context:
        """Moves behind a guard. Returns the context to go back to."""
        outer = self.context
        self.context = Context(outer.frame, (*outer.guards, guard))
        return outer

    def new_guard(self, kind: GuardKind, at: Extent, subject: Value | None = None) -> Guard:
        return Guard(kind, self.context.frame.source, at, subject)

    def is_behind(self, *kinds: GuardKind) -> bool:
        return any(guard.kind in kinds for guard in self.context.guards)

    def call(
        self,
        at: Extent,
        name: str,
        receiver: Value | None,
        args: tuple[Value, ...],
        keywords: Mapping[str, Value],
        callee: Callee,
        origin: Origin,
    ) -> Call:
        trace = self.trace
        call = Call(origin, at, self.context, name, receiver, args, keywords, callee, self.order)
        trace.steps.append(call)
        trace.calls.append(call)
        if trace.promises:
            for part in (part for given in (*args, *keywords.values()) for part in given.parts()):
                if isinstance(part, Promise) and part.use != "awaited":
                    self.use(part, "escaped")
        return call

    def matcher(
        self,
        at: Extent,
        name: str,
        receiver: Value | None = None,
        args: tuple[Value, ...] = (),
        keywords: Mapping[str, Value] = NO_KEYWORDS,
    ) -> Matcher:
        context, order = self.context, self.order
        return Matcher("unknown", at, context, name, receiver, args, keywords, "framework", order)

    def promise(self, at: Extent, result: Value, start: int) -> Promise:
        """Returns what an async function gives, whose steps began at the order `start`."""
        made = Promise(
            result.origin,
            at,
            self.context,
            "promise",
            None,
            (result,),
            NO_KEYWORDS,
            "framework",
            start,
        )
        made.is_async, made.runs = True, range(start, self.order)
        self.trace.promises += (made,)
        return made

    def awaited(self, value: Value) -> Value:
        """Returns the result of awaiting a value."""
        self.use(value, "awaited")
        if isinstance(value, Call) and value.use == "awaited":
            value.is_async = True
        return value.args[0] if isinstance(value, Promise) else value

    def use(self, value: Value, use: Use) -> None:
        """Notes what becomes of a call's result. That of a hook is left alone: tests share it."""
        if isinstance(value, Call) and value.context.frame.root is self.context.frame.root:
            value.use = "awaited" if value.use == "awaited" else use

    def assertion(
        self,
        at: Extent,
        kind: MatcherKind,
        matcher: str,
        actual: Value | None,
        expected: tuple[Value, ...] = (),
        negated: bool = False,
        actual_at: Extent | None = None,
    ) -> Assertion:
        trace, order = self.trace, self.order
        step = Assertion(
            at, self.context, order, kind, matcher, actual, expected, negated, actual_at
        )
        trace.steps.append(step)
        trace.assertions.append(step)
        return step

    def bind(self, at: Extent, name: str, value: Value, scope: BindingScope) -> None:
        self.add_binding(Binding(at, self.context, self.order, name, value, scope))

    def add_binding(self, binding: Binding) -> None:
        self.trace.steps.append(binding)
        self.trace.bindings.append(binding)

    def add_double(self, double: Double) -> None:
        self.trace.steps.append(double)
        self.trace.doubles.append(double)

    def add_dead_check(self, check: DeadCheck) -> None:
        self.trace.steps.append(check)
        self.trace.dead_checks.append(check)

    def dead(
        self, at: Extent, reason: DeadReason, value: Value | None, fix: Fix | None = None
    ) -> DeadCheck:
        """Records a check that is dead by a library's own rules, whatever else the test does."""
        check = DeadCheck(at, self.context, self.order, reason, None, value, fix)
        self.add_dead_check(check)
        return check

    def exit(self, at: Extent, kind: Literal["skip", "raise"]) -> None:
        self.trace.steps.append(Exit(at, self.context, self.order, kind))
        self.ended = kind

    def begin_teardown(self, runs_first: bool) -> None:
        """Sends the steps that follow to the end of the test, before or after other such steps."""
        setup = self.trace
        if setup.first_order >= TEARDOWN_ORDER:
            return
        offset = len(setup.teardowns) * MAX_STEPS_PER_TEST
        self.trace = Trace(2 * TEARDOWN_ORDER + (-offset if runs_first else offset))
        others = setup.teardowns
        setup.teardowns = (self.trace, *others) if runs_first else (*others, self.trace)
