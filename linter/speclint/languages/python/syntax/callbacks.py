"""Which of the functions and classes that a test hands to other code are followed."""

import re
from functools import partial

from speclint.interpret.control_flow import run_behind
from speclint.interpret.functions import invoke
from speclint.languages.python.scopes import Class, Function, Namespace, TestSelf
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.literals import PlainData
from speclint.languages.python.tracer import PythonTracer
from speclint.model.values import Value

MAY_ASSERT = re.compile(rb"[aA]ssert|raises\(|warns\(|\bfail\(")
_INERT = ("literal", "constant", "class", "parameter", "call")
_WORD = re.compile(r"\w+")
_HAS_EFFECT = re.compile(r"[aA]ssert|raises|warns|fail|nonlocal|global|environ|skip")


def exposes_contents(t: PythonTracer, value: Value) -> bool:
    """Returns whether this statement made it. A variable's contents escaped on assignment."""
    frame, statement = t.context.frame, t.statement
    if value.context.frame is not frame or isinstance(value, PlainData):
        return False
    in_lambda = statement is None or statement.context.frame is not frame
    return in_lambda or (statement is not None and value.at.start_byte >= statement.at.start_byte)


def on_escape(t: PythonTracer, value: Value, subject: Value | None) -> None:
    if isinstance(value, Class) and value.lineage[-1].scope.is_shared:
        call_back_methods(t, value, subject)  # those of a local class have been read
    elif isinstance(value, Function):
        if value.owner and value.owner.scope.is_shared and value.bound is None:
            call_back_methods(t, value.owner, subject)  # `Fake.method` brings its class along
        call_back(t, value, subject)


def call_back(t: PythonTracer, function: Function, subject: Value | None) -> None:
    if function.node.id in t.state.followed or t.context.frame.root.kind == "definition":
        return
    # Otherwise the callback may be the test's only way to production code.
    has_run_production = subject is not None and subject.origin == "production"
    if has_run_production and not _matters(function):
        t.state.followed[function.node.id] = 0
        return
    frame = t.context.frame
    nearby = (
        value for value in (subject, function) if value and value.frame.source is frame.source
    )
    at = next((value.at for value in nearby), frame.at)
    run_behind(t, t.new_guard("callback", at, subject), partial(invoke, t, at, function, None))


def call_back_methods(t: PythonTracer, cls: Class, subject: Value | None, prefix: str = "") -> None:
    """Follows, as callbacks, the methods that can assert in a class from outside the test."""
    if t.test_class is not None and cls in t.test_class.lineage:
        return
    for ancestor in cls.lineage:
        if ancestor.scope.symbols is None or not may_assert(ancestor):
            continue
        if ancestor.asserting_methods is None:
            members = {name: ancestor.member(name) for name in ancestor.scope.symbols}
            ancestor.asserting_methods = {
                name: method
                for name, method in members.items()
                if isinstance(method, Function) and MAY_ASSERT.search(method.code)
            }
        for name, method in ancestor.asserting_methods.items():
            if name.startswith(prefix):
                call_back(t, method, subject)


def may_assert(cls: Class) -> bool:
    if cls.may_assert is None:
        cls.may_assert = MAY_ASSERT.search(cls.scope.module.data, *cls.node.byte_range) is not None
    return cls.may_assert


def _matters(function: Function) -> bool:
    """Returns whether a callback can check anything, or change anything that the test can see."""
    node = function.node
    if node.kind_id == g.LAMBDA or node.has_error:
        return True
    code = g.text(function.env.module.data, g.part(node, g.BODY))
    if _HAS_EFFECT.search(code) or isinstance(function.bound, TestSelf):
        return True
    words = set(_WORD.findall(code))
    scope: Namespace | None = function.env
    while scope is not None:
        if scope.symbols is None:
            seen = (scope.variables[word] for word in scope.variables.keys() & words)
            if words & scope.volatile or any(value.form not in _INERT for value in seen):
                return True
        else:
            imports = scope.module.imports_test_code
            defined = (scope.symbols[word][-1] for word in scope.symbols.keys() & words)
            if any(
                statement.kind_id not in g.IMPORTS or imports(statement) for statement in defined
            ):
                return True
        scope = scope.parent
    return False
