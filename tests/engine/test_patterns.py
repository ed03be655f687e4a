"""Sorting out patterns by their plain text changes no answer."""

import random

from pathspec import GitIgnoreSpec

from speclint.fs.globs import is_valid, last_word

PIECES = ("a", "b", "ab", ".", "/", "/", "*", "**", "?", "!", " ", "[ab]", "\\a", "\\ ")
NAMES = ("a", "b", "ab", "ba", "a.b", "a b", "a ", "!a", ".a")


def test_the_last_word_is_the_one_that_all_the_patterns_give():
    pick = random.Random(1)
    answers = set()
    for _ in range(400):
        written = ("".join(pick.choices(PIECES, k=pick.randint(1, 4))) for _ in range(3))
        patterns = tuple(filter(is_valid, written))
        spec = GitIgnoreSpec.from_lines(patterns, backend="simple")
        for _ in range(20):
            path = "/".join(pick.choices(NAMES, k=pick.randint(1, 3))) + pick.choice(("", "/"))
            answers.add(answer := last_word(patterns, path))
            assert answer == spec.check_file(path).include, (patterns, path)
    assert answers == {True, False, None}
