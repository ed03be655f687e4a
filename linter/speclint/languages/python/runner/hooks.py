"""What runs before a test's body and after it: fixtures and the hooks of xUnit style."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from speclint.interpret.escape import escape_data
from speclint.interpret.functions import run_routine
from speclint.interpret.running import Snapshots, enter_root
from speclint.interpret.state import Snapshot, State
from speclint.languages.python.dialect import PYTHON
from speclint.languages.python.modules import Module
from speclint.languages.python.runner.fixtures import (
    CLASS_WIDTH,
    FUNCTION_WIDTH,
    FixtureDefinition,
    Registry,
)
from speclint.languages.python.runner.parameters import ParameterValue, Table
from speclint.languages.python.scopes import Class, Fixture, Function, TestSelf
from speclint.languages.python.tracer import PythonTracer, meaning_in
from speclint.model.context import Context, Frame, FrameKind, Sharing
from speclint.model.limits import MAX_HELPER_DEPTH
from speclint.model.values import NO_KEYWORDS, Value

_MODULE_HOOKS = "setUpModule setup_module", "tearDownModule teardown_module"
_CLASS_HOOKS = "setUpClass setUpTestData setup_class", "tearDownClass teardown_class"
_FUNCTION_HOOKS = "setup_function", "teardown_function"
_METHOD_HOOKS = (
    "setup_method setup setUp asyncSetUp",
    "asyncTearDown tearDown teardown_method teardown",
)


class Hook(NamedTuple):
    function: Function
    kind: FrameKind
    sharing: Sharing

    @property
    def width(self) -> int:
        return FUNCTION_WIDTH if self.sharing == "test" else CLASS_WIDTH


class SharedSetup:
    """What the classes of one file share, so that they trace common setup and tests only once."""

    def __init__(self) -> None:
        self.start = Snapshot()
        self.snapshots = Snapshots()
        self._selves: dict[Class, TestSelf] = {}

    def self_of(self, cls: Class) -> TestSelf:
        """Returns the value of `self`, which is one for all the classes that have a common base."""
        base = cls.lineage[-1]
        if base not in self._selves:
            context = Context(Frame("before", "self", base.frame.source, base.node))
            self._selves[base] = TestSelf("unknown", "unknown", base.node, context, "self")
        return self._selves[base]


class HookSet:
    """What all the tests of one class, or of no class, have around them."""

    def __init__(
        self, module: Module, cls: Class | None, registry: Registry, shared: SharedSetup
    ) -> None:
        self.cls = cls
        self.registry = registry
        self.shared = shared
        self.before: list[Hook] = []
        self.after: list[Hook] = []
        self._add_hooks(module.lookup, _MODULE_HOOKS, "group")
        self.module = module
        self.test_self: TestSelf | None = None
        if cls is None:
            self._add_hooks(module.lookup, _FUNCTION_HOOKS, "test")
        else:
            self._add_hooks(cls.member, _CLASS_HOOKS, "group")
            self._add_hooks(cls.member, _METHOD_HOOKS, "test")
            if not cls.outside_bases:  # only `unittest.TestCase` calls it
                self.after = [hook for hook in self.after if hook.function.name != "tearDown"]
            self.test_self = shared.self_of(cls)
        self.reached: dict[tuple[str, ...], Snapshot] = {}  # by the fixtures that were asked for

    def tracer(self, start: Snapshot) -> PythonTracer:
        module = self.module
        return PythonTracer(PYTHON, module.context, module.scope, start, self.test_self, self.cls)

    def after_stage(self, start: Snapshot, stage: object, run: Callable[[], Snapshot]) -> Snapshot:
        """Returns a stage's result, from another class if the names that it uses mean the same."""
        return self.shared.snapshots.after(start, stage, run, partial(meaning_in, self.cls))

    def _add_hooks(
        self, find: Callable[[str], Value | None], names: tuple[str, str], sharing: Sharing
    ) -> None:
        before, after = (
            [found for found in map(find, listed.split()) if isinstance(found, Function)]
            for listed in names
        )
        self.before += [
            Hook(function, "before", sharing) for function in before if _is_hook(function)
        ]
        self.after[:0] = [
            Hook(function, "after", sharing) for function in after if _is_hook(function)
        ]


def _is_hook(function: Function) -> bool:
    return not function.is_decorated("fixture")


