"""Path patterns, written as in `.gitignore`."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from speclint.model.errors import SpeclintError


def matches(patterns: tuple[str, ...], path: str) -> bool:
    """Whether the patterns cover a path, or a folder above it. A folder's path ends in `/`."""
    return bool(patterns) and _matcher(patterns)(path) is True


def anchored(pattern: str, folder: str) -> str:
    """A pattern that was written in `folder`, as it would be written at the root."""
    sign, body = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    body = body[1:] if body.startswith("./") else body
    if not folder:
        return sign + body
    prefix = re.sub(r"([][*?!#\\])", r"\\\1", folder)
    return f"{sign}{prefix}/{body.lstrip('/') if '/' in body.rstrip('/') else '**/' + body}"


def check_patterns(patterns: Iterable[str]) -> None:
    for pattern in patterns:
        if not is_valid(pattern):
            raise SpeclintError(f"`{pattern}` is not a valid path pattern")


def is_valid(pattern: str) -> bool:
    if pattern.strip() != "!" and not any(mark in pattern for mark in "\\["):
        return True
    try:
        _compiled((pattern,))
    except (ValueError, re.error):
        return False
    return True


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """Compiles and tries only the patterns whose plain text a path holds, which is mostly none."""
    clues = [(_longest_plain_part(pattern), pattern) for pattern in patterns]

    def match(path: str) -> bool | None:
        enclosed = f"/{path}/"
        possible = tuple([pattern for clue, pattern in clues if clue in enclosed])
        return _compiled(possible)(path) if possible else None

    return match


def _longest_plain_part(pattern: str) -> str:
    """A `/` at its start or end stands for the edge of a name."""
    enclosed = f"/{pattern.removeprefix('!').strip('/')}/"
    parts: list[str] = re.split(r"[*?\s]|//|[\[\\].*", enclosed, flags=re.DOTALL)
    return max(parts, key=len)


@cache
def _compiled(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    from pathspec import GitIgnoreSpec  # slow to import, and most paths match no pattern

    spec = GitIgnoreSpec.from_lines(patterns, backend="simple")
    return lambda path: spec.check_file(path).include
