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
