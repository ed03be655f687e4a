"""Mocks, spies and stubs: those of Jest, Vitest, Bun, Jasmine, Sinon and `node:test`."""

import posixpath

from tree_sitter import Node

from speclint.interpret import stubs
from speclint.interpret.escape import escape
from speclint.interpret.state import Stub
from speclint.interpret.stubs import CALLED, add_stub, answer_of, is_in_force, keep_stubs
from speclint.languages.javascript.libraries import pages
from speclint.languages.javascript.libraries.asserts import Asserter
from speclint.languages.javascript.libraries.checks import opaque_check
from speclint.languages.javascript.resolution import file_at, join
from speclint.languages.javascript.scopes import Arguments, Function, Reference, Special
from speclint.languages.javascript.tracer import Tracer
from speclint.model.context import Context, Frame
from speclint.model.steps import Double
from speclint.model.values import Call, Value

_ANSWERS = frozenset({"mockReturnValue", "mockResolvedValue", "mockRejectedValue"})
_RESETS = frozenset({"mockRestore", "mockReset"})
# No object but a mock has these methods.
SETTERS = frozenset({*_ANSWERS, "mockImplementation"})
SETTERS |= {f"{name}Once" for name in SETTERS} | _RESETS
_OTHER_ANSWERS = frozenset("returns resolves rejects throws returnValue resolveTo".split())
_OTHER_FAKES = frozenset({"callsFake", "callFake"})
_QUESTIONS = frozenset(
    """called notCalled calledOnce calledTwice calledThrice calledWith calledWithExactly
    calledWithMatch calledOnceWith calledOnceWithExactly calledBefore calledAfter neverCalledWith
    alwaysCalledWith""".split()
)
_RESTORES_ALL = frozenset({"restoreAllMocks", "resetAllMocks", "restore", "reset", "restoreAll"})


class Mock(Special):
    """A mock function. A spy also stands in for a method of its `owner`."""

    __slots__ = ("method", "owner")

    def __init__(self, t: Tracer, at: Node, maker: str) -> None:
        super().__init__(at, t.context, maker)
        self.form, self.origin = "double", "double"
        self.owner: Value | None = None
        self.method = ""

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if name == "and":  # Jasmine's way to a spy's settings
            return self
        return Value("attribute", "production", node, t.context, name, None, self)

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        double = answer_of(t, self)
        is_answered = double is not None and not double.calls_original and is_in_force(t, double)
        call = t.record(node, "__call__", self, args, "double" if is_answered else "production")
        call.stub = double if is_answered else None
        return call

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        if name in SETTERS or name in _OTHER_ANSWERS or name in _OTHER_FAKES:
            return configure(t, node, self, name, args)
        call = t.record(node, name, self, args)
        if name not in _QUESTIONS and name not in ("mockClear", "getCall"):
            self.answers(t, node, None)  # `callThrough`, `withArgs` and the like
        return call

    def answers(self, t: Tracer, at: Node, returns: Arguments | None) -> None:
        """Sets what a call gives. None stands for code that may be the real one."""
        if t.is_defining:
            return
        _stub(t, at, self, "", returns)
        if self.owner is not None:
            _stub(t, at, self.owner, self.method, returns)


def _stub(t: Tracer, at: Node, target: Value, method: str, returns: Arguments | None) -> None:
    # `spyOn(a, "b").mockReturnValue(1)` is one step.
    for double in t.trace.doubles[-2:]:
        is_same = double.target is target and double.method == (method or "return_value")
        if is_same and double.context is t.context and double.at.start_byte == at.start_byte:
            double.returns, double.calls_original = returns or (), returns is None
            return
    name, is_real = method or "return_value", returns is None
    double = Double(at, t.context, t.order, "stub", target, name, returns or (), False, is_real)
    t.add_double(double)
    add_stub(t, Stub(double, target, (method, CALLED) if method else (CALLED,)))


def _faked(t: Tracer, mock: Value, fake: Value) -> Arguments | None:
    """Follows a mock's implementation. Returns it, or None if it may run code that is not read."""
    start = t.order
    is_new = isinstance(fake, Function) and fake.node.id not in t.state.followed
    escape(t, (fake,), mock)
    if not is_new or not fake.args or fake.args[0].origin == "production":
        return None
    calls = (
        step for step in t.trace.steps[start - t.trace.first_order :] if isinstance(step, Call)
    )
    if any(call.callee != "builtin" for call in calls):
        return None
    return fake.args if fake.args[0].origin == "literal" else (fake,)