class SetUp:
    """The fixtures and parameters of one test."""

    def __init__(self, around: HookSet, tables: Sequence[Table]) -> None:
        self.around = around
        self.tables = {name: table for table in tables for name in table.names}
        self.direct = {
            name for table in tables for name in table.names if name not in table.indirect
        }
        self._parameters: dict[str, Value] = {}
        self._values: Mapping[Hashable, Value] = {}

    def run(self, wanted: Sequence[str]) -> Snapshot:
        """Runs all that comes before the body."""
        around = self.around
        key = tuple([name for name in wanted if name in around.registry.by_name])
        is_common = around.registry.by_name.keys().isdisjoint(self.tables)
        snapshot = around.reached.get(key) if is_common else None
        if snapshot is None:
            snapshot = around.shared.start
            for step in self._steps(key):
                snapshot = self._advance(snapshot, step)
            if is_common and not self._parameters:
                around.reached[key] = snapshot
        self._values = snapshot.state.memo
        return snapshot

    def value(
        self, name: str, at: Node, context: Context, asker: FixtureDefinition | None = None
    ) -> Value:
        fixture = self._find(name, asker)
        if fixture is not None and fixture.function.node.id in self._values:
            return self._values[fixture.function.node.id]
        if name in self.tables:
            if name not in self._parameters:
                self._parameters[name] = ParameterValue(self.tables[name], name, at, context)
            return self._parameters[name]
        value = Fixture("unknown", "unknown", at, context, name)
        words = self.around.module.project.vocabulary
        value.callee = "framework" if name in words["python-fixtures"] else "unresolved"
        if name in words["python-driver-fixtures"]:
            value.callee, value.origin = "production", "production"
        return value

    def _steps(self, wanted: Sequence[str]) -> list[Hook | FixtureDefinition]:
        order: list[FixtureDefinition] = []
        for name in self.around.registry.automatic:
            self._require(name, None, order, [])
        automatic = len(order)
        for name in wanted:
            self._require(name, None, order, [])
        steps: list[Hook | FixtureDefinition]
        steps = [*order[:automatic], *self.around.before, *order[automatic:]]
        # Wider fixtures come first, and depend on none that is narrower.
        return sorted(steps, key=lambda step: step.width)

    def _find(self, name: str, asker: FixtureDefinition | None) -> FixtureDefinition | None:
        found = None if name in self.direct else self.around.registry.find(name)
        if found and asker is not None and asker in found:  # it wants the one that it overrides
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
        for needed in fixture.needs:
            self._require(needed, fixture, order, [*path, fixture])
        order.append(fixture)

    def _advance(self, start: Snapshot, step: Hook | FixtureDefinition) -> Snapshot:
        key = step.function.node.id

        def run() -> Snapshot:
            t = self.around.tracer(start)
            self._values = start.state.memo
            if isinstance(step, Hook):
                run_hook(t, step)
            else:
                value = self._run_fixture(t, step)
                t.state.memo[key] = value
            return t.snapshot()

        # With a parameter of the test in it, the snapshot is that test's alone.
        names = () if isinstance(step, Hook) else (step.name, *step.needs)
        if not self.tables.keys().isdisjoint(names):
            return run()
        # Each class runs its class-level setup anew, and a method has that class's `self`.
        is_of_module = isinstance(step, Hook) and step.function.owner is None
        runner = self.around.cls if step.width == CLASS_WIDTH and not is_of_module else None
        owner = self.around.test_self if step.function.owner else None
        return self.around.after_stage(start, (key, runner, owner), run)

    def _run_fixture(self, t: PythonTracer, fixture: FixtureDefinition) -> Value:
        function, name = fixture.function, fixture.name
        source, sharing = function.env.module.source, fixture.sharing
        frame = Frame(
            "fixture", name, source, function.node, None, None, sharing, fixture.everywhere
        )
        context = Context(frame)
        given = {
            parameter.name: self.value(parameter.name, parameter.node, context, fixture)
            for parameter in function.parameters
            if parameter.name in fixture.needs
        }
        table = self.tables.get(name)
        if table is None and (listed := fixture.mark.argument(None, "params")) is not None:
            table = Table(fixture.mark, [name], listed, False)
        t.parameter = ParameterValue(table, name, function.node, context) if table else None
        if function.owner and t.test_self and not function.is_decorated("staticmethod"):
            is_of_class = function.is_decorated("classmethod")
            function = function.bind(function.owner if is_of_class else t.test_self)
        return _run(t, frame, function, given)


def run_hook(t: PythonTracer, hook: Hook) -> None:
    function, kind, sharing = hook
    source = function.env.module.source
    if function.owner and (receiver := t.test_self if sharing == "test" else t.test_class):
        function = function.bind(receiver)
    _run(t, Frame(kind, function.name, source, function.node, sharing=sharing), function, {})


def _run(t: PythonTracer, frame: Frame, function: Function, given: Mapping[str, Value]) -> Value:
    """Runs a hook or a fixture. What follows a `yield` is kept for the end of the test."""
    enter_root(t, frame)
    if not function.is_readable:
        return t.call(function.node, frame.name, None, (), NO_KEYWORDS, "unresolved", "unknown")
    scope, setup = function.new_environment(), t.trace
    scope.variables |= given
    yielded: list[tuple[Value, State]] = []

    def on_yield(value: Value) -> None:
        if not yielded:
            yielded.append((value, t.state.copy()))
            t.begin_teardown(runs_first=True)
            escape_data(t, scope.variables.values())

    scope.on_yield = on_yield
    result = run_routine(t, function, None, env=scope)
    if yielded:
        result, paused = yielded[0]
        paused.followed, t.state, t.trace = t.state.followed, paused, setup
    return result
