"""Where a step comes from, and what must happen for it to run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from speclint.model.source import Extent, Source, Span

if TYPE_CHECKING:
    from speclint.model.values import Value

FrameKind = Literal[
    "body", "before", "after", "around", "let", "fixture", "helper", "matcher", "definition"
]
Sharing = Literal["test", "group", "suite"]
Phase = Literal["setup", "body", "teardown"]
GuardKind = Literal["branch", "loop", "try", "handler", "finally", "raises", "action", "callback"]
Ending = Literal["return", "next", "raise", "skip"]  # `next` is any jump out of a loop's body
# How a check reports its failure, and so which handlers can catch it.
Failure = Literal[
    "assertion",  # the framework's assertion error
    "runner",  # an error that passes ordinary handlers, as that of `pytest.fail` does
    "error",  # an ordinary error, as from `raise_for_status`
    "deferred",  # no error: the framework reports it after the test
]
DeadReason = Literal[
    "no-matcher",  # expect(x)
    "no-block",  # raises(Error), and nothing inside it
    "unapplied-matcher",  # expect(x).to a && b
    "called-early",  # assertRaises(TypeError, f(x))
    "matcher-in-block",  # expect { x.to raise_error }
    "plain-method",  # expect(x).equal?(y)
    "unset-variable",  # expect(x).to eq(@never_set)
    "ignored-argument",  # have_css("h1", "Hello")
    "ignored-option",  # assert_select "a", href: path
    "overwritten-case",  # for size in sizes: size = 3
    "lost-operand",  # include("a" && "b")
    "stolen-block",  # assert rows.all? do … end
    "discarded",  # a comparison or predicate thrown away or returned
    "after-return",
    "after-raise",  # after the raising call, inside `raises`
    "later-case",  # a second call, inside `raises`
    "unconnected",  # on a mock that the code under test was never given
    "no-calls",  # m.assert_has_calls([])
    "in-thread",  # its failure ends only that thread
    "interrupted",  # it looks after its block, which raises
    "ignored-block",  # in a block that its receiver does not call
    "never-iterated",  # in a lazy iterator that is thrown away
    "never-called",  # in a function that nothing calls
    "never-awaited",  # in an async function whose result nothing awaits
    "too-late",  # in a callback that runs after the test has ended
    "unknown-matcher",  # expect(x).to.be.defined
    "swallowed",  # a handler catches the failure
    "unraised",  # an exception built and not raised
    "uncalled-mock",  # m.assert_called
    "assigned-mock",  # m.assert_called_with = 1
    "misspelt-mock",  # m.called_once_with(1)
]

# Teardown that is written inside a setup hook is traced with the hook, before the body's steps are
# counted, so it is numbered from here.
TEARDOWN_ORDER = 10**9


class Frame:
    """One piece of code that a test runs: its body, a hook, a `let`, a fixture or a helper.

    A `definition` frame is code outside any test, such as a constant's value or a parameter table.
    """

    __slots__ = (
        "arguments",
        "at",
        "call_site",
        "caller",
        "everywhere",
        "kind",
        "name",
        "root",
        "sharing",
        "source",
    )

    def __init__(
        self,
        kind: FrameKind,
        name: str,
        source: Source,
        at: Extent,
        caller: "Context | None" = None,
        call_site: Extent | None = None,
        sharing: Sharing = "test",
        everywhere: bool = False,
    ) -> None:
        self.kind = kind
        self.name = name
        self.source = source
        self.at = at
        self.caller = caller
        self.call_site = call_site
        self.arguments: Sequence[tuple[str, Value]] = ()  # a helper's, by parameter
        self.sharing = sharing  # `group` for before(:context), setUpClass or a module fixture
        self.everywhere = everywhere  # set up for the whole suite: RSpec.configure, autouse
        self.root: Frame = caller.frame.root if caller else self  # the body or hook behind it all

    @property
    def span(self) -> Span:
        return self.source.span(self.at)

    def phase_at(self, order: int) -> Phase:
        """Returns the part of the test in which this frame takes a step."""
        if order >= TEARDOWN_ORDER or self.root.kind == "after":
            return "teardown"
        return "body" if self.root.kind == "body" else "setup"

    @property
    def call_span(self) -> Span | None:
        if self.caller is None or self.call_site is None:
            return None
        return self.caller.frame.source.span(self.call_site)

    def chain(self) -> list["Frame"]:
        """Returns this frame, then its callers."""
        frames = [self]
        while (caller := frames[-1].caller) is not None:
            frames.append(caller.frame)
        return frames


class Guard:
    """Something between the start of a test and a step, which may keep the step from running.

    - `branch`: one arm of a condition. It is taken when `subject` is true, or with `negated` false,
      and no earlier arm was. The code after `return if x` is the other arm of that `if`.
    - `loop`: the body of a loop over `subject`.
    - `try`: the protected code and its `else`; `handler`: one of its rescue clauses.
    - `finally`: a `finally` or `ensure` clause, which runs however its `try` ends.
    - `raises`: code that is expected to raise; `action`: any other block given to an assertion.
    - `callback`: a block or function handed to `subject`, which decides whether it runs.

    `arms` lists all arms of a condition or a `try` in order, an unwritten `else` included.
    `ending` says how an arm always leaves, if it does. A `handler` or `raises` guard is a `Catch`.
    """

    __slots__ = ("arms", "at", "ending", "kind", "negated", "source", "subject", "written")

    def __init__(
        self,
        kind: GuardKind,
        source: Source,
        at: Extent,
        subject: "Value | None" = None,
        negated: bool = False,
        written: bool = True,
    ) -> None:
        self.kind = kind
        self.source = source
        self.at = at
        self.subject = subject
        self.negated = negated
        self.written = written
        self.arms: tuple[Guard, ...] = ()
        self.ending: Ending | None = None

    @property
    def span(self) -> Span:
        return self.source.span(self.at)


class Catch(Guard):
    """A handler, or the block of a check that expects an error."""

    __slots__ = ("catches", "caught", "frame", "protects", "variable")

    def __init__(
        self,
        kind: GuardKind,
        frame: Frame,
        at: Extent,
        caught: tuple[str, ...],
        catches: frozenset[Failure],
        variable: str = "",
    ) -> None:
        super().__init__(kind, frame.source, at)
        self.frame = frame
        self.caught = caught  # the error types, without their modules; none for a bare handler
        self.catches = catches  # the failures of checks that end here
        self.variable = variable  # the name that a handler gives the error
        self.protects = range(0)  # for a handler, the orders of the `try`'s steps before its `else`

    @property
    def reraises(self) -> bool:
        """Whether a handler always ends in an error, the same or another."""
        return self.ending == "raise"


class Context:
    """The frame that a step is written in, and every guard on the way to it, outermost first."""

    __slots__ = ("frame", "guards")

    def __init__(self, frame: Frame, guards: tuple[Guard, ...] = ()) -> None:
        self.frame = frame
        self.guards = guards


class Written:
    """Anything that stands somewhere in the code that a test runs."""

    __slots__ = ("at", "context")
    at: Extent
    context: Context

    @property
    def span(self) -> Span:
        return self.context.frame.source.span(self.at)

    @property
    def frame(self) -> Frame:
        return self.context.frame

    @property
    def guards(self) -> tuple[Guard, ...]:
        return self.context.guards

    @property
    def in_body(self) -> bool:
        """Whether the test's body runs this, directly or through helpers, and not a hook."""
        return self.context.frame.root.kind == "body"

    @property
    def entry_span(self) -> Span:
        """Where the body or hook sets this off: the span itself, or the outermost helper call."""
        frames = self.context.frame.chain()
        return (frames[-2].call_span if len(frames) > 1 else None) or self.span
