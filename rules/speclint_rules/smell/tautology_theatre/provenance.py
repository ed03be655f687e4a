"""Whether all that a check looks at was made by the test."""

from collections.abc import Iterable
from typing import NamedTuple

from speclint import Assertion, Call, Test, Value, has_role, memoised, same, settled, truth
from speclint_rules.smell._shared.steps import inputs_of, is_production_call

# Other kinds of matcher may run production code of their own on the value.
_COMPARES = frozenset(
    "equality identity truthiness presence type shape containment pattern ordering".split()
)
_IMMUTABLE_FORMS = ("literal", "pattern", "operator", "constant")


class Provenance(NamedTuple):
    """What a check is made from, when production code has no part in it."""

    parts: list[Value]
    stubbed_calls: list[Call]  # the test's own calls that a stub or a double answers

    @property
    def is_mutable(self) -> bool:
        """Whether code that is handed its values could change the outcome."""
        return any(
            part.form not in _IMMUTABLE_FORMS or part.name == "string" for part in self.parts
        )


def provenance_of(test: Test, check: Assertion) -> Provenance | None:
    """Returns None if the check depends on production code, or on code that was not read."""
    if check.actual is None:
        return None
    if check.actual.form == "literal" and check.message and _is_foreign(check.message):
        return None  # the real value stands in the message's place, which is another fault
    if check.kind == "change" or (check.kind == "raises" and not check.negated):
        return _of_action(test, check, check.actual) if _stub_calls(test) else None
    if check.kind == "interaction":
        return _of_interaction(test, check, check.actual)
    if check.kind not in _COMPARES or _would_fail(check, check.actual):
        return None
    return _of_values(check, check.actual)


def production_calls(test: Test, besides: Iterable[Value] = ()) -> list[Call]:
    """Returns the test's calls of production code, but for those that only make given values."""
    known: set[Value] = set()
    inputs = {part for value in besides for part in value.parts(known)}
    calls = filter(is_production_call, test.calls)
    return [call for call in calls if call not in inputs or call.use == "entered"]


def is_closed(value: Value) -> bool:
    """Returns whether a value is decided by its own parts, and by no library or unread code."""
    if isinstance(value, Call):
        return value.callee in ("builtin", "double") and value.origin != "production"
    if value.form in ("constant", "parameter"):
        return bool(value.args)
    return value.form not in ("unknown", "class")


def _of_values(check: Assertion, actual: Value) -> Provenance | None:
    if actual.origin in ("response", "file"):
        return None
    # An object that is only put in and taken out again may come from anywhere.
    expected = [item for value in check.expected for item in _items(value)]
    made = Provenance([], [])
    pending, seen = [actual], set[Value]()
    while pending:
        value = pending.pop()
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Call) and value.callee == "double":
            made.stubbed_calls.append(value)
            answers = value.stub.returns if value.stub else ()
            expected = [item for item in expected if not any(same(item, a) for a in answers)]
            pending += [answer for answer in answers if answer.origin == "literal"]
            if any(answer.origin == "unknown" for answer in answers):  # it may use its arguments
                pending += inputs_of(value)
            if value.stub is None and value.receiver is not None:
                pending.append(value.receiver)
        elif value is not actual and value in expected and value.origin == "record":
            expected = [item for item in expected if item is not value]
        elif _is_foreign(value):
            return None
        else:
            made.parts.append(value)
            pending += _operands(value)
    others = [part for item in expected for part in item.parts()] if check.kind != "type" else []
    return None if any(map(_is_foreign, others)) else made._replace(parts=made.parts + others)


def _items(value: Value) -> Iterable[Value]:
    return value.args if value.form == "list" else (value,)


def _operands(value: Value) -> list[Value]:
    if value.form == "double":
        return []
    block = value.block if isinstance(value, Call) else None
    return [part for part in (value.receiver, block, *value.args, *value.keywords.values()) if part]


def _is_foreign(value: Value) -> bool:
    if isinstance(value, Call):
        return not is_closed(value) or value.origin == "file"
    if value.form == "constant":
        return not value.args and value.origin == "production"
    if value.form in ("attribute", "parameter"):
        return value.origin not in ("literal", "double")
    return value.form in ("unknown", "class") or (value.form == "function" and not value.args)


def _of_action(test: Test, check: Assertion, actual: Value) -> Provenance | None:
    """The block that is to raise, or to change something, calls only a stub."""
    # What is watched is read both before and after the action.
    watched = {part.span for part in actual.parts()} if check.kind == "change" else set()
    action = [
        call
        for call in test.calls
        if any(guard.kind in ("raises", "action") for guard in call.guards)
        and call.span not in watched
    ]
    stubbed = [call for call in action if call.stub and _is_direct(call)]
    if check.kind == "raises":  # if the stub gives an answer, something else must raise
        stubbed = [call for call in stubbed if _answer(call).form != "literal"]
    is_real = not set(action).isdisjoint(production_calls(test, stubbed))
    return Provenance([], stubbed) if stubbed and not is_real else None


def _of_interaction(test: Test, check: Assertion, target: Value) -> Provenance | None:
    """The test itself makes the call that it expects, and nothing else can have."""
    calls = [call for call in _stub_calls(test) if call.callee == "double"]
    stubbed = [call for call in calls if same(call.root, target.root) or _is_on(call, target)]
    if check.negated or not stubbed:
        return None
    since = min(call.stub.order if call.stub else -1 for call in stubbed)
    others = (call for call in production_calls(test, stubbed) if not has_role(call, "setter"))
    return None if any(call.order > since for call in others) else Provenance([], stubbed)


@memoised
def _stub_calls(test: Test) -> list[Call]:
    """Returns the test's own calls of its stubs and doubles."""
    answered = (call for call in test.calls if call.stub or call.callee == "double")
    return list(filter(_is_direct, answered))


def _is_on(call: Call, target: Value) -> bool:
    return call.stub is not None and same(call.stub.target, target)


def _is_direct(call: Call) -> bool:
    return call.in_body and all(guard.kind != "callback" for guard in call.guards)


def _would_fail(check: Assertion, actual: Value) -> bool:
    """Returns whether it fails as read. Then code that was not read must change a value."""
    if check.each:
        return False
    actual, *expected = map(_answer, (actual, *check.expected))
    if check.kind == "truthiness":
        return truth(actual) == check.negated
    if check.kind not in ("equality", "identity") or len(expected) != 1:
        return False
    forms = {actual.form, expected[0].form}
    if forms == {"literal"}:
        return (actual.literal == expected[0].literal) == check.negated
    is_data = forms <= {"literal", "list", "mapping"}
    return is_data and not check.negated and len(actual.args) != len(expected[0].args)


def _answer(value: Value) -> Value:
    stub = value.stub if isinstance(value, Call) else None
    return settled(stub.returns[0] if stub and len(stub.returns) == 1 else value)
