import json

import pytest

from speclint.engine import baseline
from support.specs import HOLLOW, SOUND, UNFINISHED, helper, spec


def summary(project, *arguments):
    found = project.run("check", "--output-format", "json", *arguments).json["summary"]
    return found["baselined"], found["baseline_fixed"]


def entries(project):
    return [
        (row["path"], row["rule"]) for row in json.loads(project.read(baseline.NAME))["findings"]
    ]


def test_moved_findings_stay_hidden_and_new_ones_show(project):
    project.write({"a_spec.rb": spec(HOLLOW, SOUND)})
    assert project.run("check", "--write-baseline").code == project.run("check").code == 0
    project.write({"a_spec.rb": "# moved\n" + spec(f"{HOLLOW}; expect(2).to eq(2)", HOLLOW)})
    assert [line for _, _, line in project.findings()] == [4, 7]
    assert summary(project) == (1, 0)
    assert len(project.findings("--no-baseline")) == 3


def test_a_second_copy_of_an_old_fault_shows(project):
    project.write({"a_spec.rb": spec(HOLLOW)}).run("check", "--write-baseline")
    project.write({"a_spec.rb": spec(f"{HOLLOW}\n    {HOLLOW}")})
    assert project.findings() == [("tautology-theatre", "a_spec.rb", 4)]


def test_only_what_this_run_examined_counts_as_fixed_or_is_dropped(project):
    project.write({f"{name}_spec.rb": spec(HOLLOW, "1 + 1") for name in "abc"})
    project.run("check", "--write-baseline")
    project.write({"a_spec.rb": spec(SOUND, "1 + 1")})
    (project.root / "c_spec.rb").unlink()
    assert summary(project) == (3, 3)
    assert summary(project, "b_spec.rb") == (2, 0)
    assert summary(project, "a_spec.rb", "--select", "rotten-green") == (1, 0)
    project.run("check", "--write-baseline", "a_spec.rb", "--select", "tautology-theatre")
    assert len(entries(project)) == 5
    project.run("check", "--write-baseline")
    assert entries(project) == [
        ("a_spec.rb", "rotten-green"),
        ("b_spec.rb", "rotten-green"),
        ("b_spec.rb", "tautology-theatre"),
    ]


def test_a_fault_in_a_helper_stays_while_any_file_finds_it(project):
    project.write({f"spec/{name}_spec.rb": spec("inspect_kettle") for name in "ab"})
    project.write({"spec/support/a.rb": helper(UNFINISHED)}).run("check", "--write-baseline")
    project.write({"spec/a_spec.rb": spec(SOUND)})
    project.run("check", "--write-baseline", "spec/a_spec.rb", "spec/support")
    assert summary(project) == (1, 0)
    project.write({"spec/b_spec.rb": spec(SOUND)})
    assert summary(project) == (0, 1)


def test_a_file_that_cannot_be_read_keeps_its_entries(project):
    project.write({"a_spec.rb": spec(HOLLOW)}).run("check", "--write-baseline")
    assert project.write({"a_spec.rb": b"\0"}).run("check", "--write-baseline").code == 2
    assert len(entries(project)) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "line 1 is not valid JSON"),
        ('{\n<<<<<<< ours\n"version": 1}', "merge conflict"),
        ("[]", "no `version`"),
        ('{"version": 1, "findings": [3]}', "finding 1 lacks"),
    ],
)
def test_a_damaged_baseline_is_one_line_whose_remedy_works(project, text, words):
    done = project.write({"a_spec.rb": spec(HOLLOW), baseline.NAME: text}).run("check")
    [line] = done.err.splitlines()
    assert (done.code, words in line, "--write-baseline" in line) == (2, True, True)
    assert project.run("check", "--write-baseline", "a_spec.rb").code == 2
    assert project.run("check", "--write-baseline").code == project.run("check").code == 0


def test_a_newer_baseline_or_another_file_is_never_overwritten(project):
    project.write({baseline.NAME: '{"version": 2}', "notes.json": "{}"})
    assert "upgrade speclint" in project.run("check", "--write-baseline").err
    assert project.run("check", "--write-baseline", "--baseline", "notes.json").code == 2
    assert (project.read(baseline.NAME), project.read("notes.json")) == ('{"version": 2}', "{}")


def test_a_named_baseline(project):
    project.write({"a_spec.rb": spec(HOLLOW)})
    assert "no such baseline" in project.run("check", "--baseline", "ci/old.json").err
    project.run("check", "--baseline", "ci/old.json", "--write-baseline")
    assert project.run("check", "--baseline", "ci/old.json").code == 0
    assert project.run("check").code == 1


def test_entries_round_trip_however_the_file_is_saved(tmp_path):
    file = tmp_path / baseline.NAME
    written = [
        baseline.BaselineEntry("a\udcff é.rb", "r", '"\n\u2028茶', "f", ("b", "c")),
        baseline.BaselineEntry("b", "r", "", "g"),
    ]
    baseline.save(str(file), reversed(written))
    assert baseline.load(str(file)) == written
    file.write_bytes(file.read_bytes().decode().replace("\n", "\r\n").encode("utf-16"))
    assert baseline.load(str(file)) == written


def test_an_entry_with_an_empty_field_can_be_read_back(tmp_path):
    file, entries = (
        str(tmp_path / "baseline.json"),
        [baseline.BaselineEntry("a_spec.rb", "rule", "", "")],
    )
    baseline.save(file, entries)
    assert baseline.load(file) == entries
