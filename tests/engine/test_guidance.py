"""When a run does less than the user hoped, it says why, and what to do next."""

import pytest
from click.shell_completion import ShellComplete

from speclint.cli.commands import audit
from support.specs import SOUND, spec

HOUSE_RULE = '[[house-rules]]\nslug = "a"\napplies-to = "test"\nquestion = "Is it?"'


@pytest.mark.parametrize(
    "table",
    [HOUSE_RULE, "[severity]", "[per-file-ignores]", "[vocabulary]", "[rules.rotten-green]"],
)
@pytest.mark.parametrize("line", ['plugins = ["lint/x.py"]', 'ignore = ["rotten-green"]'])
def test_a_top_level_key_inside_a_table(project, table, line):
    done = project.write({"speclint.toml": f"{table}\n{line}"}).run("check")
    assert done.code == 2
    assert done.err.endswith("move it above the first table\n")


def test_a_top_level_key_inside_a_table_of_pyproject(project):
    project.write({"pyproject.toml": "[tool.speclint.skills]\nselect = []"})
    assert "move it directly under `[tool.speclint]`" in project.run("check").err


def test_a_folder_may_have_the_name_of_a_key(project):
    config = '[per-file-ignores]\nplugins = ["rotten-green"]'
    project.write({"speclint.toml": config, "plugins/a_spec.rb": spec(""), "b_spec.rb": spec("")})
    assert project.findings() == [("rotten-green", "b_spec.rb", 2)]


def test_a_diff_counts_the_fixes_that_it_leaves_out(project):
    project.write({"test_a.py": "def test_a():\n    boil() == 100\n"})
    assert project.run("check", "--diff").err == (
        "Would fix 0 findings. 1 more can be fixed with `--unsafe-fixes`.\n"
    )
    assert project.run("check", "--diff", "--unsafe-fixes").err == "Would fix 1 finding.\n"
    project.run("check", "--write-baseline")
    assert project.run("check", "--diff").err.endswith(
        "1 more, in the baseline, can be fixed with `--no-baseline --unsafe-fixes`.\n"
    )


@pytest.mark.parametrize("slug", ["no-sleep", "zzz"])
def test_a_distant_slug_is_only_the_nearest(project, slug):
    assert f"unknown rule `{slug}`. The nearest is `" in project.run("rule", slug).err


def test_hidden_and_output_folders_are_not_offered(project):
    project.write({".speclint/a": "", "specks/.gitignore": "*\n", "tmp/a": "", "tests/a": ""})
    for given, hint in (("spec", ""), ("temp", ""), ("test/a", " Did you mean `tests/a`?")):
        assert project.run("check", given).err.endswith(f"no such file or folder.{hint}\n")


def test_smells_are_completed():
    shell = ShellComplete(audit.command, {}, "audit", "")
    found = shell.get_completions(["--smells"], "naming-lies,rot")
    assert [item.value for item in found] == ["naming-lies,rotten-green"]


def test_a_spec_with_non_breaking_spaces_says_that_it_holds_no_test(project):
    project.write({"a_spec.rb": spec(SOUND).replace(" ", "\xa0")})
    for _ in ("cold", "cached"):
        assert "a_spec.rb: it holds no test; line 1 has U+00A0" in project.run("check").err


def test_files_with_no_test_share_one_note(project):
    project.write({f"{name}_spec.rb": spec() for name in "abcd"} | {"e_spec.rb": spec(SOUND)})
    assert project.run("check").err == (
        "note: 4 files hold no test that speclint can see: "
        "a_spec.rb, b_spec.rb, c_spec.rb and 1 more\n"
    )


def test_an_agent_that_is_named_for_testing_is_no_empty_test_file(project):
    agent = "---\nname: test-writer\ndescription: Writes tests\n---\nWrite the tests.\n"
    done = project.write({".claude/agents/test-writer.md": agent}).run("check")
    assert (done.code, done.err) == (0, "")
    assert "1 plugin file" in done.out
