"""Finds near copies and subsets across a suite, through hashes and an index: never all pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from rensa import RMinHash, RMinHashLSH  # type: ignore[import-untyped]

from speclint import Assertion, Test, TestSummary, identity_of
from speclint_rules.smell._shared.steps import own_steps, terms_in, values_in

_CLOSE = 0.87  # the share of terms in common
_FEWEST_TERMS, _MOST_TERMS = 8, 80
_MOST_CANDIDATES = 8  # a crowd of look-alikes must not slow each look-up
_PERMUTATIONS, _BANDS = 32, 8

Pairs = Iterator[tuple[TestSummary, TestSummary]]


class Sketch(NamedTuple):
    """A test as a few hashes, so that a whole suite can be compared in little memory."""

    identity: str
    setting: str  # its hooks and parameters
    actions: str  # its body without its assertions
    checks: Sequence[str]
    outcomes: str  # what its assertions expect
    literals: str
    terms: Sequence[str]


def sketch(test: Test) -> Sketch:
    steps = own_steps(test)
    body = [step for step in steps if step.in_body]
    checks = [step for step in body if isinstance(step, Assertion)]
    spans = [check.entry_span for check in checks]
    actions = [step for step in body if not any(span.contains(step.entry_span) for span in spans)]
    setup = terms_in(step for step in steps if not step.in_body)
    expected = [(c.kind, c.negated, [(v.name, v.literal) for v in c.expected]) for c in checks]
    return Sketch(
        identity=identity_of(test),
        setting=_hash([test.subject, *setup, *test.metadata.items()]),
        actions=_hash(terms_in(actions)),
        checks=[_hash([check.matcher, check.negated, *terms_in([check])]) for check in checks],
        outcomes=_hash(expected),
        literals=_hash(value.literal for value in values_in(body) if value.literal is not None),
        terms=[term[:40] for term in terms_in(body)[:_MOST_TERMS]] if checks else [],
    )


def sketch_of(test: TestSummary) -> Sketch:
    return Sketch._make(test.facts)


def subsets(tests: Sequence[TestSummary]) -> Pairs:
    """Yields each test whose assertions are all made by another that does the same things."""
    holders: dict[tuple[str, str, str], list[TestSummary]] = {}
    for test in tests:
        facts = sketch_of(test)
        for check in facts.checks if len(facts.checks) > 1 else ():
            holders.setdefault((facts.setting, facts.actions, check), []).append(test)
    for test in tests:
        facts = sketch_of(test)
        lists = (holders.get((facts.setting, facts.actions, check), []) for check in facts.checks)
        for other in min(lists, key=len, default=[])[:_MOST_CANDIDATES]:
            if set(facts.checks) < set(sketch_of(other).checks):
                yield test, other
                break


def near_copies(tests: Sequence[TestSummary]) -> Pairs:
    """Yields each test with the setup, the outcome and nearly the code of an earlier one."""
    alike: dict[tuple[str, str], list[TestSummary]] = {}
    for test in tests:
        if len((facts := sketch_of(test)).terms) >= _FEWEST_TERMS:
            alike.setdefault((facts.setting, facts.outcomes), []).append(test)
    for group in alike.values():
        if len(group) > 1:
            yield from _close_pairs(group)


def _close_pairs(tests: Sequence[TestSummary]) -> Pairs:
    index = RMinHashLSH(0.5, _PERMUTATIONS, _BANDS)
    for number, test in enumerate(tests):
        minhash = RMinHash(_PERMUTATIONS, 1)
        minhash.update([" ".join(pair) for pair in pairwise(sketch_of(test).terms)])
        candidates = [tests[found] for found in sorted(index.query(minhash))]
        if close := next((other for other in candidates if _is_close(test, other)), None):
            yield test, close
        elif len(candidates) < _MOST_CANDIDATES:
            index.insert(number, minhash)


def _is_close(test: TestSummary, other: TestSummary) -> bool:
    """Neighbours that differ in a literal are two cases, unless even their titles are the same."""
    mine, theirs = sketch_of(test), sketch_of(other)
    if SequenceMatcher(None, mine.terms, theirs.terms).ratio() < _CLOSE:
        return False
    if test.location.path != other.location.path or test.name == other.name:
        return True
    fewer, more = sorted((Counter(mine.terms), Counter(theirs.terms)), key=Counter.total)
    return fewer < more and (mine.checks, mine.literals) == (theirs.checks, theirs.literals)


def _hash(parts: Iterable[object]) -> str:
    return blake2b(ascii(list(parts)).encode(), digest_size=8).hexdigest()
