"""Results that a test names and never compares."""

from collections.abc import Iterator
from itertools import permutations

from speclint import (
    Binding,
    Call,
    Fail,
    Related,
    Test,
    TestFile,
    Unsure,
    Verdict,
    has_role,
    memoised,
)
from speclint_rules.smell._shared.steps import plain, values_in

_COMPARE_IT = "Compare it with the value that you expect"


def unread_result(test: Test) -> Verdict | None:
    """Returns the verdict on a test with checks, if one more seems to be missing."""
    unread = unread_bindings(test)
    if pair := uncompared_pair(test, unread):
        result, expected = pair
        message = f"`{result.name}` is never compared with `{expected.name}`"
        related = [Related(expected.span.first_line(), "never read")]
        span = result.span.first_line()
        return Fail(span, message, _COMPARE_IT, related=related, kind="unread-result")
    last = unread[-1] if unread else None
    if last and is_result(last) and _repeats_a_checked_call(test, last):
        message = f"The last value of `{last.name}` is never checked"
        fault = Fail(last.span.first_line(), message, _COMPARE_IT, kind="unread-result")
        question = f"{message}, though an earlier one is. Which bug gets through?"
        return Unsure(question, fault, subject="unread-result")
    return None


def unread_bindings(test: Test) -> list[Binding]:
    """Returns the body's variables and parameters whose value nothing uses."""
    unread = [
        binding
        for binding in test.bindings
        if binding.frame.kind == "body"
        and binding.scope in ("local", "parameter")
        and not binding.name.startswith("_")  # every language's mark for "unused"
        and not binding.read
    ]
    # To fill a value is not to read its variable, but it is a use.
    receivers = {link for call in test.calls if unread for link in list(call.chain())[1:]}
    return [binding for binding in unread if binding.value not in receivers]


def is_result(binding: Binding) -> bool:
    """Returns whether a variable holds what the code under test gave, and not a new object."""
    value = binding.value
    is_given = value.in_body and value.origin in ("production", "response")
    return binding.scope == "local" and is_given and not has_role(value, "constructor")


def uncompared_pair(test: Test, unread: list[Binding]) -> tuple[Binding, Binding] | None:
    """Returns an unread result, and an unread value that is shown to be its expected one."""
    for result, expected in permutations(unread[-4:], 2):
        first, last = sorted((result.order, expected.order))
        if not is_result(result) or any(first < check.order < last for check in test.assertions):
            continue
        value = expected.value
        if not any(first < statement.start <= last for statement in test.statements):
            continue  # they are two parts of one result
        if value.name == result.value.name:
            continue  # they are two results of one call
        is_written_out = value.form in ("list", "mapping") and value.origin == "literal"
        stands_alone = is_written_out and value.args and len(unread) == 2 and not test.assertions
        if stands_alone or frozenset((result.name, expected.name)) in _compared_names(test.file):
            return result, expected
    return None


@memoised
def _compared_names(file: TestFile) -> set[frozenset[str]]:
    """Returns the pairs of variables that some check in the file compares."""
    return {pair for test in file.tests if test.state == "runs" for pair in _compared_in(test)}


def _compared_in(test: Test) -> Iterator[frozenset[str]]:
    names = {plain(binding.value): binding.name for binding in test.bindings[::-1]}
    for check in test.assertions:
        if check.actual and check.expected and not check.negated:
            sides = (check.actual, check.expected[0])
            yield frozenset(names.get(plain(side), "") for side in sides)


def _repeats_a_checked_call(test: Test, last: Binding) -> bool:
    """Returns whether the test ends by making again a call whose earlier result it checked."""
    call = last.value
    if not isinstance(call, Call) or any(
        c.in_body and c.order >= call.order for c in test.assertions
    ):
        return False
    checked = set(values_in(test.assertions))
    return any(
        binding.name == last.name and binding.value.name == call.name and binding.value in checked
        for binding in test.bindings
    )
