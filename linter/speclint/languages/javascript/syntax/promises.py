"""Chains of `then`, `new Promise` and timers."""

import re
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import attempt
from speclint.languages.javascript.libraries.checks import fail, opaque_check
from speclint.languages.javascript.libraries.expectations import Fluent
from speclint.languages.javascript.libraries.signals import Signal
from speclint.languages.javascript.scopes import Arguments, Function
from speclint.languages.javascript.syntax.functions import run
from speclint.languages.javascript.syntax.nodes import arguments, part
from speclint.languages.javascript.tracer import ANY_FAILURE, Pending, Tracer
from speclint.model.context import Catch
from speclint.model.values import NO_KEYWORDS, Call, Value

CHAINING = frozenset({"then", "catch", "finally"})
COMBINING = frozenset({"all", "race", "any"})
_RETURNS_A_VALUE = re.compile(r"\breturn +[^;\s}]")


def chain(t: Tracer, node: Node, earlier: Node, name: str) -> Value:
    """Returns the promise of `earlier.then(…)`. Its callbacks are read as if each were awaited."""
    start, context, ended = t.order, t.context, t.ended
    given = arguments(node)
    on_value = given[0] if given and name != "catch" else None
    on_error = next(iter(given[1:] if name == "then" else given if name == "catch" else ()), None)
    results: list[Value] = []

    def settle() -> Value:
        results.append(_result_of(t, t.evaluate(earlier)))
        return results[0]

    def proceed() -> Value:
        args = () if name == "finally" else (results[0],)
        result = _continue(t, node, on_value, args) if on_value else results[0]
        if on_value and on_error and t.ended == "raise":  # it may only reject
            fail(t, on_value, "throw").failure = "error"
        return results[0] if name == "finally" else result

    if on_error is None:
        settle()
        result = proceed()
    else:
        catches = frozenset() if _gives_a_value(t, on_error) else ANY_FAILURE
        handler = Catch("handler", context.frame, on_error, (), catches)
        recover = partial(_continue, t, node, on_error, (t.caught_error(on_error),))
        result = attempt(t, node, settle, [(handler, recover)], proceed)
    t.context, t.ended = context, ended  # what a callback throws rejects the promise
    if isinstance(results[0], Fluent):  # Cypress waits for its own chains
        return results[0]
    promise = t.pending(node, result, start, "promise")
    if isinstance(promise, Pending):
        return promise
    return Value("unknown", "production", node, context, "promise", None, None, (result,))


def _result_of(t: Tracer, promise: Value) -> Value:
    if isinstance(promise, Pending):
        t.use(promise, "escaped")
        return promise.args[0]
    t.use(promise, "awaited")
    return promise


def _continue(t: Tracer, node: Node, callback: Node, args: Arguments) -> Value:
    function = t.evaluate(callback)
    if function.form == "literal":  # `then(null, onError)`
        return args[0] if args else function
    t.timing.chained += 1
    if isinstance(function, Signal) and not any(given.name == "exception" for given in args):
        args = ()
    result = run(t, node, function, args)
    if is_rejection(result):
        t.exit(callback, "raise")
    elif function.form in ("constant", "attribute") and function.root.name != "console":
        opaque_check(t, callback, "then", function)  # it is not read, and may throw
    t.drop_unfinished(result)
    t.timing.chained -= 1
    return _result_of(t, result)


def is_rejection(value: Value) -> bool:
    return value.name == "reject" and value.root.name == "Promise"


def _gives_a_value(t: Tracer, handler: Node) -> bool:
    """Returns whether a handler answers in place of the error, as `catch(() => false)` does."""
    body = handler.child_by_field_name("body")
    if body is None or body.type == "call_expression":
        return False
    if body.type == "statement_block":
        return _RETURNS_A_VALUE.search(t.text(body)) is not None
    return body.type not in ("undefined", "null")


def new_promise(t: Tracer, node: Node, maker: Value, executor: Function) -> Value:
    ended = t.ended
    run(t, node, executor, [Signal(node, t.context, name) for name in ("resolve", "reject")])
    t.ended = ended
    return t.call(node, "new", maker, (executor,), NO_KEYWORDS, "builtin", "production")


def with_resolvers(t: Tracer, node: Node) -> Value:
    parts: dict[str, Value] = {
        name: Signal(node, t.context, name) for name in ("resolve", "reject")
    }
    parts["promise"] = Value("unknown", "production", node, t.context, "promise")
    return t.mapping(node, parts)


def combined(t: Tracer, node: Node, call: Call, start: int) -> Value:
    """Returns the promise of `Promise.all(…)`, whose arguments' steps began at `start`."""
    call.origin = "production"
    return t.pending(node, call, start, "promise")


def timer(t: Tracer, node: Node, name: str, args: Arguments) -> Value:
    start = t.order
    call = t.record(node, name, None, args, "builtin")
    is_written_here = node.parent is not None and node.parent.type == "expression_statement"
    if is_written_here and part(node, "function").type == "identifier":
        return t.pending(node, call, start, "timer")
    return call
