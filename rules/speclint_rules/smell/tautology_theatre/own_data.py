"""A test that checks only its own data, or logic that was copied into it."""

from speclint import (
    Assertion,
    Call,
    Double,
    Fail,
    ProductionCode,
    Related,
    Test,
    Unsure,
    Value,
    has_role,
)
from speclint_rules.smell._shared.steps import values_in

from .provenance import Provenance, is_closed, production_calls

_QUESTION = "No production code has a part in what this test checks. Which bug gets through?"
_COMPUTED = ("operator", "choice", "call", "comprehension", "changed", "element")


def own_data(test: Test, check: Assertion, made: Provenance) -> Fail | Unsure | None:
    is_set_up_elsewhere = any(not part.in_body for part in made.parts)
    ran = any(call.in_body or is_set_up_elsewhere for call in production_calls(test))
    if ran and (made.is_mutable or not all(map(is_closed, made.parts))):
        return None  # the code may have changed the values, or the world that they are read from
    if any(part.frame.source is not test.span.source for part in made.parts):
        return None  # it tests the suite's support code
    origin = made.parts[0].span
    related = [] if check.span.contains(origin) else [Related(origin.first_line(), "made here")]
    message = "This check involves only values that the test made up"
    help = "Assert on what production code returns or does"
    fault = Fail(check.span.first_line(), message, help, related=related, kind="own-data")
    is_in_view = test.span.contains(check.span) and all(_is_own(test, part) for part in made.parts)
    if (
        is_in_view
        and not ran
        and _stands_in_for_code(test, check, made)
        and _runs_only_itself(test)
    ):
        return fault
    return Unsure(_QUESTION, fault, fault.kind)


def _stands_in_for_code(test: Test, check: Assertion, made: Provenance) -> bool:
    """Returns False for `1 + 1 == 2`, and for a look into written data, which may illustrate."""
    given = [part for part in made.parts if not check.span.contains(part.span)]
    is_worked_out = any(part.form in _COMPUTED for part in given) or any(
        binding.guards and binding.in_body for binding in test.bindings
    )
    is_compared = check.kind in ("equality", "identity") and not has_role(check.actual, "size")
    return bool(given) and (is_worked_out or (is_compared and not check.negated))


def _is_own(test: Test, part: Value) -> bool:
    """Returns False for what a fixture, a hook or an includer gives: a test may be about that."""
    return test.span.contains(part.span) or (part.frame.kind == "let" and not test.included_at)


def _runs_only_itself(test: Test) -> bool:
    """Returns whether the body uses no library, and no built-in that the project may redefine."""
    steps = (step for step in test.steps if step.in_body and not isinstance(step, Double))
    values = [*values_in(steps)]
    values += [line.value for line in test.statements if line.value and line.in_body]
    used = [value for value in values if not _is_neutral(test, value)]
    return all(map(is_closed, used)) and not test.file.facts(ProductionCode).extends_built_ins()


def _is_neutral(test: Test, value: Value) -> bool:
    """Returns whether it only spells a check, or makes a record for the test to pass around."""
    if isinstance(value, Call) and value.callee == "framework":
        return value.origin == "record" or value not in test.calls
    return not value.in_body
