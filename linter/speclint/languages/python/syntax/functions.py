"""Defining functions, and running their bodies."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import read_unreached, run_statements
from speclint.interpret.functions import invoke
from speclint.interpret.syntax import is_read
from speclint.interpret.values import uncertain_origin
from speclint.interpret.variables import make_volatile
from speclint.languages.python.scopes import Function
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import call_back
from speclint.languages.python.tracer import Evaluator, PythonTracer
from speclint.model.values import Value

_NONLOCAL = re.compile(rb"nonlocal +([\w, ]+)")


def define_function(
    t: PythonTracer, node: Node, decorators: Sequence[Value], in_test: bool
) -> Function:
    # A method does not see the names of its class.
    scope = t.env
    if scope.node.kind_id == g.CLASS and scope.parent is not None:
        scope = scope.parent
    function = Function(node, t.context, t.text(g.part(node, g.NAME)), scope, decorators)
    if in_test:
        for names in _NONLOCAL.findall(t.data, node.start_byte, node.end_byte):
            for name in names.decode().replace(",", " ").split():
                make_volatile(t, name)
                scope.volatile |= {name}  # it may be assigned only later
        if scope is t.env:
            scope.nested.append(function)
    return function


def block(t: PythonTracer, node: Node) -> None:
    run_statements(t, g.operands(node))


def run_body(t: PythonTracer, function: Function, is_void: bool) -> Value | None:
    scope, context, body = t.env, t.context, g.part(function.node, g.BODY)
    if function.node.kind_id == g.LAMBDA:
        return t.evaluate(body)
    block(t, body)
    ended, t.ended, t.context = t.ended, None, context
    for nested in scope.nested:
        if nested.node.id not in t.state.followed:
            _settle(t, nested)
    t.ended = ended
    if scope.yields:  # a generator, which runs only as far as it is asked to
        items = Value(
            "unknown", uncertain_origin(scope.yields), function.at, context, function.name
        )
        scope.returns, t.ended = [items], "return"
    return None


def _settle(t: PythonTracer, function: Function) -> None:
    """Deals with a nested function that has not run by the end of the one that holds it."""
    home = outermost = t.env
    while outermost.parent is not None and not outermost.parent.is_shared:
        outermost = outermost.parent
    # A decorator may turn the function that holds it into a module or a class.
    is_member = outermost is not home and f".{function.name}".encode() in t.code(outermost.node)
    if not is_member and not is_read(
        t.data, home.node, function.name, g.part(function.node, g.NAME)
    ):
        run = partial(invoke, t, function.node, function, None)
        code = read_unreached(t, "never-called", t.span(function.node).first_line(), run)
        code.function = None if function.parameters else function
    elif function not in home.returns:
        call_back(t, function, None)


EXPRESSIONS: dict[str, Evaluator] = {"lambda": lambda t, node: Function(node, t.context, "", t.env)}
