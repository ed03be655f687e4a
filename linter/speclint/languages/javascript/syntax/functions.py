"""Defining functions and classes, calling them, and following those that other code is given."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import run_behind
from speclint.interpret.escape import current, escape
from speclint.interpret.functions import invoke, run_block
from speclint.languages.javascript.scopes import Arguments, Class, Function, Reference, Special
from speclint.languages.javascript.syntax.following import is_idle_callback, may_check, treatment_of
from speclint.languages.javascript.syntax.nodes import operands, part
from speclint.languages.javascript.tracer import Tracer
from speclint.model.context import Guard
from speclint.model.values import NO_KEYWORDS, Callee, Value

_NAME = re.compile(rb"(?<![\w$])(?:(?<!\.)|(?<=\.\.\.))[A-Za-z_$][\w$]*")


def call_function(t: Tracer, node: Node, function: Function, args: Arguments) -> Value:
    """Returns what a call of the test code's own function gives."""
    if (treatment := treatment_of(t, function)) != "follow":
        return _call_unread(t, node, function, args, treatment == "check")
    start, ended = t.order, t.ended
    if function.is_generator:  # it runs as far as it is asked to
        return t.record(node, function.name, None, (function, *args))
    is_async = function.is_async
    t.timing.chained += is_async
    result = run(t, node, function, args)
    t.timing.chained -= is_async
    if is_async:
        t.ended = ended if t.ended == "raise" else t.ended  # it rejects, and does not throw
        return t.pending(node, result, start, "promise") if function.awaits else result
    if t.ended == "raise" and not t.context.guards:
        t.ended = None  # the test would always fail, so something must catch the error
    return current(t, result)


def _call_unread(
    t: Tracer, node: Node, function: Function, args: Arguments, is_a_check: bool
) -> Value:
    place = f"{function.env.source.path.partition('.')[0]}:{function.node.start_byte}"
    call = t.record(
        node, function.name.lstrip("_"), Reference(node, t.context, place, "production"), args
    )
    if is_a_check and (call.phase != "setup" or may_check(t, function)):
        t.assertion(node, "other", function.name, call).failure = "error"
    return call


def _skim(t: Tracer, function: Function, subject: Value | None) -> None:
    """Lets a callback's variables escape, in place of following it."""
    scope, node = function.env, function.node
    t.state.followed[node.id] = 1
    captured = []
    for name in map(
        bytes.decode, dict.fromkeys(_NAME.findall(scope.source.data, *node.byte_range))
    ):
        holder = scope.holder(name)
        if holder is not None and not holder.is_shared:
            captured.append(holder.variables[name])
            if scope.module.assignments(name, node):
                holder.volatile |= {name}
    outer = t.guard(t.new_guard("callback", t.context.frame.at, subject))
    is_here = function.frame.source is outer.frame.source
    t.record(node if is_here else outer.frame.at, "()", function, ())  # whatever it calls
    escape(t, captured, subject)
    t.context = outer


def run(
    t: Tracer, at: Node, function: Value, args: Sequence[Value] | None, guard: Guard | None = None
) -> Value:
    """Runs what a library is given to call, behind a guard if there is one."""
    step: Callable[[], Value]
    if isinstance(function, Function):
        is_block = not function.name and function.frame.root is t.context.frame.root
        if is_block and function.is_readable and not function.env.is_shared:
            t.state.followed.setdefault(function.node.id, 0)
            return run_block(t, function, args, NO_KEYWORDS, guard)
        step = partial(invoke, t, at, function, args)
    elif isinstance(function, Special):
        step = partial(function.call, t, at, (t.unknown(at),) if args is None else tuple(args))
    else:
        name = function.name.rpartition(".")[2]
        is_output = function.root.name == "console"
        callee: Callee = "builtin" if is_output else "production"
        step = partial(t.record, at, name, function, tuple(args or ()), callee)
    return run_behind(t, guard, step) if guard else step()


def call_back(t: Tracer, value: Value, subject: Value | None) -> None:
    """Follows a function, or a class's methods, that other code may call at any time."""
    if t.is_defining:
        return
    if isinstance(value, Class):
        for method in value.methods.values():
            call_back(t, method, subject)
    elif isinstance(value, Function) and value.node.id not in t.state.followed:
        if value.env.is_shared and not may_check(t, value):
            return
        if is_idle_callback(t, value):
            _skim(t, value, subject)
            return
        frame = t.context.frame
        nearby = (each for each in (subject, value) if each and each.frame.source is frame.source)
        at = next((each.at for each in nearby), frame.at)
        assert isinstance(at, Node)
        run(t, at, value, None, t.new_guard("callback", at, subject))


def run_after_the_test(t: Tracer, node: Node, function: Value) -> Value:
    """Follows a clean-up function, as steps that come at the end."""
    trace, stubs = t.trace, t.state.stubs
    variables = t.state.variables.copy()
    t.begin_teardown(runs_first=True)
    run(t, node, function, None, t.new_guard("finally", node))
    t.trace, t.state.stubs, t.state.variables = trace, stubs, variables
    return t.nil(node)


def _function(t: Tracer, node: Node) -> Value:
    return Function(node, t.context, "", t.env)


def _declared_function(t: Tracer, node: Node) -> Value:
    return Function(node, t.context, t.text(part(node, "name")), t.env)


def _class(t: Tracer, node: Node) -> Value:
    name = node.child_by_field_name("name")
    heritage = next((child for child in node.children if child.type == "class_heritage"), None)
    bases = []
    for clause in operands(heritage) if heritage else ():
        if clause.type != "implements_clause":
            bases.append(t.evaluate(clause.child_by_field_name("value") or clause))
    made = Class("class", "unknown", node, t.context, t.text(name) if name else "")
    made.args, made.methods = tuple(bases), {}
    for member in operands(part(node, "body")):
        key = member.child_by_field_name("name") or member.child_by_field_name("property")
        code = member if member.type == "method_definition" else member.child_by_field_name("value")
        if key and code and code.type in ("method_definition", "arrow_function"):
            made.methods[t.text(key)] = Function(code, t.context, t.text(key), t.env)
        elif code and not t.is_defining:
            t.record(member, "field", made, (t.evaluate(code),))
    if not t.env.is_shared:
        call_back(t, made, None)
    return made


EXPRESSIONS = {
    "arrow_function function_expression generator_function": _function,
    "function_declaration generator_function_declaration": _declared_function,
    "class class_declaration abstract_class_declaration": _class,
}
