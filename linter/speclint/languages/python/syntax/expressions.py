"""Operators, conditions, comprehensions and indexing."""

from tree_sitter import Node

from speclint.interpret.control_flow import fork
from speclint.interpret.recorder import merged_origin
from speclint.languages.python.scopes import Scope
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.control_flow import element_of
from speclint.languages.python.syntax.literals import sequence
from speclint.languages.python.syntax.names import store
from speclint.languages.python.syntax.targets import assign
from speclint.languages.python.tracer import EVALUATORS, Tracer, evaluates
from speclint.model.context import Guard
from speclint.model.values import NO_KEYWORDS, Callee, Value

_COMPREHENSIONS = {
    g.kind("list_comprehension"): "list",
    g.kind("set_comprehension"): "set",
    g.kind("dictionary_comprehension"): "dict",
    g.GENERATOR: "generator",
}
_MOST_UNROLLED = 8


def operator(t: Tracer, at: Node, name: str, *operands: Value) -> Value:
    return Value("operator", merged_origin(operands), at, t.context, name, None, None, operands)


@evaluates("parenthesized_expression type")
def _inner(t: Tracer, node: Node) -> Value:
    return t.evaluate(g.operands(node)[0])


@evaluates("await")
def _await(t: Tracer, node: Node) -> Value:
    return t.awaited(_inner(t, node))


@evaluates("list_splat dictionary_splat parenthesized_list_splat")
def _splat(t: Tracer, node: Node) -> Value:
    return operator(t, node, "splat", _inner(t, node))


@evaluates("not_operator")
def _not(t: Tracer, node: Node) -> Value:
    return operator(t, node, "not", _inner(t, node))


@evaluates("unary_operator")
def _unary(t: Tracer, node: Node) -> Value:
    value, sign = _inner(t, node), g.part(node, g.OPERATOR).type
    if sign == "-" and value.form == "literal" and isinstance(value.literal, int | float):
        return Value("literal", "literal", node, t.context, value.name, -value.literal)
    return operator(t, node, sign, value)


@evaluates("binary_operator boolean_operator")
def _binary(t: Tracer, node: Node) -> Value:
    # A long sum nests to the left, deeper than the stack allows.
    spine = [node]
    while (left := g.part(spine[-1], g.LEFT)).kind_id == node.kind_id:
        spine.append(left)
    value = t.evaluate(left)
    for link in reversed(spine):
        right = t.evaluate(g.part(link, g.RIGHT))
        value = operator(t, link, g.part(link, g.OPERATOR).type, value, right)
    return value


@evaluates("comparison_operator")
def _comparison(t: Tracer, node: Node) -> Value:
    children = [child for child in node.children if child.kind_id not in g.EXTRAS]
    left = t.evaluate(children[0])
    links = []
    for index in range(1, len(children) - 1, 2):
        right = t.evaluate(children[index + 1])
        links.append(operator(t, node, children[index].type, left, right))
        left = right
    return links[0] if len(links) == 1 else operator(t, node, "and", *links)


@evaluates("conditional_expression")
def _conditional(t: Tracer, node: Node) -> Value:
    first, test, second = g.operands(node)
    condition = t.evaluate(test)
    source = t.context.frame.source
    results = fork(
        t,
        [
            (Guard("branch", source, node, condition), lambda: t.evaluate(first)),
            (Guard("branch", source, second, condition, True), lambda: t.evaluate(second)),
        ],
    )
    return choice(t, node, condition, *filter(None, results))


def choice(t: Tracer, at: Node, condition: Value | None, *options: Value) -> Value:
    origin = merged_origin((*options, condition) if condition else options)
    return Value("choice", origin, at, t.context, "", None, condition, options)


@evaluates("named_expression")
def _walrus(t: Tracer, node: Node) -> Value:
    value, name = t.evaluate(g.part(node, g.VALUE)), g.part(node, g.NAME)
    inner = t.scope
    while t.scope.node.kind_id in _COMPREHENSIONS and t.scope.parent is not None:
        t.scope = t.scope.parent
    store(t, name, t.text(name), value)
    t.scope = inner
    return value


@evaluates("slice")
def _slice(t: Tracer, node: Node) -> Value:
    return operator(t, node, "slice", *[t.evaluate(child) for child in g.operands(node)])


@evaluates("subscript generic_type")
def _subscript(t: Tracer, node: Node) -> Value:
    children = node.named_children
    first = children[0]
    receiver = EVALUATORS[first.kind_id](t, first)
    keys = [
        EVALUATORS[kind](t, key) for key in children[1:] if (kind := key.kind_id) not in g.EXTRAS
    ]
    origin = receiver.origin
    callee: Callee = "production" if origin == "production" else "builtin"
    if origin != "production":
        origin = merged_origin((receiver, *keys))
    return t.call(node, "[]", receiver, tuple(keys), NO_KEYWORDS, callee, origin)


@evaluates("type_parameter union_type")
def _types(t: Tracer, node: Node) -> Value:
    return sequence(t, node, "tuple", [t.evaluate(child) for child in g.operands(node)])


@evaluates("pair")
def _pair(t: Tracer, node: Node) -> Value:
    return _types(t, node)


@evaluates("list_comprehension set_comprehension dictionary_comprehension generator_expression")
def _comprehension(t: Tracer, node: Node) -> Value:
    body, *clauses = g.operands(node)
    context, scope = t.context, t.switch(Scope(t.scope.module, node, t.scope, t.scope.function))
    collections, conditions = [], []
    for clause in clauses:
        if clause.kind_id == g.FOR_IN:
            collection = t.evaluate(g.part(clause, g.RIGHT))
            collections.append(collection)
            t.guard(t.new_guard("loop", node, collection))
            target = g.part(clause, g.LEFT)
            assign(t, target, element_of(t, target, collection), quietly=True)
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


def first_of(t: Tracer, generator: Node) -> Value | None:
    """`next(x for x in (a, b) if x)` as the choice that it is, if its items are written out."""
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
    scope = t.switch(Scope(t.scope.module, generator, t.scope, t.scope.function))
    result = t.unknown(generator)
    for value in reversed(values):
        assign(t, g.part(loop, g.LEFT), value, quietly=True)
        result = choice(t, generator, _inner(t, test), t.evaluate(body), result)
    t.switch(scope)
    return result


@evaluates("yield")
def _yield(t: Tracer, node: Node) -> Value:
    value = _inner(t, node) if g.operands(node) else t.nil(node)
    if t.on_yield is not None:
        t.on_yield(value)
    return t.unknown(node)
