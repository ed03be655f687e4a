"""The parameters of a loop around examples, or of a shared group."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.languages.ruby.runner.outline import Outline
from speclint.languages.ruby.scopes import Env, Outer
from speclint.languages.ruby.syntax import nodes


def _parameter_names(outline: Outline) -> list[tuple[str, Node]]:
    found = []
    stack = outline.parameters.named_children[::-1] if outline.parameters else []
    while stack:
        node = stack.pop()
        if node.type == "destructured_parameter":
            stack += node.named_children[::-1]
        elif name := node if node.kind_id == nodes.IDENTIFIER else node.child_by_field_name("name"):
            found.append((outline.file.parsed.text(name), node))
    return found


def with_parameters(outline: Outline, env: Env | None) -> Env | None:
    """A loop's parameters are items of its collection; any other block's are unknown."""
    if outline.parameters is None:
        return env
    inner = Env(env)
    for name, node in (names := _parameter_names(outline)):
        if outline.collection is None:
            inner.variables[name] = Outer(outline.file, node, env, -1)
        else:
            inner.variables[name] = Outer(outline.file, outline.collection, env, min(len(names), 2))
    return inner


def with_arguments(
    shared: Outline, env: Env | None, arguments: Sequence[Node], host: Outline, outer: Env | None
) -> Env | None:
    if shared.parameters is None:
        return env
    inner = Env(env)
    positional = [one for one in nodes.code_in(arguments) if one.kind_id != nodes.PAIR]
    pairs = [nodes.code_in(one.named_children) for one in arguments if one.kind_id == nodes.PAIR]
    named = {nodes.plain_text(host.file.parsed, pair[0]): pair[-1] for pair in pairs}
    for name, node in _parameter_names(shared):
        given = None
        if node.type == "keyword_parameter":
            given = named.get(name)
        elif positional and node.type in ("identifier", "optional_parameter"):
            given = positional.pop(0)
        default = node.child_by_field_name("value")
        if given is not None:
            inner.variables[name] = Outer(host.file, given, outer)
        elif default is not None and (node.type == "keyword_parameter" or not pairs):
            inner.variables[name] = Outer(shared.file, default, inner)
        else:
            inner.variables[name] = Outer(shared.file, node, env, -1)
    return inner
