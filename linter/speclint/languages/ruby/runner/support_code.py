"""The support code around a Ruby test file. It is indexed by text, and parsed only when needed."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from speclint.interpret.running import Snapshots
from speclint.languages.ruby.runner.outline import (
    Code,
    CustomMatcher,
    File,
    Inclusion,
    Mixin,
    Outline,
)
from speclint.languages.ruby.runner.outliner import outline_file
from speclint.languages.ruby.syntax.nodes import metadata_in
from speclint.languages.ruby.syntax.parsing import parse
from speclint.model.errors import UnreadableError
from speclint.model.source import Source
from speclint.workspace import Workspace

if TYPE_CHECKING:
    from speclint.languages.ruby.scopes import Offer
    from speclint.languages.ruby.tracer import BareHandler

_TEST_FILE = ("_spec.rb", "_test.rb")
_SUPPORT_FOLDER = re.compile(r"support|shared|helper|matcher|macro|concern|behaviou?r|contexts")
_DATA_FOLDER = re.compile(r"(^|/)(fixtures|factories|fabricators|dummy\w*|node_modules)/")
_TEST_CODE = re.compile(r"spec|test|support|shared|matcher")
# A pattern that starts with the line end before is found much sooner than one with `^`.
_REQUIRE = re.compile(
    rb"""\n[ \t]*+(require(?:_relative|_dependency)?|load)\b[^\n"'#]*["']([\w./-]+)["']"""
)
_GLOB = re.compile(rb"""(?:Dir|glob)[^\n]*?([\w/]*\w)(?:/|["'], *["'])\*""")
_TEST_METHOD = re.compile(
    rb"\n[ \t]*+(?:def test_|test [\"'])(?:.*\n){1,30}?[ \t]*+(?:assert|refute)"
)
_DECLARED = re.compile(
    rb"\n[ \t]*+(?:(?:private |module_function )?def (?:self\.)?|(?:module|class) (?:[\w:]*::)?"
    rb"|(?:RSpec::Matchers\.)?(?:define\w*|matcher|alias_matcher|let!?)[ (]:|(?=[A-Z]\w* =))"
    rb"(\w+[?!]?)"
)


class _Index(NamedTuple):
    """What a file's text shows without parsing it."""

    names: frozenset[str]
    requires: tuple[tuple[bool, str], ...]  # whether it is relative, and the path
    globbed: tuple[str, ...]
    configures: bool
    shares: bool


class Library:
    """The helpers, shared groups, matchers and configuration that a test file can count on.

    A test file depends on every one of `paths`, so what is worked out from them is kept here.
    """

    def __init__(self, workspace: Workspace, paths: Iterable[str], minitest: bool) -> None:
        self.workspace = workspace
        self.minitest = minitest
        self.paths = dict.fromkeys(paths)
        # The runner loads them all, so one that is broken costs every test file.
        self.broken = {path: why for path in self.paths if (why := _why_broken(workspace, path))}
        self.declared: dict[str, list[str]] = {}
        self.hooks: list[Code] = []
        self.hook_tags: dict[str, None] = {}  # the metadata that picks among them
        self.snapshots = Snapshots()
        self.offers: dict[str, list[Offer]] = {}
        self.aggregates_failures = False  # the configuration asks RSpec to, for some examples
        self.bare_handlers: Mapping[str, BareHandler] | None = None
        self.mixins: list[Mixin] = []
        self.contexts: list[Mixin] = []  # shared contexts that the configuration includes
        self._files: dict[str, File | None] = {}
        self._shared: dict[str, Outline | None] = {}
        self._sharing = [path for path in self.paths if _index(workspace, path).shares]
        for path in self.paths:
            index = _index(workspace, path)
            for name in index.names:
                self.declared.setdefault(name, []).append(path)
            if index.configures and (file := self.load(path)):
                for config in file.configs:
                    self.aggregates_failures |= "aggregate_failures" in config.span.text
                    self.configure(config)

    def configure(self, outline: Outline) -> None:
        for item in outline.items:
            if isinstance(item, Code) and item.kind in ("before", "after", "around"):
                self.hooks += [item] if item.sharing != "suite" else []
                self.hook_tags |= dict.fromkeys(item.filters)
            elif isinstance(item, Mixin):
                self.mixins.append(item)
            elif isinstance(item, Inclusion) and not item.name.startswith("self."):
                filters = metadata_in(outline.file.parsed, item.arguments)
                self.contexts.append(Mixin(item.name, item.span, filters))
            elif isinstance(item, Outline) and item.kind in ("loop", "branch"):
                self.configure(item)

    def load(self, path: str) -> File | None:
        if path not in self.paths:
            return load(self.workspace, path, self.minitest)
        if path not in self._files:
            self._files[path] = load(self.workspace, path, self.minitest)
        return self._files[path]

    def declaring(self, name: str) -> Iterator[File]:
        return filter(None, map(self.load, self.declared.get(name, ())))

    def modules(self, name: str) -> list[Outline]:
        last = name.rpartition("::")[2]
        return [module for file in self.declaring(last) for module in file.modules.get(last, ())]

    def matcher(self, name: str) -> CustomMatcher | None:
        return next((f.matchers[name] for f in self.declaring(name) if name in f.matchers), None)

    def shared(self, name: str) -> Outline | None:
        if name not in self._shared:
            self._shared[name] = self._find_shared(name)
        return self._shared[name]

    def _find_shared(self, name: str) -> Outline | None:
        view = self.workspace.view
        word = max(re.findall(r"\w+", name), key=len, default="").encode()
        for path in self._sharing:
            text = view.memo(("ruby text", path), lambda: view.read(path))  # noqa: B023
            if word in text and (file := self.load(path)) and name in file.shared:
                return file.shared[name]
        return None


def load(workspace: Workspace, path: str, minitest: bool) -> File | None:
    def compute() -> File | None:
        try:
            return outline_file(parse(workspace.view.source(path)), workspace.vocabulary, minitest)
        except UnreadableError:
            return None

    return workspace.view.memo(workspace.key("ruby file", path, minitest), compute)


def _why_broken(workspace: Workspace, path: str) -> str:
    def compute() -> str:
        try:
            source = workspace.view.source(path)
        except UnreadableError as error:
            return str(error)
        damage = [] if b"<%" in source.data else parse(source).damage  # a template is not loaded
        return f"speclint could not parse line {damage[0].line}" if damage else ""

    return workspace.view.memo(("ruby damage", path), compute)


def suite_folder(workspace: Workspace, path: str) -> str | None:
    """Returns the nearest `spec` or `test` folder with a helper, or else the outermost one."""
    parts = path.split("/")[:-1]
    found = ["/".join(parts[: i + 1]) for i, part in enumerate(parts) if part in ("spec", "test")]
    for folder in [*found[::-1], *([] if found else ["/".join(parts)])]:
        if any(name.endswith("_helper.rb") for name in workspace.view.list(folder)):
            return folder
    return found[0] if found else None


def library_for(
    workspace: Workspace, source: Source, folder: str | None, minitest: bool
) -> Library:
    memo = workspace.view.memo
    common = memo(("ruby support", folder), lambda: _support_files(workspace, folder))
    requires = _requires(source.data)

    def required() -> tuple[str, ...]:
        paths = _required(workspace, source.path, requires, folder)
        return tuple(_with_requirements(workspace, paths, folder, common))

    here = posixpath.dirname(source.path) if any(relative for relative, _ in requires) else ""
    extra = memo(("ruby requires", folder, here, requires), required)
    return memo(
        workspace.key("ruby library", folder, extra, minitest),
        lambda: Library(workspace, (*common, *extra), minitest),
    )


def _support_files(workspace: Workspace, folder: str | None) -> Mapping[str, None]:
    if folder is None:
        return {}
    view = workspace.view
    entries = view.list(folder)
    paths = [posixpath.join(folder, name) for name in entries if name.endswith("helper.rb")]
    names = [name for name in entries if _SUPPORT_FOLDER.search(name)]
    globs = [glob for path in paths for glob in _index(workspace, path).globbed]
    loaded = [glob.strip("/").removeprefix("spec/").removeprefix("test/") for glob in globs]
    for name in dict.fromkeys(names + loaded):
        for path in view.walk(posixpath.join(folder, name), ".rb"):
            is_support = name in loaded or not path.endswith(_TEST_FILE)
            if is_support and not _DATA_FOLDER.search(path[len(folder) :]):
                paths.append(path)
    return _with_requirements(workspace, paths, folder, {})


def _with_requirements(
    workspace: Workspace, paths: list[str], folder: str | None, known: Mapping[str, None]
) -> dict[str, None]:
    found: dict[str, None] = {}
    for path in paths:  # grows as requirements are found
        if path not in found and path not in known:
            found[path] = None
            paths += _required(workspace, path, _index(workspace, path).requires, folder)
    return found


def _required(
    workspace: Workspace, path: str, requires: Iterable[tuple[bool, str]], folder: str | None
) -> list[str]:
    """Returns the test code among a file's requirements. Production code is never a helper."""
    view = workspace.view
    found = []
    for relative, name in requires:
        name = name.removesuffix(".rb") + ".rb"
        bases = [posixpath.dirname(path)] if relative else [folder or ""]
        if not relative:
            project = posixpath.dirname(folder or "")
            bases += [project, posixpath.join(project, "lib"), posixpath.join(folder or "", "lib")]
            if "support" in name:  # it may be another gem's, in one repository
                gems = [gem for gem, entry in view.list("").items() if entry == "folder"]
                bases += [f"{gem}/lib" for gem in gems]
        for base in bases:
            candidate = posixpath.normpath(posixpath.join(base, name))
            inside = bool(folder) and candidate.startswith(f"{folder}/")
            is_test_code = inside or _TEST_CODE.search(name) or (relative and "/" not in name)
            exists = candidate != path and view.kind(candidate) == "file"
            if exists and (is_test_code or _has_tests(workspace, candidate)):
                found += [] if _DATA_FOLDER.search(name) else [candidate]
                break
    return found


def _has_tests(workspace: Workspace, path: str) -> bool:
    """Returns whether a file outside the suite holds tests for others to inherit."""
    view = workspace.view
    return view.memo(("ruby tests", path), lambda: bool(_TEST_METHOD.search(view.data(path))))


def _requires(data: bytes) -> tuple[tuple[bool, str], ...]:
    end = data.find(b"\n", max(data.rfind(b"require"), 0))  # most files have none past their head
    found = _REQUIRE.findall(b"\n" + (data[:end] if end >= 0 else data))
    return tuple((how == b"require_relative", name.decode()) for how, name in found)


def _index(workspace: Workspace, path: str) -> _Index:
    def compute() -> _Index:
        data = workspace.view.data(path)
        return _Index(
            names=frozenset(name.decode() for name in _DECLARED.findall(b"\n" + data)),
            requires=_requires(data),
            globbed=tuple(glob.decode() for glob in _GLOB.findall(data)),
            configures=b"RSpec.configure" in data,
            shares=b"shared_" in data,
        )

    return workspace.view.memo(("ruby index", path), compute)
