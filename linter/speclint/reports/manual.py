"""A rule's manual page, for SARIF, the editor and the rule reference."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from speclint.engine.catalog import Catalog
from speclint.model.verdicts import Severity


class Manual(NamedTuple):
    slug: str
    pack: str
    page: str  # Markdown, opening with a summary
    severity: Severity = "warning"
    default: bool = False

    @property
    def summary(self) -> str:
        return " ".join(self.page.partition("\n\n")[0].split())

    @property
    def description(self) -> str:
        """The first paragraph under "What it does"."""
        found = re.search(r"^## What it does\n+(.+?)(?:\n\n|\Z)", self.page, re.M | re.S)
        return " ".join(found[1].split()) if found else self.summary


def manual(slug: str, catalog: Catalog) -> Manual:
    if slug not in catalog.packs:
        return Manual(slug, "project", f"The rule {slug}.")
    rule = catalog.load(slug)
    page = inspect.cleandoc(rule.__doc__ or "") or f"The rule {slug}."
    return Manual(slug, catalog.packs[slug], page, rule.severity, rule.default)


def manuals(slugs: Iterable[str], load_catalog: Callable[[], Catalog] | None) -> list[Manual]:
    catalog = (load_catalog or Catalog)()
    return [manual(slug, catalog) for slug in slugs]
