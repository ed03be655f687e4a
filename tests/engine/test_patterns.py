"""Sorting out patterns by their plain text changes no answer."""

import random

from pathspec import GitIgnoreSpec

from speclint.fs.globs import is_valid, matches

PIECES = ("a", "b", "ab", ".", "/", "/", "*", "**", "?", "!", " ", "[ab]", "\\a", "\\ ")
NAMES = ("a", "b", "ab", "ba", "a.b", "a b", "a ", "!a", ".a")


def test_trying_only_the_likely_patterns_gives_the_answer_of_them_all():
    pick = random.Random(1)
    answers = set()
    for _ in range(400):
        written = ("".join(pick.choices(PIECES, k=pick.randint(1, 4))) for _ in range(3))
        patterns = tuple(filter(is_valid, written))
        spec = GitIgnoreSpec.from_lines(patterns, backend="simple")
        for _ in range(20):
            path = "/".join(pick.choices(NAMES, k=pick.randint(1, 3))) + pick.choice(("", "/"))
            answers.add(answer := matches(patterns, path))
            assert answer == spec.match_file(path), (patterns, path)
    assert answers == {True, False}
