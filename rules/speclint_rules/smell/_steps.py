"""Questions about a test's steps that several smells ask."""

import re
from collections.abc import Iterable, Iterator

from speclint import (
    AnyStep,
    Assertion,
    Binding,
    Call,
    DeadCheck,
    Double,
    Request,
    Span,
    Test,
    Value,
    settled,
)

_DOCSTRING = rb"(?s)\s*[rR]?(\"{3}|'{3}|[\"']).*?\1"
CANNOT_FAIL = ("rotten-green", "tautology-theatre", "conditional-logic")


def own_checks(test: Test) -> list[Assertion]:
    """Its assertions, without those that the whole suite runs."""
    return [check for check in test.assertions if not check.context.frame.root.everywhere]


def operands(step: AnyStep) -> list[Value]:
    found: tuple[Value | None, ...] = ()
    if isinstance(step, Call):
        found = (step,)
    elif isinstance(step, Assertion):
        found = (step.actual, *step.expected, *step.chain)
    elif isinstance(step, Binding | DeadCheck):
        found = (step.value,)
    elif isinstance(step, Double):
        found = (step.target, *step.returns, *step.chain)
    elif isinstance(step, Request):
        found = (step.call,)
    return [value for value in found if value is not None]


def values_in(steps: Iterable[AnyStep]) -> Iterator[Value]:
    """Every value that the steps use, and all that those are made from, each once."""
    seen: set[Value] = set()
    for step in steps:
        for value in reversed(operands(step)):
            yield from value.parts(seen)


def plain(value: Value) -> Value:
    """The value behind a block's result, a known constant, or code that may have changed it."""
    while True:
        value = settled(value)
        if value.form == "changed" and value.receiver is not None:
            value = value.receiver
        elif value.form == "function" and value.args:
            value = value.args[0]
        else:
            return value


def label(value: Value) -> str:
    """The last name in an expression: `total` in `cart.total` and in `cart["total"]`."""
    if value.name == "[]" and value.args and (key := value.args[0].string):
        return key
    return value.name if value.form in ("call", "attribute", "constant") else ""


def is_entered(test: Test, value: Value | None) -> bool:
    """Whether `with` names it. The name is then for whatever its `__enter__` returns."""
    spans = (binding.span for binding in test.bindings if binding.value is value)
    return any(span.source.data.endswith(b" as ", 0, span.start_byte) for span in spans)


def short_name(value: Value) -> str:
    """A constant's name without its modules."""
    return value.name.rpartition(".")[2].rpartition("::")[2]


def is_literal(value: Value, *literals: object) -> bool:
    return value.form == "literal" and any(
        value.literal == one and type(value.literal) is type(one) for one in literals
    )


def text_of(value: Value) -> str | None:
    """A string or a pattern as written, with `…` for what is interpolated."""
    value = plain(value)
    if value.form == "template":
        return "".join(part.string or "…" for part in value.args)
    is_text = value.form == "pattern" or (value.form, value.name) == ("literal", "string")
    return value.literal if is_text and isinstance(value.literal, str) else None


def body_of(test: Test) -> Span:
    """Its code, without a title or a docstring."""
    body = test.body or Span(test.span.source, 0, 0)
    if body.contains(test.header):
        return body._replace(start_byte=test.header.end_byte)
    found = re.match(_DOCSTRING, body.source.data[body[1] : body[2]]) if test.docstring else None
    return body._replace(start_byte=body.start_byte + found.end()) if found else body


def code_of(test: Test) -> str:
    """The text of its body, and of all that it reaches but the suite-wide hooks."""
    spans = [frame.span for frame in test.reaches if not frame.root.everywhere]
    return "\n".join(span.text for span in (*spans, body_of(test)))
