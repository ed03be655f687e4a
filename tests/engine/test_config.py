import codecs

import pytest

from support.specs import HOLLOW, UNFINISHED, helper, plugin, spec

BOTH = spec(HOLLOW, "1 + 1")


def rules(project, *arguments):
    return sorted({rule for rule, _, _ in project.findings(*arguments)})


@pytest.mark.parametrize(
    ("config", "flags", "expected"),
    [
        ("", "", "rotten-green tautology-theatre"),
        ('select = ["rotten-green"]', "", "rotten-green"),
        ('ignore = ["rotten-green"]', "", "tautology-theatre"),
        ('select = ["rotten-green"]\nignore = ["smell"]', "", "rotten-green"),
        ('select = ["rotten-green"]\nignore = ["rotten-green"]', "", ""),
        ('ignore = ["rotten-green"]', "--select rotten-green", "rotten-green"),
        ('ignore = ["smell"]', "--extend-select rotten-green", "rotten-green"),
        ('select = ["rotten-green"]', "--ignore smell", ""),
        ('extend-select = ["rotten-green"]', "--select tautology-theatre", "tautology-theatre"),
        ('ignore = ["ALL"]', "--isolated", "rotten-green tautology-theatre"),
        ("", "--config ignore=['rotten-green']", "tautology-theatre"),
        ('[per-file-ignores]\n"spec/a*" = ["rotten-green"]', "", "tautology-theatre"),
        ('[per-file-ignores]\n"!spec/b*" = ["smell"]', "", ""),
    ],
)
def test_selection(project, config, flags, expected):
    project.write({"speclint.toml": config, "spec/a_spec.rb": BOTH})
    assert rules(project, *flags.split()) == expected.split()


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("selct = []", "unknown key `selct`. Did you mean `select`?"),
        ('select = "smell"', "`select` must be a list of strings"),
        ('select = ["roten-green"]', "Did you mean `rotten-green`?"),
        ('fail-on = "warn"', "Did you mean `warning`?"),
        ('[severity]\nrotten-green = "eror"', "Did you mean `error`?"),
        ('[severity]\nroten-green = "error"', "Did you mean `rotten-green`?"),
        ('[per-file-ignores]\n"a" = ["smel"]', "Did you mean `smell`?"),
        ("[rules.syntax-error]\nlimit = 1", "has no options"),
        ('[vocabulary]\nzzz = ["a"]', "unknown key `zzz` in `vocabulary`"),
        ('[skills]\nhosts = ["claude"]', "Did you mean `claude-code`?"),
        ("select = [", "not valid TOML"),
        ("version = 2\nnew-key = 1", "upgrade speclint"),
        ('extend = "speclint.toml"', "leads back"),
        ('extend = "gone.toml"', "gone.toml, which is not a file"),
        ('exclude = ["a\\\\"]', "not a valid path pattern"),
        ("[tool.speclint]", "put the keys at the top"),
        ("judge = true", "cannot turn the judge on"),
        ("[judge]\nenabled = true", "pass --judge"),
        ("[judge]\nmax-cost = 900", "pass --max-cost"),
        ('[judge]\nbase-url = "http://localhost"', "cannot set `judge.base-url`"),
        ('[judge]\nprovider = "vertex"', "cannot set `judge.provider`"),
        ('[[house-rules]]\nslug = "a"\napplies-to = "test"', "needs `question`"),
    ],
)
def test_a_bad_config_is_one_line_that_names_the_file(project, config, words):
    done = project.write({"speclint.toml": config, "spec/a_spec.rb": BOTH}).run("check")
    [line] = done.err.splitlines()
    assert (done.code, done.out) == (2, "")
    assert line.startswith("error: speclint.toml: ")
    assert words in line


def test_rule_options_are_checked_and_reach_the_rule(project):
    rule = plugin(
        'yield Fail(test.header, f"over {self.max_lines}", "Cut.")', imports="import speclint"
    )
    rule += '\n    max_lines = speclint.Option(9, "The most.")\n'
    config = 'plugins = ["rules.py"]\nselect = ["house"]\n[rules.no-kettles]\n'
    project.write({"rules.py": rule, "spec/a_spec.rb": BOTH})
    for option, words in [
        ("max-lines = 3", "over 3"),
        ("max-line = 3", "Did you mean `max-lines`?"),
        ("max-lines = true", "must be a whole number"),
    ]:
        done = project.write({"speclint.toml": config + option}).run("check", "--allow-plugins")
        assert words in done.out + done.err


def test_the_nearest_config_wins_and_its_patterns_start_from_its_folder(project):
    project.write(
        {
            "pyproject.toml": '[tool.speclint]\nignore = ["rotten-green"]',
            "spec/a_spec.rb": BOTH,
            "one/.speclint.toml": 'select = ["rotten-green"]\nexclude = ["/spec/old"]',
            "one/spec/a_spec.rb": BOTH,
            "one/spec/old/a_spec.rb": BOTH,
            "two/speclint.toml": 'extend = "../pyproject.toml"',
            "two/spec/a_spec.rb": BOTH,
            "three/pyproject.toml": "not TOML, and not about this tool",
            "three/spec/a_spec.rb": BOTH,
        }
    )
    assert [found[:2] for found in project.findings()] == [
        ("rotten-green", "one/spec/a_spec.rb"),
        ("tautology-theatre", "spec/a_spec.rb"),
        ("tautology-theatre", "three/spec/a_spec.rb"),
        ("tautology-theatre", "two/spec/a_spec.rb"),
    ]


def test_the_patterns_of_a_named_config_start_from_the_root(project):
    project.write({"ci/strict.toml": 'exclude = ["spec/old"]', "spec/old/a_spec.rb": BOTH})
    assert rules(project)
    assert not rules(project, "--config", "ci/strict.toml")


def test_per_file_ignores_cover_a_helper_that_a_test_reaches(project):
    project.write(
        {"spec/a_spec.rb": spec("inspect_kettle"), "spec/support/a.rb": helper(UNFINISHED)}
    )
    assert project.findings() == [("rotten-green", "spec/support/a.rb", 3)]
    project.write({"speclint.toml": '[per-file-ignores]\n"spec/support/" = ["ALL"]'})
    assert project.findings() == []


def test_severity_and_fail_on_set_the_exit_code(project):
    project.write({"spec/a_spec.rb": spec(HOLLOW)})
    assert project.run("check").code == 1
    assert project.run("check", "--exit-zero").code == 0
    project.write({"speclint.toml": '[severity]\ntautology-theatre = "note"'})
    assert project.run("check").code == 0
    assert project.run("check", "--fail-on", "note").code == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_windows_saves_it(project, encoding):
    text = '# café\r\nignore = ["rotten-green"]\r\n'
    project.write({"speclint.toml": codecs.encode(text, encoding), "spec/a_spec.rb": BOTH})
    assert rules(project) == ["tautology-theatre"]


def test_select_leaves_syntax_error_on_unless_it_is_ignored(project):
    project.write({"spec/a_spec.rb": 'describe "a" do\n  it "b" do\n    row(\n  end\nend\n'})
    assert project.findings("--select", "smell") == [("syntax-error", "spec/a_spec.rb", 3)]
    assert project.findings("--select", "smell", "--ignore", "syntax-error") == []
