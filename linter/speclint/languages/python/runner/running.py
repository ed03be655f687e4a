"""Runs one test as pytest or unittest would: set-up, its decorators, the body, then teardown."""

from collections.abc import Sequence
from typing import NamedTuple

from speclint.interpret.dead_checks.marking import own_assertions
from speclint.interpret.functions import run_routine
from speclint.interpret.interpreter import Parameter
from speclint.interpret.running import add_teardown, enter_root
from speclint.interpret.state import Snapshot
from speclint.languages.python.libraries.dead_checks import finish_checks
from speclint.languages.python.libraries.doubles import Patcher, start
from speclint.languages.python.libraries.expectations import warn_as_error
from speclint.languages.python.libraries.routes import kill_unrequested_routes
from speclint.languages.python.project import ModuleLoader
from speclint.languages.python.runner.fixtures import Fixtures
from speclint.languages.python.runner.hooks import HookSet, SetUp, SharedSetup, run_hook
from speclint.languages.python.runner.marks import Marker
from speclint.languages.python.runner.parameters import Table
from speclint.languages.python.scopes import Class, Fixture, Function, Instance, Reference
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.callbacks import MAY_ASSERT, call_back_methods
from speclint.languages.python.syntax.members import bound
from speclint.languages.python.syntax.names import store
from speclint.languages.python.tracer import PythonTracer
from speclint.model.context import Context, Frame
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS, Call, Value

# Decorators that supply a test's arguments themselves.
_GENERATORS = frozenset({"given", "expand", "parameterized", "data"})


class CollectedTest(NamedTuple):
    """A test function, as one class collects it."""

    function: Function
    classes: tuple[Class, ...]  # outermost first
    marks: Sequence[Marker]  # innermost first
    tables: Sequence[Table]
    takes_fixtures: bool


class Runner:
    def __init__(self, project: ModuleLoader) -> None:
        self.project = project
        self.fixtures = Fixtures(project)
        self._shared = SharedSetup()
        self._hook_sets: dict[tuple[Class, ...], HookSet] = {}

    def trace(self, case: CollectedTest) -> Trace:
        function, classes, marks, tables, takes_fixtures = case
        around = self._hook_set(classes)
        set_up = SetUp(around, tables)
        wanted = [name for mark in marks if mark.name == "usefixtures" for name in mark.strings()]
        wanted += [parameter.name for parameter in _named_parameters(case) if takes_fixtures]
        before = set_up.run(wanted)

        def run() -> Snapshot:
            return _run_test(around.tracer(before), case, set_up)

        if not classes:
            return run().trace
        # An inherited test is traced once for all the subclasses that resolve it alike.
        applied = tuple(mark.node.id for mark in marks)
        after = tuple(hook.function.node.id for hook in around.after)
        stage = (function.node.id, around.test_self, applied, after, takes_fixtures)
        return around.after_stage(before, stage, run).trace

    def _hook_set(self, classes: tuple[Class, ...]) -> HookSet:
        if classes not in self._hook_sets:
            cls, registry = classes[-1] if classes else None, self.fixtures.visible_in(classes)
            self._hook_sets[classes] = HookSet(self.project.module, cls, registry, self._shared)
        return self._hook_sets[classes]


def _takes_self(case: CollectedTest) -> bool:
    function = case.function
    return bool(case.classes and function.parameters) and not function.is_decorated("staticmethod")


def _named_parameters(case: CollectedTest) -> list[Parameter]:
    """Returns those that fixtures and parameter sets fill, after `self` and patches' mocks."""
    first = _takes_self(case) + sum(_injects(mark) for mark in case.marks if _is_patch(mark))
    return [
        each for each in case.function.parameters[first:] if not each.stars and not each.default
    ]


