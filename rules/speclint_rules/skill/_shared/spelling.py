"""Near misses of names that a host knows."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

# Words of their own, though a letter away from a front matter key.
_OTHER_WORDS = frozenset(
    {"agents", "content", "contexts", "contest", "mode", "modes", "models", "modal", "names"}
    | {"game", "effect", "patch", "books", "shelf", "spell", "licenses", "licensed"}
)


def near_miss(word: str, names: Iterable[str]) -> str | None:
    """The name that a word spells but for letter case, separators and one slip of a key."""
    written = _bare(word)
    slips = 0 if written in _OTHER_WORDS else 1
    distances = ((OSA.distance(written, _bare(name), score_cutoff=1), name) for name in names)
    distance, name = min(distances, default=(2, ""))
    return name if distance <= slips and word != name else None


def _bare(word: str) -> str:
    return re.sub(r"[-_ ]", "", word.lower())
