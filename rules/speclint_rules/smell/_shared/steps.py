"""What several smells ask about a test's steps and values."""

from collections.abc import Iterable, Iterator

from speclint import (
    AnyStep,
    Assertion,
    Binding,
    Call,
    DeadCheck,
    Double,
    Request,
    Test,
    Value,
    settled,
)

# A rule about weak checks yields to these, which find tests that have no working check.
CANNOT_FAIL = ("rotten-green", "tautology-theatre", "conditional-logic")


def own_checks(test: Test) -> list[Assertion]:
    """Returns its assertions, without those of suite-wide hooks."""
    return [check for check in test.assertions if not check.context.frame.root.everywhere]


def own_calls(test: Test) -> list[Call]:
    """Returns its calls, without those of suite-wide hooks."""
    return [call for call in test.calls if not call.context.frame.root.everywhere]


def has_own_base(test: Test) -> bool:
    """Returns whether its class inherits from anything but the runner's own classes."""
    return any(not base.from_framework for group in test.groups for base in group.bases)


def is_production_call(call: Call) -> bool:
    """Returns whether a call may run the code under test, other than in a suite-wide hook."""
    is_unread = call.callee in ("production", "unresolved") or call.origin == "response"
    return is_unread and not call.frame.root.everywhere


def operands(step: AnyStep) -> list[Value]:
    """Returns the values that a step uses directly."""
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
    """Yields every value that the steps use, and all that those are made from, each once."""
    seen: set[Value] = set()
    for step in steps:
        for value in reversed(operands(step)):
            yield from value.parts(seen)


def inputs_of(call: Value) -> list[Value]:
    """Returns a call's positional and keyword arguments."""
    return [*call.args, *call.keywords.values()]


def plain(value: Value) -> Value:
    """Returns the value behind a block's result, a known constant, or a possible mutation."""
    while True:
        value = settled(value)
        if value.form == "changed" and value.receiver is not None:
            value = value.receiver
        elif value.form == "function" and value.args:
            value = value.args[0]
        else:
            return value


def label(value: Value) -> str:
    """Returns the last name in an expression: `total` in `cart.total` and in `cart["total"]`."""
    if value.name == "[]" and value.args and (key := value.args[0].string):
        return key
    return value.name if value.form in ("call", "attribute", "constant") else ""


def short_name(value: Value) -> str:
    """Returns a constant's name without its modules."""
    return value.name.rpartition(".")[2].rpartition("::")[2]


def is_literal(value: Value, *literals: object) -> bool:
    """Returns whether a value is one of the literals, and of its type: `1` is not `True`."""
    return value.form == "literal" and any(
        value.literal == literal and type(value.literal) is type(literal) for literal in literals
    )


def is_operator(value: Value, *names: str) -> bool:
    return value.form == "operator" and value.name in names


def rules_out_nil(check: Assertion) -> bool:
    """Returns whether a check says only that its value is not nil."""
    is_nil = any(is_literal(value, None) for value in check.expected)
    return is_nil and check.negated and check.kind in ("identity", "equality")


def string_of(value: Value) -> str | None:
    """Returns the content of a string or a pattern, with `…` for what is interpolated."""
    value = plain(value)
    if value.form == "template":
        return "".join(part.string or "…" for part in value.args)
    is_text = value.form == "pattern" or (value.form, value.name) == ("literal", "string")
    return value.literal if is_text and isinstance(value.literal, str) else None


def own_steps(test: Test) -> list[AnyStep]:
    """Returns its steps, without those of suite-wide hooks."""
    return [step for step in test.steps if not step.frame.root.everywhere]


def terms_in(steps: Iterable[AnyStep]) -> list[str]:
    """Returns the names, keywords and literals of all the values that the steps use."""
    return [term for value in values_in(steps) for term in terms_of(value)]


def terms_of(value: Value) -> list[str]:
    """Returns a value's name or its literal, and its keywords."""
    return [value.name if value.literal is None else str(value.literal), *value.keywords]