def _run_test(t: PythonTracer, case: CollectedTest, set_up: SetUp) -> Snapshot:
    function, marks, takes_self = case.function, case.marks, _takes_self(case)
    listed, named = function.parameters, _named_parameters(case)
    enter_root(t, Frame("body", function.name, function.env.source, function.node))
    context, scope = t.context, function.new_environment()
    t.switch(scope)
    for parameter in listed:
        if parameter not in named:
            given = t.evaluate(parameter.default) if parameter.default else None
            scope.variables[parameter.name] = given or t.unknown(parameter.node, parameter.name)
    if takes_self and t.test_self and not listed[0].stars:
        cls = t.test_class if function.is_decorated("classmethod") else None
        scope.owner = bound(function, t.test_self, cls)
        scope.variables[listed[0].name] = scope.owner.bound or t.test_self
    mocks = _start_patches(t, [mark for mark in marks if _is_patch(mark)])
    for parameter, mock in zip(listed[takes_self:], mocks, strict=False):
        if not parameter.stars:
            store(t, parameter.node, parameter.name, mock, "fixture")
    unseen = _apply_marks(t, case)  # decorators and fixtures that may assert
    is_generated = not case.takes_fixtures or any(mark.name in _GENERATORS for mark in marks)
    for name, node, *_ in named:
        value = set_up.value(name, node, context)
        if isinstance(value, Fixture) and value.callee == "unresolved":
            if is_generated:
                value = t.unknown(node, name)
            else:
                unseen.append(value)
        store(t, node, name, value, "parameter" if name in set_up.direct else "fixture")
    run_routine(t, function, None, env=scope)
    _finish(t, context, set_up.around, unseen)
    return t.snapshot()


def _finish(t: PythonTracer, body: Context, around: HookSet, unseen: list[Value]) -> None:
    t.ended, t.context = None, body
    for fake in t.state.fakes:
        if isinstance(fake, Instance):
            call_back_methods(t, fake.cls, fake)
    if t.has_routes:
        kill_unrequested_routes(t, t.env.node)
    for hook in around.after:
        run_hook(t, hook)
    add_teardown(t)
    finish_checks(t.trace)
    if unseen and not own_assertions(t.trace):
        t.context = body
        for value in unseen:
            t.call(value.at, value.name, None, (), NO_KEYWORDS, "unresolved", "unknown")


def _start_patches(t: PythonTracer, patches: Sequence[Marker]) -> list[Value]:
    mocks = []
    for mark in patches:
        context, scope = t.context, t.switch(mark.scope)
        if mark.module.source is not context.frame.source:
            t.context = Context(Frame("before", mark.name, mark.module.source, mark.node))
        patcher = t.evaluate(mark.node)
        mock = start(t, patcher) if isinstance(patcher, Patcher) else t.unknown(mark.node)
        mocks += [mock] if _injects(mark) else []
        t.context = context
        t.switch(scope)
    return mocks


def _apply_marks(t: PythonTracer, case: CollectedTest) -> list[Value]:
    unseen = []
    for mark in case.marks:
        at = mark.node if mark.module is t.env.module else case.function.node
        if mark.name == "filterwarnings":
            if any(action.startswith("error") for action in mark.strings()):
                warn_as_error(t, at, mark.name)
        elif mark.name == "raises" or mark.name in t.asserting or mark.name.startswith("assert"):
            t.assertion(at, "other", mark.name, None)
        elif _may_assert(mark):
            unseen.append(t.unknown(at, mark.name))
    return unseen


def _is_patch(mark: Marker) -> bool:
    return "mock.patch" in mark.full_name and mark.node.kind_id == g.CALL


def _injects(mark: Marker) -> bool:
    if mark.name in ("dict", "multiple"):
        return False
    return mark.argument(1 if mark.name == "patch" else 2, "new") is None


def _may_assert(mark: Marker) -> bool:
    maker = mark.maker
    if isinstance(maker, Reference | Call) and maker.callee in ("framework", "builtin"):
        return False
    return not isinstance(maker, Function) or MAY_ASSERT.search(maker.code) is not None
