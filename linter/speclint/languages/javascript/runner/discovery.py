"""Which files are tests, and which are the test code that they import."""

import re

from speclint.fs.globs import anchored, is_valid, matches
from speclint.fs.view import View, folders_above
from speclint.languages.javascript.resolution import join
from speclint.languages.javascript.runner.detection import configs_in

_TEST_NAME = re.compile(r"(?:[._-](?:test|spec|e2e|cy)|[a-z]Spec|(?:^|/)(?:test|spec))\.\w+$")
_TEST_PLACE = re.compile(r"(?:^|/)(?:(?:__tests?__|tests?|specs?|e2e)/|test[-_][^/]*$)")
_SUPPORT_PLACE = re.compile(r"(?i)(?:^|[/._-])(?:test(?:ing)?[-_.]?(?:util|helper|support|setup))")
_NEVER_RUN = re.compile(r"\.(?:d|min|config|setup|stories)\.\w+$")
_TYPE_TEST = re.compile(
    r"[.-](?:(?:test|spec)-d|tst)\.\w+$|(?:^|/)(?:test-d|type-?tests?|dtslint)/"
)
_USES_TEST_LIBRARY = re.compile(
    rb"""(?:from|require\() *["'](?:vitest|@jest/globals|bun:test|node:test|@playwright/test|chai"""
    rb"""|sinon|@testing-library/[\w/-]+)["']"""
)
_BUILD_OUTPUT = frozenset({"dist", "build", "out", "coverage", ".next", ".nuxt", ".svelte-kit"})
_THIRD_PARTY = frozenset({"vendor", "bower_components", "third_party"})
_SAMPLES = frozenset({"fixtures", "__fixtures__", "__testfixtures__", "testdata", "templates"})
_PATTERN_SETTING = re.compile(
    rb"""(?s)\b(coverage\w*|testMatch|include|spec)["']?\s*:\s*(\{.*?\}|\[.*?\]|["'].*?["'])"""
)
_CHOICE = re.compile(r"\{([^{}]*)\}|[@+]\(([^()]*)\)|\?\(([^()]*)\)")
_MOST_PATTERNS = 256


def is_named_as_test(path: str) -> bool:
    return _TEST_NAME.search(path) is not None


def may_hold_tests(path: str, view: View) -> bool:
    if _NEVER_RUN.search(path):
        return False
    if _TEST_NAME.search(path) or _TYPE_TEST.search(path):
        return True
    if _TEST_PLACE.search(path):
        return _SAMPLES.isdisjoint(path.split("/")) and ".fixture." not in path
    return any(matches(_configured(view, folder), path) for folder in folders_above(path))


def why_passed_over(path: str, start: str, view: View) -> str:
    if _TYPE_TEST.search(path):
        return "of type tests, which are not run"
    for folder in folders_above(path):
        if len(folder) <= len(start):
            break
        parent, _, name = folder.rpartition("/")
        if name in _BUILD_OUTPUT and view.kind(join(parent, "package.json")) == "file":
            return "in build output"
        if name in _THIRD_PARTY:
            return "in third-party code"
        if name in _SAMPLES and (name != "templates" or not parent.count("/")):
            return "among fixtures or templates"
    return ""


def is_test_code(view: View, path: str) -> bool:
    """Returns whether a module serves the tests, by its place or by what it imports."""
    if _TEST_NAME.search(path) or _TEST_PLACE.search(path) or _SUPPORT_PLACE.search(path):
        return True

    def uses_test_library() -> bool:
        data = view.data(path)
        is_in_source = b"import.meta.vitest" in data
        return not is_in_source and _USES_TEST_LIBRARY.search(data) is not None

    return view.memo(("uses a test library", path), uses_test_library)


def _configured(view: View, folder: str) -> tuple[str, ...]:
    """Returns the patterns of test files that a folder's runner settings spell out."""

    def read() -> tuple[str, ...]:
        found: list[str] = []
        for path in configs_in(view, folder):
            for key, setting in _PATTERN_SETTING.findall(view.data(path)):
                written = re.findall(r"""["']([^"'!]+)["']""", setting.decode(errors="replace"))
                if not key.startswith(b"coverage"):
                    found += [plain for pattern in written for plain in _expanded(pattern)]
        rooted = (anchored(pattern.replace("<rootDir>/", "./"), folder) for pattern in found)
        return tuple(pattern for pattern in rooted if "*" in pattern and is_valid(pattern))

    return view.memo(("test patterns", folder), read)


def _expanded(pattern: str) -> list[str]:
    """Returns a glob without its alternatives, such as `{a,b}` and `?(x)`."""
    done: list[str] = []
    pending = [pattern]
    while pending and len(done) < _MOST_PATTERNS:
        pattern = pending.pop()
        if choice := _CHOICE.search(pattern):
            options = re.split(r"[,|]", choice[choice.lastindex or 0]) + [""] * bool(choice[3])
            pending += [pattern.replace(choice[0], option, 1) for option in options]
        else:
            done.append(pattern)
    return done
