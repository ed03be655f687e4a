"""The production methods that a test calls. They are shown with a question, and are in no key."""

import re
from collections.abc import Iterator

from speclint.judge.slices import code_of, in_full
from speclint.model.production import ProductionCode
from speclint.model.source import Span
from speclint.model.tests import Test
from speclint.model.values import Call, Value
from speclint.model.verdicts import Related

_MOST_METHODS = 3
_MOST_LINES = 80  # of each
_RECEIVERS = ("self", "cls")


def methods_under_test(test: Test) -> list[Related]:
    """The definitions of the calls that the test checks, and then of its last calls."""
    spans: dict[Span, None] = {}
    for call in _calls_by_relevance(test):
        if span := _definition(test, call):
            spans[in_full(span)] = None
        if len(spans) == _MOST_METHODS:
            break
    return [_shown(span) for span in spans]


def named_arguments(test: Test) -> Iterator[tuple[str, Value]]:
    """Each positional argument of a production method, with the name of its parameter."""
    for call in test.calls:
        gives_text = any(part.string for argument in call.args for part in argument.parts())
        if call.callee == "production" and gives_text and (span := _definition(test, call)):
            yield from zip(_parameters(span), call.args, strict=False)


def _parameters(definition: Span) -> list[str]:
    listed = re.match(r"[^(\n]*\(((?:[^()]|\([^()]*\))*+)\)", code_of(definition))
    flat = re.sub(r"\([^()]*\)|\[[^\]]*\]", "", listed[1]) if listed else ""
    return [name for name in re.findall(r"(?:^|,)\s*(\w+)", flat) if name not in _RECEIVERS]


def _calls_by_relevance(test: Test) -> Iterator[Call]:
    checked = (check.actual for check in test.assertions if check.actual and check.in_body)
    values = [part for actual in checked for part in actual.parts()]
    values += [call for call in reversed(test.calls) if call.in_body]
    calls = (value for value in dict.fromkeys(values) if isinstance(value, Call))
    return (call for call in calls if call.callee == "production" and not call.stub)


def _definition(test: Test, call: Call) -> Span | None:
    """What the imports lead to, or else the one method of that name in the receiver's class."""
    if found := test.file.definition_of(call):
        return None if found.form == "class" else found.span
    classes = [value.name for value in call.chain() if value.form == "constant"]
    is_on_subject = call.receiver is None or call.receiver.receiver is None
    names = classes or [test.subject] * is_on_subject
    owners = {name.rpartition("::")[2] for name in names if name}
    members = test.file.facts(ProductionCode).members(call.name) if owners else ()
    matching = [member.definition for member in members if member.owner in owners]
    return matching[0] if len(matching) == 1 else None


def _shown(span: Span) -> Related:
    if span.end_line - span.line < _MOST_LINES:
        return Related(span, "production code")
    start = span.source.line_span(span.line, span.line + _MOST_LINES - 1)
    return Related(start, "production code, cut short")
