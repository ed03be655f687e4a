"""Class statements, and the decorators of whatever a test defines."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.interpret.escape import escape
from speclint.interpret.functions import invoke
from speclint.interpret.joins import write
from speclint.languages.python.libraries.routes import ROUTE_MAKERS
from speclint.languages.python.scopes import Class, Function, Namespace, Reference
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import call_back
from speclint.languages.python.syntax.functions import define_function
from speclint.languages.python.syntax.symbols import scan
from speclint.languages.python.tracer import Executor, PythonTracer
from speclint.model.values import NO_KEYWORDS, Call, Value

# `name: int = 0`, in which nothing runs.
_BARE_FIELD = re.compile(rb"\w+: [^(=\n]*+(?:= [\w'\"]+)?")
_TRANSPARENT = frozenset(
    {"contextmanager", "asynccontextmanager", "staticmethod", "classmethod", "property", "wraps"}
)


def define(t: PythonTracer, statement: Node) -> Value:
    """Returns a function or class that stands outside any test. Nothing in it runs yet."""
    decorators = [
        # Without its arguments: a table of parameters is costly to evaluate.
        t.unknown(node) if node.has_error else t.evaluate(g.callee(node))
        for node in g.decorators(statement)
    ]
    return _define(t, g.undecorated(statement), decorators, False)


def _define(t: PythonTracer, node: Node, decorators: Sequence[Value], in_test: bool) -> Value:
    maker = _class if node.kind_id == g.CLASS else define_function
    return maker(t, node, decorators, in_test)


def _class(t: PythonTracer, node: Node, decorators: Sequence[Value], in_test: bool) -> Value:
    bases, keywords = _bases(t, node)
    body = node.child_by_field_id(g.BODY)
    symbols = None if in_test else scan(t.data, body) if body else {}
    parent = t.env.parent if in_test and t.env.node.kind_id == g.CLASS else t.env
    scope = Namespace(t.env.module, node, parent, None, symbols)
    name = t.text(g.part(node, g.NAME))
    cls = Class(node, t.context, name, scope, bases, decorators)
    if any(value.origin == "production" for value in keywords.values()):
        cls.origin = "production"
    if in_test and body is not None:
        _run_class(t, cls, body, keywords)
    return cls


def _bases(t: PythonTracer, node: Node) -> tuple[tuple[Value, ...], dict[str, Value]]:
    bases, keywords = [], {}
    listed = node.child_by_field_id(g.SUPERCLASSES)
    for child in listed.named_children if listed and not listed.has_error else ():
        if child.kind_id == g.KEYWORD_ARGUMENT:
            keywords[t.text(g.part(child, g.NAME))] = t.evaluate(g.part(child, g.VALUE))
        elif child.kind_id not in g.EXTRAS:
            base = t.evaluate(child)
            generic = base.receiver if base.name == "[]" else None
            base = generic if isinstance(generic, Class) else base
            module = t.env.module
            if t.env is module.scope:
                base = module.project.base_class(base, t.text(g.part(node, g.NAME)), module)
            bases.append(base)
    return tuple(bases), keywords


def _run_class(t: PythonTracer, cls: Class, body: Node, keywords: dict[str, Value]) -> None:
    outer = t.open(cls.scope)
    data = t.data
    for statement in body.named_children:
        start, end = statement.byte_range
        if not _BARE_FIELD.fullmatch(data, start, end):
            t.execute(statement)
    t.switch(outer)
    subject: Value = cls
    # Deriving a class runs the code of its base and its metaclass.
    for base in (*cls.args, keywords["metaclass"]) if "metaclass" in keywords else cls.args:
        if base.origin == "production" or not isinstance(base, Class | Reference):
            header, name = g.part(cls.node, g.SUPERCLASSES), "__init_subclass__"
            subject = t.call(header, name, base, (cls,), keywords, "production", "production")
            break
    for member in list(cls.scope.variables.values()):
        if isinstance(member, Function):
            member.owner = member.owner or cls
        escape(t, (member,), subject)


def _definition(t: PythonTracer, node: Node) -> None:
    value = _define(t, node, (), True)
    write(t, t.env, value.name, value)


def _decorated(t: PythonTracer, node: Node) -> None:
    nodes = g.decorators(node)
    decorators = [t.evaluate(decorator) for decorator in nodes]
    value = defined = _define(t, g.part(node, g.DEFINITION), decorators, True)
    write(t, t.env, defined.name, defined)
    for at, decorator in zip(reversed(nodes), reversed(decorators), strict=True):
        value = _decorate(t, at, decorator, value, defined)
    # A decorated class keeps its identity, which tells its members from production's.
    write(t, t.env, defined.name, defined if isinstance(defined, Class) else value)


def _decorate(t: PythonTracer, at: Node, decorator: Value, value: Value, defined: Value) -> Value:
    if decorator.name.rpartition(".")[2] in _TRANSPARENT:
        return value
    if isinstance(decorator, Function):
        result = invoke(t, at, decorator, (value,))
        if isinstance(defined, Function) and not isinstance(result, Function):
            call_back(t, defined, result)
        return result
    is_library = isinstance(decorator, Call | Reference) and decorator.callee != "production"
    if is_library and isinstance(defined, Class):
        return value
    call = t.call(at, "__call__", decorator, (value,), NO_KEYWORDS, "production", "production")
    if is_library:
        call.callee, call.origin = "builtin", "unknown"
    if isinstance(defined, Function):
        t.has_routes = t.has_routes or decorator.name in ROUTE_MAKERS
        call_back(t, defined, call)
    return call


STATEMENTS: dict[str, Executor] = {
    "function_definition class_definition": _definition,
    "decorated_definition": _decorated,
}
