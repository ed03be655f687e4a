"""What becomes of a value that the test computes and does not keep."""

from tree_sitter import Node

from speclint.languages.javascript.libraries.asserts import Asserter
from speclint.languages.javascript.libraries.doubles import is_spy_question
from speclint.languages.javascript.libraries.expectations import Expectation
from speclint.languages.javascript.libraries.fixes import call_it
from speclint.languages.javascript.libraries.pages import is_page_question
from speclint.languages.javascript.syntax.nodes import first_operand, unwrapped
from speclint.languages.javascript.tracer import Pending, Tracer
from speclint.model.values import NO_KEYWORDS, Call, Value

_STORES = frozenset(
    {"identifier", "assignment_expression", "augmented_assignment_expression", "update_expression"}
)


def drop(t: Tracer, node: Node, value: Value) -> None:
    """Handles an expression whose value nothing takes."""
    node = unwrapped(node)
    kind = node.type
    if kind in _STORES:
        return
    # The grammar reads `await f<T>().g()` as if only `f` were awaited.
    is_awaited = t.env.source.data.startswith(b"await ", node.start_byte)
    if kind == "await_expression":
        node = unwrapped(first_operand(node))
    if isinstance(value, Expectation):
        drop_unfinished(t, value)
        if value.pending is None or is_awaited:
            return
        value = t.pending(node, value, value.start, value.pending)
    if isinstance(value, Pending):
        if not is_awaited and value not in t.trace.promises:
            lose(t, node, value)
    elif isinstance(value, Asserter):
        if value.method and value.at == node:
            t.dead(node, "uncalled-mock", value, call_it(t.span(node), value.takes_arguments))
    else:
        _discard(t, node, value, is_awaited)


def lose(t: Tracer, at: Node, promise: Pending) -> None:
    """Notes that nothing waits for a promise."""
    lost = t.pending(at, promise, promise.runs.start, promise.kind)
    if isinstance(lost, Pending):
        lost.use = "discarded"
        t.watch(lost)


def drop_unfinished(t: Tracer, value: Value) -> None:
    """Reports an expectation whose chain ends before it has checked anything."""
    if isinstance(value, Pending):
        value = value.args[0]
    if isinstance(value, Expectation):
        value.abandon(t)


def _discard(t: Tracer, node: Node, value: Value, is_awaited: bool) -> None:
    is_here = value.at == node and value.frame is t.context.frame
    if is_here and (is_spy_question(value) or is_page_question(value)):
        if not t.is_behind("raises", "action", "try"):
            t.dead(node, "discarded", value)
        return
    statement = t.statement
    if statement is None or (statement.at != node and statement.value is not None):
        return
    t.discard(value, node)
    if statement.value is not value:
        return
    if isinstance(value, Call):
        # What is awaited, or is given a function, may wait or assert whatever its name.
        is_given_code = any(given.form == "function" for given in value.args)
        statement.has_effect = is_awaited or (is_given_code and value.name.startswith(("is", "ha")))
    elif value.form == "operator":
        statement.has_effect = value.name == "not" and value.args[0].form == "unknown"
    elif value.form == "attribute" and value.origin != "literal":
        t.call(node, value.name, value.receiver, (), NO_KEYWORDS, "production", value.origin)
