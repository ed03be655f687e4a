"""Finds copies and near copies across a suite, through hashes and an index: never all pairs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from speclint import TestSummary

from ._sketch import Sketch

_CLOSE_CODE = 90
_MOST_CANDIDATES = 8  # a crowd of look-alikes must not make each look-up dearer
_PERMUTATIONS, _BANDS = 32, 8


def of(test: TestSummary) -> Sketch:
    return Sketch._make(test.facts)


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
        for other in min(lists, key=len, default=[])[:_MOST_CANDIDATES]:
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
    from rensa import RMinHash, RMinHashLSH  # type: ignore[import-untyped]

    index = RMinHashLSH(0.5, _PERMUTATIONS, _BANDS)
    for number, test in enumerate(tests):
        tokens = of(test).text.split()
        minhash = RMinHash(_PERMUTATIONS, 1)
        minhash.update([f"{one} {other}" for one, other in pairwise(tokens)])
        candidates = [tests[found] for found in sorted(index.query(minhash))]
        if other := next((one for one in candidates if _is_close(test, one)), None):
            yield test, other
        elif len(candidates) < _MOST_CANDIDATES:
            index.insert(number, minhash)


def _is_close(one: TestSummary, other: TestSummary) -> bool:
    """Neighbours that differ in a literal are two cases, unless even their titles are the same."""
    from rapidfuzz.fuzz import ratio

    texts = of(one).text, of(other).text
    if not ratio(*texts, score_cutoff=_CLOSE_CODE):
        return False
    if one.location.path != other.location.path or one.name == other.name:
        return True
    mine, theirs = (Counter(text.split()) for text in texts)
    extra = "".join((mine - theirs) + (theirs - mine))
    only_adds = (mine < theirs or theirs < mine) and of(one).checks == of(other).checks
    return only_adds and not re.search(r"""["'\d:]|true|false|nil|none""", extra.lower())
