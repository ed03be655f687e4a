"""How a command gets more from a file than its findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar, cast, get_type_hints

from speclint.model.document import Document
from speclint.model.results import FileResult, Question
from speclint.model.rule import Rule
from speclint.model.tests import Test
from speclint.model.verdicts import Unsure, Verdict

T = TypeVar("T")
# A module-level function that runs in the worker. It is given the tests that the verdict concerns.
QuestionBuilder = Callable[[Rule, Unsure, Document, Sequence[Test]], Question]


class Ruling(NamedTuple):
    rule: Rule
    verdict: Verdict
    tests: Sequence[Test] = ()  # those that it counts for or against


class CheckedFile(NamedTuple):
    document: Document
    rules: Sequence[Rule]  # those that ran
    rulings: Sequence[Ruling]  # near misses included


@dataclass(frozen=True)
class DataCollector(Generic[T]):
    """A module-level function that runs in the worker, while a file's model is in memory.

    What it returns is cached, and read back by its annotation: built-in values and named tuples.
    """

    collect: Callable[[CheckedFile], T | None]

    @property
    def type(self) -> Any:
        function = self.collect.func if isinstance(self.collect, partial) else self.collect
        return get_type_hints(function)["return"]

    def of(self, result: FileResult) -> T | None:
        """Returns what this collector gathered from a file, or None if the file was not read."""
        return cast(T | None, result.collected)
