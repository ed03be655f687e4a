"""The variables of a group: its own, a loop's parameters, and a shared group's arguments."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from speclint.interpret.interpreter import Parameter
from speclint.interpret.state import LazyVariable
from speclint.languages.ruby.routines import Locals, parameters_of
from speclint.languages.ruby.runner.outline import File, Outline
from speclint.languages.ruby.syntax import nodes


def _group_env(file: File, parent: Locals | None) -> tuple[Locals, dict[str, LazyVariable]]:
    env = Locals(file, file.parsed.root, parent)
    variables: dict[str, LazyVariable] = {}
    env.is_shared, env.lazy_variables = True, variables
    return env, variables


def _variable(
    name: str, file: File, node: Node, env: Locals | None, is_known: bool = True
) -> LazyVariable:
    return LazyVariable(name, node, Locals(file, node, env), is_known)


def _flattened(parameters: Sequence[Parameter]) -> Iterator[Parameter]:
    for parameter in parameters:
        yield from _flattened(parameter.parts) if parameter.parts else (parameter,)


def with_variables(outline: Outline, outer: Locals | None) -> Locals | None:
    if not outline.variables:
        return outer
    env, variables = _group_env(outline.file, outer)
    for name, values in outline.variables.items():
        variables[name] = _variable(name, outline.file, values[-1], env)
        variables[name].exists_from = values[0].start_byte
    return env


def with_parameters(outline: Outline, outer: Locals | None) -> Locals | None:
    """Returns the scope of a block's parameters: items for a loop, and else unknown values."""
    if outline.parameters is None:
        return outer
    file, collection = outline.file, outline.collection
    env, variables = _group_env(file, outer)
    parameters = list(_flattened(parameters_of(file, outline.parameters)))
    for name, node, *_ in parameters:
        variables[name] = _variable(name, file, collection or node, outer, collection is not None)
        variables[name].depth = min(len(parameters), 2) if collection else 0
    return env


def with_arguments(
    shared: Outline,
    home: Locals | None,
    arguments: Sequence[Node],
    host: Outline,
    outer: Locals | None,
) -> Locals | None:
    if shared.parameters is None:
        return home
    env, variables = _group_env(shared.file, home)
    positional = [node for node in nodes.code_in(arguments) if node.kind_id != nodes.PAIR]
    pairs = [nodes.code_in(node.named_children) for node in arguments if node.kind_id == nodes.PAIR]
    named = {nodes.plain_text(host.file.parsed, pair[0]): pair[-1] for pair in pairs}
    for parameter in _flattened(parameters_of(shared.file, shared.parameters)):
        name, node = parameter.name, parameter.node
        given = None
        if not parameter.stars:
            given = named.get(name) if parameter.by_name else next(iter(positional), None)
            positional = positional if parameter.by_name else positional[1:]
        default = node.child_by_field_name("value")
        if given is not None:
            variables[name] = _variable(name, host.file, given, outer)
        elif default is not None and (parameter.by_name or not pairs):
            variables[name] = _variable(name, shared.file, default, env)
        else:
            variables[name] = _variable(name, shared.file, node, home, is_known=False)
    return env