def configure(t: Tracer, node: Node, mock: Value, name: str, args: Arguments) -> Value:
    """Applies a method such as `mockReturnValue`, and returns the mock."""
    returns: Arguments | None = None
    if name in _ANSWERS or name in _OTHER_ANSWERS:
        escape(t, args, mock)
        returns = args
    elif name in ("mockImplementation", *_OTHER_FAKES) and args:
        returns = _faked(t, mock, args[0])
    else:  # it holds for one call only, or it undoes the mock
        escape(t, args, mock)
    if isinstance(mock, Mock):
        mock.answers(t, node, returns)
    elif t.is_defining:
        pass
    elif isinstance(mock, Reference):
        owner, method = mock.split()
        _stub(t, node, owner or mock, method, returns)
    elif mock.form == "attribute" and mock.receiver is not None:
        _stub(t, node, mock.receiver, mock.name, returns)
    else:
        t.record(node, name, mock, args)
    return mock


class Mocker(Special):
    """`jest`, `vi`, `sinon`, a sandbox, or the `mock` of Bun or `node:test`."""

    __slots__ = ()

    def member(self, t: Tracer, node: Node, name: str) -> Value:
        if name == "assert":
            return Asserter(t, node, "other")
        return Value("attribute", "production", node, t.context, name, None, self)

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        return self.call_method(t, node, "fn" if self.name == "mock" else self.name, args)

    def call_method(self, t: Tracer, node: Node, name: str, args: Arguments) -> Value:
        if name in ("spyOn", "spy", "stub", "method") and len(args) > 1 and args[1].string:
            return self._spy(t, node, name, args)
        if name in ("fn", "fake", "createSpy") or (name in ("spy", "stub") and not args):
            mock = Mock(t, node, name)
            mock.answers(t, node, _faked(t, mock, args[-1]) if args and name != "createSpy" else ())
            escape(t, args, mock)
            return mock
        if name == "mocked" and args:
            return args[0]
        if name == "createSandbox":
            return self
        if name == "hoisted" and args and isinstance(args[0], Function):
            return Value("unknown", "production", node, t.context, name)
        if name == "waitFor" and (promise := pages.wait(t, node, name, self, args)):
            return promise
        if name in _RESTORES_ALL:
            keep_stubs(t, lambda stub: False)
        # Its timers and its loaders run the code under test.
        call = t.record(node, name, self, args)
        if name in ("verify", "verifyAndRestore", "waitUntil"):
            opaque_check(t, node, name, call)
        return call

    def _spy(self, t: Tracer, node: Node, maker: str, args: Arguments) -> Value:
        mock = Mock(t, node, maker)
        mock.owner, mock.method = args[0], args[1].string or ""
        escape(t, (args[0], *args[2:]), mock)
        is_silent = len(args) == 2 and (maker == "stub" or t.runner == "jasmine")
        mock.answers(t, node, () if is_silent else None)
        return mock


def answer(t: Tracer, call: Call, function: Value | None) -> None:
    """Marks a call that a stub, or the mock of a whole module, is sure to answer."""
    if function is not None and function.form == "attribute":
        return  # it was taken from its object, perhaps before the stub was put there
    if t.state.has_doubles and stubs.find_stub(t, call):
        stubs.answer(t, call)
    elif isinstance(function, Reference) and function.mocked_at is not None:
        context = Context(Frame("definition", "", function.frame.source, function.mocked_at))
        call.stub = Double(function.mocked_at, context, -1, "stub", call.receiver, call.name)
        call.callee, call.origin = "double", "double"


def forget_stubs(t: Tracer, member: Value) -> None:
    """Forgets a stub that the test may undo through its object, as by `till.total.restore()`."""
    names = t.state.stubs.keys() & {
        link.name for link in member.chain() if link.form == "attribute"
    }
    if names:
        keep_stubs(t, lambda stub: stub.path[0] not in names)


def replace_member(t: Tracer, at: Node, owner: Value, name: str, value: Value) -> None:
    """Notes that `owner.name = value` puts a mock in place, or takes one away."""
    if isinstance(value, Mock) and not t.is_defining:
        earlier = answer_of(t, value)
        is_real = earlier is None or earlier.calls_original
        double = Double(at, t.context, t.order, "stub", owner, name, (), False, is_real)
        t.add_double(double)
        add_stub(t, Stub(double, owner, (name, CALLED), value))
    elif name in t.state.stubs:
        keep_stubs(t, lambda stub: stub.path[0] != name)


def note_automock(t: Tracer, specifier: str, export: Value) -> None:
    """Marks an import from a module that the file mocks whole, with no code of its own."""
    at = t.env.module.automocks.get(specifier)
    path = t.project.find(t.env.module, specifier) if at else None
    if path is None or not isinstance(export, Reference):
        return
    folder, name = posixpath.split(path)
    if file_at(t.project.view, join(folder, "__mocks__", name)) is None:
        export.mocked_at = at


def is_spy_question(value: Value) -> bool:
    """Returns whether it is Sinon's `spy.calledWith(1)` or the like, which only gives a boolean."""
    spy = value.receiver
    if value.name not in _QUESTIONS or spy is None:
        return False
    names = " ".join(link.name for link in value.chain()).lower()
    is_asserted = any(word in names for word in ("assert", "expect", "should", "verify", "when"))
    return isinstance(spy, Mock) or not is_asserted
