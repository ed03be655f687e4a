"""Which rules run on a file."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from speclint.config.catalog import Catalog
from speclint.fs.globs import matches
from speclint.model.settings import Settings

if TYPE_CHECKING:
    from speclint.config.layers import Layer
    from speclint.model.rule import Rule


def with_selection(
    settings: Settings, catalog: Catalog, layers: Sequence["Layer"], own: Iterable[str] | None
) -> Settings:
    """Applies each layer's selectors in turn, as ruff does, and leaves only slugs.

    `own` are a command's selectors. They take the place of `select` in every layer but the last,
    which is the command line.
    """
    defaults = own is None
    choices = dict.fromkeys(catalog.expand(own or ()), True)
    for layer in layers:
        table = layer.table
        may_add = own is None or layer is layers[-1]
        if may_add and "select" in table:
            always = catalog.always() if own is None else ()
            defaults, choices = False, {slug: choices.get(slug, True) for slug in always}
        chosen = (*table.get("select", ()), *table.get("extend-select", ()))
        for slug, pack in catalog.packs.items():
            choice = _choice(slug, pack, chosen, table.get("ignore", ()))
            if choice is False or (choice and may_add):
                choices[slug] = choice
    on = tuple(sorted(slug for slug, choice in choices.items() if choice))
    off = tuple(sorted(choices.keys() - on))
    if defaults:
        return settings._replace(select=None, extend_select=on, ignore=off)
    return settings._replace(select=on, extend_select=(), ignore=off)


def is_selected(catalog: Catalog, settings: Settings, slug: str) -> bool:
    chosen = (*(settings.select or ()), *settings.extend_select)
    choice = _choice(slug, catalog.packs[slug], chosen, settings.ignore)
    if choice is None:
        return settings.select is None and catalog.is_default(slug)
    return choice


def selected_rules(catalog: Catalog, settings: Settings, holds: str) -> list["Rule"]:
    return [
        catalog.load(slug)(settings.rules.get(slug))
        for slug in catalog.packs
        if catalog.reads(slug, holds) and is_selected(catalog, settings, slug)
    ]


def ignored_in(catalog: Catalog, settings: Settings, path: str) -> set[str]:
    """The slugs that `per-file-ignores` turns off for a path. `!pattern` means every other path."""
    selectors = [
        selector
        for pattern, some in settings.per_file_ignores.items()
        if matches((pattern.removeprefix("!"),), path) != pattern.startswith("!")
        for selector in some
    ]
    return catalog.expand(selectors) if selectors else set()


def _choice(slug: str, pack: str, chosen: Sequence[str], ignored: Sequence[str]) -> bool | None:
    """The more specific selector wins: a slug over a pack, and a pack over `ALL`."""
    for selector in (slug, pack, "ALL"):
        if selector in ignored or selector in chosen:
            return selector not in ignored
    return None
