"""A collected function as a `Test`."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from tree_sitter import Node

from speclint.languages.python.runner.marks import Marker, decorators, metadata
from speclint.languages.python.runner.parameters import ParameterSets, table_of
from speclint.languages.python.runner.running import CollectedTest, Runner
from speclint.languages.python.scopes import Class, Function
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.literals import string_text
from speclint.model.source import Span
from speclint.model.tests import Group, Omission, Test, TestFile, TestState, Trace

_SKIPS = re.compile(
    rb"(?:raise +)?(?:pytest\.(?:skip|xfail)|self\.skipTest|(?:unittest\.)?SkipTest)\b"
)
_FILLER = g.kinds("pass_statement comment")
_INERT = g.kinds("string concatenated_string ellipsis")
_FOR_TYPE_CHECKERS = re.compile(rb"\b(?:assert_type|reveal_type)\(")
_TYPING_PATH = re.compile(
    r"(?:^|[/_])(?:typing|mypy|pyright|type_?check\w*|type_tests?)(?:[/_.]|$)"
)
_BENCHMARK_PATH = re.compile(r"(?:^|[/_])bench(?:marks?)?(?:[/_.]|$)")


class Place(NamedTuple):
    """What the classes around a function say about it."""

    group: Group | None
    classes: tuple[Class, ...]
    marks: Sequence[Marker]
    skipped: bool = False
    is_unittest: bool = False
    unincluded: bool = False
    never_runs: Omission | None = None
    included_at: Span | None = None


def make_test(
    file: TestFile, runner: Runner, function: Function, own: Sequence[Marker], place: Place
) -> Test:
    module, node = function.env.module, function.node
    source, data = module.source, module.data
    statement = node.parent if function.decorators and node.parent else node
    start, end = node.start_byte, module.parsed.broken.get(node.start_byte)
    body = node.child_by_field_id(g.BODY)
    name = "::".join([*(cls.name for cls in place.classes), function.name])
    span = Span(source, statement.start_byte, end or min(node.end_byte, len(data)))
    if end is not None or body is None or statement.has_error:
        test = unparsed_test(file, function.name, Span(source, start, span.end_byte).first_line())
        test.name, test.span, test.group = name, span, place.group
        test.included_at = place.included_at
        return test
    marks = [*own, *place.marks]
    tables = [table for mark in marks if mark.name == "parametrize" and (table := table_of(mark))]
    case = CollectedTest(function, place.classes, marks, tables, not place.is_unittest)
    first = next((child for child in body.named_children if not _is_filler(child)), None)
    state: TestState = "unincluded" if place.unincluded else "runs"
    skips_at_once = first is not None and _SKIPS.match(data, first.start_byte)
    if place.skipped or skips_at_once or any(mark.skips for mark in marks):
        state = "skipped"
    test = Test(
        file,
        "unittest" if place.is_unittest else "pytest",
        function.name,
        name,
        span,
        Span(source, start, data.find(b":", _signature_end(node)) + 1),
        source.span(body),
        place.group,
        partial(runner.trace, case),
        state,
        first is None,
        metadata(marks),
        docstring(data, node),
        ParameterSets(tables) if tables else (),
        included_at=place.included_at,
        never_runs=place.never_runs,
        purpose=_purpose(function, marks),
        decorators=decorators(own, file.vocabulary["python-test-libraries"]),
        is_method=bool(place.classes),
    )
    if place.included_at is not None and function.owner is not None:
        test.written_name = f"{function.owner.name}::{function.name}"
    for table in tables:
        if table.is_empty and table.node is not None and test.never_runs is None:
            empty = table.mark.module.source.span(table.node)
            test.never_runs = Omission("uncollected", empty, "there are no parameter sets")
    return test


def unparsed_test(file: TestFile, name: str, header: Span) -> Test:
    return Test(file, "pytest", name, name, header, header, None, None, Trace, "unparsed")


def docstring(data: bytes, definition: Node) -> str:
    body = definition.child_by_field_id(g.BODY)
    if body is None or not body.named_children or data[body.start_byte] not in b"'\"rRu":
        return ""
    first = body.named_children[0]
    if first.kind_id != g.EXPRESSION or first.named_children[0].kind_id != g.STRING:
        return ""
    return "" if first.has_error else string_text(g.text(data, first.named_children[0])).strip()


def _signature_end(function: Node) -> int:
    last = function.child_by_field_name("return_type") or g.part(function, g.PARAMETERS)
    return last.end_byte


def _is_filler(statement: Node) -> bool:
    kind = statement.kind_id
    return (
        statement.named_children[0].kind_id in _INERT if kind == g.EXPRESSION else kind in _FILLER
    )


def _purpose(
    function: Function, marks: Sequence[Marker]
) -> Literal["test", "benchmark", "type-check", "fuzz"]:
    code, path = function.code, function.env.module.source.path
    names = [mark.name for mark in marks]
    if "benchmark" in names or (b"benchmark" in code and _takes_benchmark(function)):
        return "benchmark"
    if "given" in names or "fuzz" in function.name:
        return "fuzz"
    if "mypy_testing" in names or (b"_type(" in code and _FOR_TYPE_CHECKERS.search(code)):
        return "type-check"
    if b"assert" in code or b"raises" in code:
        return "test"
    return (
        "type-check"
        if _TYPING_PATH.search(path)
        else "benchmark"
        if _BENCHMARK_PATH.search(path)
        else "test"
    )


def _takes_benchmark(function: Function) -> bool:
    return any("benchmark" in parameter.name for parameter in function.parameters)
