"""Calls of the code under test's async functions, which a statement makes and throws away."""

from collections.abc import Iterator

from speclint import DeadCheck, Test


def dropped_async_calls(test: Test) -> Iterator[DeadCheck]:
    """Yields a dead step for each. Only a test that awaits, or has no check, is looked into."""
    if test.assertions and not any(call.use == "awaited" for call in test.calls):
        return  # to look a call up means reading production code
    replaced = {double.method for double in test.doubles}
    for call in test.calls:
        if call.use != "discarded" or call.callee != "production" or call.frame.kind != "body":
            continue
        if call.name in replaced or any(guard.kind != "loop" for guard in call.guards):
            continue
        if test.assertions and test.assertions[-1].order < call.order:
            continue  # no check depends on a clean-up
        definition = test.file.definition_of(call)
        if definition is not None and definition.form == "async function":
            yield DeadCheck(call.at, call.context, call.order, "never-awaited")
