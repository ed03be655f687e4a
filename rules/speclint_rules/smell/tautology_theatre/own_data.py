"""A test that checks only its own data, or logic that was copied into it."""

from speclint import Assertion, Call, Fail, ProductionCode, Related, Test, Unsure, Value

from .provenance import Provenance, production_calls

_QUESTION = "No production code has a part in this check. Which bug gets through?"


def own_data(
    test: Test, check: Assertion, made: Provenance, is_hollow: bool
) -> Fail | Unsure | None:
    calls = production_calls(test)
    is_set_up_elsewhere = any(not part.in_body for part in made.parts)
    ran = [call for call in calls if call.in_body or is_set_up_elsewhere]
    is_exact = all(map(_is_fixed, made.parts))
    if ran and (made.is_mutable or not is_exact):
        return None  # the code may have changed the values, or the world that they are read from
    if any(part.frame.source is not test.span.source for part in made.parts):
        return None  # it tests the suite's support code
    project = test.file.facts(ProductionCode)
    if any(isinstance(part, Call) and project.members(part.name) for part in made.parts):
        return None  # the project extends a built-in class
    origin = made.parts[0].span
    related = [] if check.span.contains(origin) else [Related(origin.first_line(), "made here")]
    message = "This check involves only values that the test made up"
    help = "Assert on what production code returns or does"
    fault = Fail(check.span.first_line(), message, help, related=related, kind="own-data")
    is_in_view = test.span.contains(check.span) and all(_is_own(test, part) for part in made.parts)
    is_proven = is_hollow and is_exact and is_in_view and not ran
    return fault if is_proven else Unsure(_QUESTION, fault, fault.kind)


def _is_fixed(value: Value) -> bool:
    """Returns whether it is the same on every run, given what it is made from."""
    return value.form != "constant" or bool(value.args)


def _is_own(test: Test, part: Value) -> bool:
    """Returns False for what a fixture, a hook or an includer gives: a test may be about that."""
    return test.span.contains(part.span) or (part.frame.kind == "let" and not test.included_at)
