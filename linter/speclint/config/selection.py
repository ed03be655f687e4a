"""Which rules, and which of their kinds, run on a file."""

from collections.abc import Iterable, Sequence

from speclint.config.catalog import Catalog
from speclint.config.layers import Layer
from speclint.fs.globs import matches
from speclint.model.rule import Rule
from speclint.model.settings import Settings


def with_selection(
    settings: Settings, catalog: Catalog, layers: Sequence[Layer], own: Iterable[str] | None
) -> Settings:
    """Applies each layer's selectors in turn, as ruff does, and leaves only slugs and kinds.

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
        ignored = table.get("ignore", ())
        kinds = [word for word in (*choices, *chosen, *ignored) if ":" in word]
        for name in (*catalog.packs, *kinds):
            choice = _choice(catalog, name, chosen, ignored)
            if choice is False or (choice and may_add):
                choices[name] = choice
    on = tuple(sorted(name for name, choice in choices.items() if choice))
    off = tuple(sorted(choices.keys() - on))
    if defaults:
        return settings._replace(select=None, extend_select=on, ignore=off)
    return settings._replace(select=on, extend_select=(), ignore=off)


def is_selected(catalog: Catalog, settings: Settings, slug: str) -> bool:
    """Whether the rule runs, for all of its kinds or for some."""
    chosen = _chosen(settings)
    if any(word.startswith(f"{slug}:") for word in chosen):
        return True
    choice = _choice(catalog, slug, chosen, settings.ignore)
    return settings.select is None and catalog.is_default(slug) if choice is None else choice


def is_kind_selected(catalog: Catalog, settings: Settings, rule: Rule, kind: str) -> bool:
    """Whether a rule that runs reports this kind. Selecting a rule selects all of its kinds."""
    choice = _choice(catalog, f"{rule.slug}:{kind}", _chosen(settings), settings.ignore)
    if choice is not None:
        return choice
    is_default = all(declared.default for declared in rule.kinds if declared.name == kind)
    return settings.select is None and catalog.is_default(rule.slug) and is_default


def selected_rules(catalog: Catalog, settings: Settings, holds: str) -> list[Rule]:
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


def _chosen(settings: Settings) -> tuple[str, ...]:
    return (*(settings.select or ()), *settings.extend_select)


def _choice(
    catalog: Catalog, name: str, chosen: Sequence[str], ignored: Sequence[str]
) -> bool | None:
    """Whether a slug or a `slug:kind` is on, by its most specific selector; None if it has none."""
    slug = name.partition(":")[0]
    for selector in (name, slug, catalog.packs.get(slug), "ALL"):
        if selector in ignored or selector in chosen:
            return selector not in ignored
    return None
