"""What pytest and unittest pass over without saying so."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from speclint.languages.mentions import is_mentioned, is_named_like_a_hook, is_switched_off
from speclint.languages.python.project import ModuleLoader
from speclint.languages.python.runner.cases import Place
from speclint.languages.python.runner.marks import Marker, marks_of
from speclint.languages.python.scopes import Class, Function, Namespace, last_name
from speclint.languages.python.syntax import grammar as g
from speclint.model.tests import Omission

_CHECK = re.compile(rb"(?m)^\s*(?:assert\b|[\w.]+\.assert\w+\(|with .*[rR]aises\w*\()")
_GIVES_A_RESULT = re.compile(rb"(?m)^\s*(?:return +[^\s#]|yield\b)")
_CALLS_BY_NAME = re.compile(rb"getattr\((?:self|cls)|\b(?:globals|locals|dir|getmembers)\(")
_FUNCTION_HOOKS = """setup teardown setup_function teardown_function setup_module teardown_module
    setUpModule tearDownModule setUp tearDown""".split()
_CLASS_HOOKS = "setup_method teardown_method setup_class teardown_class".split()
_PLAIN_CLASS_HOOKS = [*_CLASS_HOOKS, "setup", "teardown"]  # pytest ran the last two until version 8
_TEST_CASE_HOOKS = [*_CLASS_HOOKS, *"setUp tearDown setUpClass tearDownClass".split()]
# A class with one of these decides for itself how its tests are called.
_RUNS_TESTS = "run __call__ _callTestMethod __init__ __init_subclass__ __getattribute__".split()
_PLAIN_MARKS = ("pytest.mark.", "unittest.mock.patch", "mock.patch", "unittest.skip")
_YIELDS = g.kind("yield")
_OWN_SCOPES = (g.FUNCTION, g.CLASS, g.LAMBDA)


def uncalled_function(
    project: ModuleLoader, statement: Node, scope: Namespace, place: Place
) -> Omission | None:
    """Returns why a function with a check never runs, if it is no test and nothing calls it."""
    module, node = scope.module, g.undecorated(statement)
    name, body = g.text(module.data, g.part(node, g.NAME)), node.child_by_field_id(g.BODY)
    if node.kind_id != g.FUNCTION or body is None:
        return None
    if is_switched_off(name) or name.startswith(("assert", "pytest_")):
        return None
    code = module.data[body.start_byte : body.end_byte]
    if not _CHECK.search(code) or _GIVES_A_RESULT.search(code):
        return None
    cls, marks = place.classes[-1] if place.classes else None, marks_of(statement, scope)
    known = project.vocabulary["python-test-cases"] | {"object"}
    if cls and any(last_name(base) not in known for base in cls.outside_bases):
        return None  # a base class that is not read may call it
    header = module.source.span(node).first_line()
    if is_named_like_a_hook(name):
        is_called = f".{name}".encode() in module.data or not all(map(_is_inert, marks))
        if is_called or _runs_as_hook(name, _is_async(node), cls, place):
            return None
        return Omission("hook", header, f"the runner does not call `{name}` here")
    overridable = project.vocabulary["python-test-case-methods"] | {"run", "debug"}
    needs_arguments = len(module.parameters(node)) > bool(cls) and not marks
    if needs_arguments or not all(map(_is_plain, marks)) or name in overridable:
        return None
    sources = [ancestor.frame.source for ancestor in cls.lineage] if cls else [module.source]
    if any(_CALLS_BY_NAME.search(source.data) for source in sources):
        return None
    others = (*(source.path for source in sources), *project.view.walk(project.suite_folder, ".py"))
    if is_mentioned(name, module.source, project.view, others):
        return None
    return Omission("unprefixed", header, "its name is not a test's, and nothing calls it")


def unstarted_body(function: Function, marks: list[Marker], place: Place) -> Omission | None:
    """Returns why `unittest.TestCase` calls a test and never starts its body, if it does."""
    is_async = _is_async(function.node)
    if not place.is_unittest or not (is_async or _is_generator(function)):
        return None
    cls = place.classes[-1]
    if not _is_synchronous(cls) or not all(map(_is_plain, (*marks, *place.marks))):
        return None
    if is_async:
        why = "`unittest.TestCase` does not await its tests, as `IsolatedAsyncioTestCase` does"
        return Omission("unstarted", cls.span.first_line(), why)
    why = "a `yield` makes it a generator, which `unittest.TestCase` does not start"
    return Omission("unstarted", function.span.first_line(), why)


def _is_async(definition: Node) -> bool:
    return definition.children[0].type == "async"


def _runs_as_hook(name: str, is_async: bool, cls: Class | None, place: Place) -> bool:
    if cls is None:
        return name in _FUNCTION_HOOKS
    if not place.is_unittest:
        return name in _PLAIN_CLASS_HOOKS
    if name in ("asyncSetUp", "asyncTearDown") or is_async:
        return not _is_synchronous(cls)
    return name in _TEST_CASE_HOOKS


def _is_synchronous(cls: Class) -> bool:
    bases = {base.name for base in cls.outside_bases} - {"object"}
    has_metaclass = any("metaclass" in owner.span.first_line().text for owner in cls.lineage)
    return bases == {"unittest.TestCase"} and not (
        has_metaclass or any(map(cls.member, _RUNS_TESTS))
    )


def _is_plain(mark: Marker) -> bool:
    return mark.full_name.startswith(_PLAIN_MARKS)


def _is_inert(mark: Marker) -> bool:
    return mark.name in ("classmethod", "staticmethod")


def _is_generator(function: Function) -> bool:
    return b"yield" in function.code and any(_yields(function.node))


def _yields(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.kind_id == _YIELDS:
            yield child
        elif child.kind_id not in _OWN_SCOPES:
            yield from _yields(child)
