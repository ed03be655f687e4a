"""Reading and binding Python's names."""

import builtins

from tree_sitter import Node

from speclint.interpret.variables import assign, bind_local, read
from speclint.languages.python.scopes import Reference
from speclint.languages.python.tracer import Evaluator, PythonTracer
from speclint.model.source import Extent
from speclint.model.steps import BindingScope
from speclint.model.values import Value

BUILTINS = frozenset(dir(builtins)) | {
    "__file__", "__builtins__", "__class__", "__path__", "WindowsError", "PythonFinalizationError",
    "frozendict", "reveal_type", "unicode", "basestring", "long", "xrange", "exit", "quit",
}  # fmt: skip


def _identifier(t: PythonTracer, node: Node) -> Value:
    name = t.text(node)
    return read(t, name, node) or _undeclared(t, name, node)


def _undeclared(t: PythonTracer, name: str, at: Node) -> Value:
    """Returns what a name that no scope binds stands for: a wildcard's import, or a built-in."""
    module = t.env.module
    if "*" in module.symbols and (value := module.lookup(name)) is not None:
        return value
    if name in BUILTINS:
        return Reference(at, t.context, name, "builtin")
    wildcards = module.wildcards
    if len(wildcards) > len(module.wildcard_modules):
        source = next((each for each in wildcards if each.callee == "production"), wildcards[-1])
        return Reference(at, t.context, f"{source.name}.{name}", source.callee)
    return t.unknown(at, name)


def store(
    t: PythonTracer, at: Extent, name: str, value: Value, kind: BindingScope = "local"
) -> None:
    """Binds a name, as a step."""
    scope = t.env
    if name not in scope.outer_names:
        assign(t, scope, name, value, at, kind)
    elif scope.outer_names[name] == "global":
        t.bind(at, name, value, "global")
    else:  # its value is not kept, since the variable is volatile
        while scope.parent is not None and not scope.parent.is_shared:
            scope = scope.parent
        bind_local(t, scope, name, value, at, kind)


EXPRESSIONS: dict[str, Evaluator] = {"identifier": _identifier}
