"""Files are checked under their real paths. A report may spell those paths another way."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def is_at_or_below(path: str, folder: str) -> bool:
    """For paths from the root, which is the empty path."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_outside(path: str) -> bool:
    """Whether a normalised path from the root leaves it."""
    return path == ".." or path.startswith("../")


def through_links(path: str, links: Mapping[str, str]) -> str:
    """`links` gives, for a real file or folder, the link by which the user came to it."""
    real = path
    while real and real not in links:
        real = real.rpartition("/")[0]
    return links[real] + path[len(real) :] if real else path


def respelt(value: T, spell: Callable[[str], str]) -> T:
    """Nested tuples, such as a report, with each `path` field spelt anew."""
    if not isinstance(value, tuple):
        return value
    items = [respelt(item, spell) for item in value]
    kind: Any = type(value)
    made = kind._make(items) if hasattr(kind, "_fields") else kind(items)
    result: T = made._replace(path=spell(made.path)) if hasattr(made, "path") else made
    return result
