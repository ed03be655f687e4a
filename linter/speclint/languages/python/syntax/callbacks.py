"""What happens to the lists, mocks and functions that a test hands to other code."""

import re

from tree_sitter import Node

from speclint.interpret.control_flow import read_unreached
from speclint.languages.python.scopes import Class, Function, Scope, TestSelf
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.functions import invoke
from speclint.languages.python.syntax.names import is_read
from speclint.languages.python.tracer import Tracer, is_mutable, settles
from speclint.model.values import Value

MAY_ASSERT = re.compile(rb"[aA]ssert|raises\(|warns\(|\bfail\(")
_INERT = ("literal", "constant", "class", "parameter", "call")
_WORD = re.compile(r"\w+")
_HAS_EFFECT = re.compile(r"[aA]ssert|raises|warns|fail|nonlocal|global|environ|skip")


def hand_over(t: Tracer, mark: int, subject: Value | None) -> None:
    """Other code now has what was read since `mark`, and may change it or call it."""
    handed = t.touched[mark:]
    del t.touched[mark:]
    for value in handed:
        if isinstance(value, Function):
            call_back(t, value, subject)
        elif isinstance(value, Class):
            call_back_methods(t, value, subject)
        else:
            t.change(value)


def change_touched(t: Tracer, mark: int) -> None:
    """What was read since `mark` is now held by something else, through which it may change."""
    for value in t.touched[mark:]:
        if value.form == "double" or is_mutable(value):
            t.change(value)
    del t.touched[mark:]


def call_back(t: Tracer, function: Function, subject: Value | None) -> None:
    if function.node.id in t.followed or t.context.frame.root.kind == "definition":
        return
    # Otherwise the callback may be the test's only way to production code.
    has_run_production = subject is not None and subject.origin == "production"
    if has_run_production and not _matters(function):
        t.followed[function.node.id] = 0
        return
    frame = t.context.frame
    nearby = (one for one in (subject, function) if one and one.frame.source is frame.source)
    at = next((one.at for one in nearby), frame.at)
    context, ended, mark = t.guard(t.new_guard("callback", at, subject)), t.ended, len(t.touched)
    t.deferred += 1
    t.ended = None
    invoke(t, at, function, None)
    t.deferred -= 1
    t.context, t.ended = context, ended
    del t.touched[mark:]


def call_back_methods(t: Tracer, cls: Class, subject: Value | None, prefix: str = "") -> None:
    """The methods that can assert, of a class that is defined outside the test."""
    if t.test_class is not None and cls in t.test_class.lineage:
        return
    for ancestor in cls.lineage:
        if ancestor.scope.symbols is None or not may_assert(ancestor):
            continue
        for name in ancestor.scope.symbols:
            method = ancestor.member(name) if name.startswith(prefix) else None
            if isinstance(method, Function) and MAY_ASSERT.search(method.code):
                call_back(t, method, subject)


def may_assert(cls: Class) -> bool:
    if cls.may_assert is None:
        cls.may_assert = MAY_ASSERT.search(cls.scope.module.data, *cls.node.byte_range) is not None
    return cls.may_assert


@settles
def _settle(t: Tracer, function: Function, home: Node) -> None:
    name = g.part(function.node, g.NAME)
    # A decorator may turn the function that holds it into a module or a class.
    outermost = function.scope
    while outermost.parent is not None and outermost.parent.symbols is None:
        outermost = outermost.parent
    member = f".{function.name}".encode()
    if is_read(t.data, home, function.name, name) or (
        outermost.node != home and member in t.code(outermost.node)
    ):
        if not any(value is function for value in t.returns):
            call_back(t, function, None)
        return
    cause = t.span(function.node).first_line()
    code = read_unreached(
        t, "never-called", cause, lambda: invoke(t, function.node, function, None)
    )
    code.function = None if function.parameters else function


def _matters(function: Function) -> bool:
    """Whether a callback can check anything, or change anything that the test can see."""
    node = function.node
    if node.kind_id == g.LAMBDA or node.has_error:
        return True
    code = g.text(function.scope.module.data, g.part(node, g.BODY))
    if _HAS_EFFECT.search(code) or isinstance(function.bound, TestSelf):
        return True
    words = set(_WORD.findall(code))
    scope: Scope | None = function.scope
    while scope is not None:
        if scope.symbols is None:
            if any(scope.names[word].form not in _INERT for word in scope.names.keys() & words):
                return True
        else:
            imports = scope.module.imports_test_code
            defined = (scope.symbols[word][-1] for word in scope.symbols.keys() & words)
            if any(one.kind_id not in g.IMPORTS or imports(one) for one in defined):
                return True
        scope = scope.parent
    return False
