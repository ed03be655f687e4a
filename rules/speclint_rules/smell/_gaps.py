"""How a path without a check is explained."""

import re
from collections.abc import Sequence

from speclint import Assertion, Call, Fail, Gap, Guard, Parameters, Related, Test, Value, same

_SAME_SIZE = ("reload", "to_a", "map", "collect", "pluck", "each", "sort", "sort_by")
_QUESTIONS = ("nil?", "present?", "blank?", "empty?", "any?", "not", "is", "is not")


def explain(test: Test, gap: Gap, parameters: Parameters) -> Fail:
    check = gap.check.span.first_line()
    span = gap.guard.span.first_line() if gap.guard else check
    related = [Related(check, "this may never run")] if span != check else []
    if gap.kind == "loop" and gap.collection is not None:
        name = test.name_of(gap.collection) if gap.collection.form != "unknown" else ""
        what = f"`{name}` is empty" if name else "the loop never runs"
        message = f"If {what}, this test checks nothing and passes"
        help = "Assert how many items there are, or compare the whole collection"
    elif gap.kind == "handler":
        message = "The only checks are in this handler: if nothing is raised, the test passes"
        help = "Assert that the error is raised, then check it"
    elif gap.kind == "never" and parameters:
        given = ", ".join(f"{name}={value.span.brief(20)}" for name, value in parameters.items())
        message = f"With `{given}`, this test reaches no check"
        help = "Assert something on that path, or skip that parameter set"
    elif gap.kind == "never":
        message = "This condition never holds, so the test checks nothing"
        help = "Remove the condition, or make it true in the setup"
    else:
        message = "Depending on this, the test may pass without checking anything"
        help = "Make the setup decide which way the test goes, and assert without a condition"
    return Fail(span, message, help, related=related)


def checks_the_items(gap: Gap) -> bool:
    """Whether a loop's items are what is checked, rather than input or the expected values."""
    actual = gap.check.actual
    if gap.guard is None or actual is None or actual.origin == "literal":
        return True
    for expected in gap.check.expected:  # two results, compared key by key
        is_apart = all(link.form != "element" for link in expected.chain())
        if expected.origin == "production" and is_apart:
            keys = (arg for link in expected.chain() for arg in link.args)
            if any(part.form == "element" for key in keys for part in key.parts()):
                return False
    stack = [actual]
    while stack:
        value = stack.pop()
        if value.form == "element" and any(link is gap.collection for link in value.chain()):
            return True
        stack += [value.receiver] if value.receiver else []
        if value.form == "operator" or (isinstance(value, Call) and value.callee == "builtin"):
            stack += value.args
    return False


def is_input(test: Test, collection: Value) -> bool:
    """Whether the collection belongs to something that the test hands to production code."""
    owners = {link for link in collection.chain() if link.form != "constant"}
    handed = (call for call in test.calls if call.callee == "production" and not call.guards)
    return any(not owners.isdisjoint(call.args) for call in handed if call not in owners)


def is_standing_data(test: Test, collection: Value) -> bool:
    """Whether the setup decides its size: a fixed table, a fixture, or rows that the test made."""
    links = list(collection.chain())
    root = links[-1]
    if root.origin == "record" and any(_adds_to(call, root) for call in test.calls):
        return True
    end = max((link.order for link in links if isinstance(link, Call)), default=0)
    others = [c for c in test.calls if c.callee != "builtin" and not c.frame.root.everywhere]
    if root.form == "constant" and len(links) > 1 and links[-2].name == "all":
        return all(call.order >= end or call in links for call in others)
    is_read_only = not any(call.in_body and not call.guards for call in others)
    return is_read_only and collection.origin != "response"


def _adds_to(call: Call, owner: Value) -> bool:
    if call.origin != "record" or call is owner or not call.name.startswith("create"):
        return False
    given = (call.receiver, *call.args, *call.keywords.values())
    return any(one is not None and one.root is owner for one in given)


def raises_by_itself(test: Test, gap: Gap) -> bool:
    """Whether a handler's `try` runs only the test's own code, which is there to raise."""
    if gap.kind != "handler" or gap.guard is None:
        return False
    tried = gap.guard.arms[0]
    if any(call.callee != "builtin" and tried in call.guards for call in test.calls):
        return False
    # Reading a property, or an operator, runs production code without a call.
    return re.search(r"\w[.\[]|\]", tried.span.text) is None or "/ 0" in tried.span.text


def is_written_empty(test: Test, collection: Value) -> bool:
    """An empty literal that has no name, so that nothing can fill it."""
    is_empty = collection.form in ("list", "mapping") and not collection.args
    is_local = collection.frame.kind == "body"
    return is_empty and is_local and all(one.value is not collection for one in test.bindings)


def is_known_filled(test: Test, gap: Gap) -> bool:
    """Whether the test uses the collection's first item, and so would crash if it had none."""
    if gap.collection is None:
        return False
    whole = next((link for link in gap.collection.chain() if link.name not in _SAME_SIZE), None)
    used = [call.receiver for call in test.calls if call.receiver and not call.guards]
    used += [call for call in test.calls if call.name == "[]" and not call.guards]
    return any(_is_an_end(item) and same(item.receiver, whole) for item in used)


def _is_an_end(item: Value) -> bool:
    is_indexed = item.name == "[]" and bool(item.args) and item.args[0].name == "integer"
    return is_indexed or (item.name in ("first", "last") and not item.args)


def accepted_failure(checks: Sequence[Assertion]) -> Fail | None:
    """`if value` checks the value, and its `else` only confirms that there is none."""
    arms = {check.guards[0] for check in checks if check.guards}
    if len({arm.arms for arm in arms}) != 1:
        return None
    for arm in arms:
        inside = [check for check in checks if check.guards[:1] == (arm,)]
        if arm.kind == "branch" and all(_restates(arm, check) for check in inside):
            message = "This arm accepts the missing value that the other arm is there to check"
            help = "Remove the condition, so that a missing value fails the test"
            related = [Related(arm.arms[0].span.first_line(), "the condition")]
            return Fail(inside[0].span.first_line(), message, help, related=related)
    return None


def _restates(arm: Guard, check: Assertion) -> bool:
    if arm.subject is None or arm.subject.origin not in ("production", "response", "record"):
        return False
    if check.actual is not None and check.kind != "failure" and check.actual.form == "literal":
        sides = [check.actual, *check.expected]  # `expect(true).to be(true)`
        return not check.negated and all(one.literal is True for one in sides)
    denials = [one for one in check.expected if one.name == "nil" or one.literal is False]
    is_nil = bool(denials) and not check.negated
    is_absent = check.kind in ("truthiness", "presence") and check.negated
    return (is_nil or is_absent) and any(same(one, check.actual) for one in _tested(arm.subject))


def _tested(condition: Value) -> list[Value]:
    if condition.name not in _QUESTIONS:
        return [condition]
    return [condition, *_tested(condition.receiver or condition.args[0])]
