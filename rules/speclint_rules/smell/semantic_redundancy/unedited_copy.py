"""Finds the twin whose title was edited while its code was not."""

from collections.abc import Sequence

from speclint import Fail, Related, Test, TestFile, Unsure, Value, has_role, memoised
from speclint_rules.smell._shared.steps import own_steps, terms_in, terms_of, values_in
from speclint_rules.smell._shared.words import words

from .twin import ask_about

_STEM = 6  # letters
_FEWEST_TO_TELL = 8  # tests in a file, before a word that most of them use is common
_MOST_WORDS = 2  # titles that differ by more are two wordings, and not two cases


def unedited_copy(test: Test, twins: Sequence[Test]) -> Unsure | None:
    """Returns a question if their code holds the words of a twin's title, and not this title's."""
    steps = own_steps(test)
    anywhere = _stems(" ".join(terms_in(steps)))
    chosen = _stems(" ".join(term for value in values_in(steps) for term in _chosen_terms(value)))
    title = _stems(test.name)
    for twin in twins:
        other = _stems(twin.name)
        own = {stem: word for stem, word in title.items() if stem not in other}
        theirs = {stem: word for stem, word in other.items() if stem not in title}
        if not (0 < len(own) <= _MOST_WORDS and 0 < len(theirs) <= _MOST_WORDS):
            continue
        # `lt` can be a witness, but a `to` or an `a` beside a longer word need not be in the code.
        is_short = all(len(stem) <= 2 for stem in (*own, *theirs))
        needed = {stem for stem in theirs if is_short or len(stem) > 2}
        is_respelt = "".join(words(test.name)) == "".join(words(twin.name))
        is_theirs = needed and needed <= chosen.keys() and anywhere.keys().isdisjoint(own)
        if is_theirs and not is_respelt and not _are_everywhere(test, needed):
            fault = Fail(
                test.header.first_line(),
                f"The title says `{' '.join(own.values())}`, but the code is that of the test for "
                f"`{' '.join(theirs.values())}` at line {twin.line}",
                "Make this test do what its title says",
                related=[Related(twin.header.first_line(), "the same test")],
                tests=[test],
                kind="unedited-copy",
            )
            question = f"{fault.message}. Is its own case never run, and which bug gets through?"
            return ask_about(test, twin)._replace(question=question, fault=fault)
    return None


def _are_everywhere(test: Test, stems: set[str]) -> bool:
    """Returns whether most tests of the file use these words, so that they mark out no case."""
    used = _stems_by_test(test.file)
    return len(used) >= _FEWEST_TO_TELL and 2 * sum(stems <= own for own in used) > len(used)


@memoised
def _stems_by_test(file: TestFile) -> list[set[str]]:
    tests = (test for test in file.tests if test.state == "runs")
    return [set(_stems(" ".join(terms_in(own_steps(test))))) for test in tests]


def _chosen_terms(value: Value) -> Sequence[str]:
    """Returns the inputs and methods that this test chose. Hooks and classes serve many tests."""
    if value.frame.kind not in ("body", "let"):
        return ()
    is_class = value.form in ("constant", "class") or has_role(value, "constructor", "factory")
    return [*value.keywords] if is_class else terms_of(value)


def _stems(text: str) -> dict[str, str]:
    """Returns each word by its stem, so that `confirmation` meets `confirms`."""
    return {word.removesuffix("s")[:_STEM] or word: word for word in words(text)}
