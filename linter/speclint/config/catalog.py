"""The rules that exist. A built-in rule is a module or package in a pack, named as its slug."""

import os
import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from speclint.model.errors import SpeclintError
from speclint.model.rule import Rule

BUILT_IN_PACKAGE = "speclint_rules"


def built_in_folder() -> str:
    return import_module(BUILT_IN_PACKAGE).__path__[0]


@cache
def _built_in_pack_names() -> list[str]:
    return [name for name in sorted(os.listdir(built_in_folder())) if name.isalpha()]


@cache
def built_in_packs() -> dict[str, str]:
    """Each built-in slug, with its pack."""
    folder = built_in_folder()
    return {
        module.name.replace("_", "-"): pack
        for pack in _built_in_pack_names()
        for module in pkgutil.iter_modules([os.path.join(folder, pack)])
        if not module.name.startswith("_")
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
        self._enabled: dict[str, bool] = {}
        self.is_whole = True  # not if a plugin was left out, which may have rules of any name
        for pack, rule in added:
            self.packs[rule.slug] = pack
            self._added[rule.slug] = rule

    def add(self, pack: str, rule: type[Rule], enabled: bool) -> None:
        """`enabled` puts the rule in the default set, unless it sets `default` itself."""
        if self._added.get(rule.slug) is rule:
            return
        if rule.slug in self.selectors():
            raise SpeclintError(f"the slug `{rule.slug}` is taken; give the added rule another")
        self.packs[rule.slug] = pack
        self._added[rule.slug] = rule
        self._enabled[rule.slug] = enabled and vars(rule).get("default", True)

    def added(self) -> list[tuple[str, type[Rule]]]:
        return [(self.packs[slug], rule) for slug, rule in self._added.items()]

    def is_default(self, slug: str) -> bool:
        if slug in self._enabled:
            return self._enabled[slug]
        return self.load(slug).default

    def selectors(self) -> list[str]:
        packs = [*_built_in_pack_names(), *self.packs.values()]
        return [*self.packs, *dict.fromkeys(packs), "ALL"]

    def kind_selectors(self, word: str) -> list[str]:
        """Each `slug:kind` of the rule that a selector of that form names."""
        slug, colon, _ = word.partition(":")
        kinds = self.load(slug).kinds if colon and slug in self.packs else ()
        return [f"{slug}:{kind.name}" for kind in kinds]

    def load(self, slug: str) -> type[Rule]:
        if slug in self._added:
            return self._added[slug]
        module = f"{BUILT_IN_PACKAGE}.{self.packs[slug]}.{slug.replace('-', '_')}"
        [rule] = rules_in(import_module(module))
        return rule

    def always(self) -> list[str]:
        """The rules that run unless they are ignored, since an unread file must not look clean."""
        core = (slug for slug, pack in self.packs.items() if pack == "core")
        return [slug for slug in core if self.load(slug).reports_damage]

    def reads(self, slug: str, holds: str) -> bool:
        """Whether the rule may apply to "tests" or to "skills". It spares importing the rest."""
        if slug in self._added:
            return True
        return holds in import_module(f"{BUILT_IN_PACKAGE}.{self.packs[slug]}").READS

    def expand(self, selectors: Iterable[str]) -> set[str]:
        """The slugs behind slugs, pack names and `ALL`."""
        wanted = set(selectors)
        return {slug for slug, pack in self.packs.items() if wanted & {slug, pack, "ALL"}}
