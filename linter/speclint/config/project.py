"""A root, and the settings and rules that hold in each of its folders."""

import os
from collections.abc import Container, Iterator, Sequence

from speclint.config.catalog import Catalog
from speclint.config.files import config_in, shown
from speclint.config.house_rules import rule_from
from speclint.config.layers import Layer, blaming, file_layers, flag_layers, merge, named_config
from speclint.config.options import Options
from speclint.config.plugins import HOUSE_PACK, Plugin, all_installed, load_plugin, modules_in
from speclint.config.schema import TOP_LEVEL_KEYS, MisplacedKeyError, option_check, unknown
from speclint.config.selection import with_selection
from speclint.config.typos import is_typo
from speclint.model.errors import SpeclintError, did_you_mean

_ALLOW_HINT = " A project's own rules need --allow-plugins."


class ConfigScope:
    """What one config file, with the flags on top of it, asks for."""

    def __init__(self, layers: Sequence[Layer], options: Options) -> None:
        self.layers = layers
        self.catalog = Catalog()
        self.withheld: list[str] = []  # plugins that are named, but may not be run
        self._set_aside: list[tuple[Layer, str, str]] = []  # selectors that may be theirs
        self._stamps: list[str] = []
        self.settings = merge(layers)
        self._add_rules(options.allow_plugins)
        self._check_selectors()
        self.settings = with_selection(self.settings, self.catalog, layers, options.rules)
        if options.every_rule:
            self.add_installed_rules()
            self.settings = self.settings._replace(
                select=("ALL",), ignore=(), per_file_ignores={}, one_smell_each=False
            )
        self._is_emptied = options.rules is None and self._selects_only_what_is_set_aside()
        # Equal keys give equal results.
        self.key = repr((self.settings, self._stamps, self.withheld, self._is_emptied))

    def files(self) -> Iterator[str]:
        """The config files and the project's plugins."""
        yield from (layer.file for layer in self.layers if layer.file)
        for plugin in filter(os.path.isabs, self.settings.plugins):
            if self.withheld:
                return
            yield plugin
            yield from modules_in(plugin)

    def notes(self) -> list[str]:
        """What was asked for and will not be done. These are said even under `--quiet`."""
        notes = [
            f"plugin {plugin} was not loaded; pass --allow-plugins if you trust this project"
            for plugin in self.withheld
        ]
        for layer, key, word in self._set_aside:
            where = f"`{key}` of {layer.origin}" if layer.origin else f"--{key}"
            hint = self._nearest(word)
            notes.append(f"`{word}` in {where} was set aside: no loaded rule has that name.{hint}")
        return notes

    def check_rule_options(self) -> None:
        """Raises for a bad `[rules.<slug>]`. A run that the cache answers in full skips this."""
        if self._is_emptied:
            layer, _, word = next(use for use in reversed(self._set_aside) if use[1] == "select")
            raise SpeclintError(
                f"{layer.origin}: `select` leaves no rule to run, since `{word}` is not loaded."
                f"{self._nearest(word)}{_ALLOW_HINT}"
            )
        for layer in self.layers:
            for slug, table in layer.table.get("rules", {}).items():
                if slug not in self.catalog.packs:
                    continue
                defaults = {
                    option.key: option.default for option in self.catalog.load(slug).options()
                }
                with blaming(layer.origin):
                    for key, value in table.items():
                        if key not in defaults and key in TOP_LEVEL_KEYS:
                            raise MisplacedKeyError(key, f"rules.{slug}")
                        if not defaults:
                            raise SpeclintError(f"`{slug}` has no options, so `{key}` is unknown")
                        if key not in defaults:
                            raise unknown("key", key, defaults, f"rules.{slug}")
                        option_check(defaults[key])(value, f"rules.{slug}.{key}")

    def add_installed_rules(self) -> None:
        """Rules of packages that the config does not name. They run only when selected."""
        for plugin in all_installed():
            self._add_plugin(plugin, enabled=False)

    def _add_rules(self, allow_plugins: bool) -> None:
        if not self.settings.plugins and not self.settings.house_rules:
            return
        for house in self.settings.house_rules:
            self.catalog.add(HOUSE_PACK, rule_from(house), enabled=True)
        names = dict.fromkeys(self.settings.plugins)
        for name in names:
            if os.path.dirname(name) in names and os.path.isfile(name):
                continue  # it comes with its folder
            if plugin := load_plugin(name, allow_plugins):
                self._add_plugin(plugin, enabled=True)
            else:
                self.withheld.append(shown(name))
                self.catalog.is_whole = False

    def _add_plugin(self, plugin: Plugin, enabled: bool) -> None:
        if plugin.stamp not in self._stamps:
            self._stamps.append(plugin.stamp)
        for rule in plugin.rules:
            self.catalog.add(plugin.pack, rule, enabled)

    def _check_selectors(self) -> None:
        if words := {word for _, _, word, _ in self._unknown_selectors()}:
            self._add_packages_named(words)
        for layer, key, word, choices in self._unknown_selectors():
            # It may be the slug of a plugin that was not loaded, and the config must work without.
            if self.withheld and (layer.origin or key == "ignore") and not is_typo(word, choices):
                self._set_aside.append((layer, key, word))
                continue
            self.add_installed_rules()  # one of theirs may be the nearest
            choices = self._choices_for(key, word)
            error = unknown("rule", word, choices, key if layer.origin else f"--{key}")
            with blaming(layer.origin):
                raise SpeclintError(f"{error}{_ALLOW_HINT if self.withheld else ''}")

    def _add_packages_named(self, words: set[str]) -> None:
        """Only those, so that `ALL` does not change with what else is installed."""
        for plugin in all_installed():
            if words & {plugin.pack, *(rule.slug for rule in plugin.rules)}:
                self._add_plugin(plugin, enabled=False)

    def _selects_only_what_is_set_aside(self) -> bool:
        deciding = [layer for layer in self.layers if "select" in layer.table][-1:]
        if not any(layer in deciding and key == "select" for layer, key, _ in self._set_aside):
            return False
        return set(self.settings.select or ()) <= set(self.catalog.always())

    def _nearest(self, word: str) -> str:
        return "" if word == HOUSE_PACK else did_you_mean(word, self.catalog.selectors(), cutoff=0)

    def _choices_for(self, key: str, word: str) -> list[str]:
        if key in ("severity", "rules"):
            return [*self.catalog.packs]
        kinds = self.catalog.kind_selectors(word) if key != "per-file-ignores" else []
        return kinds or self.catalog.selectors()

    def _unknown_selectors(self) -> Iterator[tuple[Layer, str, str, list[str]]]:
        for layer in self.layers:
            table = layer.table
            uses = [(key, table.get(key, ())) for key in ("select", "extend-select", "ignore")]
            uses += [
                ("per-file-ignores", words) for words in table.get("per-file-ignores", {}).values()
            ]
            uses += [(key, table.get(key, ())) for key in ("severity", "rules")]
            for key, words in uses:
                for word in words:
                    if word not in (choices := self._choices_for(key, word)):
                        yield layer, key, word, choices


class Project:
    def __init__(self, root: str, options: Options) -> None:
        self.root = root
        self.options = options
        self._flags = flag_layers(options, root)
        self._named = named_config(options)
        self._scopes: dict[str, ConfigScope] = {}

    @property
    def scopes(self) -> list[ConfigScope]:
        """Those that were looked up so far."""
        return list(dict.fromkeys(self._scopes.values()))

    @property
    def folders(self) -> list[str]:
        """Those in which a config was looked for."""
        return list(self._scopes)

    def scope_of(self, path: str) -> ConfigScope:
        return self.scope_in(path.rpartition("/")[0])

    def scope_in(self, folder: str, names: Container[str] | None = None) -> ConfigScope:
        """The nearest config wins. `names` are the folder's entries, if the caller has them."""
        if self._named or self.options.isolated:
            folder = ""
        if folder not in self._scopes:
            file = self._named
            if not file and not self.options.isolated:
                file = config_in(os.path.join(self.root, folder), names)
            if file or not folder:
                layers = file_layers(file, self.root, bool(self._named)) if file else []
                self._scopes[folder] = ConfigScope([*layers, *self._flags], self.options)
            else:
                self._scopes[folder] = self.scope_of(folder)
        return self._scopes[folder]
