"""The block that an assertion wraps."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from speclint.languages.ruby.libraries.fixes import moved_after_block
from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.tracer import Closure, Tracer
from speclint.model.context import Guard
from speclint.model.values import Value

_FAILURES = ("Expectation", "Assertion")


def run_action(t: Tracer, block: Closure, raises: bool, errors: Sequence[Value] = ()) -> Value:
    guard = Guard("raises" if raises else "action", block.file.source, block.node)
    expects_failure = any(word in error.name for error in errors for word in _FAILURES)
    walk = partial(_raising, block) if raises and not expects_failure else None
    return t.run_block(block, (), guard, statements=walk)


def _raising(block: Closure, t: Tracer, body: Sequence[Node]) -> Value:
    code = nodes.code_in(body)
    if len(code) < 2 or code[-1].kind_id in nodes.CLAUSES:
        return t.dialect.statements(t, body)
    dead = t.raising([(node, partial(t.evaluate, node)) for node in code])
    if dead and dead[0].frame is t.context.frame:
        dead[0].fix = moved_after_block(block, code, dead[0].span)
    return t.nothing
