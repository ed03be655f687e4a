"""Runs a test's hooks, fixtures and body in order. Tests that share hooks share the work."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from speclint.interpret.dead_checks import mark_dead_checks
from speclint.interpret.functions import run_routine
from speclint.interpret.groups import GroupScope, Metadata
from speclint.interpret.running import Snapshots, add_teardown, enter_root
from speclint.interpret.state import Snapshot
from speclint.languages.javascript.dialect import JAVASCRIPT
from speclint.languages.javascript.libraries.checks import opaque_check
from speclint.languages.javascript.libraries.sentinels import accepted_sentinels
from speclint.languages.javascript.libraries.signals import Signal
from speclint.languages.javascript.runner import endings
from speclint.languages.javascript.runner.context import TestContext
from speclint.languages.javascript.runner.declarers import Declarer
from speclint.languages.javascript.scopes import Arguments, Function, Scope, Special
from speclint.languages.javascript.syntax import nodes
from speclint.languages.javascript.syntax.calls import call_value
from speclint.languages.javascript.syntax.following import ASSERTS, may_check
from speclint.languages.javascript.syntax.nodes import arguments, bound_names, unwrapped
from speclint.languages.javascript.tracer import Timing, Tracer
from speclint.model.context import Context, Frame, FrameKind, Sharing
from speclint.model.tests import Trace
from speclint.model.values import Value

_START = Snapshot()
_TAKE_A_CONTEXT = ("vitest", "playwright", "node:test")
_CONTEXT_NAMES = ("t", "assert", "tap", "test")
_SIGNAL_NAMES = {"done": "done", "resolve": "done", "reject": "reject"}


@dataclass(slots=True, eq=False)
class Code:
    """A test's body or a hook, as it is declared."""

    kind: FrameKind
    name: str
    call: Node
    function: Node  # a function, or an expression that gives one
    scope: Scope
    declarer: Declarer | None  # None if `wrapper` declares it
    wrapper: Value | None = None
    sharing: Sharing = "test"
    filters: Metadata = field(default_factory=dict)


class Group(GroupScope[Code]):
    reverses_after_hooks = False


class _Use(Special):
    """The function to which a fixture gives its value. What follows the call is teardown."""

    __slots__ = ("fixture",)
    fixture: str

    def call(self, t: Tracer, node: Node, args: Arguments) -> Value:
        if args and args[0].origin != "literal":
            t.state.variables[self.fixture] = args[0]
        t.begin_teardown(runs_first=True)
        return t.unknown(node)


def trace_test(body: Code, group: Group, snapshots: Snapshots, is_for_types: bool) -> Trace:
    t = _tracer(body, snapshots.before_body(group, {}, _START, _run_hooks))
    _run(t, body)
    if endings.is_held_open(t):
        t.assertion(body.call, "other", "ends", None).failure = "deferred"
    for hook in group.hooks.after:
        _run(t, hook)
    add_teardown(t)
    if is_for_types:  # the compiler checks code that does not run
        t.trace.unreached = ()
    mark_dead_checks(t.trace, accepted_sentinels)
    return t.trace


def _tracer(code: Code, start: Snapshot) -> Tracer:
    frame = Frame(code.kind, code.name, code.scope.source, code.call)
    return Tracer(JAVASCRIPT, Context(frame), code.scope, start)


def _run_hooks(hooks: Sequence[Code], start: Snapshot) -> Snapshot:
    t = _tracer(hooks[0], start)
    for hook in hooks:
        _run(t, hook)
    return t.snapshot()


