import pytest

from support.specs import DOUBTFUL, HOLLOW, SOUND, UNFINISHED, helper, skill, spec

OLD = spec(HOLLOW, "expect(2).to eq(2)", "inspect_kettle; expect(3).to eq(3)")
PYTHON = "def test_a(pot):\n    assert 1 == 1\n{}\n\ndef test_b():\n    assert 2 == 2\n"


@pytest.fixture
def repository(project):
    project.write({"spec/é a_spec.rb": OLD, "spec/support/a.rb": helper("Kettle.fill")})
    project.write({"tests/test_a.py": PYTHON.format("    pot.fill()\n")})
    project.write(
        {f"{name}/SKILL.md": skill(name, "[Times](gone.md)") for name in ("brew", "pour")}
    )
    return project.commit().git("switch", "--create", "work")


def since(project):
    return [(path, line) for _, path, line in project.findings("--since", "main")]


def test_a_moved_test_has_not_changed_but_an_edited_one_has(repository):
    assert since(repository) == []
    repository.write({"spec/é a_spec.rb": "# moved\n" + OLD.replace("case 2", "second")})
    assert since(repository) == [("spec/é a_spec.rb", 7)]
    repository.git("commit", "-am", "Edit")
    assert since(repository) == [("spec/é a_spec.rb", 7)]


def test_a_changed_helper_counts_for_the_tests_that_reach_it(repository):
    repository.write({"spec/support/a.rb": helper("Kettle.empty")})
    assert since(repository) == [("spec/é a_spec.rb", 9)]


def test_an_untracked_file_counts_and_a_renamed_one_does_not(repository):
    repository.git("mv", "spec/é a_spec.rb", "spec/b_spec.rb")
    repository.write({"spec/new_spec.rb": spec(HOLLOW)})
    assert since(repository) == [("spec/new_spec.rb", 3)]


def test_removing_the_last_line_of_a_python_test_changes_it(repository):
    repository.write({"tests/test_a.py": PYTHON.format("")})
    assert since(repository) == [("tests/test_a.py", 2)]


def test_any_file_of_a_skill_counts_for_it(repository):
    repository.write({"brew/scripts/run.sh": "true"})
    assert since(repository) == [("brew/SKILL.md", 6)]


def test_later_work_on_the_other_branch_does_not_count(repository):
    repository.git("switch", "main")
    repository.write({"spec/é a_spec.rb": OLD.replace("case 2", "second")})
    repository.git("commit", "-am", "Edit")
    repository.git("switch", "work")
    assert since(repository) == []


def test_an_unknown_ref_and_a_shallow_clone_name_the_remedy(repository, monkeypatch):
    done = repository.run("check", "--since=--output=stolen")
    assert (done.code, "unknown ref" in done.err) == (2, True)
    repository.git("commit", "--allow-empty", "-m", "Second")
    repository.git(
        "clone", "--depth=1", "--no-single-branch", repository.root.as_uri(), "../shallow"
    )
    monkeypatch.chdir("../shallow")
    for ref in ("HEAD~1", "origin/main"):
        assert "git fetch --unshallow" in repository.run("check", "--since", ref).err


def test_it_needs_a_repository(project):
    assert "needs a git repository" in project.run("check", "--since", "main").err


def test_an_old_test_that_a_new_one_shadows_is_reported(project):
    test = "def test_a(pot):\n    assert pot.level() == {}\n"
    method = "  def test_a\n    assert_equal {}, Pot.level\n  end\n"
    ruby = "class PotTest < Minitest::Test\n{}end\n"
    project.write({"test_a.py": test.format(1), "test/a_test.rb": ruby.format(method.format(1))})
    project.commit().write({"test_a.py": test.format(1) + test.format(2)})
    project.write({"test/a_test.rb": ruby.format(method.format(1) + method.format(2))})
    assert since(project) == [("test/a_test.rb", 2), ("test_a.py", 1)]


@pytest.mark.parametrize("change", [("rm", "docs/a.md"), ("mv", "docs", "manual")])
@pytest.mark.parametrize("flags", [(), ("--no-cache",)])
def test_a_link_that_the_branch_breaks_is_reported_and_an_old_one_is_not(project, change, flags):
    body = "See [one](../docs/a.md).\nSee [two](gone.md)."
    project.write({"brew/SKILL.md": skill("brew", body), "docs/a.md": "Text"}).commit().git(*change)
    assert project.findings("--since", "main", *flags) == [
        ("skill-broken-link", "brew/SKILL.md", 6)
    ]


def test_a_question_that_a_deleted_helper_raises_is_reported(project):
    project.write({"spec/a_spec.rb": spec("inspect_kettle", DOUBTFUL)})
    project.write({"spec/support/a.rb": helper(SOUND)}).commit().git("rm", "spec/support/a.rb")
    report = project.run("check", "--since", "main", "--output-format", "json").json
    assert [case["test"]["line"] for case in report["undecided"]] == [2]


def test_a_removed_suppression_brings_its_finding_back(project):
    comment = "# speclint: ignore-file[tautology-theatre] for now\n\n"
    project.write({"a_spec.rb": comment + spec(HOLLOW)}).commit().write({"a_spec.rb": spec(HOLLOW)})
    assert since(project) == [("a_spec.rb", 3)]


def test_a_moved_helper_brings_nothing_about(project):
    project.write(
        {"spec/a_spec.rb": spec("inspect_kettle"), "spec/support/a.rb": helper(UNFINISHED)}
    )
    project.commit().git("mv", "spec/support/a.rb", "spec/support/b.rb")
    assert (since(project), len(project.findings())) == ([], 1)


@pytest.mark.parametrize("name", ["GIT_LITERAL_PATHSPECS", "GIT_DIR"])
def test_the_variables_of_a_hook_change_nothing(repository, monkeypatch, name):
    repository.write({"tests/test_a.py": PYTHON.format("")})
    monkeypatch.setenv(name, "1")
    assert since(repository) == [("tests/test_a.py", 2)]


def test_it_works_in_a_submodule(repository, monkeypatch):
    outer = repository.root.parent / "outer"
    repository.git("switch", "main").git("init", str(outer))
    monkeypatch.chdir(outer)
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", "../project", "inner")
    (outer / "inner/tests/test_a.py").write_text(PYTHON.format(""))
    found = repository.findings("inner", "--since", "main")
    assert found == [("tautology-theatre", "inner/tests/test_a.py", 2)]


def test_before_the_first_commit_everything_is_new(project):
    project.write({"a_spec.rb": spec(HOLLOW)}).git("init").git("add", ".")
    assert project.findings("--since", "HEAD") == [("tautology-theatre", "a_spec.rb", 3)]


def test_tests_that_the_branch_lets_pytest_collect_are_reported(project):
    project.write({"e2e/test_a.py": "def test_on(stove):\n    stove.heat == 3\n"})
    project.write({"pytest.ini": "[pytest]\naddopts = --ignore=e2e\n"}).commit()
    project.write({"notes.txt": "Unrelated"})
    assert project.findings("--since", "main", "e2e") == []
    project.write({"pytest.ini": "[pytest]\n"})
    assert project.findings("--since", "main") == [("rotten-green", "e2e/test_a.py", 2)]
