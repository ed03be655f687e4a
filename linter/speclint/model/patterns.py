"""Path patterns, written as in `.gitignore`."""

from collections.abc import Callable
from functools import cache


def matches(patterns: tuple[str, ...], path: str) -> bool:
    return bool(patterns) and _matcher(patterns)(path)


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file
