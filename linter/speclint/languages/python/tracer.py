"""The interpreter, with what Python's handlers need of it."""

from collections.abc import Callable

from tree_sitter import Node

from speclint.interpret.interpreter import Dialect, Interpreter
from speclint.interpret.state import Snapshot
from speclint.languages.python.scopes import Class, Namespace, TestSelf
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import Value

Evaluator = Callable[["PythonTracer", Node], Value]
Executor = Callable[["PythonTracer", Node], None]


class PythonTracer(Interpreter):
    env: Namespace
    rest_type = "tuple"

    def __init__(
        self,
        dialect: Dialect["PythonTracer"],
        context: Context,
        scope: Namespace,
        start: Snapshot | None = None,
        test_self: TestSelf | None = None,
        test_class: Class | None = None,
    ) -> None:
        super().__init__(dialect, context, scope, start)
        self.test_self = test_self
        self._test_class = test_class
        self.asserting = self.words("python-assertions")
        self.has_routes = False
        self.parameter: Value | None = None  # `request.param`

    @property
    def test_class(self) -> Class | None:
        """The class that runs the test. No other class can share a trace that asks for it."""
        self.lookups[None] = self._test_class
        return self._test_class

    def class_member(self, name: str, after: Class | None = None) -> Value | None:
        """Returns a member of the test's class, and notes that the trace depends on it."""
        found = self.lookups[name, after] = meaning_in(self._test_class, (name, after))
        return found

    @property
    def data(self) -> bytes:
        return self.env.source.data

    def code(self, node: Extent) -> bytes:
        return self.data[node.start_byte : node.end_byte]

    def words(self, key: str) -> frozenset[str]:
        return self.env.module.project.vocabulary[key]


def meaning_in(cls: Class | None, lookup: tuple[str, Class | None] | None) -> Value | None:
    """Returns what one of a tracer's `lookups` gives in a class."""
    return cls.member(*lookup) if cls and lookup else cls
