"""FactoryBot's definitions: which class each builds, and the literals that it gives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.literals import (
    Unknown,
    arguments,
    children,
    static,
    strings,
    text,
)
from speclint.model.rails import Default, Factory
from speclint.model.source import Source, Span

_PLACES = ("spec/factories", "spec/support/factories", "test/factories", "factories")
_DEFINITION = re.compile(r"""^\s*factory[ (]+["':]+([\w/]+)(.*)""", re.MULTILINE)
_SCALARS = frozenset({"string", "simple_symbol", "integer", "float", "unary"})
_NOT_ATTRIBUTES = frozenset({"factory", "trait", "initialize_with", "to_create", "skip_create"})
_MAKERS = frozenset({"association", "create", "build", "create_list", "build_list"})


def read_factory(code: AppCode, name: str, traits: tuple[str, ...]) -> Factory | None:
    chain = _with_parents(code, name)
    if not chain:
        return None
    model = code.words.camelize(_names(chain[0][1])[0])
    statements: list[tuple[Source, Node]] = []
    known: dict[str, list[tuple[Source, Node]]] = {}
    for source, call in chain:
        options = arguments(call.child_by_field_name("arguments"))[1]
        given = options.get("class")
        if named := given.name if isinstance(given, Unknown) else "".join(strings(given)):
            model = code.words.camelize(named).removeprefix("::")
        traits = (*strings(options.get("traits")), *traits)
        for statement in _body(call):
            statements.append((source, statement))
            if _method(statement) == "trait":
                known[_names(statement)[0]] = [(source, inner) for inner in _body(statement)]
    code_spans = [_without_traits(source, call) for source, call in chain]
    code_spans += [
        source.span(part)
        for source, part in statements
        if _method(part) == "trait" and _names(part)[0] in traits
    ]
    defaults: dict[str, list[Default]] = {}
    builds: dict[str, list[str]] = {}
    pending = [*statements, *(part for trait in traits for part in known.pop(trait, ()))][::-1]
    while pending:
        source, statement = pending.pop()
        key = _method(statement)
        if statement.type == "identifier" and key in known:
            pending += reversed(known.pop(key))
        elif key == "transient":
            pending += [(source, inner) for inner in reversed(_body(statement))]
        elif key in ("after", "before", "callback"):
            key = f"callback at {statement.start_byte}"
            defaults[key] = [
                default for part in _body(statement) for default in _given(source, part, ())
            ]
        elif key not in _NOT_ATTRIBUTES:
            builds[key] = list(_factories_used(statement))
            if key in ("association", "sequence", "add_attribute"):
                builds[_names(statement)[0]] = builds.pop(key)
                key = _names(statement)[0]
            defaults[key] = [
                default
                for part in _body(statement)[-1:]
                for default in _given(source, part, (key,))
            ]
    return Factory(
        name,
        model,
        tuple(default for found in defaults.values() for default in found),
        frozenset(defaults),
        tuple((key, other) for key, others in builds.items() for other in others),
        tuple(code_spans),
    )


def _without_traits(source: Source, factory: Node) -> Span:
    own = list(takewhile(lambda part: _method(part) not in ("trait", "factory"), _body(factory)))
    whole = source.span(factory)
    return whole._replace(end_byte=own[-1].end_byte) if own else whole.first_line()


def _with_parents(code: AppCode, name: str) -> list[tuple[Source, Node]]:
    """Returns a factory's definition, after those that it inherits from."""
    chain: list[tuple[Source, Node]] = []
    while name and len(chain) < 32:
        paths = code.project.memo("factories", lambda: _index(code)).get(name, ())
        found = (
            (parsed[0], call, outer)
            for parsed in map(code.parse, paths)
            if parsed
            for call, outer in _definitions(parsed[1], "")
            if name in _names(call)
        )
        source, call, outer = next(found, (None, None, ""))
        if source is None or call is None:
            break
        chain.insert(0, (source, call))
        options = arguments(call.child_by_field_name("arguments"))[1]
        name = "".join(strings(options.get("parent"))) or outer
    return chain


def _index(code: AppCode) -> dict[str, list[str]]:
    project = code.project
    paths = project.existing(*(f"{place}.rb" for place in _PLACES))
    for folder in project.existing(*_PLACES):
        paths += project.view.walk(folder, ".rb")
    for folder in project.existing("lib"):
        paths += [
            path for path in project.view.walk(folder, ".rb") if "factories" in path[len(folder) :]
        ]
    index = defaultdict(list)
    for path in paths:
        for name, rest in _DEFINITION.findall(project.text(path)):
            for called in (name, *re.findall(r"\w+", rest.partition("aliases")[2])):
                index[called].append(path)
    return index


def _definitions(node: Node, outer: str) -> Iterator[tuple[Node, str]]:
    for child in children(node):
        if _method(child) == "factory":
            yield child, outer
            for inner in _body(child):
                if _method(inner) == "factory" and inner.parent:
                    yield from _definitions(inner.parent, _names(child)[0])
                    break
        else:
            yield from _definitions(child, outer)


def _method(node: Node) -> str:
    return text(node if node.type == "identifier" else node.child_by_field_name("method"))


def _names(call: Node) -> list[str]:
    args, options = arguments(call.child_by_field_name("arguments"))
    return (strings(args[:1]) or [""]) + strings(options.get("aliases"))


def _body(call: Node) -> list[Node]:
    block = call.child_by_field_name("block")
    return children(block.child_by_field_name("body")) if block else []


def _factories_used(statement: Node) -> Iterator[str]:
    options = arguments(statement.child_by_field_name("arguments"))[1]
    if chosen := strings(options.get("factory")):
        yield chosen[0]
    elif statement.type == "identifier":
        yield text(statement)
    else:
        calls = (statement, *_body(statement))
        yield from (_names(call)[0] for call in calls if _method(call) in _MAKERS)


def _given(source: Source, node: Node, keys: tuple[str, ...]) -> Iterator[Default]:
    """Yields the literals that an expression gives as they are, not those that it computes with."""
    field = node.child_by_field_name
    if node.type in _SCALARS:
        value = static(node)
        if isinstance(value, str | int | float) and keys:
            yield Default(keys, value, source.span(node))
    elif node.type == "pair" and (key := field("key")) and (given := field("value")):
        yield from _given(source, given, (*keys, *strings(static(key))))
    elif node.type in ("hash", "array"):
        for child in children(node):
            yield from _given(source, child, keys)
    elif node.type == "call":
        for pair in children(field("arguments")):
            if pair.type == "pair" and re.match("create|build|update|association", _method(node)):
                yield from _given(source, pair, keys)
