"""Following the test code's own functions, whether it calls them or hands them to other code."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from speclint.interpret.control_flow import run_statements
from speclint.interpret.recorder import merged_origin
from speclint.languages.python.scopes import Function, Scope
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.literals import mapping, sequence
from speclint.languages.python.syntax.names import make_volatile
from speclint.languages.python.tracer import (
    Keywords,
    Tracer,
    defines,
    evaluates,
    executes,
)
from speclint.model.context import Frame, FrameKind
from speclint.model.limits import MAX_HELPER_DEPTH
from speclint.model.source import Extent
from speclint.model.values import NO_KEYWORDS, Callee, Origin, Value

# A helper says nothing new after this many calls, and helpers that call helpers would multiply.
MOST_CALLS_FOLLOWED = 24
_NONLOCAL = re.compile(rb"nonlocal +([\w, ]+)")
_STANDS_FOR_A_HOOK = re.compile(
    rb"(?:(['\"]{3}).*?\1\s*)?(?:#[^\n]*+\s*+)*+raise NotImplementedError", re.DOTALL
)


@defines("function_definition")
def _function(t: Tracer, node: Node, decorators: Sequence[Value], now: bool) -> Value:
    # A method does not see the names of its class.
    scope = t.scope
    if scope.node.kind_id == g.CLASS and scope.parent is not None:
        scope = scope.parent
    function = Function(node, t.context, t.text(g.part(node, g.NAME)), scope, decorators)
    if now:
        for names in _NONLOCAL.findall(t.data, node.start_byte, node.end_byte):
            for name in names.decode().split(","):
                make_volatile(scope, name.strip())
        if scope is t.scope:
            t.nested.append(function)
    return function


@evaluates("lambda")
def _lambda(t: Tracer, node: Node) -> Value:
    function = Function(node, t.context, "", t.scope)
    t.touched.append(function)
    return function


@executes("block")
def block(t: Tracer, node: Node) -> None:
    run_statements(t, g.operands(node))


def invoke(
    t: Tracer,
    at: Extent,
    function: Function,
    args: Sequence[Value] | None = (),
    keywords: Keywords = NO_KEYWORDS,
    on_yield: Callable[[Value], None] | None = None,
    kind: FrameKind = "helper",
) -> Value:
    """Runs a function in a frame of its own. With `args` of None, its arguments are not known."""
    node = function.node
    key = node.id
    count = t.followed[key] = t.followed.get(key, 0) + 1
    if key in t.running or count > MOST_CALLS_FOLLOWED:
        return _unfollowed(t, at, function, args, keywords, "framework")
    module = function.scope.module
    if len(t.running) >= MAX_HELPER_DEPTH or not is_readable(function):
        return _unfollowed(t, at, function, args, keywords, "unresolved")
    frame = Frame(kind, function.name or "lambda", module.source, node, t.context, at)
    context = t.enter(frame)
    scope = t.switch(Scope(module, node, function.scope, function))
    _bind_arguments(t, function, args, keywords)
    result = run_body(t, function, on_yield)
    t.context = context
    t.switch(scope)
    if result.form != "function":
        function.args = (result,)
    return result


def is_readable(function: Function) -> bool:
    """False for damaged code, and for a method that only stands for what subclasses supply."""
    node, module = function.node, function.scope.module
    if node.has_error or node.start_byte in module.parsed.broken:
        return False
    if function.owner is None:
        return True
    if function.is_decorated("abstractmethod"):
        return False
    return not _STANDS_FOR_A_HOOK.match(module.data, g.part(node, g.BODY).start_byte, node.end_byte)


def run_body(t: Tracer, function: Function, on_yield: Callable[[Value], None] | None) -> Value:
    """Runs a function whose frame and scope have been entered, and gives its result."""
    node = function.node
    body = g.part(node, g.BODY)
    outer = t.returns, t.on_yield, t.nested
    returns: list[Value] = []
    yields: list[Value] = []
    t.returns, t.on_yield, t.nested = returns, on_yield or yields.append, []
    context = t.context
    t.running.append(node.id)
    if node.kind_id == g.LAMBDA:
        returns.append(t.evaluate(body))
    else:
        block(t, body)
        if returns and t.ended is None:
            returns.append(t.nil(node))
    ended, t.ended, t.context = t.ended, None, context
    for nested in t.nested:
        if nested.node.id not in t.followed:
            t.settle(nested, node)
    t.running.pop()
    t.returns, t.on_yield, t.nested = outer
    # If any path returns, the caller goes on, though the last one written may raise or skip.
    t.ended = None if returns or ended in ("return", "next") else ended
    if yields:  # a generator, which runs only as far as it is asked to
        t.ended = None
        return Value("unknown", _at_least_unknown(yields), node, context, function.name)
    if len(returns) > 1:
        return Value("choice", _at_least_unknown(returns), node, context, args=tuple(returns))
    return returns[0] if returns else t.unknown(node)


def _at_least_unknown(values: Sequence[Value]) -> Origin:
    origin = merged_origin(values)
    return "unknown" if origin in ("literal", "double") else origin


def _unfollowed(
    t: Tracer,
    at: Extent,
    function: Function,
    args: Sequence[Value] | None,
    keywords: Keywords,
    callee: Callee,
) -> Value:
    return t.call(at, function.name, None, tuple(args or ()), keywords, callee, "unknown")


def _bind_arguments(
    t: Tracer, function: Function, args: Sequence[Value] | None, keywords: Keywords
) -> None:
    names = t.scope.names
    given = [function.bound] if function.bound else []
    is_open = args is None or "**" in keywords
    for value in args or ():
        if value.name != "splat" or value.form != "operator":
            given.append(value)
        elif value.args[0].form == "list" and value.args[0].name == "tuple":
            given += value.args[0].args
        else:
            is_open = True
            break
    spare = dict(keywords)
    for index, (name, node, default, stars, positional) in enumerate(function.parameters):
        if positional and index < len(given):
            value = given[index]
        elif name in spare and not stars:
            value = spare.pop(name)
        elif is_open:
            value = t.unknown(node, name)
        elif stars:
            rest = given[index:]
            value = sequence(t, node, "tuple", rest) if stars == "*" else mapping(t, node, spare)
        else:
            value = t.evaluate(default) if default else t.unknown(node, name)
        names[name] = value
