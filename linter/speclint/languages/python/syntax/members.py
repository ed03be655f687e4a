"""Attributes: of modules, of the test's own `self`, of mocks and of anything else."""

from tree_sitter import Node

from speclint.interpret.escape import current, mark_escaped
from speclint.interpret.functions import invoke
from speclint.interpret.values import changed, is_mutable
from speclint.languages.python.libraries.doubles import read_attribute
from speclint.languages.python.scopes import Class, Fixture, Function, Reference, TestSelf
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.tracer import Evaluator, PythonTracer
from speclint.model.values import Value

PROPERTIES = ("property", "cached_property")


def _attribute(t: PythonTracer, node: Node) -> Value:
    return member(t, node, t.evaluate(g.part(node, g.OBJECT)), t.text(g.part(node, g.MEMBER)))


def member(t: PythonTracer, at: Node, owner: Value, name: str) -> Value:
    origin = owner.origin
    found = None
    if isinstance(owner, Reference):
        if name[0] != "_" or name[-1] == "_" or owner.path is not None:
            found = t.env.module.project.member(owner, name, at, t.context)
            # A private name stays an attribute, where rules look for one.
            if isinstance(found, Reference) and name[0] == "_" and name[-1] != "_":
                found = None
    elif origin == "double":
        return read_attribute(t, at, owner, name)
    elif origin != "production" or owner.form == "class":
        found = _defined(t, at, owner, name)
    if found is not None:
        return current(t, found)
    return Value("attribute", origin, at, t.context, name, None, owner)


def is_test_object(t: PythonTracer, value: Value) -> bool:
    """Returns whether this is the test's `self`, or its class."""
    if isinstance(value, Class):
        return t.test_class is not None and value in t.test_class.lineage
    return isinstance(value, TestSelf)


def _defined(t: PythonTracer, at: Node, owner: Value, name: str) -> Value | None:
    if is_test_object(t, owner):
        return own_member(t, at, owner, name)
    if isinstance(owner, Fixture) and owner.name == "request":
        if name in ("instance", "cls") and t.test_class:
            return t.test_self if name == "instance" else t.test_class
        return t.parameter if name == "param" else None
    if isinstance(owner, Class) and owner.origin != "production":
        found = owner.member(name)
        if isinstance(found, Class | Function):
            is_replaced = t.data.find(f".{name} = ".encode(), *t.env.node.byte_range) >= 0
            return None if is_replaced else found
        if found is not None and found.frame.kind == "definition":
            return found if is_mutable(found) or found.form == "changed" else None
    return None


def own_member(t: PythonTracer, at: Node, owner: Value, name: str) -> Value | None:
    if name == "__class__":
        return t.test_class
    found = t.state.variables.get(name)
    if found is not None:
        if found.form == "literal" and (t.deferred or t.env.module.assignments_to(name) > 1):
            return changed(found, name)
        if t.deferred and is_mutable(found):
            mark_escaped(t, found)
        return found
    found = t.class_member(name)
    if not isinstance(found, Function):
        return found
    method = bound(found, owner, t.test_class if found.is_decorated("classmethod") else None)
    return invoke(t, at, method) if found.decorators and found.is_decorated(*PROPERTIES) else method


def bound(method: Function, receiver: Value, cls: Class | None) -> Function:
    if method.decorators:
        if method.is_decorated("staticmethod"):
            return method
        if cls and method.is_decorated("classmethod"):
            return method.bind(cls)
    return method if isinstance(receiver, Class) else method.bind(receiver)


EXPRESSIONS: dict[str, Evaluator] = {"attribute": _attribute}
