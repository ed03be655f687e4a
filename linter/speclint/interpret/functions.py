"""Calls of the test code's own functions and blocks."""

from collections.abc import Sequence
from functools import partial

from speclint.interpret.control_flow import run_behind
from speclint.interpret.interpreter import Interpreter, Parameter, Routine
from speclint.interpret.state import Environment
from speclint.interpret.values import Keywords, is_splat
from speclint.model.context import Context, Frame, FrameKind, Guard, Sharing
from speclint.model.limits import MAX_HELPER_DEPTH, MAX_NESTING
from speclint.model.source import Extent
from speclint.model.values import NO_KEYWORDS, Callee, Value

# None stands for arguments that are not known.
Arguments = Sequence[Value] | None


def invoke(
    t: Interpreter,
    at: Extent,
    routine: Routine,
    args: Arguments = (),
    keywords: Keywords = NO_KEYWORDS,
    kind: FrameKind = "helper",
    sharing: Sharing = "test",
    env: Environment | None = None,
) -> Value:
    """Runs a function in a frame of its own, or records a call if it cannot be followed."""
    if callee := _why_not_followed(t, routine):
        return t.call(at, routine.name, None, tuple(args or ()), keywords, callee, "unknown")
    name, source = routine.name or "lambda", routine.env.source
    frame = Frame(kind, name, source, routine.at, t.context, at, sharing)
    outer, env = t.enter(frame), env or routine.new_environment()
    result = run_routine(t, routine, args, keywords, env=env)
    names = (parameter.name for parameter in routine.parameters)
    frame.arguments = [(name, env.variables[name]) for name in names if name in env.variables]
    t.context = outer
    return result


def _why_not_followed(t: Interpreter, routine: Routine) -> Callee | None:
    """Returns `framework` if following it would show nothing new, `unresolved` if it cannot be."""
    followed, key = t.state.followed, routine.node.id
    count = followed[key] = followed.get(key, 0) + 1
    callers = t.context.frame.chain()
    is_recursive = any(frame.at == routine.at for frame in callers if frame.caller)
    if is_recursive or count > t.most_calls_followed:
        return "framework"
    return "unresolved" if len(callers) >= MAX_HELPER_DEPTH or not routine.is_readable else None


def run_block(
    t: Interpreter,
    block: Routine,
    args: Arguments = (),
    keywords: Keywords = NO_KEYWORDS,
    guard: Guard | None = None,
    is_void: bool = False,
    frame: Frame | None = None,
) -> Value:
    """Runs a block as a part of the code around it, in the frame where it is written."""
    if block in t.running:
        return t.unknown(block.at, "recursion")
    if len(t.running) >= MAX_NESTING:
        raise RecursionError
    t.running.append(block)
    outer = t.context
    if frame is not None:
        t.enter(frame)
    elif block.frame is not outer.frame:
        t.context = Context(block.frame, outer.guards)
    run = partial(run_routine, t, block, args, keywords, is_void)
    result = run_behind(t, guard, run) if guard else run()
    t.running.pop()
    t.context = outer
    return result


def run_routine(
    t: Interpreter,
    routine: Routine,
    args: Arguments = (),
    keywords: Keywords = NO_KEYWORDS,
    is_void: bool = False,
    env: Environment | None = None,
) -> Value:
    """Runs a body in the current frame, and returns its result.

    `env` is for a caller that has prepared the environment, and may have bound parameters in it.
    """
    env = env or routine.new_environment()
    outer, context = t.open(env), t.context
    args, keywords = routine.adapt(t, args, keywords)
    bind_arguments(t, routine.parameters, args, keywords)
    last = t.dialect.run_body(t, routine, is_void)
    results = env.returns
    if t.ended is None and (last or results):
        results = [*results, last or t.nil(routine.at)]
    # If any way returns, the caller goes on, though the last one written may raise or skip.
    if results or t.ended == "next" or (t.ended == "return" and env.function() is env):
        t.ended = None
    t.env, t.context = outer, context
    if len(results) > 1:
        results = [t.choice(routine.at, results)]
    result = results[0] if results else t.unknown(routine.at)
    routine.args = (result,)
    return result


def bind_arguments(
    t: Interpreter, parameters: Sequence[Parameter], args: Arguments, keywords: Keywords
) -> None:
    """Gives a value to each parameter that the current environment does not have yet."""
    if not parameters:
        return
    variables = t.env.variables
    given, is_spread = _positional(args)
    is_open = is_spread or "**" in keywords
    spare = dict(keywords)
    for name, node, default, stars, by_position, by_name, parts in parameters:
        if name in variables:
            continue
        if stars == "*":
            value = t.unknown(node, name) if is_spread else t.sequence(node, t.rest_type, given)
            given = []
        elif stars:
            value = t.unknown(node, name) if is_open else t.mapping(node, spare)
        elif by_position and given:
            value = given.pop(0)
        elif by_name and name in spare:
            value = spare.pop(name)
        else:
            value = t.evaluate(default) if default and not is_open else t.unknown(node, name)
        if parts:
            bind_arguments(t, parts, [t.element(part.node, value) for part in parts], NO_KEYWORDS)
        else:
            variables[name] = value


def _positional(args: Arguments) -> tuple[list[Value], bool]:
    """Returns the arguments whose places are known, and whether others follow them."""
    given: list[Value] = []
    for value in args or ():
        if not is_splat(value):
            given.append(value)
        elif (value.args[0].form, value.args[0].name) == ("list", "tuple"):
            given += value.args[0].args
        else:
            return given, True
    return given, args is None
