import os

import pytest

from speclint.config.root import find_root
from support.specs import HOLLOW, SOUND, UNFINISHED, helper, skill, spec


def listed(project, *arguments):
    found = project.run("list", "--output-format", "json", *arguments).json
    return [row["path"] for row in found["tests"] + found["skills"]]


def specs(*paths):
    return dict.fromkeys(paths, spec(SOUND))


def test_skills_under_dot_folders_are_found_and_foreign_code_is_not(project):
    foreign = ("node_modules/a", "api/vendor/bundle/a", ".git", "env/lib")
    project.write(specs("spec/a_spec.rb", *(f"{folder}/b_spec.rb" for folder in foreign)))
    project.write({"env/pyvenv.cfg": "", ".claude/skills/brew/SKILL.md": skill("brew")})
    assert listed(project) == ["spec/a_spec.rb", ".claude/skills/brew/SKILL.md"]


def test_gitignore_holds_at_each_level_but_not_for_a_named_path(project):
    project.write(specs("spec/a_spec.rb", "spec/old_spec.rb", "tmp/a_spec.rb", "b/old_spec.rb"))
    project.write({".gitignore": "/tmp/\r\nold_*\n\\\n", "b/.gitignore": "!old_spec.rb\n"})
    assert listed(project) == ["b/old_spec.rb", "spec/a_spec.rb"]
    assert listed(project, "spec") == ["spec/a_spec.rb"]
    assert listed(project, "tmp", "spec/old_spec.rb") == ["spec/old_spec.rb", "tmp/a_spec.rb"]
    assert len(listed(project, "--no-respect-gitignore")) == 4


def test_a_named_path_is_excluded_only_by_force(project):
    project.write({"speclint.toml": 'exclude = ["old"]', **specs("old/a_spec.rb", "b_spec.rb")})
    assert listed(project) == ["b_spec.rb"]
    assert listed(project, "old") == listed(project, "old/a_spec.rb") == ["old/a_spec.rb"]
    assert listed(project, "--force-exclude", "old/a_spec.rb") == []
    assert listed(project, "--extend-exclude", "b_*") == []
    assert listed(project, "--exclude", "b_*") == ["old/a_spec.rb"]


def test_include_replaces_the_usual_names_and_extend_include_adds_to_them(project):
    project.write(specs("spec/a_spec.rb", "checks/a.rb"))
    assert listed(project, "--config", "include = ['checks/']") == ["checks/a.rb"]
    assert len(listed(project, "--config", "extend-include = ['checks/']")) == 2


def test_linked_copies_count_once_and_a_loop_is_reported(project):
    project.write({**specs("spec/a_spec.rb"), "skills/brew/SKILL.md": skill("brew")})
    os.symlink("a_spec.rb", "spec/copy_spec.rb")
    os.symlink("..", "spec/loop")
    os.symlink("skills", "mirror")
    os.symlink("../skills", "spec/skills")
    assert listed(project) == ["spec/a_spec.rb", "skills/brew/SKILL.md"]
    assert listed(project, "spec") == ["spec/a_spec.rb", "spec/skills/brew/SKILL.md"]
    assert "spec/loop: not followed" in project.run("check").err


def test_a_file_of_a_linked_suite_is_shown_as_its_runner_names_it(project):
    project.write({"core/spec/a_spec.rb": spec(HOLLOW), "spec/.keep": ""})
    os.symlink("../core/spec", "spec/core")
    for path in (".", "spec", "spec/core", "spec/core/a_spec.rb"):
        assert listed(project, path) == ["spec/core/a_spec.rb"]
        assert project.findings(path) == [("tautology-theatre", "spec/core/a_spec.rb", 3)]
    assert listed(project, "core") == listed(project, ".", "core/spec") == ["core/spec/a_spec.rb"]
    assert "file=core/spec/" in project.run("check", "spec", "--output-format", "github").out
    project.run("check", "--write-baseline")
    assert project.findings("spec") == []


def test_nothing_is_read_through_a_link_that_leaves_the_root(project):
    project.write({"../elsewhere/a_spec.rb": spec(HOLLOW), "spec/.keep": ""})
    os.symlink("../../elsewhere/a_spec.rb", "spec/a_spec.rb")
    os.symlink("../../elsewhere", "spec/more")
    assert project.findings() == project.findings("spec/a_spec.rb") == []
    assert project.run("check").err.count("links outside the project") == 2


def test_a_missing_path_names_the_nearest(project):
    done = project.write(specs("spec/models/a_spec.rb")).run("check", "spec/modles/a_spec.rb")
    assert done.code == 2
    assert done.err.endswith("Did you mean `spec/models/a_spec.rb`?\n")


def test_paths_with_nothing_to_check_say_so(project):
    project.write({"lib/kettle.rb": "", "spec/support/a.rb": helper(SOUND)})
    done = project.run("check", "lib", "lib/kettle.rb", "spec/support/a.rb")
    assert done.code == 0
    assert done.err.count("neither a test nor a skill") == 2
    assert "lib: no tests or skills found" in done.err


@pytest.mark.parametrize("marker", [".git/HEAD", "speclint.toml", "Gemfile", "README"])
def test_a_project_elsewhere_has_a_root_of_its_own(project, marker):
    app = {
        marker: "",
        "spec/a/a_spec.rb": spec("inspect_kettle"),
        "spec/support/a.rb": helper(UNFINISHED),
    }
    project.write({f"../app/{path}": text for path, text in app.items()})
    project.write({"speclint.toml": 'ignore = ["ALL"]'})
    assert find_root("../app/spec/a") == str(project.root.parent / "app")
    assert project.findings("../app/spec/a") == [("rotten-green", "../app/spec/support/a.rb", 3)]


