"""Whether a loop is over a result that broken code could leave empty, with no test failing.

Most loops in tests are over fixtures, settings and registries. So a loop is at fault only if its
collection can be traced to what the test does.
"""

import re
from collections.abc import Sequence

from speclint import Assertion, Call, Gap, Test, Value, same

from ._intent import is_smoke_test
from ._lineage import inputs_of, is_constructor, is_key, lineage
from ._neighbours import is_pinned_nearby, opened_collections

_QUERIES = frozenset(
    """all where filter order pluck find find_by find_each includes joins unscoped exclude
    order_by query groupby iterrows itertuples""".split()
)
_PICKS = frozenset("except slice without values_at fetch pop take drop".split())
_NEVER_EMPTY = frozenset("split splitlines each_line chars bytes iterdir".split())
_BUILT_IN_METHODS = frozenset({"[]", *dir(str), *dir(bytes), *dir(dict), *dir(list)})
_RUNS = re.compile(r"call|perform|run|execute|as_json|to_\w+")
_MAY_BE_EMPTY = r"(?i)#.*\b(?:(?:may|might|can) (?:not have|be (?:empty|no)|have no)|if any)\b"
_ONLY_FORM = ("type", "shape", "presence")
_SAME_SIZE = ("reload", "to_a", "map", "collect", "pluck", "each", "sort", "sort_by")


def may_hide_a_bug(test: Test, gap: Gap, checks: Sequence[Assertion]) -> bool:
    collection = gap.collection
    if collection is None or not _checks_the_items(gap) or all(map(_only_forbids, checks)):
        return False
    links = [link for link in lineage(collection) if not is_key(link)]
    only_form = all(check.kind in _ONLY_FORM or check.alternative for check in checks)
    if collection.name == "values" and (only_form or all(map(_asks_for_presence, checks))):
        return False  # the fields of a record, whose keys the code most likely spells out
    if not links or _is_input(test, collection) or _runs_each_item(test, checks):
        return False
    if _is_changed_between(test, collection, checks) or _is_said_to_be_optional(gap):
        return False
    is_outcome = _is_returned(test, links, only_form) or _is_stored(test, links)
    return is_outcome and not is_pinned_nearby(test, gap) and not is_smoke_test(test)


def _is_said_to_be_optional(gap: Gap) -> bool:
    above = (gap.guard or gap.check).span.line_above
    return re.search(_MAY_BE_EMPTY, above) is not None


def _is_changed_between(test: Test, collection: Value, checks: Sequence[Assertion]) -> bool:
    """Then a later loop may have items to check though the first had none."""
    between = (call for call in test.calls if checks[0].order < call.order < checks[-1].order)
    return any(call.receiver is collection and call.args and not call.guards for call in between)


def _is_returned(test: Test, links: list[Value], only_form: bool) -> bool:
    """Whether it is what the test's own call gives back, or one member of that."""
    first = links[0]
    if first.name in _NEVER_EMPTY or first.name.isupper() or _is_sized_by_the_test(first):
        return False
    is_private_state = first.form == "attribute" and first.name.startswith("_")
    if is_private_state or _gives_back_its_input(test, first):
        return False
    if first.origin == "response":
        return not first.keywords  # Capybara's `minimum:` and `count:` are checks
    if _is_action(first):
        maker = first.receiver
        if inputs_of(first):
            return not any(map(_is_blank, first.args[:1]))
        if maker is not None and is_constructor(maker) and _is_by_the_test(maker):
            return bool(inputs_of(maker)) or (not only_form and maker.frame.kind != "helper")
        if maker is None or maker.form == "constant":
            return not only_form
    if inputs_of(first) or len(links) < 2 or not _is_action(owner := links[1]):
        return False
    # An object that the test goes on to work with is its setup.
    is_worked_on = any(call.receiver is owner and call.name != first.name for call in test.calls)
    is_setup = is_worked_on or owner.name.startswith("find_or_")
    return not is_setup and bool(inputs_of(owner) or _RUNS.fullmatch(owner.name))


def _gives_back_its_input(test: Test, reader: Value) -> bool:
    given = inputs_of(reader.receiver) if reader.receiver else ()
    return any(one.name == reader.name and one.value in given for one in test.bindings)


def _is_sized_by_the_test(link: Value) -> bool:
    return link.name.endswith(("_batch", "_list")) and any(a.name == "integer" for a in link.args)


def _is_action(link: Value) -> bool:
    if not isinstance(link, Call) or link.callee != "production" or is_constructor(link):
        return False
    has_default = link.name == "get" and len(link.args) == 2
    only_reads = link.name.rstrip("!") in _QUERIES or link.name in _PICKS or has_default
    return not only_reads and _is_by_the_test(link)


def _is_by_the_test(value: Value) -> bool:
    return value.frame.root.kind in ("body", "let")


def _is_blank(value: Value) -> bool:
    is_empty = value.form in ("list", "mapping") and not value.args
    return is_empty or (value.form == "literal" and value.literal in ("", None))


def _is_stored(test: Test, links: list[Value]) -> bool:
    """Whether it is the rows of a table that only the test's action can have filled."""
    *queries, model = links
    if test.framework != "rspec" or model.form != "constant":  # the others load fixtures
        return False
    if not queries or any(link.name not in _QUERIES for link in queries):
        return False
    start = getattr(queries[-1], "order", 0)
    earlier = [one for one in test.calls if one.order < start and not one.frame.root.everywhere]
    actions = [one for one in earlier if _is_action(one) and not one.name.startswith("create")]
    given = {part for action in actions for part in action.parts()}
    table = model.name.rpartition("::")[2].lower()
    for made in (one for one in earlier if one.name.startswith("create")):
        kind = (made.args[0].string if made.args else None) or made.root.name
        if made not in given or kind.replace("_", "").lower().endswith(table):
            return False
    return bool(actions)


def _asks_for_presence(check: Assertion) -> bool:
    return check.kind == "truthiness" and "present?" in check.span.text


def _only_forbids(check: Assertion) -> bool:
    """A claim that no item is so may be meant to hold when there is none."""
    is_nil = any(one.form == "literal" and one.literal is None for one in check.expected)
    return check.negated != is_nil


def _checks_the_items(gap: Gap) -> bool:
    """Whether a loop's items are what is checked, rather than input or the expected values."""
    actual = gap.check.actual
    if gap.guard is None or actual is None or actual.origin == "literal":
        return actual is not None or gap.check.kind != "other"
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


def _runs_each_item(test: Test, checks: Sequence[Assertion]) -> bool:
    """Whether the items are input, and a method of each is under test. In Ruby any read is one."""
    if test.framework not in ("pytest", "unittest"):
        return False
    loops = {guard for check in checks for guard in check.guards if guard.kind == "loop"}
    calls = (one for one in test.calls if not loops.isdisjoint(one.guards))
    return any(
        call.receiver and call.receiver.form == "element" and call.name not in _BUILT_IN_METHODS
        for call in calls
    )


def _is_input(test: Test, collection: Value) -> bool:
    """Whether the collection belongs to something that the test hands to production code."""
    owners = {link for link in collection.chain() if link.form != "constant"}
    handed = (call for call in test.calls if call.callee == "production" and not call.guards)
    return any(not owners.isdisjoint(call.args) for call in handed if call not in owners)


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
    return any(same(opened, whole) for opened in opened_collections(test))
