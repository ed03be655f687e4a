"""Failures that are the input's fault, and that the user can mend."""

from collections.abc import Callable, Iterable

_CLOSE = 0.7  # difflib's ratio


class SpeclintError(Exception):
    """The job cannot be done. The message is one line that names the cause; the exit code is 2."""


class UnreadableError(SpeclintError):
    """One file cannot be read, or is past a limit. It costs only that file."""


class PassedOverError(SpeclintError):
    """A test file is of a kind that is not read. The message is as from `why_passed_over`."""


class FixError(Exception):
    """One fix cannot be made. The message says why."""


def did_you_mean(
    word: str, choices: Iterable[str], spell: Callable[[str], str] = str, cutoff: float = 0.3
) -> str:
    """Returns a sentence that names the nearest choice, after a space; empty if there is none."""
    from difflib import SequenceMatcher

    scores = {
        choice: SequenceMatcher(None, choice.lower(), word[:200].lower()).ratio()
        for choice in sorted(choices)
        if word.startswith(".") or not choice.startswith(".")
    }
    nearest = max(scores, key=scores.__getitem__, default=None)
    if nearest is None or scores[nearest] < cutoff:
        return ""
    name = spell(nearest)
    return f" Did you mean `{name}`?" if scores[nearest] >= _CLOSE else f" The nearest is `{name}`."
