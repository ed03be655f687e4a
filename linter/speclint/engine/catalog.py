"""The rules that exist. A built-in rule is a file in a pack, so listing them imports none."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from speclint.model.rule import Rule

BUILT_IN_PACKAGE = "speclint_rules"


@cache
def built_in_packs() -> dict[str, str]:
    """Each built-in slug, with its pack."""
    [folder] = import_module(BUILT_IN_PACKAGE).__path__
    return {
        name.removesuffix(".py").replace("_", "-"): pack
        for pack in sorted(os.listdir(folder))
        if pack.isalpha()
        for name in sorted(os.listdir(os.path.join(folder, pack)))
        if name.endswith(".py") and not name.startswith("_")
    }


def rules_in(module: ModuleType) -> list[type[Rule]]:
    return [
        member
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Rule) and "slug" in vars(member)
    ]


class Catalog:
    """The built-in rules, and those that a project adds, each with its pack."""

    def __init__(self, added: Iterable[tuple[str, type[Rule]]] = ()) -> None:
        self.packs = dict(built_in_packs())
        self._added: dict[str, type[Rule]] = {}
        for pack, rule in added:
            self.packs[rule.slug] = pack
            self._added[rule.slug] = rule

    def load(self, slug: str) -> type[Rule]:
        if slug in self._added:
            return self._added[slug]
        module = f"{BUILT_IN_PACKAGE}.{self.packs[slug]}.{slug.replace('-', '_')}"
        [rule] = rules_in(import_module(module))
        return rule

    def reads(self, slug: str, holds: str) -> bool:
        """Whether the rule may apply to "tests" or to "skills". It spares importing the rest."""
        if slug in self._added:
            return True
        return holds in import_module(f"{BUILT_IN_PACKAGE}.{self.packs[slug]}").READS

    def expand(self, selectors: Iterable[str]) -> set[str]:
        """The slugs behind slugs, pack names and `ALL`."""
        wanted = set(selectors)
        return {slug for slug, pack in self.packs.items() if wanted & {slug, pack, "ALL"}}
