"""`make demo`, which is the first thing that a newcomer sees."""

import re
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent


def test_the_sample_has_its_findings_and_the_readme_shows_one(project, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    assert sorted(rule for rule, _, _ in project.findings("fixtures/sample")) == [
        "conditional-logic",
        "rotten-green",
        "rotten-green",
        "skill-broken-link",
        "tautology-theatre",
    ]
    done = project.run("check", "fixtures/sample", "--exit-zero")
    [shown] = re.findall(r"(?s)```text\n(.*?)```", (REPOSITORY / "README.md").read_text())
    assert done.code == 0
    assert shown in done.out
