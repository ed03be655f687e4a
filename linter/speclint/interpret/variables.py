"""Reading and assigning variables."""

import re
from bisect import bisect_left
from functools import lru_cache

from tree_sitter import Node

from speclint.interpret.escape import current, mark_escaped
from speclint.interpret.interpreter import Interpreter
from speclint.interpret.joins import joined, write
from speclint.interpret.overwritten import note_overwritten_case
from speclint.interpret.state import Environment, LazyVariable
from speclint.interpret.syntax import is_read
from speclint.interpret.values import changed, is_mutable
from speclint.model.context import Context, Frame
from speclint.model.source import Extent
from speclint.model.steps import Binding, BindingScope, Statement
from speclint.model.tests import Trace
from speclint.model.values import Value

_ASSIGNMENT = re.compile(rb"([^\s=]++) *=(?![=~>])")
_ASSIGNED = re.compile(
    rb"(?<![\w.@])(@?\w++)(?:, *[\w, ]+)? *(?:[-+*/|&:]{1,2})?=(?![=~>])|, *(\w++) *=(?!=)"
)


class Local(Binding):
    """A local or a parameter. Few rules ask whether one is read, so that is found when they do."""

    __slots__ = ("env", "statement")
    env: Environment
    statement: Statement | None

    def _lifetime(self) -> tuple[int, int] | None:
        """Returns the bytes in which this value may be read, if not all of the function's."""
        node = self.statement.at if self.statement else None
        if not isinstance(node, Node) or node.start_byte != self.at.start_byte:
            return None
        if self.env.is_captured:
            return None
        if any(guard.kind == "loop" for guard in self.guards):  # a later round may read it
            return self._start_of_outermost_statement(), self.env.node.end_byte
        later = None if self.guards else node.next_named_sibling
        while later is not None and not self._is_assigned_by(later):
            later = later.next_named_sibling
        return node.end_byte, (later or self.env.node).end_byte

    def _start_of_outermost_statement(self) -> int:
        statement, start = self.statement, self.at.start_byte
        while statement is not None and statement.frame is self.frame:
            start, statement = statement.at.start_byte, statement.parent
        return max(start, self.env.node.start_byte)

    def _is_assigned_by(self, statement: Node) -> bool:
        assignment = _ASSIGNMENT.match(self.env.source.data, statement.start_byte)
        return assignment is not None and assignment[1] == self.name.encode()

    @property
    def read(self) -> bool:
        return is_read(self.env.source.data, self.env.node, self.name, self.at, self._lifetime())

    @read.setter
    def read(self, _: bool) -> None:
        """Ignores the constructor's default, since the getter reads the code."""


def read(t: Interpreter, name: str, at: Extent) -> Value | None:
    """Returns a variable's present value, or None if there is no such variable."""
    env = t.env.holder(name, at)
    if env is None:
        return None
    value = env.variables.get(name) or read_lazy(t, env.lazy_variables[name])
    if t.deferred and env is not t.env and not env.is_shared:
        value = _captured(t, env, name, value)
    value = current(t, value)
    return changed(value, name) if name in env.volatile else value


def _captured(t: Interpreter, env: Environment, name: str, value: Value) -> Value:
    """Returns a variable as a callback sees it, whenever that runs."""
    if is_mutable(value) or value.form == "double":
        mark_escaped(t, value)
    elif value.form == "literal" and assigned_names(env.source.data, env.node).count(name) > 1:
        return changed(value, name)
    return value


def read_lazy(t: Interpreter, variable: LazyVariable) -> Value:
    """Returns its value in this test. Evaluating it is no step of the test that first reads it."""
    if variable.value is None:
        node, saved = variable.node, (t.context, t.trace, t.statement, t.switch(variable.env))
        name = "" if variable.depth else variable.name  # each turn of a loop has its own
        frame = Frame("definition", name, t.env.source, node, sharing="group")
        t.context, t.trace, t.statement = Context(frame), Trace(), None
        variable.value = t.unknown(node)  # in case it refers to itself
        if variable.is_known:
            variable.value = t.evaluate(node)
        for _ in range(variable.depth):
            variable.value = t.element(node, variable.value)
        t.context, t.trace, t.statement, t.env = saved
    return t.state.variables.get(variable) or variable.value


def assign(
    t: Interpreter,
    env: Environment,
    name: str,
    value: Value,
    at: Extent,
    scope: BindingScope = "local",
) -> None:
    """Assigns to a variable of `env`, as a step."""
    if value.form == "literal":
        note_overwritten_case(t, env, name, value)
    if name in env.lazy_variables:
        read_lazy(t, env.lazy_variables[name])
        assign_state(t, env.lazy_variables[name], value, at, "shared")
    else:
        write(t, env, name, value)
        bind_local(t, env, name, value, at, scope)


def bind_local(
    t: Interpreter,
    env: Environment,
    name: str,
    value: Value,
    at: Extent,
    scope: BindingScope = "local",
) -> None:
    step = Local(at, t.context, t.order, name, value, scope)
    step.env, step.statement = env, t.statement
    t.add_binding(step)


def assign_state(
    t: Interpreter, key: str | LazyVariable, value: Value, at: Extent, scope: BindingScope
) -> None:
    """Assigns to a variable that outlives the call, as a step. If that may not run, it joins."""
    name, first = (key, None) if isinstance(key, str) else (key.name, key.value)
    t.bind(at, name, value, scope)
    if t.is_behind("branch", "loop", "callback", "handler", "try"):
        value = joined(name, [t.state.variables.get(key) or first, value])
    t.state.variables[key] = value


def assigned_names(data: bytes, code: Extent) -> list[str]:
    """Returns the variables that some code seems to assign, once for each assignment."""
    starts, names = _assignments_in(data)
    return names[bisect_left(starts, code.start_byte) : bisect_left(starts, code.end_byte)]


@lru_cache(maxsize=32)
def _assignments_in(data: bytes) -> tuple[list[int], list[str]]:
    """Returns where each starts, and its name. A scan for each loop would cost depth times size."""
    found = list(_ASSIGNED.finditer(data))
    return [match.start() for match in found], [(match[1] or match[2]).decode() for match in found]


def forget_in_loop(t: Interpreter, loop: Extent) -> None:
    """Marks as changed each literal that a loop assigns, since a later round sees another value."""
    for name in assigned_names(t.env.source.data, loop):
        env = t.env.holder(name, loop) if t.env.is_block else t.env
        value = env.variables.get(name) if env else None
        if env and value and value.origin == "literal":
            write(t, env, name, changed(value, name))


def make_volatile(t: Interpreter, name: str) -> None:
    """Marks a variable as assigned at an unknown time, so that no two reads need agree."""
    if name in t.state.variables:
        t.state.variables[name] = changed(t.state.variables[name], name)
    elif (env := t.env.holder(name)) and not env.is_shared:
        env.volatile |= {name}
