"""The interpreter, with what Ruby's handlers need of it."""

from collections.abc import Callable, Mapping, Sequence

from tree_sitter import Node

from speclint.interpret.functions import invoke, run_block
from speclint.interpret.interpreter import Dialect, Interpreter
from speclint.interpret.state import Snapshot
from speclint.interpret.values import Keywords
from speclint.languages.ruby.routines import Closure, Declaration, Locals, MemberCall
from speclint.languages.ruby.runner.outline import File
from speclint.languages.ruby.scopes import ExampleGroup
from speclint.languages.ruby.syntax.parsing import Chars
from speclint.model.context import Context, Frame, Guard
from speclint.model.source import Extent
from speclint.model.steps import Assertion, Double
from speclint.model.values import NO_KEYWORDS, Value

Handler = Callable[["RubyTracer", Node], Value]
BareHandler = Callable[["RubyTracer", Node, str, Sequence[Node], Node | None], Value]


class ExpectTarget(Value):
    """What `expect`, `allow` or `should` returns. `receiver` is the actual value."""

    __slots__ = ("actual_at", "asserted_inside")

    def __init__(self, t: "RubyTracer", at: Extent, name: str, actual: Value | None) -> None:
        super().__init__("unknown", "unknown", at, t.context, name, receiver=actual)
        self.actual_at: Extent | None = None
        self.asserted_inside = False


class RubyTracer(Interpreter):
    env: Locals
    keyword_type = "symbol"

    def __init__(
        self,
        dialect: Dialect["RubyTracer"],
        bare: Mapping[str, BareHandler],
        scope: ExampleGroup,
        context: Context,
        start: Snapshot,
    ) -> None:
        suite = scope.suite
        super().__init__(dialect, context, suite.env, start)
        self.bare = bare  # the framework's calls that have no receiver
        self.scope = scope
        self.vocabulary = suite.library.workspace.vocabulary
        self.support_names = suite.names
        self.minitest = suite.library.minitest
        self.nothing = self.unknown(context.frame.at)
        self.local_methods: dict[str, Declaration] = {}  # those that the example itself defines
        self.open_targets: list[ExpectTarget] = []
        self.refinable: dict[Value, list[Double | Assertion]] = {}
        self.unrun: list[Closure] = []  # the lambdas that nothing has called yet

    @property
    def file(self) -> File:
        return self.env.file

    @property
    def chars(self) -> Chars:
        return self.env.file.parsed.chars

    def find(self, name: str) -> Declaration | None:
        """Returns the `let` or helper of this name, and notes that the trace depends on it."""
        member = self.lookups[name] = self.scope.find(name)
        return self.local_methods.get(name, member)

    def run_block(
        self,
        closure: Closure,
        args: Sequence[Value] = (),
        guard: Guard | None = None,
        keywords: Keywords = NO_KEYWORDS,
        is_void: bool = False,
        call_site: Extent | None = None,
    ) -> Value:
        if closure in self.unrun:
            self.unrun.remove(closure)
        is_lambda, frame = closure.name == "lambda", None
        if is_lambda and closure.frame is not self.context.frame:
            frame = Frame(
                "helper", "lambda", closure.frame.source, closure.node, self.context, call_site
            )
        result = run_block(self, closure, args, keywords, guard, is_void, frame)
        if is_lambda:
            self.ended = None
        return result

    def run_member(
        self,
        member: Declaration,
        at: Extent,
        args: Sequence[Value] = (),
        keywords: Keywords = NO_KEYWORDS,
        block: Value | None = None,
    ) -> Value:
        """Calls a helper method, or evaluates a `let` for the first time."""
        code, first_frame = member.code, len(self.trace.frames)
        if code.node is None:
            return self.call(at, code.name, None, (), NO_KEYWORDS, "framework", "record")
        method = MemberCall(member, code.node, self.context, block)
        result = invoke(self, at, method, args, keywords, code.kind, code.sharing)
        if code.kind == "let" and len(self.trace.frames) > first_frame:
            outer = self.context
            self.context = Context(self.trace.frames[first_frame], outer.guards)
            self.bind(code.span, code.name, result, "let")
            self.context = outer
        if self.ended != "skip":  # a method that only raises stands for one that others define
            self.ended = None
        return result
