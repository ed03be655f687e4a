"""Operators, conditions, comprehensions and indexing."""

from functools import partial

from tree_sitter import Node

from speclint.interpret.control_flow import branch
from speclint.interpret.values import merged_origin
from speclint.languages.python.scopes import Namespace
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.names import store
from speclint.languages.python.syntax.targets import assign
from speclint.languages.python.tracer import Evaluator, PythonTracer
from speclint.model.context import Guard
from speclint.model.values import NO_KEYWORDS, Callee, Value

_COMPREHENSIONS = {
    g.kind("list_comprehension"): "list",
    g.kind("set_comprehension"): "set",
    g.kind("dictionary_comprehension"): "dict",
    g.GENERATOR: "generator",
}
_MOST_UNROLLED = 8


def _inner(t: PythonTracer, node: Node) -> Value:
    return t.evaluate(g.operands(node)[0])


def _await(t: PythonTracer, node: Node) -> Value:
    return t.awaited(_inner(t, node))


def _splat(t: PythonTracer, node: Node) -> Value:
    return t.operator(node, "splat", _inner(t, node))


def _not(t: PythonTracer, node: Node) -> Value:
    return t.operator(node, "not", _inner(t, node))


def _unary(t: PythonTracer, node: Node) -> Value:
    value, sign = _inner(t, node), g.part(node, g.OPERATOR).type
    if sign == "-" and value.form == "literal" and isinstance(value.literal, int | float):
        return t.literal(node, value.name, -value.literal)
    return t.operator(node, sign, value)


def _binary(t: PythonTracer, node: Node) -> Value:
    # A long sum nests to the left, deeper than the stack allows.
    spine = [node]
    while (left := g.part(spine[-1], g.LEFT)).kind_id == node.kind_id:
        spine.append(left)
    value = t.evaluate(left)
    for link in reversed(spine):
        right = t.evaluate(g.part(link, g.RIGHT))
        value = t.operator(link, g.part(link, g.OPERATOR).type, value, right)
    return value


def _comparison(t: PythonTracer, node: Node) -> Value:
    children = [child for child in node.children if child.kind_id not in g.EXTRAS]
    left = t.evaluate(children[0])
    links = []
    for index in range(1, len(children) - 1, 2):
        right = t.evaluate(children[index + 1])
        links.append(t.operator(node, children[index].type, left, right))
        left = right
    return links[0] if len(links) == 1 else t.operator(node, "and", *links)


def _conditional(t: PythonTracer, node: Node) -> Value:
    first, test, second = g.operands(node)
    then, otherwise = partial(t.evaluate, first), partial(t.evaluate, second)
    return branch(t, t.evaluate(test), (node, then), (second, otherwise))


def _walrus(t: PythonTracer, node: Node) -> Value:
    value, name = t.evaluate(g.part(node, g.VALUE)), g.part(node, g.NAME)
    inner = t.env
    while t.env.node.kind_id in _COMPREHENSIONS and t.env.parent is not None:
        t.env = t.env.parent
    store(t, name, t.text(name), value)
    t.env = inner
    return value


def _slice(t: PythonTracer, node: Node) -> Value:
    return t.operator(node, "slice", *[t.evaluate(child) for child in g.operands(node)])


def _subscript(t: PythonTracer, node: Node) -> Value:
    receiver, *keys = map(t.evaluate, g.operands(node))
    origin = receiver.origin
    callee: Callee = "production" if origin == "production" else "builtin"
    if origin != "production":
        origin = merged_origin((receiver, *keys))
    return t.call(node, "[]", receiver, tuple(keys), NO_KEYWORDS, callee, origin)


def _types(t: PythonTracer, node: Node) -> Value:
    return t.sequence(node, "tuple", [t.evaluate(child) for child in g.operands(node)])


def _comprehension(t: PythonTracer, node: Node) -> Value:
    body, *clauses = g.operands(node)
    context, scope = t.context, t.open(Namespace(t.env.module, node, t.env, t.env.owner))
    collections, conditions = [], []
    for clause in clauses:
        if clause.kind_id == g.FOR_IN:
            collection = t.evaluate(g.part(clause, g.RIGHT))
            collections.append(collection)
            t.guard(t.new_guard("loop", node, collection))
            target = g.part(clause, g.LEFT)
            assign(t, target, t.element(target, collection), quietly=True)
        else:
            conditions.append(condition := _inner(t, clause))
            guard = t.new_guard("branch", clause, condition)
            guard.arms = (guard, Guard("branch", guard.source, clause, condition, True, False))
            t.guard(guard)
    item = t.evaluate(body)
    t.context, t.ended = context, None
    t.switch(scope)
    # After the item come the other collections and the filters.
    parts = (item, *collections[1:], *conditions)
    origin = merged_origin((collections[0], *parts))
    name = _COMPREHENSIONS[node.kind_id]
    return Value("comprehension", origin, node, context, name, None, collections[0], parts)


def first_of(t: PythonTracer, generator: Node) -> Value | None:
    """Returns `next(x for x in (a, b) if x)` as a choice, if its items are written out."""
    parts = g.operands(generator)
    if len(parts) != 3 or parts[2].kind_id == g.FOR_IN:
        return None
    body, loop, test = parts
    items = g.part(loop, g.RIGHT)
    if items.kind_id not in g.SEQUENCES or items.named_child_count > _MOST_UNROLLED:
        return None
    if b"*" in t.code(items) or b"(" in t.code(body) + t.code(test):
        return None
    values = t.evaluate(items).args
    scope = t.open(Namespace(t.env.module, generator, t.env, t.env.owner))
    result = t.unknown(generator)
    for value in reversed(values):
        assign(t, g.part(loop, g.LEFT), value, quietly=True)
        result = t.choice(generator, condition=_inner(t, test), options=(t.evaluate(body), result))
    t.switch(scope)
    return result


def _yield(t: PythonTracer, node: Node) -> Value:
    value = _inner(t, node) if g.operands(node) else t.nil(node)
    (t.env.on_yield or t.env.yields.append)(value)
    return t.unknown(node)


EXPRESSIONS: dict[str, Evaluator] = {
    "parenthesized_expression type": _inner,
    "await": _await,
    "list_splat dictionary_splat parenthesized_list_splat": _splat,
    "not_operator": _not,
    "unary_operator": _unary,
    "binary_operator boolean_operator": _binary,
    "comparison_operator": _comparison,
    "conditional_expression": _conditional,
    "named_expression": _walrus,
    "slice": _slice,
    "subscript generic_type": _subscript,
    "type_parameter union_type pair": _types,
    "list_comprehension set_comprehension dictionary_comprehension": _comprehension,
    "generator_expression": _comprehension,
    "yield": _yield,
}
