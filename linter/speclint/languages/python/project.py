"""The test code around one test file: where imports lead, and each module once."""

import posixpath
import sys
from functools import cached_property

from speclint.languages.python.modules import Module
from speclint.languages.python.runner.config import config_for, join, names_tests
from speclint.languages.python.scopes import Class, Reference, Symbols
from speclint.languages.python.syntax.parsing import PythonTree, parse
from speclint.languages.python.syntax.symbols import scan
from speclint.model.context import Context
from speclint.model.errors import UnreadableError
from speclint.model.source import Extent
from speclint.model.values import Callee, Value
from speclint.workspace import Workspace

# The standard library differs between the interpreter's version and the project's.
_STANDARD = sys.stdlib_module_names | {
    "annotationlib", "compression", "tomllib", "distutils", "imp", "asyncore", "cgi", "telnetlib",
}  # fmt: skip
_MOST_REEXPORTS = 4
_RUNNERS = ("pytest", "unittest", "mock")


class ModuleLoader:
    """Made anew for each test file, so that no file's reading depends on another's.

    Only syntax trees are kept between files.
    """

    def __init__(self, path: str, workspace: Workspace) -> None:
        self.view = workspace.view
        self.vocabulary = workspace.vocabulary
        self.path = path
        self.folder = path.rpartition("/")[0]
        self.config = config_for(self.folder, self.view)
        self._modules: dict[str, Module | None] = {}
        self.broken = dict([self.config.problem] if self.config.problem else [])  # path, and why
        self._places: dict[str, str | None] = {}
        parsed = parse(self.view.source(path))
        self.module = Module(self, parsed, scan(parsed.source.data, parsed.root))
        self._modules[path] = self.module

    @cached_property
    def folders(self) -> list[str]:
        """The file's folder, then each one above it."""
        parts = self.folder.split("/") if self.folder else []
        return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]

    @cached_property
    def suite_folder(self) -> str:
        """The outermost test folder above the file, or else its own."""
        named = (folder for folder in self.folders[::-1] if names_tests(folder.rpartition("/")[2]))
        return next(named, self.folder)

    def load(self, path: str) -> Module | None:
        if path not in self._modules:
            self._modules[path] = self._read(path) if self.view.kind(path) == "file" else None
        return self._modules[path]

    def close(self) -> None:
        for module in filter(None, self._modules.values()):
            module.close()
        self._modules.clear()
        del self.module

    def module_at(self, place: str) -> Module | None:
        return self.load(join(place, "__init__.py")) or self.load(f"{place}.py")

    def reference(self, name: str, at: Extent, context: Context) -> Reference:
        """Returns what `import name` gives. The name may start with dots."""
        if name.startswith("."):
            relative = name.lstrip(".")
            parts = context.frame.source.path.split("/")[: len(relative) - len(name)]
            parts += relative.split(".") if relative else []
            place = "/".join(parts)
            name = ".".join(parts[1:] if parts[:1] == ["src"] else parts) or "."
            return Reference(at, context, name, "production", place)
        top, _, rest = name.partition(".")
        if (callee := self._library(top)) != "production":
            return Reference(at, context, name, callee)
        if top not in self._places:
            self._places[top] = self._locate(top)
        found = self._places[top]
        if found and rest:
            found = join(found, rest.replace(".", "/"))
        return Reference(at, context, name, callee, found)

    def member(self, owner: Reference, name: str, at: Extent, context: Context) -> Value:
        """Returns `owner.name`: its value if the test code defines it, or else a reference."""
        place, callee = owner.path, owner.callee
        if place is None:
            return Reference(at, context, f"{owner.name}.{name}", callee)
        inner = join(place, name)
        if self.is_test_code(place):
            module = self.module_at(place)
            if module is not None and (value := module.lookup(name)) is not None:
                return value
            if not self._exists(inner) and (module is not None or not self._exists(place)):
                callee = "unresolved"
        return Reference(at, context, f"{owner.name}.{name}", callee, inner)

    def base_class(self, base: Value, subclass: str, module: Module) -> Value:
        """Returns a test class's base: read from anywhere in the project, if it brings tests."""
        is_test_class = "Test" in subclass or self.config.collects_class(subclass)
        if not is_test_class and self.is_test_code(module.source.path.removesuffix(".py")):
            return base
        found: Value | None = base
        for _hop in range(_MOST_REEXPORTS):
            if isinstance(found, Reference) and found.path:
                place, _, name = found.path.rpartition("/")
                holder = self.module_at(place)
                found = holder.lookup(name) if holder else None
        if not isinstance(found, Class):
            return base
        names = (name for ancestor in found.lineage for name in ancestor.scope.symbols or ())
        return found if any(map(self.config.collects_function, names)) else base

    def is_test_code(self, place: str) -> bool:
        parts = place.split("/")
        if len(parts) > 1 and parts[-1] == "test" and self.view.kind(place) != "folder":
            parts.pop()  # `package/test.py` is what a library offers to its users' tests
        if parts[-1] == "conftest" or any(map(names_tests, parts)):
            return True
        return "testing" in parts and "testing" in self.folder.split("/")

    def _library(self, top: str) -> Callee:
        if top in self.vocabulary["python-test-libraries"]:
            # In its own repository, a test library is the code under test.
            is_own = top not in _RUNNERS and self._locate(top) in (top, f"src/{top}")
            return "production" if is_own else "framework"
        # The standard library's `test` is hardly ever what a project means by that name.
        return "builtin" if top in _STANDARD and top != "test" else "production"

    def _locate(self, top: str) -> str | None:
        for folder in self._search_path:
            if self._exists(place := join(folder, top)):
                return place
        return None

    def _exists(self, place: str) -> bool:
        return self.view.kind(f"{place}.py") == "file" or self.view.kind(place) == "folder"

    @cached_property
    def _search_path(self) -> list[str]:
        """As pytest sets it: the folders above the file that are not packages."""
        kind = self.view.kind
        found = [
            folder
            for folder in self.folders
            if not folder or kind(f"{folder}/__init__.py") != "file"
        ]
        for entry in (*self.config.pythonpath, "src"):
            folder = posixpath.normpath(join(self.config.folder, entry))
            if not folder.startswith((".", "/")):
                found.append(folder)
        return found

    def _read(self, path: str) -> Module | None:
        def parsed() -> tuple[PythonTree, Symbols]:
            tree = parse(self.view.source(path))
            return tree, scan(tree.source.data, tree.root)

        try:
            tree, symbols = self.view.memo(("python-module", path), parsed)
        except UnreadableError as error:
            self.broken[path] = str(error)
            return None
        if tree.damage:
            self.broken[path] = f"speclint could not parse line {tree.damage[0].line}"
        return Module(self, tree, symbols)