def _run(t: Tracer, code: Code) -> None:
    frame = Frame(code.kind, code.name, code.scope.source, code.call, sharing=code.sharing)
    node, is_wrapped = body_of(code.function)
    t.env, t.context = code.scope, Context(frame)
    if code.declarer and code.declarer.fixtures and node.type in nodes.FUNCTION_LITERALS:
        _run_fixtures(t, code.declarer, Function(node, t.context, "", code.scope), set())
    enter_root(t, frame)
    t.timing = Timing(is_wrapped=is_wrapped or code.wrapper is not None)
    function = t.evaluate(node)
    if not isinstance(function, Function):
        t.record(node, t.span(node).brief(30), function, (), "unresolved")
        return
    function.this = function.this or TestContext(node, t.context, "this")
    args, start = _arguments(t, code, function), t.order
    t.timing.awaits_done = any(isinstance(arg, Signal) and arg.name == "done" for arg in args)
    if function.node == node and function.is_readable:
        result = run_routine(t, function, args)
    else:
        result = call_value(t, node, function, args)
    t.ended = None
    t.drop_unfinished(result)
    if (
        t.order == start and code.kind == "body" and _has_statements(function)
    ):  # it only declares or reads
        t.record(node, "body", None, (), "framework")
    if t.timing.floating and _is_waited_for(result, function, t.timing.floating[-1]):
        t.wait_for(node, result)
    if isinstance(result, Function) and code.kind == "before":  # Vitest runs it as a clean-up
        TestContext(node, t.context, "t").call_method(t, node, "after", (result,))
    if t.timing.is_wrapped:
        _run_wrapper(t, code)
    endings.finish(t)


def _has_statements(function: Function) -> bool:
    """Returns False if the body is empty, or does no more than call `done`."""
    statements = nodes.operands(nodes.part(function.node, "body"))
    return len(statements) > len(function.parameters[:1])


def _is_waited_for(result: Value, body: Function, floating: Value) -> bool:
    """Returns whether the body returns a promise, other than the chain that holds the lost one."""
    is_returned = result.origin != "literal" and result.at != body.node
    return is_returned and not result.span.contains(floating.span)


def body_of(given: Node) -> tuple[Node, bool]:
    """Returns the function in `fakeAsync(() => …)` or the like, and whether it is so wrapped."""
    node = unwrapped(given)
    while node.type == "call_expression":
        inner = (unwrapped(argument) for argument in reversed(arguments(node)))
        kinds = (*nodes.FUNCTION_LITERALS, "call_expression")
        node = next((argument for argument in inner if argument.type in kinds), node.children[0])
    is_found = node.type in nodes.FUNCTION_LITERALS
    return (node, node != unwrapped(given)) if is_found else (unwrapped(given), False)


def _run_wrapper(t: Tracer, code: Code) -> None:
    """Stands in for the code around the body, which may make checks of its own."""
    wrapper = code.wrapper
    name = t.text(code.call if wrapper else code.function).partition("(")[0]
    call = t.record(code.call, name, None, (), "unresolved")
    if isinstance(wrapper, Function) and wrapper.holds(ASSERTS):
        opaque_check(t, code.call, name, call)


def _arguments(t: Tracer, code: Code, function: Function) -> Arguments:
    table = code.declarer.table if code.declarer else None
    given: list[Value] = []
    for index, (name, node, *_) in enumerate(function.parameters):
        if name in _SIGNAL_NAMES and (name == "done" or table is None):
            given.append(Signal(node, t.context, _SIGNAL_NAMES[name]))
        elif table is not None:
            given.append(t.element(node, table))
        elif name in _CONTEXT_NAMES or (index == 0 and t.runner in _TAKE_A_CONTEXT):
            given.append(TestContext(node, t.context, "context"))
        elif t.timing.is_wrapped or name[0] == "#" or t.runner in ("vitest", "playwright"):
            given.append(Value("unknown", "production", node, t.context, name))
        else:
            given.append(Signal(node, t.context, "done"))
    return tuple(given)


def _run_fixtures(t: Tracer, declarer: Declarer, user: Function, seen: set[str]) -> None:
    """Runs the fixtures that a function asks for, and those that they ask for."""
    asked = (name for parameter in user.parameters[:1] for name in bound_names(parameter.node))
    for name in map(user.env.module.text, asked):
        fixture = declarer.fixtures.get(name)
        if fixture is not None and fixture.form == "list" and fixture.args:  # it has options
            fixture = fixture.args[0]
        if name in seen or not isinstance(fixture, Function) or not may_check(t, fixture):
            continue
        seen.add(name)
        _run_fixtures(t, declarer, fixture, seen)
        enter_root(t, Frame("fixture", name, fixture.env.source, fixture.node))
        use, trace = _Use(fixture.node, t.context, "use"), t.trace
        use.fixture = name
        if fixture.is_readable:
            run_routine(t, fixture, (TestContext(fixture.node, t.context, "context"), use))
        t.trace = trace
