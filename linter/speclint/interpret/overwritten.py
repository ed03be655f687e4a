"""A case's variable that the test replaces with a literal, so that every case is one case."""

import re

from speclint.interpret.interpreter import Interpreter
from speclint.interpret.state import Environment
from speclint.model.values import Value


def note_overwritten_case(t: Interpreter, env: Environment, name: str, literal: Value) -> None:
    """Records a dead check if the statement in hand gives a case's unread variable a literal."""
    statement = t.statement
    if statement is None or (scope := _scope_of_case(t, env, name)) is None:
        return
    start, end, declarations = scope
    if literal.frame is not statement.frame or not statement.span.contains(literal.span):
        return
    word, data = re.compile(rb"(?<![\w.])%b\b" % re.escape(name.encode())), t.env.source.data
    is_unread = len(word.findall(data, start, literal.at.start_byte)) == declarations + 1
    if not is_unread or not word.search(data, statement.at.end_byte, end):
        return
    # A hook or a fixture may have been given the real value.
    setup = (frame for frame in t.trace.frames if frame.root.kind != "body")
    if not any(name in frame.span.text for frame in setup):
        t.dead(statement.at, "overwritten-case", None)


def _scope_of_case(t: Interpreter, env: Environment, name: str) -> tuple[int, int, int] | None:
    """Returns the bytes that run for each value of a variable, and how often they declare it."""
    guards, statement = t.context.guards, t.statement
    lazy, value = env.lazy_variables.get(name), env.variables.get(name)
    if not guards and t.context.frame.kind == "body":
        if lazy is not None and lazy.depth:
            return *t.env.node.byte_range, 0
        if value is not None and (value.form, value.name) == ("parameter", name):
            return *env.node.byte_range, 1
    loop = statement.parent if statement else None
    if loop and guards and guards[-1].kind == "loop" and value and value.form == "element":
        is_item = any(link is guards[-1].subject for link in value.chain())
        is_item = is_item and loop.guards == guards[:-1]
        return (loop.at.start_byte, loop.at.end_byte, 1) if is_item else None
    return None
