"""Ties each kind of Python node to the code that runs it."""

from tree_sitter import Node

from speclint.interpret.interpreter import Dialect
from speclint.interpret.syntax import handler_table, language
from speclint.languages.python.libraries import assertions, doubles
from speclint.languages.python.syntax import (
    blocks,
    callbacks,
    calls,
    classes,
    control_flow,
    expressions,
    functions,
    literals,
    members,
    names,
    statements,
)
from speclint.languages.python.tracer import Evaluator, Executor, PythonTracer


def _ignored(t: PythonTracer, node: Node) -> None:
    """Does nothing, for `pass` and for declarations of types."""


_EXPRESSIONS: dict[int, Evaluator] = handler_table(
    language("python"),
    PythonTracer.unknown,
    *(part.EXPRESSIONS for part in (calls, expressions, functions, literals, members, names)),
)
_STATEMENTS: dict[int, Executor] = handler_table(
    language("python"),
    _ignored,
    *(part.STATEMENTS for part in (assertions, blocks, classes, control_flow, statements)),
)
PYTHON = Dialect(
    _EXPRESSIONS,
    _STATEMENTS,
    run_body=functions.run_body,
    call_back=callbacks.on_escape,
    is_stub_target=doubles.is_stub_target,
    exposes_contents=callbacks.exposes_contents,
)
