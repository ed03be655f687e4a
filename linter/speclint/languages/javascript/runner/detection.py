"""Which runner a test file is written for, and what its project sets up for every test."""

import re
from typing import NamedTuple

from speclint.fs.view import View, folders_above
from speclint.languages.javascript.resolution import file_at, join, read_json, strings, table
from speclint.model.source import Source
from speclint.model.tests import Framework

# The modules that give `it` or `test`.
RUNNER_MODULES: dict[str, Framework] = {
    "vitest": "vitest",
    "vite-plus/test": "vitest",
    "@effect/vitest": "vitest",
    "@jest/globals": "jest",
    "bun:test": "bun",
    "node:test": "node:test",
    "mocha": "mocha",
    "@playwright/test": "playwright",
    "playwright/test": "playwright",
    **dict.fromkeys(("ava", "tap", "tape", "uvu", "qunit", "@japa/runner", "zora"), "unknown"),
}
# How a project that uses a runner's globals shows it, in a script or a dependency.
_COMMANDS: dict[Framework, re.Pattern[str]] = {
    "jest": re.compile(r"\bjest\b(?!-dom|-extended|-diff|-mock)|react-scripts|craco"),
    "vitest": re.compile(r"\bvitest\b"),
    "mocha": re.compile(r"(?:\b|_)mocha\b"),
    "jasmine": re.compile(r"\bjasmine\b"),
    "bun": re.compile(r"\bbun test\b"),
}
_GLOBALS: dict[bytes, Framework] = {b"vi": "vitest", b"jest": "jest", b"jasmine": "jasmine"}
_USES_GLOBAL = re.compile(rb"(vi|jest|jasmine)\.(?:fn|mock|spyOn|createSpy\w*|useFakeTimers)\(")
_IMPORTS = re.compile(rb"""(?:from|require\() *["']([\w@:/-]+)["']""")
_CONFIG = re.compile(r"(?:jest|vitest|playwright)\b.*\.(?:config|workspace)\b|\.mocharc|bunfig")
_QUOTED_PATH = re.compile(rb"""["'](?:<rootDir>/)?([\w./-]*(?i:setup|preload)[\w./-]*)["']""")
_USUAL_SETUP = ("src/setupTests", "test/setup", "tests/setup")


class Suite(NamedTuple):
    """What the manifests and the settings above a test file say."""

    runners: tuple[Framework, ...]  # of the nearest package that names any
    packages: dict[str, str]  # each dependency's version range
    setup: tuple[str, ...]  # the settings, and the files that they load before the tests
    counts_checks: bool  # a test that makes no check fails
    own_names: frozenset[str]  # of the packages that hold the test


def configs_in(view: View, folder: str) -> list[str]:
    names = (name for name in view.list(folder) if _CONFIG.match(name) or "vite.config." in name)
    return [join(folder, name) for name in names]


def suite_around(view: View, path: str) -> Suite:
    return view.memo(("suite", path.rpartition("/")[0]), lambda: _read_suite(view, path))


def _read_suite(view: View, path: str) -> Suite:
    runners: tuple[Framework, ...] = ()
    packages: dict[str, str] = {}
    setup: list[str] = []
    own_names: set[str] = set()
    for folder in folders_above(path):
        manifest_path = join(folder, "package.json")
        manifest = read_json(view, manifest_path)
        if not manifest and folder:
            continue
        own_names.update(strings([manifest.get("name")]))
        own = {**table(manifest, "dependencies"), **table(manifest, "devDependencies")}
        packages = {name: str(version) for name, version in own.items()} | packages
        configs = configs_in(view, folder)
        scripts = table(manifest, "scripts").items()
        commands = strings([command for name, command in scripts if "test" in name])
        runners = runners or _named_in([*commands, *configs]) or _named_in(list(own))
        written = [*configs, *[manifest_path] * ("jest" in manifest or "mocha" in manifest)]
        named = [
            name.decode() for file in written for name in _QUOTED_PATH.findall(view.data(file))
        ]
        loaded = (file_at(view, join(folder, name)) for name in (*named, *_USUAL_SETUP))
        setup += [*written, *filter(None, loaded)]
    texts = map(view.data, setup)
    counts = any(b"hasAssertions" in text or b"requireAssertions" in text for text in texts)
    return Suite(runners, packages, tuple(dict.fromkeys(setup)), counts, frozenset(own_names))


def _named_in(texts: list[str]) -> tuple[Framework, ...]:
    text = " ".join(text for text in texts if not text.startswith(("eslint", "@types/")))
    return tuple(runner for runner, command in _COMMANDS.items() if command.search(text))


def runner_of(source: Source, suite: Suite) -> Framework:
    """Returns the runner that the file imports, or else the one whose globals it can mean."""
    imported = [name.decode() for name in _IMPORTS.findall(source.data)]
    if runner := next(filter(None, map(RUNNER_MODULES.get, imported)), None):
        return runner
    if len(suite.runners) == 1:
        return suite.runners[0]
    if used := _USES_GLOBAL.search(source.data):
        return _GLOBALS[used[1]]
    may_be_mocha = "mocha" in suite.runners or not suite.runners
    return "mocha" if may_be_mocha and "chai" in imported else "unknown"
