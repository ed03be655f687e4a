"""Checks on each item of a collection that may be empty."""

from collections import defaultdict

from speclint import (
    Assertion,
    Fail,
    Gap,
    Group,
    Test,
    TestFile,
    Value,
    gaps,
    has_role,
    is_filled,
    is_unconditional,
    memoised,
    operand_of,
    same,
)
from speclint_rules.smell._shared.steps import is_literal, is_production_call, own_checks

from .gap import fault_at

_Needed = dict[tuple[Group | None, str], list[Value]]  # by group and name
_HELP = "Assert how many items there are, or compare the whole collection"


def empty_loop(test: Test, gap: Gap) -> tuple[Fail, bool] | None:
    """Returns the fault and whether it is proven, or None for input or a sized result."""
    collection = gap.collection
    if collection is None:
        return None
    source = _source(collection)
    if _is_input(test, source):
        return None
    needed = (*_needed_by(test), *_needed_in(test.file).get((test.group, source.name), ()))
    if any(same(source, other) for other in needed):
        return None
    # Nothing can fill an empty literal that has no name.
    is_empty = source.form in ("list", "mapping") and not source.args and source.in_body
    if is_empty and all(binding.value is not source for binding in test.bindings):
        message = "This collection is empty, so the test checks nothing"
        return fault_at(gap, "dead-branch", message, "Give it the items to check"), True
    what = (
        "the loop never runs"
        if source.form == "unknown"
        else f"`{test.name_of(collection)}` is empty"
    )
    return fault_at(gap, "empty-loop", f"If {what}, this checks nothing and passes", _HELP), False


def unsized_result(test: Test, checks: list[Assertion]) -> Fail | None:
    """Returns the fault of a last check on each item of a result that nothing else checks."""
    if is_unconditional(checks[-1]) or not checks[-1].in_body or checks[-1].negated:
        return None
    gap = next(iter(gaps(checks[-1:]) or ()), None)
    if gap is None or gap.collection is None:
        return None
    source = _source(gap.collection)
    if source.origin not in ("production", "response") or not source.in_body:
        return None
    sure = (check for check in checks if is_unconditional(check) and check.kind != "type")
    sides = (side for check in sure for side in (check.actual, *check.expected) if side)
    if any(same(part, source) for side in sides for part in side.parts()):
        return None
    found = empty_loop(test, gap)
    return found[0] if found else None


def _is_input(test: Test, collection: Value) -> bool:
    """Returns whether it belongs to an object that the test builds and hands to production code."""
    owners = {link for link in collection.chain() if link.form in ("call", "attribute")}
    handed = (call for call in test.calls if is_production_call(call) and not call.guards)
    return any(not owners.isdisjoint(call.args) for call in handed if call not in owners)


def _source(collection: Value) -> Value:
    """Returns the collection behind its views: `rows` for `sorted(rows.values())`."""
    while True:
        inner = operand_of(collection) if has_role(collection, "view", "reload", "size") else None
        if collection.form in ("changed", "comprehension") and len(collection.args) < 2:
            inner = collection.receiver
        if inner is None or inner.form == "constant":
            return collection
        collection = inner


@memoised
def _needed_in(file: TestFile) -> _Needed:
    """A test that sizes a loop of its own excuses no other: it shows what the other left out."""
    needed: _Needed = defaultdict(list)
    for test in file.tests:
        if test.state == "runs" and all(map(is_unconditional, own_checks(test))):
            for source in _needed_by(test):
                needed[test.group, source.name].append(source)
    return needed


@memoised
def _needed_by(test: Test) -> list[Value]:
    """Returns the collections that the test fails without an item of."""
    needed = []
    for check in test.assertions:
        if check.actual and is_unconditional(check) and _rules_out_empty(check):
            needed.append(_source(check.actual))
    for call in test.calls:
        item = call if call.name == "[]" else call.receiver
        is_end = has_role(item, "lookup") and not call.guards
        if item and item.receiver and is_end and all(key.name == "integer" for key in item.args):
            needed.append(_source(item.receiver))
    return needed


def _rules_out_empty(check: Assertion) -> bool:
    if check.kind not in ("equality", "identity") or not check.expected:
        is_any_size = check.matcher in ("<", "<=") or any(
            (check.matcher, bound.literal) in ((">=", 0), (">", -1)) for bound in check.expected
        )
        is_about_items = check.kind in ("presence", "containment", "ordering")
        return is_about_items and not check.negated and not is_any_size
    wanted = check.expected[0]
    is_empty = wanted.form in ("list", "mapping") and not is_filled(wanted)
    return not is_literal(wanted, None) and (is_empty or is_literal(wanted, 0)) == check.negated
