"""Runs one test as pytest or unittest would: fixtures, set-up, the body, then the teardown."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from speclint.model.context import Context, Frame, FrameKind, Sharing
from speclint.model.limits import MAX_HELPER_DEPTH, MAX_STEPS_PER_TEST
from speclint.model.tests import Trace
from speclint.model.values import NO_KEYWORDS, Call, Value
from speclint.readers.python.dead_checks import kill_unrequested_routes
from speclint.readers.python.doubles import Patcher, start
from speclint.readers.python.expectations import warn_as_error
from speclint.readers.python.fixtures import FUNCTION_WIDTH, FixtureDefinition, Fixtures, Registry
from speclint.readers.python.functions import MAY_ASSERT, call_back_methods, is_readable, run_body
from speclint.readers.python.marks import Mark
from speclint.readers.python.members import bound
from speclint.readers.python.names import store
from speclint.readers.python.parameters import Parameter, Table
from speclint.readers.python.project import Project
from speclint.readers.python.scopes import Class, Fixture, Function, Reference, Scope, TestSelf
from speclint.readers.python.tracer import Tracer, is_mutable

_MODULE_HOOKS = (("setUpModule", "setup_module"), ("tearDownModule", "teardown_module"))
_CLASS_HOOKS = (
    ("setUpClass", "setUpTestData", "setup_class"),
    ("tearDownClass", "teardown_class"),
)
_METHOD_HOOKS = (
    ("setup_method", "setup", "setUp", "asyncSetUp"),
    ("asyncTearDown", "tearDown", "teardown_method", "teardown"),
)
_FUNCTION_HOOKS = (("setup_function",), ("teardown_function",))


class Case(NamedTuple):
    """A test function, as one class collects it."""

    function: Function
    classes: tuple[Class, ...]  # outermost first
    marks: Sequence[Mark]  # innermost first
    tables: Sequence[Table]
    takes_fixtures: bool


class Hook(NamedTuple):
    function: Function
    kind: FrameKind
    sharing: Sharing


class _State:
    """Where a run of set-up leads. Tests that begin alike share it, and so share its values."""

    def __init__(self, tracer: Tracer, values: dict[int, Value]) -> None:
        self.tracer = tracer
        self.values = values  # of fixtures, by their node's id
        self.after: dict[tuple[int, ...], _State] = {}


class Runner:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.fixtures = Fixtures(project)
        self._starts: dict[Class | None, _State] = {}
        self._hooks: dict[Class | None, tuple[list[Hook], list[Hook]]] = {}
        self._automatic: dict[tuple[Class, ...], list[str]] = {}

    def trace(self, case: Case) -> Trace:
        function = case.function
        module = function.scope.module
        cls = case.classes[-1] if case.classes else None
        frame = Frame("body", function.name, module.source, function.node)
        run = _Run(self, case, Context(frame))
        before, after = self._hooks_of(cls)
        t = run.set_up(self._start(cls), before)
        unknown = run.body(t, frame)
        for hook in after:
            _call(t, hook.function, hook.kind, hook.sharing, {})
        for teardown in reversed(t.exits):
            t.trace.extend(teardown)
        if not t.trace.assertions:
            t.context = Context(frame)
            for value in unknown:
                t.call(value.at, value.name, None, (), NO_KEYWORDS, "unresolved", "unknown")
        return t.trace

    def automatic(self, classes: tuple[Class, ...]) -> list[str]:
        if classes not in self._automatic:
            registry = self.fixtures.visible_in(classes)
            names = [name for name, found in registry.items() if any(one.autouse for one in found)]
            self._automatic[classes] = [*self.project.config.usefixtures, *names]
        return self._automatic[classes]

    def _start(self, cls: Class | None) -> _State:
        if cls not in self._starts:
            module = self.project.module
            t = Tracer(module.context, module.scope)
            if cls is not None:
                t.test_class = cls
                context = Context(Frame("before", "self", cls.frame.source, cls.node))
                t.attributes[""] = TestSelf("unknown", "unknown", cls.node, context, "self")
            self._starts[cls] = _State(t, {})
        return self._starts[cls]

    def _hooks_of(self, cls: Class | None) -> tuple[list[Hook], list[Hook]]:
        if cls not in self._hooks:
            find = self.project.module.lookup
            levels = [(find, _MODULE_HOOKS, "group")]
            if cls is None:
                levels.append((find, _FUNCTION_HOOKS, "test"))
            else:
                levels += [(cls.member, _CLASS_HOOKS, "group"), (cls.member, _METHOD_HOOKS, "test")]
            before, after = (
                [
                    Hook(function, kind, sharing)
                    for look, names, sharing in (levels if kind == "before" else levels[::-1])
                    for name in names[kind == "after"]
                    if isinstance(function := look(name), Function)
                    if not function.is_decorated("fixture")
                ]
                for kind in ("before", "after")
            )
            self._hooks[cls] = before, after
        return self._hooks[cls]


class _Run:
    def __init__(self, runner: Runner, case: Case, context: Context) -> None:
        self.runner = runner
        self.case = case
        self.context = context
        self.registry: Registry = runner.fixtures.visible_in(case.classes)
        self.tables = {name: table for table in case.tables for name in table.names}
        self.indirect = {name for table in case.tables for name in table.indirect}
        self.parameters: dict[str, Value] = {}
        self.values: dict[int, Value] = {}
        self.patches = [mark for mark in case.marks if _is_patch(mark)]
        wanted = [one for one in case.function.parameters if not one.stars]
        if case.classes and not case.function.is_decorated("staticmethod"):
            wanted = wanted[1:]
        self.wanted = wanted

    def set_up(self, state: _State, hooks: list[Hook]) -> Tracer:
        names = self.runner.automatic(self.case.classes)[:]
        for mark in self.case.marks:
            names += mark.strings() if mark.name == "usefixtures" else ()
        if self.case.takes_fixtures:
            injected = sum(map(_injects, self.patches))
            names += [one.name for one in self.wanted[injected:] if one.default is None]
        fixtures: list[FixtureDefinition] = []
        for name in names:
            self._require(name, None, fixtures, [])
        steps: list[Hook | FixtureDefinition] = [*fixtures, *hooks]
        if len(steps) > 1:
            automatic = sum(1 for one in fixtures if one.autouse)
            steps = [*fixtures[:automatic], *hooks, *fixtures[automatic:]] if hooks else steps
            steps.sort(key=lambda one: _width(one) if hooks else 0)
        for step in steps:
            state = self._advance(state, step)
        self.values = state.values
        return Tracer(self.context, state.tracer.scope, state.tracer)

    def _find(self, name: str, asker: FixtureDefinition | None) -> FixtureDefinition | None:
        if name in self.tables and name not in self.indirect:
            return None
        found = self.registry.get(name, [])
        if asker is not None and asker.name == name and asker in found:  # the one it overrides
            found = found[: found.index(asker)]
        return found[-1] if found else None

    def _require(
        self,
        name: str,
        asker: FixtureDefinition | None,
        order: list[FixtureDefinition],
        path: list[FixtureDefinition],
    ) -> None:
        fixture = self._find(name, asker)
        if fixture is None or fixture in order or fixture in path or len(path) > MAX_HELPER_DEPTH:
            return
        for needed in _needs(fixture):
            self._require(needed, fixture, order, [*path, fixture])
        # Wider fixtures come first, and depend on none that is narrower.
        order.insert(sum(1 for one in order if one.width <= fixture.width), fixture)

    def _advance(self, state: _State, step: Hook | FixtureDefinition) -> _State:
        key = [step.function.node.id]
        if isinstance(step, FixtureDefinition):
            # With a parameter of the test in it, the state is that test's alone.
            tables = [self.tables.get(name) for name in (step.name, *_needs(step))]
            key += [id(self.context) for table in tables if table is not None][:1]
        following = state.after.get(tuple(key))
        if following is None:
            t = Tracer(state.tracer.context, state.tracer.scope, state.tracer)
            self.values = state.values.copy()
            if isinstance(step, Hook):
                _call(t, step.function, step.kind, step.sharing, {})
            else:
                self.values[key[0]] = self._run_fixture(t, step)
            following = _State(t, self.values)
            if len(key) == 1:
                state.after[tuple(key)] = following
        return following

    def _run_fixture(self, t: Tracer, fixture: FixtureDefinition) -> Value:
        function = fixture.function
        module = function.scope.module
        context = Context(Frame("fixture", fixture.name, module.source, function.node))
        nodes = {one.name: one.node for one in function.parameters}
        given = {name: self._value(name, nodes[name], context, fixture) for name in _needs(fixture)}
        table = self.tables.get(fixture.name)
        if table is None and (listed := fixture.mark.argument(None, "params")) is not None:
            table = Table(fixture.mark, [fixture.name], listed, False)
        t.parameter = Parameter(table, fixture.name, function.node, context) if table else None
        return _call(t, function, "fixture", fixture.sharing, given, fixture)

    def _value(
        self, name: str, at: Node, context: Context, asker: FixtureDefinition | None = None
    ) -> Value:
        fixture = self._find(name, asker)
        if fixture is not None and fixture.function.node.id in self.values:
            return self.values[fixture.function.node.id]
        if name in self.tables:
            if name not in self.parameters:
                self.parameters[name] = Parameter(self.tables[name], name, at, context)
            return self.parameters[name]
        value = Fixture("unknown", "unknown", at, context, name)
        vocabulary = self.runner.project.vocabulary
        value.callee = "framework" if name in vocabulary["python-fixtures"] else "unresolved"
        if name in vocabulary["python-driver-fixtures"]:
            value.callee, value.origin = "production", "production"
        return value

    def body(self, t: Tracer, frame: Frame) -> list[Value]:
        """Runs the test itself. Returns the fixtures and decorators that may assert unseen."""
        case, function = self.case, self.case.function
        t.enter(frame)
        context = t.context
        t.switch(Scope(function.scope.module, function.node, function.scope, function))
        if len(self.wanted) < sum(1 for one in function.parameters if not one.stars):
            assert t.test_class is not None
            method = t.scope.function = bound(function, t.attributes[""], t.test_class)
            t.scope.names[function.parameters[0].name] = method.bound or t.attributes[""]
        mocks = self._start_patches(t)
        unknown = self._apply_marks(t)
        is_generated = any(mark.name in ("given", "expand", "data") for mark in case.marks)
        for one in function.parameters:
            if one.stars:
                t.scope.names[one.name] = t.unknown(one.node, one.name)
        for index, (name, node, default, _, _) in enumerate(self.wanted):
            if index < len(mocks):
                store(t, node, name, mocks[index], "fixture")
            elif name in self.tables and name not in self.indirect:
                store(t, node, name, self._value(name, node, context), "parameter")
            elif default is not None:
                t.scope.names[name] = t.unknown(node, name)
            elif case.takes_fixtures and not (is_generated and name not in self.registry):
                store(t, node, name, value := self._value(name, node, context), "fixture")
                if isinstance(value, Fixture) and value.callee == "unresolved":
                    unknown.append(value)
            else:
                t.scope.names[name] = t.unknown(node, name)
        run_body(t, function, None)
        t.ended, t.context = None, context
        for fake in t.fakes[:]:
            call_back_methods(t, fake.cls, fake)
        if b"route(" in function.code or b".get(" in function.code:
            kill_unrequested_routes(t, function.node)
        return unknown

    def _start_patches(self, t: Tracer) -> list[Value]:
        mocks = []
        for mark in self.patches:
            context, scope = t.context, t.switch(mark.scope)
            if mark.module.source is not context.frame.source:
                t.context = Context(Frame("before", mark.name, mark.module.source, mark.node))
            patcher = t.evaluate(mark.node)
            mock = start(t, patcher) if isinstance(patcher, Patcher) else t.unknown(mark.node)
            mocks += [mock] if _injects(mark) else []
            t.context = context
            t.switch(scope)
        return mocks

    def _apply_marks(self, t: Tracer) -> list[Value]:
        unknown = []
        for mark in self.case.marks:
            at = mark.node if mark.module is t.scope.module else self.case.function.node
            if mark.name == "filterwarnings":
                if any(one.startswith("error") for one in mark.strings()):
                    warn_as_error(t, at, mark.name)
            elif mark.name == "raises" or mark.name in t.asserting:
                t.assertion(at, "other", mark.name, None)
            elif _may_assert(mark):
                unknown.append(t.unknown(at, mark.name))
        return unknown


def _width(step: Hook | FixtureDefinition) -> int:
    if isinstance(step, Hook):
        return FUNCTION_WIDTH if step.sharing == "test" else FUNCTION_WIDTH - 1
    return step.width


def _needs(fixture: FixtureDefinition) -> list[str]:
    function = fixture.function
    names = [one.name for one in function.parameters if not one.stars and one.default is None]
    return names[1:] if function.owner and not function.is_decorated("staticmethod") else names


def _is_patch(mark: Mark) -> bool:
    return "mock.patch" in mark.full_name and mark.node.type == "call"


def _injects(mark: Mark) -> bool:
    if mark.name in ("dict", "multiple"):
        return False
    return mark.argument(1 if mark.name == "patch" else 2, "new") is None


def _may_assert(mark: Mark) -> bool:
    maker = mark.maker
    if isinstance(maker, Function):
        return MAY_ASSERT.search(maker.code) is not None
    if isinstance(maker, Reference | Call) and maker.callee in ("framework", "builtin"):
        return False
    return not any(word in mark.name.lower() for word in ("skip", "settings", "require", "tag"))


def _call(
    t: Tracer,
    function: Function,
    kind: FrameKind,
    sharing: Sharing,
    given: dict[str, Value],
    fixture: FixtureDefinition | None = None,
) -> Value:
    """Runs a hook or a fixture. What follows a `yield` is kept for the end of the test."""
    module = function.scope.module
    name, everywhere = (fixture.name, fixture.everywhere) if fixture else (function.name, False)
    frame = Frame(kind, name, module.source, function.node, None, None, sharing, everywhere)
    t.context = Context(frame)
    t.enter(frame)
    if not is_readable(function):
        return t.call(function.node, name, None, (), NO_KEYWORDS, "unresolved", "unknown")
    if function.owner is not None and t.test_class is not None:
        is_of_class = sharing != "test" and fixture is None
        function = function.bind(t.test_class if is_of_class else t.attributes[""])
    t.switch(Scope(module, function.node, function.scope, function))
    for index, one in enumerate(function.parameters):
        own = function.bound if index == 0 else None
        t.scope.names[one.name] = given.get(one.name) or own or t.unknown(one.node, one.name)
    yielded: list[tuple[Value, Tracer]] = []

    def on_yield(value: Value) -> None:
        if not yielded:
            yielded.append((value, Tracer(t.context, t.scope, t)))
            t.trace, t.first_order = Trace(), MAX_STEPS_PER_TEST * (1000 - len(t.exits))
            for held in t.scope.names.values():
                if held.form == "double" or is_mutable(held):
                    t.change(held)

    result = run_body(t, function, on_yield)
    t.ended = None
    if yielded:
        result, paused = yielded[0]
        t.exits.append(t.trace)
        t.trace, t.first_order = paused.trace, 0
        t.stubs, t.changes, t.attributes = paused.stubs, paused.changes, paused.attributes
    return result
