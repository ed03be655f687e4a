import os
import subprocess

import pytest

from support.specs import HOLLOW, helper, skill, spec

OLD = spec(HOLLOW, "expect(2).to eq(2)", "inspect_kettle; expect(3).to eq(3)")
PYTHON = "def test_a(pot):\n    assert 1 == 1\n{}\n\ndef test_b():\n    assert 2 == 2\n"


def git(*arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def repository(project, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    project.write({"spec/é a_spec.rb": OLD, "spec/support/a.rb": helper("Kettle.fill")})
    project.write({"tests/test_a.py": PYTHON.format("    pot.fill()\n")})
    project.write(
        {f"{name}/SKILL.md": skill(name, "[Times](gone.md)") for name in ("brew", "pour")}
    )
    git("init", "--initial-branch=main")
    git("add", ".")
    git("commit", "-m", "Start")
    git("switch", "--create", "work")
    return project


def since(project):
    return [(path, line) for _, path, line in project.findings("--since", "main")]


def test_a_moved_test_has_not_changed_but_an_edited_one_has(repository):
    assert since(repository) == []
    repository.write({"spec/é a_spec.rb": "# moved\n" + OLD.replace("case 2", "second")})
    assert since(repository) == [("spec/é a_spec.rb", 7)]
    git("commit", "-am", "Edit")
    assert since(repository) == [("spec/é a_spec.rb", 7)]


def test_a_changed_helper_counts_for_the_tests_that_reach_it(repository):
    repository.write({"spec/support/a.rb": helper("Kettle.empty")})
    assert since(repository) == [("spec/é a_spec.rb", 9)]


def test_an_untracked_file_counts_and_a_renamed_one_does_not(repository):
    git("mv", "spec/é a_spec.rb", "spec/b_spec.rb")
    repository.write({"spec/new_spec.rb": spec(HOLLOW)})
    assert since(repository) == [("spec/new_spec.rb", 3)]


def test_removing_the_last_line_of_a_python_test_changes_it(repository):
    repository.write({"tests/test_a.py": PYTHON.format("")})
    assert since(repository) == [("tests/test_a.py", 2)]


def test_any_file_of_a_skill_counts_for_it(repository):
    repository.write({"brew/scripts/run.sh": "true"})
    assert since(repository) == [("brew/SKILL.md", 6)]


def test_later_work_on_the_other_branch_does_not_count(repository):
    git("switch", "main")
    repository.write({"spec/é a_spec.rb": OLD.replace("case 2", "second")})
    git("commit", "-am", "Edit")
    git("switch", "work")
    assert since(repository) == []


def test_an_unknown_ref_and_a_shallow_clone_name_the_remedy(repository, monkeypatch):
    done = repository.run("check", "--since=--output=stolen")
    assert (done.code, "unknown ref" in done.err) == (2, True)
    git("commit", "--allow-empty", "-m", "Second")
    git("clone", "--depth=1", "--no-single-branch", repository.root.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    for ref in ("HEAD~1", "origin/main"):
        assert "git fetch --unshallow" in repository.run("check", "--since", ref).err


def test_it_needs_a_repository(project):
    assert "needs a git repository" in project.run("check", "--since", "main").err
