"""Records a test's steps while a reader walks its code. Control flow is alike in every language."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from speclint.model.context import Context, DeadReason, Frame, Guard, GuardKind
from speclint.model.errors import UnreadableError
from speclint.model.limits import MAX_STEPS_PER_TEST
from speclint.model.source import Extent, Span
from speclint.model.steps import (
    AnyStep,
    Assertion,
    Binding,
    BindingScope,
    DeadCheck,
    Double,
    Exit,
    MatcherKind,
)
from speclint.model.tests import Trace
from speclint.model.values import Call, Callee, Origin, Value

Ending = Literal["return", "next", "raise", "skip"]
Run = Callable[[], Value | None]


class Handler(NamedTuple):
    at: Extent
    run: Run
    catches_assertions: bool


class Recorder:
    """Subclasses evaluate syntax. Whoever changes `context` puts it back."""

    __slots__ = ("context", "ended", "first_order", "frames_entered", "trace")

    def __init__(self, context: Context, start: Trace | None = None) -> None:
        self.context = context
        self.trace = Trace(start)
        self.ended: Ending | None = None  # why the statements that follow are not reached
        self.first_order = 0
        self.frames_entered = 0

    @property
    def order(self) -> int:
        return self.first_order + len(self.trace.steps)

    def span(self, at: Extent) -> Span:
        return self.context.frame.source.span(at)

    def unknown(self, at: Extent, name: str = "") -> Value:
        return Value("unknown", "unknown", at, self.context, name)

    def nil(self, at: Extent) -> Value:
        return Value("literal", "literal", at, self.context, "nil")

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
        order = self.first_order + len(trace.steps)
        call = Call(origin, at, self.context, name, receiver, args, keywords, callee, order)
        trace.steps.append(call)
        trace.calls.append(call)
        return call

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
        trace = self.trace
        order = self.first_order + len(trace.steps)
        step = Assertion(
            at, self.context, order, kind, matcher, actual, expected, negated, actual_at
        )
        trace.steps.append(step)
        trace.assertions.append(step)
        return step

    def bind(self, at: Extent, name: str, value: Value, scope: BindingScope) -> Binding:
        trace = self.trace
        step = Binding(at, self.context, self.first_order + len(trace.steps), name, value, scope)
        trace.steps.append(step)
        trace.bindings.append(step)
        return step

    def add_double(self, double: Double) -> None:
        self.trace.steps.append(double)
        self.trace.doubles.append(double)

    def add_dead_check(self, check: DeadCheck) -> None:
        self.trace.steps.append(check)
        self.trace.dead_checks.append(check)

    def exit(self, at: Extent, kind: Literal["skip", "raise"]) -> None:
        self.trace.steps.append(Exit(at, self.context, self.order, kind))
        self.ended = kind

    def fork(self, arms: Sequence[tuple[Guard, Run | None]]) -> list[Value | None]:
        """Runs each arm behind its guard. If only one goes on, what follows is behind it too."""
        outer = self.context
        guards = tuple(guard for guard, _ in arms)
        results = []
        survivors = []
        ending = None
        for guard, run in arms:
            guard.arms = guards
            self.guard(guard)
            results.append(run() if run else None)
            if self.ended is None:
                survivors.append(self.context)
            ending = self.ended or ending
            self.ended, self.context = None, outer
        if not survivors:
            self.ended = ending
        elif len(survivors) == 1 and ending in ("return", "next"):
            self.context = survivors[0]
        return results

    def attempt(
        self, at: Extent, body: Run, handlers: Sequence[Handler], otherwise: Run | None = None
    ) -> list[Value | None]:
        """A `try` with handlers. Checks whose failure a handler swallows become dead checks."""
        source = self.context.frame.source
        protected: list[Assertion] = []
        swallowers: list[Extent] = []

        def run_body() -> Value | None:
            start = len(self.trace.assertions)
            result = body()
            protected.extend(self.trace.assertions[start:])
            return otherwise() if otherwise and not self.ended else result

        def run_handler(handler: Handler) -> Value | None:
            start = len(self.trace.steps)
            result = handler.run()
            # A handler that asserts, raises or keeps the error has a purpose of its own.
            reacts = any(
                isinstance(s, Assertion | Exit | Binding) for s in self.trace.steps[start:]
            )
            if handler.catches_assertions and not reacts and self.ended != "next":
                swallowers.append(handler.at)
            return result

        arms: list[tuple[Guard, Run | None]] = [(Guard("try", source, at), run_body)]
        for handler in handlers:
            arms.append((Guard("handler", source, handler.at), _bound(run_handler, handler)))
        in_loop = self.is_behind("loop")
        results = self.fork(arms)
        if swallowers and not in_loop:  # in a loop, it is a retry
            for assertion in protected:
                self.kill(assertion, "swallowed", source.span(swallowers[0]).first_line())
        return results

    def kill(self, assertion: Assertion, reason: DeadReason, cause: Span | None) -> DeadCheck:
        """Replaces an assertion that turned out to be dead."""
        check = _dead(assertion, reason, cause, assertion.order, self.context.frame)
        trace = self.trace
        if assertion in trace.assertions:
            trace.assertions.remove(assertion)
            trace.steps[trace.steps.index(assertion)] = check
            trace.dead_checks.append(check)
        return check

    def unreached(self, reason: DeadReason, cause: Span, run: Run) -> None:
        """Reads code that never runs, only to report its first check."""
        live, context, ended = self.trace, self.context, self.ended
        self.trace, self.ended = Trace(), None
        run()
        checks = [one for one in self.trace.assertions if one.kind != "failure"]
        self.trace, self.context, self.ended = live, context, ended
        if checks:
            self.add_dead_check(_dead(checks[0], reason, cause, self.order, context.frame))

    def raising(self, statements: Sequence[tuple[Extent, Run]]) -> list[DeadCheck]:
        """Runs a block that must raise, and kills the checks that follow its raising call.

        The caller has set the `raises` guard, and knows that no assertion error is expected.
        """
        guards = self.context.guards
        raiser: Extent | None = None
        is_action = False
        after: list[Assertion] = []
        for at, run in statements:
            start = len(self.trace.steps)
            run()
            steps = self.trace.steps[start:]
            checks = [s for s in steps if isinstance(s, Assertion) and s.kind != "failure"]
            calls = any(isinstance(s, Call) and s.callee in _MAY_RAISE for s in steps)
            calls |= not is_action and raiser is not None and any(map(_asks_its_value, checks))
            if self.ended == "raise" and not checks:
                return []
            if not checks and calls:
                raiser, after = at, []
                is_action = not (isinstance(last := steps[-1], Binding) and last.scope == "local")
            elif at is statements[-1][0] and any(_may_be_the_raiser(c, steps) for c in checks):
                after = []
            elif raiser and (is_action or not calls):
                # Behind an assignment, a check that makes a call may be what raises.
                after += [c for c in checks if c.guards == guards and c.kind != "interaction"]
            if self.ended:
                break
        cause = self.span(raiser).first_line() if raiser else None
        return [self.kill(assertion, "after-raise", cause) for assertion in after]


_MAY_RAISE = ("production", "unresolved", "framework")


def _asks_its_value(check: Assertion) -> bool:
    """Such a matcher calls a method, which may be what sets a lazy value to work."""
    return check.kind in ("predicate", "presence") and bool(check.chain)


def _may_be_the_raiser(check: Assertion, steps: Sequence[AnyStep]) -> bool:
    """`assert shelf.take(3)` expects no value, so the call may be the one that is to raise."""
    call = check.actual
    if check.kind != "truthiness" or not isinstance(call, Call) or call not in steps:
        return False
    return call.callee == "production" and bool(call.args) and not call.name.endswith(("?", "]"))


def _bound(function: Callable[[Handler], Value | None], handler: Handler) -> Run:
    return lambda: function(handler)


def _dead(
    assertion: Assertion, reason: DeadReason, cause: Span | None, order: int, within: Frame
) -> DeadCheck:
    """A helper's check is sound for its other callers, so the fault is put at the call."""
    at, context, home = assertion.at, assertion.context, within.span
    while not home.contains(context.frame.source.span(at)):
        frame = context.frame
        if frame.caller is None or frame.call_site is None:
            at, context = assertion.at, assertion.context
            break
        at, context = frame.call_site, frame.caller
    return DeadCheck(at, context, order, reason, cause, assertion.actual)


def merged_origin(values: Sequence[Value]) -> Origin:
    """The origin of something made from several values."""
    origin: Origin = "literal"
    for value in values:
        if value.origin != origin and _ORIGIN_RANKS[value.origin] > _ORIGIN_RANKS[origin]:
            origin = value.origin
    return origin


_ORIGIN_RANKS: dict[Origin, int] = {
    "literal": 0,
    "double": 1,
    "unknown": 2,
    "file": 3,
    "record": 4,
    "production": 5,
    "response": 6,
}
