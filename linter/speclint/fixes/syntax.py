"""Whether a fix has left a file as well formed as it was."""

import json
import re

from speclint.fs.decoding import decode
from speclint.languages.registry import language_of, text_format_of
from speclint.model.errors import UnreadableError

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


def faults(path: str, data: bytes) -> tuple[int, ...]:
    """What each parser of the language objects to. A fix may raise none of these counts."""
    try:
        source = decode(path, data, text_format_of(path))
    except UnreadableError:
        return (1,)
    if language := language_of(path):
        return 0, *language.syntax_faults(source)
    suffix = path.rpartition(".")[2].lower()
    if suffix == "json":
        return 0, _json(source.text)
    if suffix in ("yaml", "yml"):
        return 0, _yaml(source.text)
    front_matter = _FRONT_MATTER.match(source.text)
    return 0, not front_matter, _yaml(front_matter[1]) if front_matter else 1


def is_worse(after: tuple[int, ...], before: tuple[int, ...]) -> bool:
    return any(new > old for new, old in zip(after, before, strict=False))


def _json(text: str) -> int:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return 1
    return 0


def _yaml(text: str) -> int:
    import yaml

    try:
        # Events alone: no object is built and no alias is expanded.
        for _ in yaml.parse(text, yaml.SafeLoader):
            pass
    except yaml.YAMLError:
        return 1
    return 0
