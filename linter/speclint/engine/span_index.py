"""Which test and which groups of a document a span lies in."""

from bisect import bisect_right
from functools import cached_property

from speclint.model.document import Document
from speclint.model.source import Span
from speclint.model.tests import Group, Test, TestFile


class SpanIndex:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tests = document.tests if isinstance(document, TestFile) else []
        self.running = [test for test in self.tests if test.state == "runs"]
        self.groups = document.groups if isinstance(document, TestFile) else []

    def test_at(self, span: Span) -> Test | None:
        if span.path != self.document.path:
            return next((test for test in self.tests if test.span.contains(span)), None)
        index = bisect_right(self._own_tests, span.start_byte, key=_start)
        test = self._own_tests[index - 1] if index else None
        return test if test and test.span.contains(span) else None

    def groups_at(self, span: Span) -> list[Group]:
        """Outermost first."""
        index = bisect_right(self._own_groups, span.start_byte, key=_start)
        chain = self._own_groups[index - 1].chain() if index else []
        return [group for group in chain if group.span.contains(span)]

    @cached_property
    def _own_tests(self) -> list[Test]:
        path = self.document.path
        own = [test for test in self.tests if test.span.path == path]
        # Of the copies of a shared example, a search finds the last: the one that is written here.
        return sorted(own, key=lambda test: (_start(test), not test.included_at))

    @cached_property
    def _own_groups(self) -> list[Group]:
        return sorted(
            (group for group in self.groups if group.span.path == self.document.path), key=_start
        )


def _start(part: Test | Group) -> int:
    return part.span.start_byte
