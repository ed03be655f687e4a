"""`catalog.yaml`: which skills and agents there are, and where their test specs lie."""

from collections.abc import Sequence
from typing import NamedTuple

from speclint.model.errors import UnreadableError
from speclint.model.skill_tests import CatalogEntry
from speclint.model.source import Source
from speclint.model.tree import Node
from speclint.skills import yaml
from speclint.skills.tree import ParseError

NEWEST_VERSION = 2


class SkillCatalog(NamedTuple):
    skills: Sequence[CatalogEntry]
    agents: Sequence[CatalogEntry]


def read_catalog(source: Source) -> SkillCatalog:
    """Raises UnreadableError."""
    try:
        root = yaml.load(source.whole())
    except ParseError as error:
        raise UnreadableError(f"it is not valid YAML: {error}") from None
    if root.style != "map":
        raise UnreadableError("it must be a map with a `skills:` list")
    version = root.value.get("version")
    if isinstance(version, int) and version > NEWEST_VERSION:
        raise UnreadableError(
            f"it has version {version}, and speclint reads up to {NEWEST_VERSION}; upgrade speclint"
        )
    return SkillCatalog(_entries(root, "skills"), _entries(root, "agents"))


def _entries(root: Node, key: str) -> list[CatalogEntry]:
    listing = root.get(key)
    if listing is None or listing.value is None:
        return []
    if listing.style != "list":
        raise UnreadableError(f"line {listing.span.line}: `{key}` must be a list")
    entries = [
        CatalogEntry(*(_text(item, field) for field in CatalogEntry._fields))
        for item in listing.items
    ]
    for item, entry in zip(listing.items, entries, strict=True):
        if not entry.name:
            raise UnreadableError(f"line {item.span.line}: an entry of `{key}` has no `name`")
    return entries


def _text(item: Node, key: str) -> str:
    node = item.get(key)
    if node is not None and node.style in ("list", "map"):
        raise UnreadableError(f"line {node.span.line}: `{key}` must be text")
    return "" if node is None or node.value is None else str(node.value).strip()
