"""The interpreter, with what Python's handlers need of it."""

from collections.abc import Callable

from tree_sitter import Node

from speclint.interpret.interpreter import Dialect, Interpreter
from speclint.interpret.state import Snapshot
from speclint.languages.python.scopes import Namespace, TestSelf
from speclint.model.context import Context
from speclint.model.source import Extent
from speclint.model.values import Value

Evaluator = Callable[["PythonTracer", Node], Value]
Executor = Callable[["PythonTracer", Node], None]


class PythonTracer(Interpreter):
    env: Namespace
    rest_type = "tuple"
    # A helper says nothing new after this many calls, and helpers that call helpers would multiply.
    most_calls_followed = 24

    def __init__(
        self,
        dialect: Dialect["PythonTracer"],
        context: Context,
        scope: Namespace,
        start: Snapshot | None = None,
        test_self: TestSelf | None = None,
    ) -> None:
        super().__init__(dialect, context, scope, start)
        self.test_self = test_self
        self.test_class = test_self.cls if test_self else None
        self.asserting = self.words("python-assertions")
        self.has_routes = False
        self.parameter: Value | None = None  # `request.param`

    @property
    def data(self) -> bytes:
        return self.env.source.data

    def code(self, node: Extent) -> bytes:
        return self.data[node.start_byte : node.end_byte]

    def words(self, key: str) -> frozenset[str]:
        return self.env.module.project.vocabulary[key]
