"""Blocks, branches, loops and `try`."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from speclint.analysis.roles import has_role
from speclint.interpret.control_flow import (
    Arm,
    Run,
    attempt,
    branch,
    fork,
    leave,
    read_unreached,
    run_behind,
    run_statements,
    with_finally,
)
from speclint.interpret.escape import contents, escape_data, escape_functions
from speclint.interpret.functions import invoke
from speclint.interpret.joins import write
from speclint.interpret.syntax import is_read
from speclint.languages.javascript.scopes import Function, Scope
from speclint.languages.javascript.syntax import nodes
from speclint.languages.javascript.syntax.dropping import drop
from speclint.languages.javascript.syntax.functions import call_back
from speclint.languages.javascript.syntax.names import bind
from speclint.languages.javascript.syntax.nodes import first_operand, operands, part
from speclint.languages.javascript.syntax.promises import is_rejection
from speclint.languages.javascript.tracer import ANY_FAILURE, Tracer
from speclint.model.context import Catch, Guard
from speclint.model.values import Value

_NOT_RUN = frozenset(
    "comment empty_statement type_alias_declaration interface_declaration ERROR".split()
)


def run_body(t: Tracer, function: Function, is_void: bool) -> Value | None:
    scope = t.env
    for parameter in function.parameters:
        if parameter.name[0] == "#":
            bind(t, parameter.node, scope.variables[parameter.name], scope)
    body = part(function.node, "body")
    if body.type == "statement_block":
        _run_all(t, body.named_children)
        return None
    value = t.evaluate(body)
    t.use(value, "returned")
    return value


def _run_all(t: Tracer, children: Sequence[Node]) -> None:
    """Runs the statements of the current scope, whose functions are declared first."""
    scope, context, statements = t.env, t.context, []
    for child in children:
        kind = child.type
        if kind in nodes.FUNCTION_DECLARATIONS:
            function = Function(child, context, t.text(part(child, "name")), scope)
            scope.variables[function.name] = function
            scope.functions += (function,)
        elif kind not in _NOT_RUN:
            statements.append(child)
    run_statements(t, statements)
    if scope.functions and not t.is_defining:
        ended, after, t.ended, t.context = t.ended, t.context, None, context
        for function in scope.functions:
            if function.node.id not in t.state.followed:
                _settle(t, function)
        t.ended, t.context = ended, after


def _settle(t: Tracer, function: Function) -> None:
    """Deals with a named function that has not run by the end of its scope."""
    node, home = function.node, t.env.function()
    declared = node if node.type in nodes.FUNCTION_DECLARATIONS else node.parent
    name = declared.child_by_field_name("name") if declared else None
    if name is None or is_read(home.source.data, home.node, function.name, name):
        call_back(t, function, None)
        return
    run = partial(invoke, t, node, function, None)
    code = read_unreached(t, "never-called", t.span(node).first_line(), run)
    is_for_the_compiler = function.name.startswith("_")  # the usual mark for "never used"
    code.function = None if function.parameters or is_for_the_compiler else function


def _open_block(t: Tracer, node: Node) -> Scope:
    """Moves into a scope for the node. Returns the one to go back to."""
    outer = t.env
    scope = Scope(outer.module, node, outer)
    scope.is_block = True
    t.open(scope)
    return outer


def _block(t: Tracer, node: Node) -> None:
    """Runs a block, or a single statement in the place of one."""
    outer = _open_block(t, node)
    _run_all(t, node.named_children if node.type == "statement_block" else [node])
    t.switch(outer)


def _expression(t: Tracer, node: Node) -> None:
    child = nodes.head(node)
    for expression in operands(child) if child.type == "sequence_expression" else (child,):
        drop(t, expression, t.evaluate(expression))


def _class(t: Tracer, node: Node) -> None:
    write(t, t.env, t.text(part(node, "name")), t.evaluate(node))


def _return(t: Tracer, node: Node) -> None:
    given = operands(node)
    if not given and _opts_out(t):
        t.exit(node, "skip")
        return
    value = t.evaluate(given[0]) if given else t.nil(node)
    if is_rejection(value) and t.context.frame.kind == "body" and not t.is_behind("callback"):
        t.exit(node, "raise")
    else:
        leave(t, "return", value)


def _opts_out(t: Tracer) -> bool:
    """Returns whether the body leaves for a setting, such as the platform, before it has begun."""
    guards = t.context.guards
    if t.context.frame.kind != "body" or len(guards) != 1 or guards[0].kind != "branch":
        return False
    condition = guards[0].subject
    if condition is None or condition.origin == "literal":
        return False
    begun = (call for call in t.trace.calls if call.in_body and call.callee == "production")
    if any(call.name != "[]" and call.at.start_byte < guards[0].at.start_byte for call in begun):
        return False
    seen = {value for value in condition.parts() if value.frame.kind == "definition"}
    return all(_is_a_setting(value) for value in condition.parts(seen))


def _is_a_setting(value: Value) -> bool:
    is_read = value.form == "call" and (value.name == "[]" or has_role(value, "comparison"))
    is_plain = value.form in ("literal", "constant", "operator", "attribute", "list")
    return value.in_body and (is_read or is_plain)


def _throw(t: Tracer, node: Node) -> None:
    error = t.evaluate(first_operand(node))
    guards = t.context.guards
    if t.is_behind("callback"):
        t.ended = "raise"
        return
    is_decided = bool(guards) and guards[-1].kind in ("branch", "loop", "handler")
    if is_decided and error.name != "exception" and not t.is_behind("raises", "action"):
        t.assertion(node, "failure", "throw", None).failure = "error"
    t.exit(node, "raise")


def _if(t: Tracer, node: Node) -> None:
    condition, other = t.evaluate(part(node, "condition")), node.child_by_field_name("alternative")
    otherwise = partial(_block, t, first_operand(other)) if other else None
    then = partial(_block, t, part(node, "consequence"))
    branch(t, condition, (node, then), (other or node, otherwise))


def _switch(t: Tracer, node: Node) -> None:
    subject, cases = t.evaluate(part(node, "value")), operands(part(node, "body"))
    context, outer = t.context, _open_block(t, node)

    def run_from(first: int) -> None:
        for case in cases[first:]:
            if not t.ended:
                _run_all(t, case.children_by_field_name("body"))

    arms: list[Arm] = []
    for index, case in enumerate(cases):
        if case.child_by_field_name("body") or case == cases[-1]:
            condition = t.operator(case, "case", subject)
            arms.append((t.new_guard("branch", case, condition), partial(run_from, index)))
    if all(case.type != "switch_default" for case in cases):
        arms.append((Guard("branch", context.frame.source, node, None, True, False), None))
    fork(t, arms)
    if any(guard.ending == "next" for guard, _ in arms):  # `break` goes on after the `switch`
        t.ended, t.context = None, context
    t.switch(outer)


def _for_each(t: Tracer, node: Node) -> None:
    collection = t.evaluate(part(node, "right"))
    items = contents(t, collection)  # the loop's variable will be another name for them
    escape_data(t, items)
    escape_functions(t, items, collection)
    if node.children[1].type == "await":
        t.wait_for(node, collection)
    outer, target = _open_block(t, node), part(node, "left")
    bind(t, target, t.element(target, collection), t.env)
    run_behind(t, t.new_guard("loop", node, collection), partial(_block, t, part(node, "body")))
    t.switch(outer)


def _loop(t: Tracer, node: Node) -> None:
    """Runs `for (…;…;…)`, `while` or `do`."""
    outer = _open_block(t, node)
    start, test = node.child_by_field_name("initializer"), node.child_by_field_name("condition")
    if start is not None and start.type in nodes.VARIABLE_DECLARATIONS:
        t.execute(start)
    elif start is not None:
        t.evaluate(start)
    is_sure = test is None or test.type == "empty_statement" or node.type == "do_statement"
    subject = t.literal(node, "boolean", True) if is_sure or not test else t.evaluate(test)

    def run() -> None:
        _block(t, part(node, "body"))
        if step := node.child_by_field_name("increment") or (test if is_sure else None):
            t.evaluate(step)

    run_behind(t, t.new_guard("loop", node, subject), run)
    t.switch(outer)


def _labelled(t: Tracer, node: Node) -> None:
    context = t.context
    _block(t, part(node, "body"))
    if t.ended in (None, "next"):
        t.ended, t.context = None, context


def _try(t: Tracer, node: Node) -> None:
    run: Run = partial(_block, t, part(node, "body"))
    if clause := node.child_by_field_name("handler"):
        error = clause.child_by_field_name("parameter")
        name = t.text(error) if error else ""
        handler = Catch("handler", t.context.frame, clause, (), ANY_FAILURE, name)
        run = partial(attempt, t, node, run, [(handler, partial(_handle, t, clause))])
    if last := node.child_by_field_name("finalizer"):
        with_finally(t, run, last, partial(_block, t, part(last, "body")))
    else:
        run()


def _handle(t: Tracer, clause: Node) -> None:
    outer = _open_block(t, clause)
    if error := clause.child_by_field_name("parameter"):
        bind(t, error, t.caught_error(error), t.env)
    _run_all(t, part(clause, "body").named_children)
    t.switch(outer)


EXPRESSIONS = {"expression_statement": lambda t, node: t.evaluate(first_operand(node))}
STATEMENTS = {
    "expression_statement": _expression,
    "statement_block": _block,
    "class_declaration abstract_class_declaration enum_declaration": _class,
    "return_statement": _return,
    "throw_statement": _throw,
    "break_statement continue_statement": lambda t, node: leave(t, "next"),
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": _for_each,
    "for_statement while_statement do_statement": _loop,
    "labeled_statement with_statement": _labelled,
    "try_statement": _try,
}
