"""Which folder and which smells an audit covers."""

import os
from collections.abc import Sequence

from speclint.config.catalog import built_in_packs
from speclint.config.options import Options
from speclint.model.errors import SpeclintError

SYNTAX_ERROR = "syntax-error"
_EVERYTHING = ("all", "everything")


def every_smell() -> tuple[str, ...]:
    return tuple(slug for slug, pack in built_in_packs().items() if pack == "smell")


def chosen_smells(given: Sequence[str]) -> tuple[str, ...]:
    """The slugs behind `--smells`. Anything but an exact slug is refused, never guessed at."""
    known = every_smell()
    words: list[str] = []
    for part in (part.strip() for value in given for part in value.split(",")):
        listed = all(word in known for word in part.split())
        words += part.split() if listed else [part]
    unknown = [word for word in words if word not in (*known, *_EVERYTHING)]
    if unknown or (given and not words):
        wrong = f"`{unknown[0]}` is not a smell" if unknown else "it is empty"
        raise SpeclintError(f"--smells: {wrong}. Give `all`, or any of: {', '.join(known)}")
    if not words or set(words) & set(_EVERYTHING):
        return known
    return tuple(slug for slug in known if slug in words)


def check_folder(folder: str) -> None:
    if not os.path.lexists(folder):
        raise SpeclintError(f"{folder}: no such folder")
    if not os.path.isdir(folder):
        raise SpeclintError(f"{folder} is not a folder; use `speclint check` for single files")


def engine_options(options: Options, smells: Sequence[str]) -> Options:
    """A smell that the config ignores stays off, unless it was asked for by name."""
    rules = (*smells, SYNTAX_ERROR)
    select = rules if len(smells) < len(every_smell()) else None
    return options._replace(rules=rules, select=select, extend_select=(), holds="tests")
