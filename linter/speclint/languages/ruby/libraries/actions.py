"""The block that an assertion wraps, and the errors that end it."""

from collections.abc import Sequence

from speclint.languages.ruby.routines import Closure
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.context import Catch, Failure, Guard
from speclint.model.values import Value

# A failed expectation is no StandardError, so a plain `rescue` lets it through.
_FAILURES = frozenset(
    """Exception ExpectationNotMetError MultipleExpectationsNotMetError Assertion
    MockExpectationError ExpectationError AssertionFailedError""".split()
)


def failures_caught(names: Sequence[str]) -> frozenset[Failure]:
    """Returns the failures of checks that these error classes cover."""
    return frozenset(() if _FAILURES.isdisjoint(names) else ("assertion",))


def run_action(t: RubyTracer, block: Closure, raises: bool, errors: Sequence[Value] = ()) -> Value:
    guard = Guard("action", block.file.source, block.node)
    if raises:
        caught = tuple(cls.name.rpartition("::")[2] for cls in errors if cls.form == "constant")
        guard = Catch("raises", block.frame, block.node, caught, failures_caught(caught))
    return t.run_block(block, (), guard)
