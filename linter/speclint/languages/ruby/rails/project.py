"""Where an application and its engines keep their files."""

import posixpath
from collections.abc import Callable, Hashable
from typing import TypeVar

from speclint.fs.view import View

T = TypeVar("T")
_ENGINE_FOLDERS = ("engines", "components", "packs", "modules", "plugins", "gems", "gems/plugins")
_DUMMIES = ("spec/dummy", "test/dummy", "spec/internal")
_SIGNS = ("config/routes.rb", "config/application.rb", "app/controllers", "app/models")
# A project that holds only these still says something about its records.
_WEAK_SIGNS = ("db/schema.rb", "db/structure.sql", "spec/factories", "spec/factories.rb", "app")


def under(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder else path


def root_of(path: str, view: View) -> str | None:
    """Returns the folder of the application or engine that holds a file."""
    for signs in (_SIGNS, _WEAK_SIGNS):
        folder = path
        while folder:
            folder = posixpath.dirname(folder).rstrip("/")
            if folder.startswith(".."):
                return None
            if any(view.kind(under(folder, sign)) != "missing" for sign in signs):
                return folder
    return None


class RailsProject:
    def __init__(self, view: View, root: str) -> None:
        self.view = view
        self.root = root

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.view.memo(("rails", self.root, key), compute)

    def units(self) -> list[str]:
        """Returns the application's folder, then those of its engines and its host."""
        return self.memo("units", self._units)

    def existing(self, *paths: str) -> list[str]:
        """Returns those of the paths that exist, in any unit."""
        candidates = (under(unit, path) for unit in self.units() for path in paths)
        return [path for path in candidates if self.view.kind(path) in ("file", "folder")]

    def routes_files(self) -> list[str]:
        return self.existing("config/routes.rb")

    def text(self, path: str) -> str:
        return self.view.data(path).decode()

    def config(self, name: str) -> str:
        return "\n".join(map(self.text, self.existing(f"config/{name}")))

    def folders(self, parent: str) -> list[str]:
        listing = self.view.list(parent).items()
        return [
            under(parent, name) for name, kind in listing if kind == "folder" and name[0] != "."
        ]

    def _units(self) -> list[str]:
        root = self.root
        if self._has(root, "config/application.rb"):
            return [root, *self._engines(root)]
        units = [root, *(under(root, dummy) for dummy in _DUMMIES)]
        units = [unit for unit in units if unit == root or self._has(unit, "config/routes.rb")]
        host = root
        while host:
            host = posixpath.dirname(host)
            if self._has(host, "config/application.rb"):
                return list(dict.fromkeys([root, host, *self._engines(host)]))
        # A repository of gems that make up one application, seen from its top or from one of them.
        if not self._has(root, "app") and not self._has(root, "config/routes.rb"):
            units += self._gems(root)
        elif root and self._is_gem(root):
            units += self._gems(posixpath.dirname(root))
        return list(dict.fromkeys(units + self._engines(root)))

    def _engines(self, host: str) -> list[str]:
        parents = (under(host, name) for name in _ENGINE_FOLDERS)
        return [
            folder
            for parent in parents
            if self.view.kind(parent) == "folder"
            for folder in self.folders(parent)
            if self._has(folder, "app") or self._has(folder, "config/routes.rb")
        ]

    def _gems(self, parent: str) -> list[str]:
        return [folder for folder in self.folders(parent) if self._is_gem(folder)]

    def _is_gem(self, folder: str) -> bool:
        return any(name.endswith(".gemspec") for name in self.view.list(folder))

    def _has(self, folder: str, path: str) -> bool:
        return self.view.kind(under(folder, path)) != "missing"
