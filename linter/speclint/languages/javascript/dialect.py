"""Ties each kind of node to the code that runs it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from tree_sitter import Node

from speclint.interpret.interpreter import Dialect
from speclint.interpret.stubs import is_same_object
from speclint.languages.javascript.libraries.signals import Signal
from speclint.languages.javascript.syntax import (
    calls,
    expressions,
    functions,
    imports,
    literals,
    members,
    names,
    statements,
)
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Value

_Handler = Callable[[Tracer, Node], Any]


def _by_name(default: _Handler, *tables: Mapping[str, Any]) -> dict[str, _Handler]:
    """Returns the handlers by node name, which unlike its number is one for all three grammars."""
    entries = (entry for table in tables for entry in table.items())
    named = {name: handler for listed, handler in entries for name in listed.split()}
    return defaultdict(lambda: default, named)


def _on_escape(t: Tracer, value: Value, subject: Value | None) -> None:
    if isinstance(value, Signal):
        value.hand_over(t, subject)
    else:
        functions.call_back(t, value, subject)


_PARTS = (calls, expressions, functions, imports, literals, members, names, statements)
JAVASCRIPT: Dialect[Tracer] = Dialect(
    _by_name(Tracer.unknown, *(part.EXPRESSIONS for part in _PARTS)),
    _by_name(lambda t, node: None, names.STATEMENTS, statements.STATEMENTS),
    run_body=statements.run_body,
    call_back=_on_escape,
    is_stub_target=lambda stub, value: is_same_object(stub.target, value),
)
