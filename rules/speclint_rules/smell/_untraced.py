"""Finds words of a title that name something which the test's code does not hold."""

from collections.abc import Iterator

from speclint import Test, TestFile

from ._steps import code_of
from ._twins import twins_in
from ._words import phrase, words

_FILLER = frozenset("test the and with for when from that should does not non into are".split())
_MOST_WORDS = 3  # titles that differ by more are two wordings, not two cases

Claims = Iterator[tuple[Test, str]]


def copied_titles(file: TestFile) -> Claims:
    """The words that set a title apart from that of a test with the same body."""
    for twins in twins_in(file):
        shared = set.intersection(*(set(words(test.title)) for test in twins))
        for test in twins:
            code = "".join(words(code_of(test)))
            own = [word for word in dict.fromkeys(words(test.title)) if word not in shared]
            lost = [
                one for one in own if len(one) > 2 and one not in _FILLER and one[:5] not in code
            ]
            if len(own) <= _MOST_WORDS and (lost or {"no", "not", "without"} & set(own)):
                yield test, " ".join(own)


def parameters_not_used(file: TestFile) -> Claims:
    """A parameter that the title speaks of, and that the test never reads."""
    for test in file.tests:
        for one in test.bindings if test.state == "runs" and test.parameter_sets else ():
            if one.scope == "parameter" and not one.read:
                named = words(one.name)
                if len(named) > 1 and " ".join(named[:2]) in phrase(test.title):
                    yield test, " ".join(named[:2])
