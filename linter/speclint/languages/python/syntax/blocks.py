"""The `with` statement."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from speclint.interpret.control_flow import attempt
from speclint.interpret.functions import invoke
from speclint.languages.python.libraries.doubles import Patcher, start
from speclint.languages.python.libraries.expectations import Expectation, under
from speclint.languages.python.scopes import Function, Instance, dotted
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import may_assert
from speclint.languages.python.syntax.control_flow import caught_names, failures_caught
from speclint.languages.python.syntax.functions import block
from speclint.languages.python.syntax.targets import assign
from speclint.languages.python.tracer import Executor, PythonTracer
from speclint.model.context import Catch, Context, Ending, Guard
from speclint.model.values import NO_KEYWORDS, Call, Value

_ERROR_NAMES = ("Error", "Exception", "Warning")


class Suspended(Call):
    """A call of a `@contextmanager` function, which runs when a `with` enters it."""

    __slots__ = ("function",)
    function: Function


def _with(t: PythonTracer, node: Node) -> None:
    items = g.operands(node.named_children[0])
    _enter(t, [g.unwrapped(g.part(item, g.VALUE)) for item in items], g.part(node, g.BODY))


def _enter(t: PythonTracer, items: Sequence[Node], body: Node) -> None:
    item, target = items[0], None
    if item.kind_id == g.AS_PATTERN:
        parts = g.operands(item)
        item, target = parts[0], parts[-1]
    manager = t.evaluate(item)
    t.use(manager, "entered")
    if manager.form == "constant" and manager.origin == "production":
        t.call(item, "__enter__", manager, (), NO_KEYWORDS, "production", "production")

    entered = manager
    if manager.origin == "production" and manager.at != item and type(manager) in (Call, Value):
        entered = Value("attribute", "production", item, t.context, "__enter__", None, manager)

    def inside(value: Value = entered) -> None:
        if target is not None:
            first = len(t.trace.bindings)
            assign(t, target, value)
            for binding in t.trace.bindings[first:]:
                binding.manager = manager
        if len(items) > 1:
            _enter(t, items[1:], body)
        else:
            block(t, body)

    if isinstance(manager, Expectation):
        under(t, manager, item, body, inside)
    elif isinstance(manager, Patcher):
        stubs = t.state.stubs
        inside(start(t, manager))
        t.state.stubs = stubs
    elif isinstance(manager, Suspended):
        _resume(t, item, manager, inside)
    elif isinstance(manager, Instance) and any(map(may_assert, manager.cls.lineage)):
        _call_special(t, item, manager, "enter")
        _plain(t, item, manager, inside)
        _call_special(t, item, manager, "exit")
    elif dotted(manager) == "contextlib.suppress":
        caught = caught_names(manager.args)
        handler = Catch("handler", t.context.frame, item, caught, failures_caught(caught))
        attempt(t, item, inside, [(handler, None)])
    elif (chosen := _expectation_among(manager)) is not None:
        under(t, chosen, item, body, inside)
    else:
        _plain(t, item, manager, inside)


def _expectation_among(manager: Value) -> Expectation | None:
    """Returns the `raises` that a parameter or a condition may choose as the manager, if any."""
    pending, seen = [manager], set()
    while pending:
        value = pending.pop(0)
        if isinstance(value, Expectation):
            return value
        if value.form in ("choice", "parameter") and value not in seen:
            seen.add(value)
            pending += value.args
    return None


def _resume(t: PythonTracer, at: Node, manager: Suspended, inside: Callable[[Value], None]) -> None:
    """Runs the block where the context manager yields, behind the guards that it has there."""
    frame, scope = t.context.frame, t.env
    outcome: list[Ending | None] = []

    def on_yield(value: Value) -> None:
        if outcome:
            return
        context, inner = t.context, t.switch(scope)
        # Which of its yields the manager reaches is no branch of the test's.
        guards = [
            guard for guard in context.guards[depth:] if guard.kind in ("raises", "action", "try")
        ]
        t.context = Context(frame, (*context.guards[:depth], *_as_actions(t, guards, at)))
        inside(value)
        outcome.append(t.ended)
        t.context, t.ended = context, None
        t.switch(inner)

    depth = len(t.context.guards)
    inside_manager = manager.function.new_environment()
    inside_manager.on_yield = on_yield
    invoke(t, at, manager.function, manager.args, manager.keywords, env=inside_manager)
    t.ended = None
    if not outcome:
        inside(t.unknown(at))
    elif outcome[0] in ("return", "next", "skip"):
        t.ended = outcome[0]


def _as_actions(t: PythonTracer, guards: list[Guard], at: Node) -> list[Guard]:
    source = t.env.module.source
    return [Guard("action", source, at) if guard.kind == "try" else guard for guard in guards]


def _plain(t: PythonTracer, at: Node, manager: Value, inside: Callable[[], None]) -> None:
    stubs = t.state.stubs
    may_expect = _may_expect_an_error(manager)
    if may_expect:
        context = t.guard(t.new_guard("action", at, manager))
        inside()
        t.context = context
    else:
        inside()
    if t.ended == "raise" or (may_expect and t.ended == "return"):  # the manager may catch errors
        t.ended = None
    if manager.name in ("context", "ExitStack", "AsyncExitStack"):  # they undo their patches
        t.state.stubs = stubs


def _may_expect_an_error(manager: Value) -> bool:
    """Returns whether it is test code that is out of sight, or is given an exception's class."""
    if not isinstance(manager, Call):
        return manager.form in ("parameter", "element")
    is_given_one = any(name.endswith(_ERROR_NAMES) for name in caught_names(manager.args))
    return is_given_one or manager.callee == "unresolved" or manager.name == "catch_warnings"


def _call_special(t: PythonTracer, at: Node, manager: Instance, name: str) -> None:
    method = manager.cls.member(f"__{name}__") or manager.cls.member(f"__a{name}__")
    if isinstance(method, Function) and t.ended is None:
        invoke(t, at, method.bind(manager), None)
        t.ended = None


STATEMENTS: dict[str, Executor] = {"with_statement": _with}
