"""Functions of the project that declare a test or a group, as `itOnLinux(title, body)` does."""

import re
from typing import Literal

from tree_sitter import Node

from speclint.interpret.variables import read_lazy
from speclint.languages.javascript.libraries.exports import Library
from speclint.languages.javascript.runner.declarers import DECLARERS, Declarer
from speclint.languages.javascript.scopes import Function
from speclint.languages.javascript.syntax import nodes
from speclint.languages.javascript.syntax.following import ASSERTS
from speclint.languages.javascript.syntax.nodes import arguments, operands, part, unwrapped
from speclint.languages.javascript.tracer import Tracer
from speclint.model.values import Value

_NAMED_AS_A_TEST = re.compile(r"(?:^|\.)(?:(?:it|test)(?:[A-Z_]\w*)?|\w+(?:Test|It))(?:\.\w+)?$")
_NAMED_AS_A_DECLARER = re.compile(r"(?:it|test|describe)(?![a-z])\w*(?:\.(?!step)\w+)?$")
_USED = re.compile(r"(?<![\w$.'\"])([A-Za-z_$][\w$]*)(?=\s*[(.:?)])")
_CALLED = re.compile(r"(\w+)(?:\(|\.call\()")
_MOST_LEVELS = 3  # of wrappers around wrappers


def declared_by(t: Tracer, call: Node, wrapper: Value, body: Node) -> Literal["test", "group", ""]:
    """Returns what a call declares, given a title and the function `body`."""
    if any(_is_a_declaration(t, statement) for statement in operands(part(body, "body"))):
        return "group"
    if isinstance(wrapper, Function):
        found = _declarers_in(t, wrapper, _MOST_LEVELS)
        return "test" if "test" in found else "group" if "group" in found else ""
    name = t.text(part(call, "function")).partition("(")[0]
    return "test" if _NAMED_AS_A_TEST.search(name) else ""


def _is_a_declaration(t: Tracer, statement: Node) -> bool:
    call = nodes.called_in(statement)
    given = arguments(call) if call else []
    if call is None or not given or given[0].type not in nodes.STRINGS:
        return False
    has_a_body = any(unwrapped(node).type in nodes.FUNCTION_LITERALS for node in given)
    return has_a_body and _NAMED_AS_A_DECLARER.match(t.text(call.children[0])) is not None


def _declarers_in(t: Tracer, function: Function, levels: int) -> set[str]:
    """Returns what the runner's functions that it uses declare."""
    found: set[str] = set()
    body = function.env.source.span(part(function.node, "body")).text
    for name in dict.fromkeys(_USED.findall(body)):
        scope = function.env.holder(name)
        if scope is None:
            found.add(DECLARERS.get(name, ""))
            continue
        value = scope.variables.get(name) or read_lazy(t, scope.lazy_variables[name])
        if isinstance(value, Declarer | Library):
            found.add(value.declares if isinstance(value, Declarer) else "test")
        elif isinstance(value, Function) and levels and value.node != function.node:
            found |= _declarers_in(t, value, levels - 1)
    return found


def only_passes_on(t: Tracer, call: Node, body: Node) -> bool:
    """Returns True for the `it` inside a wrapper, which runs a body that the wrapper is given."""
    text = t.text(body)
    if arguments(call)[0].type == "string" or ASSERTS.search(text.encode()):
        return False
    names = [text] if body.type == "identifier" else _CALLED.findall(text)
    holders = ((name, t.env.holder(name)) for name in names)
    variables = (scope.lazy_variables[name] for name, scope in holders if scope)
    wrapper = nodes.enclosing_function(call)
    return any(_is_parameter_of(wrapper, variable.node) for variable in variables)


def _is_parameter_of(function: Node | None, name: Node) -> bool:
    is_a_parameter = name.parent is not None and "parameter" in name.parent.type
    return is_a_parameter and nodes.enclosing_function(name) == function
