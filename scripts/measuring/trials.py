"""Editing tests in a copy of a project, and what speclint says of them before and after."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

from measuring import python_edits, ruby_edits
from measuring.runs import check
from measuring.trees import Case, Edit, apply, line_after, parse

_TEST_FILE = re.compile(r".*_(spec|test)\.rb|test_.*\.py")
_COLUMN = re.compile(r'^\s*t\.(?!index)\w+ "(\w+)"', re.MULTILINE)
_RULES = "smell,request"

# For a test's path and line: "fail" or "unsure", with the rule that says so.
Verdicts = defaultdict[tuple[str, int], set[tuple[str, str]]]


class Trial(NamedTuple):
    case: Case
    before: set[tuple[str, str]]
    after: set[tuple[str, str]]
    code: str  # the test as edited


class Suite:
    """The tests of a project that may be written to."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._originals: dict[str, bytes] = {}
        self.cases = list(self._find_cases())
        self.verdicts = self._check(self._originals)

    def trials(self, edited: Iterable[tuple[Case, list[Edit]]]) -> Iterator[Trial]:
        pairs = list(edited)
        by_file: dict[str, list[Edit]] = defaultdict(list)
        for case, edits in pairs:
            by_file[case.path] += edits
        changed = {path: apply(self._originals[path], edits) for path, edits in by_file.items()}
        for path in [path for path, data in changed.items() if parse(path, data).has_error]:
            click.echo(f"{path}: left out, as it does not parse once edited", err=True)
            del changed[path]
        self._write(changed)
        verdicts = self._check(changed)
        self._write({path: self._originals[path] for path in changed})
        for case, _ in pairs:
            if case.path in changed:
                data, edits = self._originals[case.path], by_file[case.path]
                first = line_after(data, edits, case.node.start_byte)
                last = line_after(data, edits, case.node.end_byte)
                code = b"\n".join(changed[case.path].split(b"\n")[first - 1 : last]).decode()
                was = self.verdicts[case.path, case.line]
                yield Trial(case, was, verdicts[case.path, first], code)

    def shuffled(self, random: Random) -> list[Case]:
        return random.sample(self.cases, len(self.cases))

    def _find_cases(self) -> Iterator[Case]:
        schemas = (file.read_text("utf-8") for file in self._root.glob("**/db/schema.rb"))
        columns = frozenset(name for schema in schemas for name in _COLUMN.findall(schema))
        for file in sorted(self._root.rglob("*")):
            if _TEST_FILE.fullmatch(file.name) and file.is_file() and not file.is_symlink():
                path, data = file.relative_to(self._root).as_posix(), file.read_bytes()
                tree = parse(path, data)
                if not tree.has_error and data.decode(errors="ignore").encode() == data:
                    self._originals[path] = data
                    language = python_edits if path.endswith(".py") else ruby_edits
                    yield from language.find_cases(path, tree, columns)

    def _write(self, files: dict[str, bytes]) -> None:
        for path, data in files.items():
            (self._root / path).write_bytes(data)

    def _check(self, paths: Iterable[str]) -> Verdicts:
        verdicts: Verdicts = defaultdict(set)
        if not (named := list(paths)):
            return verdicts
        report = check(self._root, "--no-cache", "--select", _RULES, "--", *named)
        for status, key in (("fail", "findings"), ("unsure", "undecided")):
            for entry in report[key]:
                own = [{**entry["test"], "path": entry["path"]}] if entry["test"] else []
                for test in (*own, *entry["affects"]):
                    verdicts[test["path"], test["line"]].add((status, entry["rule"]))
        return verdicts


def edits_for(kind: str, case: Case) -> list[Edit]:
    language = python_edits if case.framework == "pytest" else ruby_edits
    return language.EDITORS[kind](case) if kind in language.EDITORS else []
