"""Where a step comes from, and what must happen for it to run."""

from typing import TYPE_CHECKING, Literal

from speclint.model.source import Extent, Source, Span

if TYPE_CHECKING:
    from speclint.model.values import Value

FrameKind = Literal[
    "body", "before", "after", "around", "let", "fixture", "helper", "matcher", "definition"
]
Sharing = Literal["test", "group", "suite"]
GuardKind = Literal["branch", "loop", "try", "handler", "raises", "action", "callback"]
DeadReason = Literal[
    "no-matcher",  # expect(x)
    "matcher-in-block",  # expect { x.to raise_error }
    "plain-method",  # expect(x).equal?(y)
    "discarded",  # a comparison or predicate thrown away or returned
    "after-return",
    "after-raise",  # after the raising call, inside `raises`
    "never-called",  # in a function that nothing calls
    "swallowed",  # a handler catches the failure
    "unraised",  # an exception built and not raised
    "uncalled-mock",  # m.assert_called
]


class Frame:
    """One piece of code that a test runs: its body, a hook, a `let`, a fixture or a helper.

    A `definition` frame is code outside any test, such as a constant's value or a parameter table.
    """

    __slots__ = (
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
        self.sharing = sharing  # `group` for before(:context), setUpClass or a module fixture
        self.everywhere = everywhere  # set up for the whole suite: RSpec.configure, autouse
        self.root: Frame = caller.frame.root if caller else self  # the body or hook behind it all

    @property
    def span(self) -> Span:
        return self.source.span(self.at)

    @property
    def call_span(self) -> Span | None:
        if self.caller is None or self.call_site is None:
            return None
        return self.caller.frame.source.span(self.call_site)

    def chain(self) -> list["Frame"]:
        """This frame, then its callers."""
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
    - `raises`: code that is expected to raise; `action`: any other block given to an assertion.
    - `callback`: a block or function handed to `subject`, which decides whether it runs.

    `arms` lists all arms of a condition or a `try` in order, an unwritten `else` included.
    """

    __slots__ = ("arms", "at", "kind", "negated", "source", "subject", "written")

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

    @property
    def span(self) -> Span:
        return self.source.span(self.at)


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
