import pytest

from speclint import Fail, Option, Rule
from speclint.config import plugins
from speclint.testing import assert_fixture
from support.specs import SOUND, plugin, skill, spec

FAILS = plugin('yield Fail(test.header, "No kettles.", "Use a pot.")')
QUESTION = """
[[house-rules]]
slug = "names-the-unit"
applies-to = "{}"
question = "Does it name the unit?"
"""


def undecided(project):
    report = project.run("check", "--output-format", "json", "--select", "house").json
    return [(case["path"], case["line"]) for case in report["undecided"]]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (QUESTION.format("test"), [("a_spec.rb", 2), ("a_spec.rb", 5)]),
        (QUESTION.format("test") + "matches = 'boil'", [("a_spec.rb", 2)]),
        (QUESTION.format("test") + "paths = ['other/']", []),
        (QUESTION.format("file"), [("a_spec.rb", 1)]),
        (QUESTION.format("skill"), [("brew/SKILL.md", 1)]),
    ],
)
def test_a_question_in_the_config_is_asked_of_what_it_covers(project, config, expected):
    project.write({"a_spec.rb": spec(SOUND, "Kettle.fill"), "brew/SKILL.md": skill("brew")})
    assert undecided(project.write({"speclint.toml": config})) == expected


def test_the_judge_answers_it_once_until_it_is_reworded(project, api):
    api.judge = lambda asked: asked.fail(SOUND)
    project.write({"a_spec.rb": spec(SOUND), "speclint.toml": QUESTION.format("test")})
    expected = [("names-the-unit", "a_spec.rb", 3)]
    assert project.findings("--judge", "--yes") == project.findings() == expected
    project.write({"speclint.toml": QUESTION.format("test").replace("unit?", "scale?")})
    assert (project.findings(), len(api.requests)) == ([], 1)


def test_a_plugin_is_not_run_without_leave(project):
    config = 'plugins = ["lint.py"]\nextend-select = ["no-kettles"]'
    project.write(
        {"speclint.toml": config, "lint.py": "open('ran', 'w')", "a_spec.rb": spec(SOUND)}
    )
    done = project.run("check")
    assert (done.code, "--allow-plugins" in done.err) == (0, True)
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    ("config", "code", "words"),
    [
        ('ignore = ["no-kettles"]', 0, "`no-kettles` in `ignore` of speclint.toml was set aside"),
        ('select = ["no-kettles", "rotten-green"]', 0, "The nearest is `"),
        ('ignore = ["no-internal-calls"]', 0, "Did you mean `no-internal-mocks`?"),
        ('select = ["roten-green"]', 2, "Did you mean `rotten-green`?"),
        ('ignore = ["smel"]', 2, "Did you mean `smell`?"),
        ('select = ["no-kettles"]', 2, "`select` leaves no rule to run"),
        ('select = ["house"]', 2, "need --allow-plugins"),
        ("", 0, "plugin lint.py was not loaded"),
    ],
)
def test_what_a_withheld_plugin_leaves_out_is_said_even_when_quiet(project, config, code, words):
    project.write({"speclint.toml": f'plugins = ["lint.py"]\n{config}', "a_spec.rb": spec(SOUND)})
    for _ in ("cold", "cached"):
        done = project.run("check", "--quiet")
        assert done.code == code
        assert words in done.err


def test_a_select_of_withheld_rules_stops_only_the_runs_that_go_by_it(project):
    config = 'plugins = ["lint.py"]\nselect = ["no-kettles"]'
    project.write({"speclint.toml": config, "a_spec.rb": spec(SOUND)})
    commands = ("list", "rule", "check --select rotten-green")
    assert [project.run(*command.split()).code for command in commands] == [0, 0, 0]


@pytest.mark.parametrize(
    "name", ["lint/kettles.py", "lint.kettles", "lint", 'lint", "lint/kettles.py']
)
def test_a_plugin_gets_the_cache_suppressions_and_formats(project, name):
    text = spec(SOUND, "expect(Pot.new.size).to eq(2)").replace(
        '2" do', '2" do # speclint: ignore[no-kettles]'
    )
    project.write({"speclint.toml": f'plugins = ["{name}"]', "a_spec.rb": text})
    project.write({"lint/kettles.py": FAILS})
    assert project.findings("--allow-plugins") == [("no-kettles", "a_spec.rb", 2)]
    assert project.findings() == []
    project.write({"lint/kettles.py": FAILS.replace("No kettles", "No boilers")})
    sarif = project.run("check", "--allow-plugins", "--output-format", "sarif").out
    assert "No boilers." in sarif
    assert "A rule of the project's own." in sarif


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("\nimport gone", "No module named 'gone' (lint.py, line 1)"),
        ("def (", "SyntaxError"),
        ("raise SystemExit", "failed to import"),
        ("x = 1", "has no rule"),
        (plugin("pass", slug="Bad Slug"), "needs a `slug`"),
        (plugin("pass", slug="rotten-green"), "is taken"),
    ],
)
def test_a_broken_plugin_is_one_line(project, code, words):
    project.write({"speclint.toml": 'plugins = ["lint.py"]', "lint.py": code})
    done = project.run("check", "--allow-plugins")
    [line] = done.err.splitlines()
    assert (done.code, words in line) == (2, True)


def test_an_installed_package_runs_when_named_or_selected(project, monkeypatch):
    project.write(
        {
            "../site/acme_rules.py": FAILS,
            "../site/acme-1.dist-info/METADATA": "Name: acme\nVersion: 1\n",
            "../site/acme-1.dist-info/entry_points.txt": "[speclint.rules]\nacme = acme_rules\n",
            "a_spec.rb": spec(SOUND),
        }
    )
    monkeypatch.syspath_prepend(project.root.parent / "site")
    monkeypatch.setattr(plugins, "_entry_points", plugins._entry_points.__wrapped__)
    expected = [("no-kettles", "a_spec.rb", 2)]
    assert project.findings() == []
    assert project.findings("--select", "no-kettles") == expected
    assert project.findings("--config", "plugins = ['acme']") == expected
    assert project.findings("--select", "ALL", "--config", "plugins = ['acme']") == expected
    assert project.findings("--select", "ALL", "--config", "select = ['acme']") == expected
    assert project.findings("--select", "ALL,acme") == expected
    assert project.findings("--select", "ALL") == []
    assert "Did you mean `no-kettles`?" in project.run("check", "--select", "no-ketles").err
    assert "acme" in project.run("rule", "no-kettles").out


class Short(Rule):
    slug = "short"
    max_lines = Option(9, "The most lines in a test.")

    def check_test(self, test):
        if test.span.end_line - test.line >= self.max_lines:
            yield Fail(test.header, "Too long.", "Split it.")


def test_the_harness_reads_options_and_rejects_missing_and_surplus_findings(project):
    project.write({"a_spec.rb": spec(SOUND).replace('1" do', '1" do # fail: short "long"')})
    with pytest.raises(AssertionError, match=r"missing  a_spec\.rb:2"):
        assert_fixture(Short, project.root)
    assert_fixture(Short, project.write({"speclint.toml": "rules.short.max-lines = 2"}).root)
    with pytest.raises(AssertionError, match=r"surplus  b_spec\.rb:2"):
        assert_fixture(Short, project.write({"b_spec.rb": spec(SOUND)}).root)
