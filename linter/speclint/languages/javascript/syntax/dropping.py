"""What becomes of a value that the test computes and does not keep."""

from tree_sitter import Node

from speclint.languages.javascript.libraries.asserts import Asserter, is_named_as_check
from speclint.languages.javascript.libraries.checks import opaque_check
from speclint.languages.javascript.libraries.doubles import is_spy_question
from speclint.languages.javascript.libraries.expectations import TYPE_CHECKS, Expectation
from speclint.languages.javascript.libraries.pages import is_page_question
from speclint.languages.javascript.syntax.following import ASSERTS
from speclint.languages.javascript.syntax.nodes import first_operand, unwrapped
from speclint.languages.javascript.tracer import Pending, Tracer
from speclint.model.values import NO_KEYWORDS, Call, Matcher, Value

_STORES = frozenset(
    {"identifier", "assignment_expression", "augmented_assignment_expression", "update_expression"}
)


def drop(t: Tracer, node: Node, value: Value) -> None:
    """Handles an expression whose value nothing takes."""
    if isinstance(value, Expectation) and value.is_complete:  # as most statements are
        return
    node = unwrapped(node)
    kind = node.type
    if kind in _STORES:
        return
    # The grammar reads `await f<T>().g()` as if only `f` were awaited.
    is_awaited = t.env.source.data.startswith(b"await ", node.start_byte)
    if kind == "await_expression":
        node = unwrapped(first_operand(node))
    if isinstance(value, Expectation):
        value.abandon(t)
        if value.pending is None or is_awaited:
            return
        value = t.pending(node, value, value.start, value.pending)
    elif isinstance(value, Call) and not is_awaited and _is_unsent_request(value, node):
        value = t.pending(node, value, value.order, "watch")
    if isinstance(value, Pending):
        if not is_awaited and value not in t.timing.floating:
            lose(t, node, value)
    elif isinstance(value, Asserter):
        if value.method and value.at == node:
            t.dead(node, "uncalled-mock", value)
    else:
        _discard(t, node, value, is_awaited)


def _is_unsent_request(call: Call, statement: Node) -> bool:
    """Returns whether it is a chain of SuperTest's with no callback, which only a wait sends."""
    if call.name != "expect" or call.root.name != "supertest":
        return False
    request = next((link for link in call.chain() if link.name != "expect" and link.args), call)
    if request.frame is not call.frame or request.at.start_byte < statement.start_byte:
        return False  # the request has a name, so a later statement may send it
    return all(given.form in ("literal", "pattern", "mapping", "list") for given in call.args)


def lose(t: Tracer, at: Node, promise: Pending) -> None:
    """Notes that nothing waits for a promise."""
    lost = t.pending(at, promise, promise.runs.start, promise.kind)
    if isinstance(lost, Pending):
        lost.use = "discarded"
        t.watch(lost)


def _discard(t: Tracer, node: Node, value: Value, is_awaited: bool) -> None:
    is_here = value.at == node and value.frame is t.context.frame
    if is_here and (is_spy_question(value) or is_page_question(value)):
        if not t.is_behind("raises", "action", "try") and not _acts_on_it_next(t, node):
            t.dead(node, "discarded", value)
        return
    statement = t.statement
    if statement is None or (statement.at != node and statement.value is not None):
        return
    if value.form == "function" and not _holds_a_run_time_check(value):
        t.record(node, "function", None, (), "framework")  # it may be there for the compiler
        return
    t.discard(value, node)
    if statement.value is not value:
        return
    if isinstance(value, Call):
        statement.has_effect = is_awaited or not _only_answers(t, value)
    elif value.form == "operator":
        statement.has_effect = (
            value.name == "in" or value.args[0].form == "unknown"
        )  # a proxy's trap
    elif value.form == "attribute" and value.origin != "literal":
        t.call(node, value.name, value.receiver, (), NO_KEYWORDS, "production", value.origin)
        if is_named_as_check(t, value):  # the end of a chain of Chai's, from code that is not read
            statement.has_effect = True
            opaque_check(t, node, value.name, value)


def _holds_a_run_time_check(function: Value) -> bool:
    text = function.span.text
    return ASSERTS.search(text.encode()) is not None and not any(n in text for n in TYPE_CHECKS)


def _acts_on_it_next(t: Tracer, question: Node) -> bool:
    """Returns True for `await link.isVisible()` before `await link.click()`, which does check."""
    subject = t.text(question).rpartition(".is")[0]
    return t.next_statement().startswith(f"await {subject}.")


def _only_answers(t: Tracer, call: Call) -> bool:
    """Returns False for a method such as `page.hasTitle()`, which may assert whatever its name."""
    if isinstance(call, Matcher) or call.callee == "builtin" or call.name == "new":
        return True
    if any(is_named_as_check(t, link) for link in call.chain()):
        return False
    # A builder has methods of these names too, and so may the chain of an assertion library.
    owner = call.receiver
    is_fluent = (
        isinstance(owner, Call) and bool(owner.args) and owner.at.start_byte == call.at.start_byte
    )
    is_a_member = owner is not None and owner.form == "attribute"
    if is_fluent or len(call.args) != 1 or (t.next_statement() and not is_a_member):
        return False
    return call.name in ("includes", "startsWith", "endsWith", "some")
