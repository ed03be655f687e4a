"""Simple statements."""

from tree_sitter import Node

from speclint.interpret.control_flow import leave
from speclint.interpret.escape import contents, escape, escape_data
from speclint.interpret.joins import write
from speclint.interpret.values import is_mutable
from speclint.languages.python.libraries.dead_checks import computing_node, discard
from speclint.languages.python.scopes import Reference, dotted, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.symbols import imported
from speclint.languages.python.syntax.targets import assign, set_part
from speclint.languages.python.tracer import Executor, PythonTracer
from speclint.model.values import NO_KEYWORDS, Value

_AUGMENTED = g.kind("augmented_assignment")
_FAILURES = frozenset({"AssertionError", "failureException", "Failed"})
_SKIPS = frozenset({"SkipTest", "Skipped"})
_CONTAINERS = ("list", "mapping", "comprehension")


def _expression(t: PythonTracer, node: Node) -> None:
    child = node.named_child(0)
    kind = child.kind_id
    if kind == g.ASSIGNMENT:
        _assignment(t, child)
    elif kind == _AUGMENTED:
        _augmented(t, child)
    elif node.child_count > 1 and node.children[1].kind_id not in g.EXTRAS:
        items = [t.evaluate(item) for item in g.operands(node)]
        discard(t, node, t.sequence(node, "tuple", items))
    elif kind != g.STRING:
        discard(t, child, t.evaluate(child))


def _assignment(t: PythonTracer, node: Node) -> Value | None:
    in_class = t.env.node.kind_id == g.CLASS
    if in_class:
        annotation = node.child_by_field_id(g.TYPE)
        if annotation and t.data.find(b"(", annotation.start_byte, annotation.end_byte) >= 0:
            t.evaluate(annotation)
    right = node.child_by_field_id(g.RIGHT)
    if right is None:
        return None
    value = _assignment(t, right) if right.kind_id == g.ASSIGNMENT else t.evaluate(right)
    if value is None:
        return None
    left = g.part(node, g.LEFT)
    if not in_class:
        _escape_assigned(t, left, value)
    assign(t, left, value, in_class)
    return value


def _escape_assigned(t: PythonTracer, target: Node, value: Value) -> None:
    """Marks what an assignment aliases as escaped: only a variable's own value is tracked."""
    if target.kind_id in (g.ATTRIBUTE, g.SUBSCRIPT) and not _is_own(t, target):
        escape(t, (value,), None)
    elif not (held := contents(t, value)):
        return
    elif value.form in _CONTAINERS and target.kind_id == g.IDENTIFIER:
        escape(t, held, value)
    else:
        escape_data(t, held)


def _is_own(t: PythonTracer, target: Node) -> bool:
    """Returns whether this is `self.name` of the test, whose value is tracked."""
    if target.kind_id != g.ATTRIBUTE:
        return False
    owner = t.env.variables.get(t.text(g.part(target, g.OBJECT)))
    return owner is not None and owner is t.test_self


def _augmented(t: PythonTracer, node: Node) -> None:
    left = g.part(node, g.LEFT)
    current, added = t.evaluate(left), t.evaluate(g.part(node, g.RIGHT))
    escape_data(t, (current, added))
    name = g.part(node, g.OPERATOR).type[:-1]
    if is_mutable(current.receiver if current.form == "changed" and current.receiver else current):
        t.call(node, "extend", current, (added,), NO_KEYWORDS, "builtin", "unknown")
    value = t.operator(node, name, current, added)
    if value.origin == "literal":
        value.origin = "unknown" if t.context.guards else "literal"
    assign(t, left, value)


def _return(t: PythonTracer, node: Node) -> None:
    given = g.operands(node)
    value = t.evaluate(given[0]) if given else t.nil(node)
    if given and t.context.frame.kind == "body":
        t.discard(value, computing_node(given[0]))  # the runner ignores it
    leave(t, "return", value)


def _raise(t: PythonTracer, node: Node) -> None:
    given = g.operands(node)
    error = t.evaluate(given[0]) if given else None
    if t.ended is not None:  # `raise pytest.skip()`
        return
    name = last_name(error) if error else ""
    if error is not None and (name in _SKIPS or dotted(error) == "pytest.skip.Exception"):
        t.exit(node, "skip")
        return
    is_caught = t.is_behind("callback", "try", "raises", "action")
    is_check = (
        error is not None and error.name != "exception" and t.is_behind("branch", "loop", "handler")
    )
    if name in _FAILURES or (is_check and not is_caught and t.context.frame.kind == "body"):
        failure = t.assertion(node, "failure", "raise", None)
        failure.message = error.args[0] if error and error.form == "call" and error.args else None
    if t.deferred:
        t.ended = "raise"
    else:
        t.exit(node, "raise")


def _import(t: PythonTracer, node: Node) -> None:
    module = t.env.module
    for alias, name, at in imported(t.data, node):
        value = module.import_value(node, name, at, t.context)
        write(t, t.env, alias, value)
        if isinstance(value, Reference) and value.callee in ("production", "unresolved"):
            t.call(node, "import", None, (value,), NO_KEYWORDS, "production", "production")


def _declaration(t: PythonTracer, node: Node) -> None:
    kind = node.type.removesuffix("_statement")
    t.env.outer_names = {**t.env.outer_names, **dict.fromkeys(map(t.text, g.operands(node)), kind)}


def _delete(t: PythonTracer, node: Node) -> None:
    targets = g.operands(node)
    while targets:
        target = g.unwrapped(targets.pop(0))
        if target.kind_id in g.SEQUENCES:
            targets += g.operands(target)
        elif target.kind_id in (g.ATTRIBUTE, g.SUBSCRIPT):
            set_part(t, target, None)


STATEMENTS: dict[str, Executor] = {
    "expression_statement": _expression,
    "return_statement": _return,
    "raise_statement": _raise,
    "import_statement import_from_statement": _import,
    "global_statement nonlocal_statement": _declaration,
    "delete_statement": _delete,
}
