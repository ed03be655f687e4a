"""The literals that an example expects, and whether they are the application's own."""

import re
from collections.abc import Iterator

from speclint import Assertion, Value
from speclint_rules.request._shared.counts import is_count
from speclint_rules.request._shared.example import Example, is_status_check, words_in
from speclint_rules.request._shared.fields import ITEM, SIZES, field_behind, leaves
from speclint_rules.request._shared.records import record_of
from speclint_rules.request.no_magic_values.literals import Literals, Scalar

_STATES = frozenset({"state", "status", "type", "kind", "role"})
_ABOUT_HTTP = frozenset({"headers", "content_type", "media_type", "location", "keys"})
_STOCK_MESSAGES = re.compile(
    r"can't be blank|is invalid|has already been taken|must exist|is too (short|long)|not found"
    r"|is not included in the list|doesn't match|is not a number|must be (greater|less|accepted)"
    r"|^/[\w/.-]*$|param is missing|turbo-(stream|frame)|^(text|application|image)/"
)


def expected_literals(example: Example) -> Iterator[tuple[Assertion, str, Value, Scalar]]:
    for assertion in example.assertions:
        actual = assertion.actual
        if actual is None or assertion.negated or is_status_check(assertion):
            continue
        if assertion.kind not in ("equality", "identity", "containment", "pattern", "change"):
            continue
        found = [leaf for compared in _compared(assertion) for leaf in leaves(compared)]
        if not any(value.name in ("string", "integer", "float") for _, value in found):
            continue
        links = list(actual.chain())
        if actual.name in SIZES or _ABOUT_HTTP.intersection(link.name for link in links):
            continue
        field = field_behind(example, actual)
        if not (
            field
            or actual.origin == "response"
            or any(link.origin == "record" or record_of(example, link) for link in reversed(links))
        ):
            continue
        name = (
            field.name
            if field
            else next(filter(None, (arg.string for arg in actual.args)), actual.name)
        )
        for keys, value in found:
            key = next((part for part in reversed(keys) if part != ITEM), name)
            literal = value.literal
            if (
                value.form != "literal"
                or value.name == "symbol"
                or literal is None
                or isinstance(literal, bool)
            ):
                continue
            if (
                literal.strip()
                if isinstance(literal, str)
                else literal not in (0, 1) and not is_count(key)
            ):
                yield assertion, " ".join((*(field.keys if field else ()), key)), value, literal


def _compared(assertion: Assertion) -> list[Value]:
    """Returns what is expected, but for the counts in `change { }.by(2)`."""
    counts = [arg for link in assertion.chain if link.name.startswith("by") for arg in link.args]
    return [value for value in assertion.expected if value not in counts]


def is_own_name(example: Example, assertion: Assertion, value: Value, key: str) -> bool:
    """Returns whether a factory's default is one of the application's constants or states."""
    name = value.string
    if name is None or not re.fullmatch(r"[\w:]+", name):
        return False
    holder = assertion.actual.receiver if assertion.actual else None
    record = record_of(example, holder) if holder else None
    if _STATES.intersection(words_in(key)) or (
        record and record.model and key in record.model.enums
    ):
        return True
    return name.islower() and example.app.says([f'"{name}"', f"'{name}'"])


def is_explained(example: Example, literals: Literals, literal: Scalar) -> bool:
    """Returns whether it is the application's own, but for any parts that the example supplied."""
    app, route = example.app, example.route
    if not isinstance(literal, str):
        return False
    text = literal
    if "&" in text:
        from html import unescape

        text = unescape(text)
    if _STOCK_MESSAGES.search(text.lower()):
        return True
    pieces = literals.without_setup(re.sub(r"<[^<>]*>|[\w-]+=\"[^\"]*\"|\n", "\0", text))
    return all(app.says([piece, *_long_runs(piece)], route) for piece in pieces)


def _long_runs(text: str) -> list[str]:
    """Returns the long runs of its words, which a message built around a name still holds."""
    words = text.split()
    run = max(3, (len(words) + 1) // 2)
    return [" ".join(words[start : start + run]) for start in range(len(words) - run + 1)]
