"""Reading and binding variables."""

import builtins
import re

from tree_sitter import Node

from speclint.languages.python.scopes import Class, Reference, Scope
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.tracer import Tracer, changed, evaluates, is_mutable
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.steps import Binding, BindingScope
from speclint.model.values import Callee, Value

BUILTINS = frozenset(dir(builtins)) | {
    "__file__", "__builtins__", "__class__", "__path__", "WindowsError", "PythonFinalizationError",
    "frozendict", "reveal_type", "unicode", "basestring", "long", "xrange", "exit", "quit",
}  # fmt: skip
# Values that code can change or run once it has been handed them.
WATCHED = frozenset({"list", "mapping", "comprehension", "function", "double", "class"})
_CLOSURE = re.compile(rb"\b(?:def|lambda|class) |lambda:")
_JOINED = re.compile(rb"\w")
_FILLS = re.compile(rb"\.(?:append|add|extend|update|insert)\(|\[[^\n]*\] *=(?!=)| *=(?!=)")


class Local(Binding):
    """A local or a parameter. Few rules ask whether one is read, so that is found when they do."""

    __slots__ = ("_home",)

    def __init__(
        self,
        at: Extent,
        context: Context,
        order: int,
        name: str,
        value: Value,
        scope: BindingScope,
        home: Node,
    ) -> None:
        self.at = at
        self.context = context
        self.order = order
        self.name = name
        self.value = value
        self.scope = scope
        self.manager = None
        self._home = home

    @property
    def read(self) -> bool:  # type: ignore[override]
        data, home = self.frame.source.data, self._home
        return is_read(data, home, self.name, self.at, _lifetime(data, home, self))


def _lifetime(data: bytes, home: Node, local: Binding) -> tuple[int, int]:
    """Returns the range of bytes in which the value that a local is given may be read."""
    start, end = home.byte_range
    statement = home.descendant_for_byte_range(local.at.start_byte, local.at.end_byte)
    while statement is not None and statement.kind_id != g.EXPRESSION:
        statement = statement.parent
    if statement is None or _CLOSURE.search(data, g.part(home, g.BODY).start_byte, end):
        return start, end
    following = statement.next_named_sibling
    assigns = re.compile(rb"%b *=(?!=)" % re.escape(local.name.encode()))
    while following is not None and not assigns.match(data, following.start_byte):
        following = following.next_named_sibling
    if following is not None and not local.guards:
        return statement.end_byte, following.end_byte
    outer: Node | None = statement
    start = statement.end_byte
    while outer is not None and outer != home:
        start = outer.start_byte if outer.type in ("for_statement", "while_statement") else start
        outer = outer.parent
    return start, end


def is_read(
    data: bytes, home: Node, name: str, besides: Extent, within: tuple[int, int] | None = None
) -> bool:
    """Whether a function uses a name, other than to assign to it or fill it."""
    word = name.encode()
    if data.find(b"locals()", *home.byte_range) >= 0:
        return True
    end, limit = within or home.byte_range
    while (start := data.find(word, end, limit)) >= 0:
        end = start + len(word)
        if (
            _JOINED.match(data, start - 1)
            or data[start - 1] == ord(".")
            or _JOINED.match(data, end)
        ):
            continue
        node = home.descendant_for_byte_range(start, start + 1)
        if start == besides.start_byte or node is None or node.kind_id == g.COMMENT:
            continue
        before = data[data.rfind(b"\n", 0, start) + 1 : start].strip()
        if before.startswith((b"nonlocal ", b"global ")) or before in (b"def", b"async def"):
            continue
        if before or not _FILLS.match(data, end):
            return True
    return False


@evaluates("identifier")
def identifier(t: Tracer, node: Node) -> Value:
    name = t.data[node.start_byte : node.end_byte].decode()
    value = t.scope.names.get(name) or outer(t, name, node)
    return watched(t, value) if value.form in WATCHED else value


def watched(t: Tracer, value: Value) -> Value:
    if isinstance(value, Class):
        if value.lineage[-1].scope.symbols is not None:  # a local one's methods have been read
            t.touched.append(value)
    elif value.form in ("function", "double"):
        t.touched.append(value)
    elif is_mutable(value):
        if value in t.changes:
            return t.changes[value]
        t.touched.append(value)
    return value


def outer(t: Tracer, name: str, at: Node) -> Value:
    """A name that the current function has not bound."""
    scope: Scope | None = t.scope
    while scope is not None:
        value = scope.names.get(name)
        if value is None and scope.symbols is not None and name in scope.symbols:
            value = scope.module.define(scope, name)
        if value is not None:
            if t.deferred and scope.symbols is None:
                return _captured(t, scope, name, value)
            return value
        scope = scope.parent
    module = t.scope.module
    if "*" in module.symbols and (value := module.lookup(name)) is not None:
        return value
    if name in BUILTINS:
        return Reference(at, t.context, name, "builtin")
    if len(module.wildcards) > len(module.wildcard_modules):
        return _from_wildcard(t, name, at)
    return t.unknown(at, name)


def _from_wildcard(t: Tracer, name: str, at: Node) -> Value:
    wildcards = t.scope.module.wildcards
    source = next((one for one in wildcards if one.callee == "production"), wildcards[-1])
    callee: Callee = source.callee
    return Reference(at, t.context, f"{source.name}.{name}", callee)


def _captured(t: Tracer, scope: Scope, name: str, value: Value) -> Value:
    """A variable as a callback sees it, whenever it runs."""
    if is_mutable(value):
        return t.change(value)
    if value.form == "double":
        t.change(value)
    if value.form == "literal":
        code = scope.module.data[scope.node.start_byte : scope.node.end_byte]
        if len(re.findall(rb"\b%b *[-+]?=(?!=)" % name.encode(), code)) > 1:
            return changed(value, name)
    return value


def store(t: Tracer, at: Extent, name: str, value: Value, kind: BindingScope = "local") -> None:
    """Binds a name, as a step."""
    scope = t.scope
    home = scope.node
    if scope.declared is not None and name in scope.declared:
        if scope.declared[name] == "global":
            t.bind(at, name, value, "global")
            return
        while scope.parent is not None and scope.parent.symbols is None:
            scope = scope.parent
        home = scope.node
    elif scope.volatile is not None and name in scope.volatile:
        scope.names[name] = changed(value, name)
    else:
        scope.names[name] = value
    trace = t.trace
    step = Local(at, t.context, trace.first_order + len(trace.steps), name, value, kind, home)
    trace.steps.append(step)
    trace.bindings.append(step)


def make_volatile(scope: Scope | None, name: str) -> None:
    """A nested function assigns this name, so no value of it can be relied on."""
    while scope is not None and scope.symbols is None:
        scope.volatile = {name, *(scope.volatile or ())}
        if name in scope.names:
            scope.names[name] = changed(scope.names[name], name)
            return
        scope = scope.parent
