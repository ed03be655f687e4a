"""Class statements, and the decorators of whatever a test defines."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from speclint.languages.python.libraries.routes import ROUTE_MAKERS
from speclint.languages.python.scopes import Class, Function, Reference, Scope
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import call_back, hand_over
from speclint.languages.python.syntax.functions import invoke
from speclint.languages.python.syntax.symbols import scan
from speclint.languages.python.tracer import EXECUTORS, Tracer, defines, executes
from speclint.model.values import NO_KEYWORDS, Call, Value

# `name: int = 0`, in which nothing runs.
_BARE_FIELD = re.compile(rb"\w+: [^(=\n]*+(?:= [\w'\"]+)?")
_TRANSPARENT = frozenset(
    {"contextmanager", "asynccontextmanager", "staticmethod", "classmethod", "property", "wraps"}
)


@defines("class_definition")
def _class(t: Tracer, node: Node, decorators: Sequence[Value], now: bool) -> Value:
    mark = len(t.touched)
    bases, keywords = _bases(t, node)
    del t.touched[mark:]
    body = node.child_by_field_id(g.BODY)
    symbols = None if now else scan(t.data, body) if body else {}
    parent = t.scope.parent if now and t.scope.node.kind_id == g.CLASS else t.scope
    scope = Scope(t.scope.module, node, parent, None, symbols)
    name = t.text(g.part(node, g.NAME))
    cls = Class(node, t.context, name, scope, bases, decorators)
    if any(value.origin == "production" for value in keywords.values()):
        cls.origin = "production"
    if now and body is not None:
        _run_class(t, cls, body, keywords)
    return cls


def _bases(t: Tracer, node: Node) -> tuple[tuple[Value, ...], dict[str, Value]]:
    bases, keywords = [], {}
    listed = node.child_by_field_id(g.SUPERCLASSES)
    for child in listed.named_children if listed and not listed.has_error else ():
        if child.kind_id == g.KEYWORD_ARGUMENT:
            keywords[t.text(g.part(child, g.NAME))] = t.evaluate(g.part(child, g.VALUE))
        elif child.kind_id not in g.EXTRAS:
            base = t.evaluate(child)
            generic = base.receiver if base.name == "[]" else None
            base = generic if isinstance(generic, Class) else base
            module = t.scope.module
            if t.scope is module.scope:
                base = module.project.base_class(base, t.text(g.part(node, g.NAME)), module)
            bases.append(base)
    return tuple(bases), keywords


def _run_class(t: Tracer, cls: Class, body: Node, keywords: dict[str, Value]) -> None:
    mark = len(t.touched)
    outer = t.switch(cls.scope)
    data = t.data
    for statement in body.named_children:
        start, end = statement.byte_range
        if not _BARE_FIELD.fullmatch(data, start, end):
            EXECUTORS[statement.kind_id](t, statement)
    t.switch(outer)
    subject: Value = cls
    # Deriving a class runs the code of its base and its metaclass.
    for base in (*cls.args, keywords["metaclass"]) if "metaclass" in keywords else cls.args:
        if base.origin == "production" or not isinstance(base, Class | Reference):
            header, name = g.part(cls.node, g.SUPERCLASSES), "__init_subclass__"
            subject = t.call(header, name, base, (cls,), keywords, "production", "production")
            break
    if len(t.touched) > mark:
        hand_over(t, mark, subject)
    for member in list(cls.scope.names.values()):
        if isinstance(member, Function):
            member.owner = member.owner or cls
            call_back(t, member, subject)


@executes("function_definition class_definition")
def _definition(t: Tracer, node: Node) -> None:
    value = t.define_now(node, ())
    t.scope.names[value.name] = value


@executes("decorated_definition")
def _decorated(t: Tracer, node: Node) -> None:
    mark = len(t.touched)
    nodes = g.decorators(node)
    decorators = [t.evaluate(one) for one in nodes]
    del t.touched[mark:]
    value = defined = t.define_now(g.part(node, g.DEFINITION), decorators)
    t.scope.names[defined.name] = defined
    for at, decorator in zip(reversed(nodes), reversed(decorators), strict=True):
        value = _decorate(t, at, decorator, value, defined)
    # A decorated class keeps its identity, which tells its members from production's.
    t.scope.names[defined.name] = defined if isinstance(defined, Class) else value


def _decorate(t: Tracer, at: Node, decorator: Value, value: Value, defined: Value) -> Value:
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
