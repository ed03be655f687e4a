"""Whether another test of the file would fail if a collection were empty, or nothing raised."""

from collections.abc import Iterator

from speclint import Assertion, Gap, Guard, Test, Value, is_unconditional, same

from ._lineage import inputs_of, is_key, lineage
from ._words import phrase, says

Spelling = tuple[tuple[str, ...], ...]

_SELECTS = r"only|filter\w*|match\w*|search\w*|restrict\w*"
_MEASURES = frozenset("size length count any? empty? present? blank?".split())


def is_pinned_nearby(test: Test, gap: Gap) -> bool:
    """A neighbour that guards a loop of its own is no excuse: it shows what this test left out.

    One beside it whose loop only checks the items' type is about the collection as a whole.
    """
    if gap.collection is None:
        return False
    # If the input chooses the items, only the same input shows that some are chosen. A one-liner
    # checks one part of a result, and leaves the rest to its group.
    by_input = says(phrase(test.title), _SELECTS)
    by_key = bool(test.title)
    own = lineage(gap.collection)
    spellings = {exact: _spelling(test, own, exact, by_key) for exact in (by_input, True)}
    for other in _neighbours(test):
        checks = [check for check in other.assertions if not check.frame.root.everywhere]
        looped = [check for check in checks if not is_unconditional(check)]
        is_about_the_whole = other.group is test.group and gap.check.kind != "type"
        if not all(check.kind == "type" and is_about_the_whole for check in looped):
            continue
        exact = by_input or bool(looped)
        wanted = spellings[exact]
        sure = [check for check in checks if check not in looped]
        pinned = [links for check in sure for links in _pinned_by(check)]
        pinned += map(lineage, opened_collections(other))
        if any(_spelling(other, links, exact, by_key) == wanted for links in pinned):
            return True
        sized = (check.actual for check in sure if not _allows_nothing(check))
        owners = (lineage(one) for one in sized if one and one.name == "len" and len(wanted) > 1)
        if any(_spelling(other, links, exact, by_key) == wanted[1:] for links in owners):
            return True  # `len(graph)`, for `graph.nodes`
    return False


def _neighbours(test: Test) -> Iterator[Test]:
    return (one for one in test.file.tests if one is not test and one.state == "runs")


def is_raised_nearby(test: Test, tried: Guard) -> bool:
    """Whether a test of the same group expects an error from the same calls."""
    wanted = _calls_through(test, {tried})
    for other in _neighbours(test) if wanted else ():
        if other.group is test.group:
            raising = {one for call in other.calls for one in call.guards if one.kind == "raises"}
            theirs = _calls_through(other, raising)
            if theirs[-1:] == wanted[-1:] and set(theirs).issuperset(wanted):
                return True
    return False


def is_refused_nearby(test: Test, check: Assertion) -> bool:
    """Whether another test expects an error from the constructor whose result is checked."""
    made = check.actual
    if made is None or check.expected[0].form != "constant" or not inputs_of(made):
        return False
    return any(
        call.name == made.name
        and same(call.receiver, made.receiver)
        and any(guard.kind == "raises" for guard in call.guards)
        for other in _neighbours(test)
        for call in other.calls
    )


def _calls_through(test: Test, guards: set[Guard]) -> list[str]:
    """Its calls of production code, up to the last one behind these guards."""
    own = [call for call in test.calls if call.callee == "production" and call.in_body]
    last = max((call.order for call in own if not guards.isdisjoint(call.guards)), default=-1)
    return [call.span.text for call in own if call.order <= last]


def opened_collections(test: Test) -> list[Value]:
    """Those whose first or last item the test uses, so that it would crash if there were none."""
    used = [call.receiver for call in test.calls if call.receiver and not call.guards]
    used += [call for call in test.calls if call.name == "[]" and not call.guards]
    return [item.receiver for item in used if item.receiver and _is_an_end(item)]


def _is_an_end(item: Value) -> bool:
    is_indexed = item.name == "[]" and bool(item.args) and item.args[0].name == "integer"
    return is_indexed or (item.name in ("first", "last") and not item.args)


def _pinned_by(check: Assertion) -> Iterator[list[Value]]:
    """The lineage of each collection that must hold something for the check to pass."""
    if check.actual is None or _allows_nothing(check):
        return
    links = lineage(check.actual)
    if not links or check.kind != "type":
        yield links
    for index, link in enumerate(links, 1):
        if link.name in _MEASURES or is_key(link):
            yield links[index:]


def _allows_nothing(check: Assertion) -> bool:
    if check.kind in ("equality", "identity") and check.expected:
        wanted = check.expected[0]
        is_empty = wanted.form in ("list", "mapping") and not wanted.args
        return (is_empty or (wanted.form == "literal" and not wanted.literal)) != check.negated
    return check.negated


def _spelling(test: Test, links: list[Value], by_input: bool, by_key: bool) -> Spelling:
    """Equal for two tests that get a collection in the same way."""
    spelt = [
        (link.name, *(_text(one) for one in inputs_of(link) if by_input or _names_a_part(link)))
        for link in links
        if by_key or not is_key(link)
    ]
    for request in test.requests[-1:]:
        asked = request.call if by_input else request.path
        spelt.append((request.verb, asked.span.text if asked else ""))
    return tuple(spelt)


def _text(value: Value) -> str:
    """A symbol and a string pick the same key of a parsed body."""
    return value.string or value.span.text


def _names_a_part(link: Value) -> bool:
    """A key, a selector on a page, or one of a controller's variables."""
    is_on_a_page = link.origin == "response" and any(one.string for one in link.args[:1])
    return is_key(link) or is_on_a_page or link.name == "assigns"
