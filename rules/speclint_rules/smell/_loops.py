"""Whether a loop is over a result that broken code could leave empty."""

from speclint import Call, Gap, Test, Value, same

_QUERIES = ("all", "where", "filter", "order", "pluck")
_SAME_SIZE = ("reload", "to_a", "map", "collect", "pluck", "each", "sort", "sort_by")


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
    if _is_supplied(test, links):
        return True
    end = max((link.order for link in links if isinstance(link, Call)), default=0)
    others = [c for c in test.calls if c.callee != "builtin" and not c.frame.root.everywhere]
    if root.form == "constant" and len(links) > 1 and links[-2].name == "all":
        return all(call.order >= end or call in links for call in others)
    is_read_only = not any(call.in_body and not call.guards for call in others)
    return is_read_only and collection.origin != "response"


def _is_supplied(test: Test, links: list[Value]) -> bool:
    """Whether it reads back what the setup made: rows of one kind, or a list that it passed in."""
    if links[0].origin == "response":
        return False
    made = [one for one in links if isinstance(one, Call) and one.callee == "production"]
    if any(not one.in_body and one.frame.kind != "let" for one in made[-1:]) and len(made) > 1:
        return not any(one.in_body and (one.args or one.keywords) for one in made)
    lists = (arg for one in links[1:] for arg in one.args if arg.form in ("list", "comprehension"))
    if links[0].form == "attribute" and any(arg.args for arg in lists):
        return True
    query = next((one for one in made[::-1] if one.name in _QUERIES), None)
    read = _letters(" ".join(one.name for one in links))
    created = (one for one in test.calls if one.name.startswith("create") and one not in links)
    kinds = (one.args[0].string if one.args else one.root.name for one in created)
    return query is not None and any(kind and _letters(kind) in read for kind in kinds)


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _adds_to(call: Call, owner: Value) -> bool:
    if call.origin != "record" or call is owner or not call.name.startswith("create"):
        return False
    given = (call.receiver, *call.args, *call.keywords.values())
    return any(one is not None and one.root is owner for one in given)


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
