"""The pre-commit hook, and `--fail-on undecided`."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from support.specs import DOUBTFUL, HOLLOW, SOUND, UNFINISHED, helper, skill, spec

[HOOK] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
FIXTURE = "import pytest\n\n@pytest.fixture\ndef pot(stove):\n    {}\n    return stove.pot()\n"
FILES = {
    "spec/a_spec.rb": spec(f"inspect_kettle; {SOUND}"),
    "spec/old_spec.rb": spec(HOLLOW, DOUBTFUL),
    "spec/support/a.rb": helper("Kettle.fill"),
    "tests/conftest.py": FIXTURE.format("stove.light()"),
    "tests/test_a.py": "def test_level(pot):\n    assert pot.level() == 3\n",
    "brew/SKILL.md": skill("brew", "Run [the script](scripts/run.sh)."),
    "brew/scripts/run.sh": "true",
}


@pytest.fixture
def hook(project):
    """Stages everything, and runs the hook's command on the files that pre-commit would pass."""
    project.write(FILES).commit()

    def hook(*flags, stage=True):
        if stage:
            project.git("add", "--all")
        command = ["git", "diff", "--staged", "--name-only", "--diff-filter=d"]
        staged = subprocess.check_output(command, encoding="utf-8").split()
        assert staged or HOOK["always_run"]
        return project.run(*shlex.split(HOOK["entry"])[1:], *flags, *staged)

    return hook


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("spec/support/a.rb", helper(UNFINISHED)),
        ("tests/conftest.py", FIXTURE.format("stove.heat == 3")),
        ("spec/support/a.rb", "def (("),
        ("tests/conftest.py", "def (("),
    ],
)
def test_a_commit_of_only_a_helper_is_checked(project, hook, path, text):
    project.write({path: text})
    done = hook()
    assert (done.code > 0, path in done.out, "old_spec" in done.out) == (True, True, False)


@pytest.mark.parametrize("change", [os.remove, lambda path: os.rename(path, "brew/scripts/go.sh")])
def test_a_commit_that_takes_away_a_skills_script_is_checked(hook, change):
    change("brew/scripts/run.sh")
    done = hook()
    assert (done.code, "brew/SKILL.md" in done.out, "old_spec" in done.out) == (1, True, False)


def test_a_staged_file_gets_the_findings_of_a_full_run(project, hook):
    project.write({"spec/old_spec.rb": f"# moved\n{FILES['spec/old_spec.rb']}"})
    arguments = ("--output-format", "json")
    assert hook(*arguments).json["findings"] == project.run("check", *arguments).json["findings"]
    assert hook().code == 1


def test_the_hook_passes_what_a_full_run_passes_over_or_the_commit_lacks(project, hook):
    project.write({"pytest.ini": "[pytest]\naddopts = --ignore=e2e"})
    project.write({"e2e/test_a.py": "def test_a():\n    assert 1 == 1\n"}).git("add", "--all")
    project.write({"spec/untracked_spec.rb": spec(HOLLOW)})
    assert hook(stage=False) == (0, "", "")


def test_a_hook_that_is_given_no_file_names_reports_everything(project, hook):
    assert "old_spec" in hook().out
    project.write({"spec/new_spec.rb": spec(HOLLOW)}).git("add", ".")
    done = project.run(*shlex.split(HOOK["entry"])[1:])
    assert ("old_spec" in done.out, "new_spec" in done.out) == (True, True)


def test_the_gate_fails_on_a_new_question_and_shows_it_even_when_quiet(project, hook):
    gate = ("--fail-on=undecided", "--since=HEAD")
    project.write({"spec/old_spec.rb": spec(HOLLOW, DOUBTFUL, SOUND)})
    assert hook(*gate).code == 0
    project.write({"tests/test_b.py": "def test_boils(stove):\n    stove.boil()\n"})
    assert hook("--since=HEAD").code == 0
    done = hook(*gate)
    assert (done.code, "tests/test_b.py:" in done.out, "old_spec" in done.out) == (1, True, False)
    assert "1 undecided case, failing the run" in done.out


def test_undecided_is_a_config_value_that_fails_as_warning_does(project):
    project.write({"speclint.toml": 'fail-on = "undecided"', "a_spec.rb": spec(DOUBTFUL)})
    assert (project.run("check").code, project.run("check", "--fail-on=note").code) == (1, 0)
    assert 'failures="1"' in project.run("check", "--output-format", "junit").out
    assert project.write({"a_spec.rb": spec(UNFINISHED)}).run("check").code == 1
    project.write({"a_spec.rb": f"# speclint: ignore[rotten-green] stale\n{spec(SOUND)}"})
    assert (project.run("check").code, len(project.findings())) == (0, 1)


def test_a_commit_whose_files_the_hook_is_not_given_answers_only_for_itself(project, monkeypatch):
    project.write({"spec/old_spec.rb": spec(HOLLOW)}).commit()
    project.write({"notes.txt": "Unrelated", "spec/draft_spec.rb": spec(HOLLOW)})
    project.git("add", "notes.txt")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert project.findings("--pre-commit") == []
    project.git("add", "spec/draft_spec.rb")
    assert project.findings("--pre-commit") == [("tautology-theatre", "spec/draft_spec.rb", 3)]
