"""Which rules run on a file."""

from speclint.engine.catalog import Catalog
from speclint.model.patterns import matches
from speclint.model.rule import Rule
from speclint.model.settings import Settings


def selected_rules(catalog: Catalog, settings: Settings, holds: str) -> list[Rule]:
    """As in ruff, the more specific selector wins: a slug over a pack, and a pack over `ALL`."""
    chosen = (*(settings.select or ()), *settings.extend_select)
    rules = []
    for slug, pack in catalog.packs.items():
        wanted, ignored = _strength(chosen, slug, pack), _strength(settings.ignore, slug, pack)
        if ignored >= max(wanted, 1) or not catalog.reads(slug, holds):
            continue
        if wanted or (settings.select is None and catalog.load(slug).default):
            rules.append(catalog.load(slug)(settings.rules.get(slug)))
    return rules


def ignored_in(catalog: Catalog, settings: Settings, path: str) -> set[str]:
    """The slugs that `per-file-ignores` turns off for a path."""
    patterns = settings.per_file_ignores.items()
    selectors = [one for pattern, some in patterns if matches((pattern,), path) for one in some]
    return catalog.expand(selectors) if selectors else set()


def _strength(selectors: tuple[str, ...], slug: str, pack: str) -> int:
    return 3 if slug in selectors else 2 if pack in selectors else 1 if "ALL" in selectors else 0
