"""Follows a test's imports into production code, to find what a name is defined as."""

from tree_sitter import Node

from speclint.languages.python.project import ModuleLoader
from speclint.languages.python.scopes import Class, Function, Reference, dotted, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.model.production import Definition
from speclint.model.values import Value

_PLAIN_DECORATORS = ("staticmethod", "classmethod")
_MOST_REEXPORTS = 8


def definition_of(project: ModuleLoader, value: Value) -> Definition | None:
    """Returns the class or function that a value names or calls, if the imports make it certain."""
    found = _resolve(project, value)
    if isinstance(found, Class):
        return Definition("class", found.span)
    if not isinstance(found, Function) or found.node.kind_id != g.FUNCTION:
        return None
    if any(last_name(decorator) not in _PLAIN_DECORATORS for decorator in found.decorators):
        return None  # a decorator can make anything of it
    is_async = found.node.children[0].type == "async"
    return Definition("async function" if is_async else "function", found.span)


def _resolve(project: ModuleLoader, value: Value) -> Value | None:
    if isinstance(value, Reference):
        return None if _is_optional(value) else _imported(project, value)
    owner = value.receiver
    if isinstance(owner, Reference):
        return _imported(project, project.reference(dotted(value), value.at, value.context))
    if owner is None or owner.form != "call" or not isinstance(owner.receiver, Reference):
        return None
    made = _resolve(project, owner)
    return made.member(value.name) if isinstance(made, Class) else None


def _imported(
    project: ModuleLoader, reference: Reference, hops: int = _MOST_REEXPORTS
) -> Value | None:
    place, _, name = (reference.path or "").rpartition("/")
    if not place or not hops or reference.callee != "production":
        return None
    module = project.module_at(place)
    if module is None:  # a class, and its member
        parent = Reference(reference.at, reference.context, "", "production", place)
        owner = _imported(project, parent, hops - 1)
        return owner.member(name) if isinstance(owner, Class) else None
    if len(module.symbols.get(name, ())) != 1:
        return None
    found = module.lookup(name)
    return _imported(project, found, hops - 1) if isinstance(found, Reference) else found


def _is_optional(reference: Reference) -> bool:
    """Returns whether it is imported inside a statement of the module, such as a `try`."""
    node = reference.at if isinstance(reference.at, Node) else None
    while node is not None and node.kind_id not in g.IMPORTS:
        node = node.parent
    return node is not None and node.parent is not None and node.parent.type != "module"
