"""Each scenario in `fixtures/conformance` gives the same steps and verdicts in every language.

`expected.txt` lists, for each test of a scenario, its steps and then what the rules say about it.
`absent.txt` has a line, starting with its name, for each language that cannot express the scenario.
"""

from pathlib import Path

import pytest

from speclint import Assertion, Call, DeadCheck, Double, Exit, has_role
from speclint.config.catalog import Catalog
from speclint.engine import documents
from speclint.languages.registry import LANGUAGES, project_view
from speclint.model.settings import Settings
from speclint.testing import verdicts
from speclint.workspace import Workspace

SCENARIOS = sorted((Path(__file__).parents[2] / "fixtures" / "conformance").iterdir())
# For each language: its file in a scenario, and where a project would keep that file.
FILES = {
    "JavaScript": ("javascript.js", "src/till.test.js"),
    "Python": ("python.py", "tests/test_till.py"),
    "Ruby": ("ruby.rb", "spec/till_spec.rb"),
}
RULES = ["rotten-green", "tautology-theatre", "conditional-logic", "vacuous-assertion"]
CALLS = {"production": "call", "double": "stubbed call", "unresolved": "unresolved call"}
VERDICTS = {"fail": "fail", "unsure": "ask"}


def cases():
    for scenario in SCENARIOS:
        excuses = scenario / "absent.txt"
        lines = excuses.read_text().splitlines() if excuses.exists() else []
        for name in (language.name for language in LANGUAGES):
            if not any(line.startswith(f"{name} ") for line in lines):
                yield pytest.param(scenario, name, id=f"{scenario.name}-{name}")


def describe(step):
    """Returns a step in words that hold for every language, or None for one that does not."""
    if isinstance(step, Assertion):
        if step.kind in ("raises", "failure"):
            return f"check {step.kind}"
        expected = "".join(f" with {value.origin}" for value in step.expected)
        return f"check {step.kind} of {step.actual.origin}{expected}"
    if isinstance(step, DeadCheck):
        return f"dead {step.reason}"
    if isinstance(step, Exit):
        return f"exit {step.kind}"
    if isinstance(step, Double) and step.target.form != "double":
        return f"{step.kind} {step.method}"
    if not isinstance(step, Call) or step.callee not in CALLS or not step.name.isidentifier():
        return None
    # What one language spells as a call, such as `new` or `each`, is syntax in another.
    return None if has_role(step, "constructor", "view") else f"{CALLS[step.callee]} {step.name}"


def transcript(root, path):
    workspace = Workspace(project_view(str(root)), Settings())
    file = documents.read(documents.claim(path, workspace), workspace)
    said = [(slug, found) for slug in RULES for found in verdicts(Catalog().load(slug), root)]
    for number, test in enumerate(file.tests, 1):
        yield f"test {number}"
        for step in test.steps:
            places = [step.phase] * (step.phase != "body") + [guard.kind for guard in step.guards]
            if words := describe(step):
                yield "  " + ": ".join([*places, words])
        yield from (f"  suspect {check.reason}" for check in test.suspect_checks)
        for slug, found in said:
            if found.status in VERDICTS and test.span.line <= found.line <= test.span.end_line:
                yield f"  {VERDICTS[found.status]} {slug}"


@pytest.mark.parametrize(("scenario", "language"), list(cases()))
def test_a_scenario_gives_the_expected_steps_and_verdicts(tmp_path, scenario, language):
    name, path = FILES[language]
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_bytes((scenario / name).read_bytes())
    lines = "".join(f"{line}\n" for line in transcript(tmp_path, path))
    assert lines == (scenario / "expected.txt").read_text()
