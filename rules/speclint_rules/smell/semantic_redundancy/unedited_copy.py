"""Finds the twin whose title was edited while its code was not."""

from collections.abc import Sequence

from speclint import Fail, Related, Test
from speclint_rules.smell._shared.steps import own_steps, terms_in, terms_of, values_in
from speclint_rules.smell._shared.words import words

_STEM = 6  # letters
_MOST_WORDS = 2  # titles that differ by more are two wordings, and not two cases


def unedited_copy(test: Test, twins: Sequence[Test]) -> Fail | None:
    """Returns the fault if a twin's title has a word of their code where this title has not."""
    steps = own_steps(test)
    in_code = _stems(" ".join(terms_in(steps)))
    # A word in a hook or a helper is there for other tests too, so it is no witness.
    written = [value for value in values_in(steps) if value.frame.kind in ("body", "let")]
    in_body = _stems(" ".join(term for value in written for term in terms_of(value)))
    title = _stems(test.name)
    for twin in twins:
        other = _stems(twin.name)
        own = [word for stem, word in title.items() if stem not in other]
        theirs = [stem for stem in other if stem not in title]
        if not (0 < len(own) <= _MOST_WORDS and 0 < len(theirs) <= _MOST_WORDS):
            continue
        held = [other[stem] for stem in theirs if stem in in_body]
        if held and in_code.keys().isdisjoint(title.keys() - other.keys()):
            return Fail(
                test.header.first_line(),
                f"The title says `{' '.join(own)}`, but the code is that of the test for "
                f"`{' '.join(held)}` at line {twin.line}",
                "Make this test do what its title says",
                related=[Related(twin.header.first_line(), "the same test")],
                tests=[test],
                kind="unedited-copy",
            )
    return None


def _stems(text: str) -> dict[str, str]:
    """Returns each word by its stem, so that `confirmation` meets `confirms`."""
    return {word.removesuffix("s")[:_STEM] or word: word for word in words(text)}
