"""Which functions and classes of a file are tests, and what stops any of them from running."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from speclint.languages.python.project import ModuleLoader
from speclint.languages.python.runner.cases import Place, docstring, make_test, unparsed_test
from speclint.languages.python.runner.marks import (
    Marker,
    assigned_marks,
    decorators,
    marks_of,
    metadata,
)
from speclint.languages.python.runner.omissions import uncalled_function, unstarted_body
from speclint.languages.python.runner.running import Runner
from speclint.languages.python.scopes import Class, Function, Namespace, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import may_assert
from speclint.model.source import Span
from speclint.model.tests import Base, Group, Omission, TestFile

_DEFINITIONS = (g.FUNCTION, g.CLASS)
_SOUNDS_LIKE_A_CASE = re.compile(r"Test|Case|Suite")
_SOUNDS_SHARED = re.compile(r"^_|Mix[iI]n|Base|Abstract|Common|Shared|Contract|Template")
_MODULE_SKIPS = (b"\npytest.skip(", b"\nraise unittest.SkipTest", b"\nraise SkipTest")
_USED_NAME = re.compile(rb"(?m)\b(?<!class )(?<!super\()(\w++)(?:[(.,)]|$)")
_TEST_HEADER = re.compile(rb"(?m)^[ \t]*((?:async +)?def +(\w+))")


class _Member(NamedTuple):
    name: str
    statement: Node
    successor: Node | None  # the later definition that takes its name


class PythonCollector:
    def __init__(self, project: ModuleLoader, file: TestFile) -> None:
        self.project = project
        self.module = project.module
        self.config = project.config
        self.file = file
        self.runner = Runner(project)
        # A file that only unittest's discovery finds has only its `TestCase` classes collected.
        self.by_pytest = project.config.collects_file(project.path)

    def collect(self) -> None:
        module = self.module
        if _is_switched_off(module.scope):
            return
        marks = assigned_marks(module.scope)
        self._collect_scope(module.scope, Place(None, (), marks, skipped=self._is_skipped()))
        self._add_unparsed()
        if not self.file.tests and b"TestCase" not in module.data:
            self.file.omissions.clear()  # it is a module of helpers, for whoever imports it
        self.file.tests.sort(key=lambda test: (test.included_at or test.span).start_byte)

    def _collect_scope(self, scope: Namespace, place: Place) -> None:
        for name, statement, successor in _members(scope):
            is_class = g.undecorated(statement).kind_id == g.CLASS
            if not is_class and not self._is_test_name(name, place):
                self._note_if_uncalled(statement, scope, place)
                continue
            inner = self._wrapped(statement, scope, place)
            if successor is not None:
                inner = inner._replace(never_runs=_replaced(name, statement, successor, scope))
            if scope.symbols and statement is scope.symbols[name][-1] and is_class:
                value = scope.get(name)
            else:
                value = scope.module.run_definition(scope, name, statement)
            if isinstance(value, Class):
                self._collect_class(value, statement, scope, inner)
            elif isinstance(value, Function):
                value.owner = place.classes[-1] if place.classes else None
                self._add(value, statement, scope, inner)

    def _note_if_uncalled(self, statement: Node, scope: Namespace, place: Place) -> None:
        is_run = (self.by_pytest or bool(place.classes)) and not self._is_for_nose
        if is_run and not (place.unincluded or place.never_runs or place.skipped):
            omission = uncalled_function(self.project, statement, scope, place)
            if omission and not (place.classes and self._is_subclassed(place.classes[-1])):
                self.file.omissions.append(omission)

    def _is_test_name(self, name: str, place: Place) -> bool:
        if place.is_unittest:
            return name.startswith("test") or name == "runTest"
        return (self.by_pytest or bool(place.classes)) and self.config.collects_function(name)

    def _add(self, function: Function, statement: Node, scope: Namespace, place: Place) -> None:
        if not function.is_decorated("fixture", "yield_fixture", "property"):
            marks = marks_of(statement, scope) if function.decorators else []
            if place.is_unittest and not self._is_subclassed(place.classes[-1]):
                why = place.never_runs or unstarted_body(function, marks, place)
                place = place._replace(never_runs=why)
            self.file.tests.append(make_test(self.file, self.runner, function, marks, place))

    def _wrapped(self, statement: Node, scope: Namespace, place: Place) -> Place:
        """Returns the place, with a group of its own for a definition in an `if` or a loop."""
        block = statement.parent
        clause = block.parent if block is not None else None
        if clause is None or clause.kind_id not in g.COMPOUND:
            return place
        span = scope.module.source.span(clause)
        groups = self.file.groups
        if not groups or groups[-1].span != span:
            groups.append(Group("wrapper", "", span, span.first_line(), place.group))
        return place._replace(group=groups[-1])

    def _collect_class(self, cls: Class, statement: Node, scope: Namespace, outer: Place) -> None:
        is_unittest = self._is_test_case(cls)
        place = outer._replace(classes=(*outer.classes, cls), is_unittest=is_unittest)
        is_named = self.by_pytest and self.config.collects_class(cls.name)
        has_tests = any(self._test_names(ancestor, place) for ancestor in cls.lineage)
        if not has_tests and not is_named:
            for member in (
                _members(cls.scope) if is_unittest and not self._may_be_inherited(cls) else ()
            ):
                self._note_if_uncalled(member.statement, cls.scope, place)
            return
        switch = cls.member("__test__")
        is_collected = bool(switch.literal) if switch else is_unittest or is_named
        source = self.module.source
        header = source.span(cls.node).first_line()
        obstacle = None
        if not is_collected:
            if not self.by_pytest and not self._is_subclassed(cls):
                return
            if switch is None and not self._may_be_inherited(cls):
                may_be_a_test_case = any(base.name != "object" for base in cls.outside_bases)
                if may_be_a_test_case or not self._is_meant_as_tests(cls):
                    return
                patterns = " or ".join(f"`{pattern}`" for pattern in self.config.python_classes)
                wanted = f", as its name does not match {patterns}" if patterns else ""
                why = f"pytest does not collect this class{wanted}"
                obstacle = Omission("uncollected", header, why)
        elif not is_unittest:
            obstacle = None if self._is_for_nose else _constructor(cls)
            if obstacle is not None and not self._is_meant_as_tests(cls):
                return
        own = [*marks_of(statement, scope), *assigned_marks(cls.scope)]
        inherited = [mark for ancestor in cls.lineage[1:] for mark in _class_marks(ancestor)]
        is_shared = not is_collected and obstacle is None
        group = Group(
            "shared" if is_shared else "group",
            cls.name,
            source.span(statement),
            header,
            outer.group,
            metadata(own),
            docstring(self.module.data, cls.node),
        )
        group.opaque = _opaque(cls)
        vocabulary = self.project.vocabulary
        group.decorators = decorators(own, vocabulary["python-test-libraries"])
        known = vocabulary["python-test-cases"] | {"object"}
        group.bases = [
            Base(base.name, not isinstance(base, Class) and last_name(base) in known)
            for base in cls.args
        ]
        self.file.groups.append(group)
        place = place._replace(
            group=group,
            marks=[*own, *inherited, *outer.marks],
            never_runs=outer.never_runs or obstacle,
            unincluded=outer.unincluded or is_shared,
        )
        self._collect_scope(cls.scope, place)
        if is_collected and place.never_runs is None:
            self._inherit(cls, place._replace(included_at=header))

    def _inherit(self, cls: Class, place: Place) -> None:
        taken = set(cls.scope.symbols or ())
        for ancestor in cls.lineage[1:]:
            for name in self._test_names(ancestor, place):
                function = ancestor.member(name)
                if name not in taken and isinstance(function, Function):
                    assert ancestor.scope.symbols is not None
                    self._add(function, ancestor.scope.symbols[name][-1], ancestor.scope, place)
            taken.update(ancestor.scope.symbols or ())

    def _test_names(self, cls: Class, place: Place) -> list[str]:
        return [name for name in cls.scope.symbols or () if self._is_test_name(name, place)]

    def _is_test_case(self, cls: Class) -> bool:
        """Returns whether it is a `TestCase`. An unread base is judged by its name and its use."""
        known = self.project.vocabulary["python-test-cases"]
        for base in cls.outside_bases:
            name = last_name(base)
            if name in known or name.endswith("TestCase"):
                return True
            if base.origin == "production" and "self.assert" in cls.span.text:
                return True
            is_named = self.config.collects_class(cls.name)
            if not is_named and _SOUNDS_LIKE_A_CASE.search(name) and "Mixin" not in name:
                return True
        return False

    def _is_subclassed(self, cls: Class) -> bool:
        return cls.name.encode() in self._bases

    @cached_property
    def _is_for_nose(self) -> bool:
        """Whether the file is written for nose, which has looser rules for classes and hooks."""
        return re.search(rb"(?m)^(?:from|import) nose\b", self.module.data) is not None

    @cached_property
    def _bases(self) -> set[bytes]:
        return _base_names(self.module.data)

    def _may_be_inherited(self, cls: Class) -> bool:
        if _SOUNDS_SHARED.search(cls.name) or self._is_subclassed(cls):
            return True
        if not self._is_meant_as_tests(cls):
            return False
        top, view = self.project.suite_folder, self.project.view

        def bases_below() -> set[bytes]:
            sources = filter(None, map(view.optional_source, view.walk(top, ".py")))
            return {name for source in sources for name in _base_names(source.data)}

        return cls.name.encode() in view.memo(("python-bases", top), bases_below)

    def _is_meant_as_tests(self, cls: Class) -> bool:
        """Returns whether a class asserts and is used nowhere, which a fake would be."""
        return cls.name.encode() not in self._used and may_assert(cls)

    @cached_property
    def _used(self) -> set[bytes]:
        return set(_USED_NAME.findall(self.module.data))

    def _is_skipped(self) -> bool:
        return any(statement in self.module.data for statement in _MODULE_SKIPS)

    def _add_unparsed(self) -> None:
        """Adds the tests that lie in code which does not parse."""
        source = self.module.source
        known = {test.header.start_byte for test in self.file.tests if not test.included_at}
        for span in self.module.parsed.damage:
            start = source.data.rfind(b"\n", 0, span.start_byte) + 1
            end = source.line_span(span.end_line).end_byte
            for match in _TEST_HEADER.finditer(source.data, start, end):
                name = match[2].decode()
                if match.start(1) not in known and self.config.collects_function(name):
                    known.add(match.start(1))
                    header = Span(source, match.start(1), match.end())
                    self.file.tests.append(unparsed_test(self.file, name, header))


def _members(scope: Namespace) -> Iterator[_Member]:
    found = []
    for name, statements in (scope.symbols or {}).items():
        for index, statement in enumerate(statements):
            if statement.kind_id == g.DECORATED or statement.kind_id in _DEFINITIONS:
                found.append(
                    _Member(name, statement, _successor(statement, statements[index + 1 :][:8]))
                )
    return iter(sorted(found, key=lambda member: member.statement.start_byte))


def _successor(statement: Node, later: Sequence[Node]) -> Node | None:
    for other in later:
        if g.undecorated(other).kind_id in _DEFINITIONS and other.parent == statement.parent:
            return other
    return None


def _replaced(name: str, statement: Node, successor: Node, scope: Namespace) -> Omission:
    span = scope.module.source.span
    is_copy = span(statement).tokens == span(successor).tokens
    header = span(g.undecorated(successor)).first_line()
    return Omission("copied" if is_copy else "shadowed", header, f"this `{name}` replaces it")


def _base_names(data: bytes) -> set[bytes]:
    lists = re.findall(rb"class +\w+(?:\[[^\]]*\])? *\(([^:]*)", data)
    return {name for listed in lists for name in re.findall(rb"\w+", listed)}


def _class_marks(cls: Class) -> list[Marker]:
    statement = cls.node.parent
    marks = marks_of(statement, cls.scope.parent or cls.scope) if statement else []
    return marks + assigned_marks(cls.scope)


def _constructor(cls: Class) -> Omission | None:
    for name in ("__init__", "__new__"):
        if isinstance(found := cls.member(name), Function):
            why = f"pytest does not collect a class with `{name}`"
            return Omission("uncollected", found.span.first_line(), why)
    if any(
        mark.name == "dataclass" and not mark.argument(None, "init") for mark in _class_marks(cls)
    ):
        return Omission("uncollected", cls.span.first_line(), "pytest does not collect a dataclass")
    return None


def _is_switched_off(scope: Namespace) -> bool:
    switch = scope.get("__test__")
    return switch is not None and switch.literal is False


def _opaque(cls: Class) -> list[Span]:
    """Returns what a class says beside its methods: its bases and its attributes."""
    nodes = [cls.node.child_by_field_id(g.SUPERCLASSES)]
    nodes += [
        statements[-1]
        for statements in (cls.scope.symbols or {}).values()
        if statements[-1].kind_id == g.EXPRESSION
    ]
    return [cls.frame.source.span(node) for node in nodes if node is not None]
