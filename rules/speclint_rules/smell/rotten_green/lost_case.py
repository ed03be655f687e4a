"""Cases that a repeated key removes from the table that a test runs over."""

from collections.abc import Iterator

from speclint import Fail, Related, Test, Value, same
from speclint_rules.smell._shared.steps import plain, values_in


def lost_cases(test: Test) -> Iterator[Fail]:
    """Yields a finding for each entry that a later one, with another value, replaces."""
    is_repeated = any(group.kind == "wrapper" for group in test.groups)
    checks = [check for check in test.assertions if is_repeated or check.guards]
    items = (value for value in values_in(checks) if value.form == "element")
    tables = dict.fromkeys(plain(link) for item in items for link in item.chain())
    for table in tables:
        if table.form == "mapping":
            yield from _replaced_entries(table)


def _replaced_entries(table: Value) -> Iterator[Fail]:
    entries: dict[tuple[str, object], tuple[Value, Value]] = {}
    for key, value in zip(table.args[::2], table.args[1::2], strict=False):
        if key.form != "literal":
            continue
        earlier = entries.get((key.name, key.literal))
        entries[key.name, key.literal] = key, value
        if earlier and not same(earlier[1], value):
            yield Fail(
                earlier[0].span,
                f"This case never runs: the table has the key `{key.span.brief(30)}` twice",
                "Give each case its own key, or make the table a list",
                related=[Related(key.span, "this entry replaces it")],
                kind="lost-case",
            )
