"""Finds copies and near copies across a suite, through hashes and an index: never all pairs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from speclint import Test, TestSummary

from ._steps import operands, own_checks
from ._twins import body_tokens, digest, spelt, surroundings, twin_key

_LONGEST_TEXT = 600
_FEWEST_TOKENS = 12
_CLOSE_CODE = 90
_MOST_CANDIDATES = 8  # a crowd of look-alikes must not make each look-up dearer
_PERMUTATIONS, _BANDS = 32, 8


class Likeness(NamedTuple):
    exact: str
    setting: str  # its hooks, parameters and metadata
    actions: str  # what it does beside its assertions
    checks: Sequence[str]
    outcomes: str  # what its assertions expect
    text: str


def likeness(test: Test) -> Likeness | None:
    checks = [check for check in own_checks(test) if check.in_body]
    if not checks:
        return None
    tokens, around = body_tokens(test), surroundings(test)
    words = [token for token in tokens if token[:1] not in "(),."]  # without the nesting
    spans = [check.entry_span for check in checks]
    acts = [
        call
        for call in test.calls
        if call.in_body and not any(span.contains(call.entry_span) for span in spans)
    ]
    expected = [(c.kind, c.negated, c.matcher, spelt((*c.expected, *c.chain), set())) for c in checks]
    return Likeness(
        exact=twin_key(test, around, tokens),
        setting=digest(around),
        actions=digest(spelt(acts, set())),
        checks=[
            digest((check.negated, check.matcher, spelt(operands(check), set()), len(check.guards)))
            for check in checks
        ],
        outcomes=digest(expected),
        text=" ".join(words)[:_LONGEST_TEXT] if len(words) >= _FEWEST_TOKENS else "",
    )


def of(test: TestSummary) -> Likeness:
    return Likeness._make(test.facts)


def subsets(tests: Sequence[TestSummary]) -> Iterator[tuple[TestSummary, TestSummary]]:
    """Each test whose assertions are all among those of another that does the same things."""
    holders: dict[tuple[str, str, str], list[TestSummary]] = {}
    for test in tests:
        facts = of(test)
        for check in facts.checks if len(facts.checks) > 1 else ():
            holders.setdefault((facts.setting, facts.actions, check), []).append(test)
    for test in tests:
        facts = of(test)
        lists = (holders.get((facts.setting, facts.actions, one), []) for one in facts.checks)
        for other in min(lists, key=len)[:_MOST_CANDIDATES]:
            if set(facts.checks) < set(of(other).checks):
                yield test, other
                break


def near_copies(tests: Sequence[TestSummary]) -> Iterator[tuple[TestSummary, TestSummary]]:
    """Each test with the setup, the outcome and nearly the code of an earlier one."""
    alike: dict[tuple[str, str], list[TestSummary]] = {}
    for test in tests:
        if (facts := of(test)).text:
            alike.setdefault((facts.setting, facts.outcomes), []).append(test)
    for group in alike.values():
        if len(group) > 1:
            yield from _close_in(group)


def _close_in(tests: Sequence[TestSummary]) -> Iterator[tuple[TestSummary, TestSummary]]:
    from rensa import RMinHash, RMinHashLSH

    index: Any = RMinHashLSH(0.5, _PERMUTATIONS, _BANDS)
    for number, test in enumerate(tests):
        tokens = of(test).text.split()
        sketch = RMinHash(_PERMUTATIONS, 1)
        sketch.update([f"{one} {other}" for one, other in zip(tokens, tokens[1:], strict=False)])
        candidates = [tests[found] for found in sorted(index.query(sketch))]
        if other := next((one for one in candidates if _is_close(test, one)), None):
            yield test, other
        elif len(candidates) < _MOST_CANDIDATES:
            index.insert(number, sketch)


def _is_close(one: TestSummary, other: TestSummary) -> bool:
    """Neighbours that differ in a detail are two cases, unless even their titles are the same."""
    from rapidfuzz.fuzz import ratio

    if not ratio(of(one).text, of(other).text, score_cutoff=_CLOSE_CODE):
        return False
    return one.location.path != other.location.path or one.name == other.name