def test_a_nested_config_does_not_move_the_root(project):
    project.write({"speclint.toml": "", "api/speclint.toml": "", **specs("api/a_spec.rb")})
    assert find_root("api/a_spec.rb") == str(project.root)


def test_several_projects_in_one_run(project):
    project.write({f"{name}/.git/HEAD": "" for name in "ab"})
    project.write({f"{name}/spec/a_spec.rb": spec(HOLLOW) for name in "ab"})
    assert project.findings("b", "a") == project.findings("a") + project.findings("b")
    assert project.run("check", "a", "b").out.count(HOLLOW) >= 2


TEST = "def test_level(pot):\n    assert 1 == 1\n"


@pytest.mark.parametrize(
    ("folder", "files", "reason"),
    [
        ("tests/e2e", {"pytest.ini": "[pytest]\naddopts = --ignore=tests/e2e"}, "`--ignore`"),
        ("checks", {"pytest.ini": "[pytest]\ntestpaths = tests"}, "`testpaths`"),
        (".github/scripts", {}, "`norecursedirs`"),
        ("tests/old", {"tests/conftest.py": "collect_ignore = ['old']"}, "`collect_ignore`"),
    ],
)
def test_what_pytest_leaves_out_is_counted_and_is_checked_when_named(
    project, folder, files, reason
):
    path = f"{folder}/test_a.py"
    project.write({path: TEST, **files})
    [line] = [line for line in project.run("check").out.splitlines() if "Passed over" in line]
    assert line.startswith("Passed over 1 test file ")
    assert reason in line
    assert listed(project, folder) == listed(project, path) == [path]
    assert listed(project, "--force-exclude", path) == listed(project) == []


def test_tests_in_a_language_that_is_not_read_are_counted(project):
    project.write({"a_test.go": "", "b/b_test.go": "", "main.go": "", "old/c_test.go": ""})
    report = project.run("check", "--exclude", "old", "--output-format", "json").json
    assert report["passed_over"] == [{"reason": "in Go, which speclint does not read", "files": 2}]
    assert "it is in Go" in project.run("check", "a_test.go").err


def test_gitignore_does_not_hide_a_tracked_file(project):
    project.write({**specs("old/a_spec.rb"), "old/test_a.py": TEST}).commit()
    project.write({".gitignore": "old/", **specs("old/b_spec.rb")})
    assert listed(project) == ["old/a_spec.rb", "old/test_a.py"]
    assert listed(project, "--force-exclude", "old/a_spec.rb", "old/b_spec.rb") == ["old/a_spec.rb"]


def test_a_repository_within_a_repository_is_checked_only_when_named(project):
    project.write({"spec/a_spec.rb": spec(HOLLOW), "tests/test_a.py": TEST})
    project.run("check", "--write-baseline")
    project.commit().git("worktree", "add", "trees/next")
    done = project.run("check")
    assert (done.code, "trees/next: passed over" in done.err) == (0, True)
    assert listed(project, "trees/next") == [f"trees/next/{path}" for path in listed(project)]
    assert project.run("check", "trees/next").code == 0


def test_each_repository_in_a_plain_folder_is_a_project_with_its_own_baseline(project):
    for name in "ab":
        project.write({f"{name}/.git/HEAD": "", f"{name}/a_spec.rb": spec(HOLLOW)})
    project.run("check", "--write-baseline", "a")
    assert listed(project) == ["a/a_spec.rb", "b/a_spec.rb"]
    assert project.findings() == [("tautology-theatre", "b/a_spec.rb", 3)]


@pytest.mark.parametrize("place", ["shop/testing.py", "shop/contracts.py", "tests/base.py"])
def test_inherited_python_tests_are_listed_once_counted_and_checked(project, place):
    module = place.removesuffix(".py").replace("/", ".")
    project.write({place: "class Base:\n    def test_level(self):\n        assert 1 == 1\n"})
    for name in "ab":
        project.write(
            {f"tests/test_{name}.py": f"from {module} import Base\nclass TestA(Base): ..."}
        )
    report = project.run("check", "--output-format", "json").json
    assert (listed(project), report["summary"]["tests"]) == ([place], 1)
    assert [(found["path"], len(found["affects"])) for found in report["findings"]] == [(place, 0)]


@pytest.mark.parametrize("place", ["lib/shop/testing.rb", "lib/shop/contract.rb", "test/base.rb"])
def test_inherited_ruby_tests_are_listed_counted_and_checked(project, place):
    test = "  def test_level\n    assert_equal 1, 1\n  end\n"
    project.write({place: f"class Contract < Minitest::Test\n{test}end\n"})
    name = place.partition("/")[2].removesuffix(".rb")
    project.write({"test/a_test.rb": f'require "{name}"\nclass PotTest < Contract\nend\n'})
    assert listed(project) == [place]
    assert project.findings() == [("tautology-theatre", place, 3)]


def test_a_project_template_with_settings_of_its_own_is_passed_over(project):
    settings = '[tool.pytest.ini_options]\n{{ name }} = "x"\n'
    project.write({"{{slug}}/pyproject.toml": settings})
    done = project.write({"{{slug}}/tests/test_a.py": "def test_on(): pass\n"}).run("check")
    assert (done.code, "1 test file in a project template" in done.out) == (0, True)
