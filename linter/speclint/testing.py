"""Tests rules against annotated fixtures, and against the examples on their manual pages.

A fixture is a small project. A comment at the end of a line says what the rule must say there:

    expect(1).to eq(1)  # fail: tautology-theatre "both sides"
    it "imports" do  # unsure: rotten-green

`fail` and `unsure` go on the first line of the finding, and any finding without one is an error.
`pass` and `n/a` go on a test's first line, and are checked only where they are written. Quoted text
must be part of the message, question or reason. Markdown uses `<!-- fail: slug -->`. The comments
are removed before the rule runs. A `speclint.toml` in the fixture sets options and vocabulary.
"""

import inspect
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from speclint.config.catalog import Catalog
from speclint.config.files import config_in
from speclint.config.layers import file_layers, merge
from speclint.config.options import Job
from speclint.engine import documents
from speclint.engine.assemble import with_unused_suppressions
from speclint.engine.file_check import FileChecker
from speclint.engine.rule_runner import overrides
from speclint.judge.questions import question_to_send
from speclint.languages.registry import project_view
from speclint.model.results import FileResult
from speclint.model.rule import Rule
from speclint.workspace import Workspace

_MARK = re.compile(
    rb'[ \t]*(?:#|//|<!--) (fail|unsure|pass|n/a): ([a-z][a-z0-9-]*)(?: "([^"\n]*)")?(?: -->)?'
)
_EXAMPLE = re.compile(r'^(`{3,})(\w+)(?: title="([^"]+)")?\n(.*?)^\1$', re.MULTILINE | re.DOTALL)
_EXAMPLE_PATHS = {
    "ruby": "spec/example_spec.rb",
    "python": "tests/test_example.py",
    "js": "example.test.js",
    "ts": "example.test.ts",
    "markdown": "example/SKILL.md",
}


class Said(NamedTuple):
    path: str
    line: int
    status: str
    text: str
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.status} {self.text}".rstrip()


def assert_fixture(rule: type[Rule], folder: str | Path) -> list[Said]:
    """Returns the verdicts. Raises AssertionError on any that is missing or surplus."""
    root = Path(folder)
    expected: list[Said] = []
    overlay = {}
    for file in sorted(path for path in root.rglob("*") if path.is_file()):
        path, data = file.relative_to(root).as_posix(), file.read_bytes()
        for number, line in enumerate(data.split(b"\n"), 1):
            for status, slug, text in _MARK.findall(line):
                if slug.decode() == rule.slug:
                    expected.append(Said(path, number, status.decode(), text.decode()))
        overlay[path] = _MARK.sub(b"", data)
    if not expected:
        raise AssertionError(f"{root} marks no verdict of {rule.slug}")
    everything = verdicts(rule, root, overlay)
    said = [*everything]
    errors = []
    for want in sorted(expected, key=lambda mark: -len(mark.text)):
        found = next((got for got in said if got[:3] == want[:3] and want.text in got.text), None)
        if found is None:
            errors.append(f"missing  {want}")
        else:
            said.remove(found)
    errors += [f"surplus  {got}" for got in said if got.status in ("fail", "unsure")]
    if errors:
        raise AssertionError("\n".join([f"{rule.slug} on {root}:", *sorted(errors)]))
    return everything


def assert_manual(rule: type[Rule]) -> None:
    """Raises AssertionError unless the page's `Example` is reported and its `Better` is not.

    A section's code blocks make one project; ```` ```ruby title="path" ```` names a block's file.
    """
    page = inspect.getdoc(rule) or ""
    _, _, rest = page.partition("\n## Example\n")
    bad, _, rest = rest.partition("\n## Better\n")
    for section, text, faulty in (("Example", bad, True), ("Better", rest, False)):
        blocks = _EXAMPLE.findall(text)
        files = {path or _EXAMPLE_PATHS[language]: code for _, language, path, code in blocks}
        if not files:
            raise AssertionError(f"{rule.slug} has no code under `## {section}`")
        reported = [got for got in check_code(rule, files) if got.status in ("fail", "unsure")]
        if not faulty:  # a kind that takes reading asks about every test
            always = {kind.name for kind in rule.kinds if kind.verdict == "reading"}
            reported = [said for said in reported if said.kind not in always]
        if bool(reported) != faulty:
            raise AssertionError(f"{rule.slug} says {reported or 'nothing'} about `## {section}`")


def check_code(rule: type[Rule], files: Mapping[str, str]) -> list[Said]:
    """What a rule says about a project that is given as paths and their text."""
    with tempfile.TemporaryDirectory() as scratch:
        for path, code in files.items():
            file = Path(scratch, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code, encoding="utf-8")
        return verdicts(rule, Path(scratch))


def verdicts(
    rule: type[Rule], root: Path, overlay: Mapping[str, bytes] | None = None
) -> list[Said]:
    """What a rule says about the project at `root`, under its `speclint.toml` if it has one."""
    view = project_view(str(root), overlay)
    config = config_in(view.root)
    settings = merge(file_layers(config, view.root) if config else [])
    # A rule about unused suppressions needs the rules that they name.
    beside = ("ALL",) if overrides(rule(), "check_unused_suppression") else ()
    workspace = Workspace(view, settings._replace(select=(rule.slug, *beside)))
    checker = FileChecker(
        workspace, Catalog([("tested", rule)]), Job(question_to_send, outcomes=("ALL",))
    )
    claimed = (documents.claim(path, workspace) for path in view.walk(""))
    results = [checker.check(target) for target in dict.fromkeys(claimed) if target]
    settled = with_unused_suppressions(results)
    return list(dict.fromkeys(got for result in settled for got in _said(result, rule.slug)))


def _said(result: FileResult, slug: str) -> Iterator[Said]:
    if result.problem:
        raise AssertionError(f"{result.path}: {result.problem}")
    faults = [(finding, "fail", finding.message) for finding in result.findings]
    faults += [(case.fault, "unsure", case.text) for case in result.undecided]
    for fault, status, text in faults:
        if fault.rule == slug and not fault.suppressed_by:
            yield Said(fault.location.path, fault.location.line, status, text, fault.kind)
    places = [(test.path, test.line, test.outcomes) for test in result.tests]
    places += [(result.path, 1, result.skill.outcomes)] if result.skill else []
    for path, line, outcomes in places:
        yield from (
            Said(path, line, outcome.status, outcome.reason)
            for outcome in outcomes
            if outcome.rule == slug
        )
