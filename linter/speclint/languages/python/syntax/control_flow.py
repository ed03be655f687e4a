"""Branches, loops and `try`."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import (
    Arm,
    Run,
    attempt,
    branch,
    fork,
    leave,
    run_behind,
    with_finally,
)
from speclint.interpret.escape import contents, escape_data, escape_functions
from speclint.interpret.joins import write
from speclint.interpret.variables import forget_in_loop
from speclint.languages.python.scopes import last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.functions import block
from speclint.languages.python.syntax.targets import assign
from speclint.languages.python.tracer import Executor, PythonTracer
from speclint.model.context import Catch, Failure, Guard
from speclint.model.values import Value

_CATCHES: dict[str, set[Failure]] = {
    "AssertionError": {"assertion"},
    "failureException": {"assertion"},
    "Exception": {"assertion", "error"},
    "BaseException": {"assertion", "error", "runner"},
}

_ELIF, _ELSE = g.kind("elif_clause"), g.kind("else_clause")
_EXCEPT, _FINALLY = g.kind("except_clause"), g.kind("finally_clause")
_CASE = g.kind("case_clause")
_CAPTURES = re.compile(rb"(?<![\w.'\"])[a-z]\w*(?![\w.(='\"])")


def _runs(t: PythonTracer, clause: Node, field: int = g.BODY) -> Run:
    return partial(block, t, g.part(clause, field))


def _if(t: PythonTracer, node: Node) -> None:
    source = t.context.frame.source
    arms: list[Arm] = []
    for clause in (node, *(child for child in node.named_children if child.kind_id == _ELIF)):
        condition = t.evaluate(g.part(clause, g.CONDITION))
        arms.append((t.new_guard("branch", clause, condition), _runs(t, clause, g.CONSEQUENCE)))
    last = g.operands(node)[-1]
    has_else = last.kind_id == _ELSE
    otherwise = Guard("branch", source, last if has_else else node, condition, True, has_else)
    fork(t, [*arms, (otherwise, _runs(t, last) if has_else else None)])


def _match(t: PythonTracer, node: Node) -> None:
    subject = t.evaluate(g.operands(node)[0])
    arms: list[Arm] = []
    for clause in g.part(node, g.BODY).named_children:
        if clause.kind_id != _CASE:
            continue
        body = g.part(clause, g.CONSEQUENCE)
        head = t.data[clause.start_byte + len("case") : body.start_byte].partition(b"#")[0]
        for name in _CAPTURES.findall(head.split(b" if ")[0]):
            write(t, t.env, name.decode(), Value("element", subject.origin, clause, t.context))
        is_default = re.fullmatch(rb"\s*[a-z_]\w*\s*:\s*", head) is not None
        test = None if is_default else t.operator(clause, "case", subject)
        arms.append((t.new_guard("branch", clause, test), partial(block, t, body)))
    if not arms or arms[-1][0].subject is not None:
        arms.append((Guard("branch", t.context.frame.source, node, None, True, False), None))
    fork(t, arms)


def _for(t: PythonTracer, node: Node) -> None:
    collection = t.evaluate(g.part(node, g.RIGHT))
    items = contents(t, collection)  # the loop's variable will be another name for them
    escape_data(t, items)
    escape_functions(t, items, collection)
    forget_in_loop(t, node)
    _loop(t, node, collection, g.part(node, g.LEFT))


def _while(t: PythonTracer, node: Node) -> None:
    forget_in_loop(t, node)
    _loop(t, node, t.evaluate(g.part(node, g.CONDITION)))


def _loop(t: PythonTracer, node: Node, subject: Value, target: Node | None = None) -> None:
    body, last = g.part(node, g.BODY), node.named_children[-1]

    def run() -> None:
        if target is not None:
            assign(t, target, t.element(target, subject), quietly=True)
        block(t, body)

    run_behind(t, t.new_guard("loop", node, subject), run)
    if last.kind_id == _ELSE and b"break" in t.code(body):
        branch(t, t.unknown(last, "else"), (last, _runs(t, last)), (node, None))
    elif last.kind_id == _ELSE:
        block(t, g.part(last, g.BODY))


def _try(t: PythonTracer, node: Node) -> None:
    clauses = g.operands(node)
    run = _runs(t, node)
    if handlers := [_handler(t, clause) for clause in clauses if clause.kind_id == _EXCEPT]:
        otherwise = next((_runs(t, clause) for clause in clauses if clause.kind_id == _ELSE), None)
        run = partial(attempt, t, node, run, handlers, otherwise)
    if clauses[-1].kind_id == _FINALLY:
        with_finally(t, run, clauses[-1], partial(block, t, g.operands(clauses[-1])[-1]))
    else:
        run()


def _handler(t: PythonTracer, clause: Node) -> tuple[Catch, Run]:
    *caught, statements = g.operands(clause)
    types, _, variable = " ".join(t.text(caught[0]).split() if caught else ()).partition(" as ")

    def run() -> None:
        if variable:
            write(t, t.env, variable, t.caught_error(caught[0]))
        block(t, statements)

    names = tuple(re.findall(r"\w+\b(?!\.)", types))
    catches = failures_caught(names or ["BaseException"])
    return Catch("handler", t.context.frame, clause, names, catches, variable), run


def failures_caught(names: Sequence[str]) -> frozenset[Failure]:
    """Returns the failures of checks that these exception types cover."""
    return frozenset(failure for name in names for failure in _CATCHES.get(name, ()))


def caught_names(types: Sequence[Value]) -> tuple[str, ...]:
    """Returns the names of exception types, which may be in tuples."""
    flat = [item for given in types for item in (given.args if given.form == "list" else (given,))]
    return tuple(
        last_name(item) for item in flat if item.form in ("constant", "class", "attribute")
    )


STATEMENTS: dict[str, Executor] = {
    "if_statement": _if,
    "match_statement": _match,
    "for_statement": _for,
    "while_statement": _while,
    "break_statement continue_statement": lambda t, node: leave(t, "next"),
    "try_statement": _try,
}
