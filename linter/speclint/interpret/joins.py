"""What local variables hold where the ways through a test meet again."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from speclint.interpret.interpreter import Interpreter, Variable
from speclint.interpret.state import Environment
from speclint.interpret.values import changed, merged_origin, uncertain_origin
from speclint.model.values import Value

R = TypeVar("R")
Writes = dict[Variable, Value]


def write(t: Interpreter, env: Environment, name: str, value: Value) -> None:
    """Sets a variable, so that the branch that is running can be undone."""
    if len(t.branches) > env.branch_depth:
        t.branches[-1].setdefault((env, name), env.variables.get(name))
    env.variables[name] = value


def isolate(t: Interpreter, run: Callable[[], R]) -> tuple[R, Writes]:
    """Runs a branch and undoes what it assigns. Returns its result, and those assignments."""
    t.branches.append({})
    result = run()
    writes = {}
    for (env, name), before in t.branches.pop().items():
        writes[env, name] = env.variables[name]
        if before is None:
            del env.variables[name]
        else:
            env.variables[name] = before
    return result, writes


def join(t: Interpreter, outcomes: Sequence[Writes], condition: Value | None = None) -> None:
    """Gives each variable the value that any of the outcomes may have left in it."""
    for env, name in dict.fromkeys(variable for writes in outcomes for variable in writes):
        options = [writes.get((env, name)) or env.variables.get(name) for writes in outcomes]
        write(t, env, name, joined(name, options, condition))


def joined(name: str, options: Sequence[Value | None], condition: Value | None = None) -> Value:
    """Returns a value that is any of the options. None stands for a way that sets nothing."""
    known = tuple(option for option in options if option is not None)
    first = known[0]
    if all(option is first for option in known):
        is_flag = first.form == "literal" and len(known) < len(options)  # it shows which way ran
        return changed(first, name) if is_flag else first
    origin = merged_origin((*known, condition)) if condition else uncertain_origin(known)
    return Value("choice", origin, first.at, first.context, name, None, condition, known)
