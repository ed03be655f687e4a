"""Failures that are the input's fault, and that the user can mend."""

from collections.abc import Callable, Iterable


class SpeclintError(Exception):
    """The job cannot be done. The message is one line that names the cause; the exit code is 2."""


class UnreadableError(SpeclintError):
    """One file cannot be read, or is past a limit. It costs only that file."""


def did_you_mean(word: str, choices: Iterable[str], spell: Callable[[str], str] = str) -> str:
    """A sentence that names the nearest choice, with a leading space; empty if there is none."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, sorted(choices), n=1, cutoff=0.3)
    return f" Did you mean `{spell(nearest[0])}`?" if nearest else ""
