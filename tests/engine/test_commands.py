import json
import time

import pytest

from speclint import __version__
from support.specs import HOLLOW, SOUND, UNFINISHED, helper, skill, spec


def test_version(project):
    assert project.run("--version") == (0, f"speclint {__version__}\n", "")


def test_list_gives_each_written_test_once(project):
    shared = 'RSpec.shared_examples "a vessel" do\n  it "holds" do\n    1 + 1\n  end\nend\n'
    project.write({"spec/support/a.rb": shared, "brew/SKILL.md": skill("brew")})
    project.write({"spec/a_spec.rb": spec(SOUND, before='  it_behaves_like "a vessel"\n' * 2)})
    found = project.run("list", "--output-format", "json").json
    own = {"path": "spec/a_spec.rb", "line": 2, "end_line": 4, "name": "Kettle case 1"}
    assert found["tests"][0] == {**own, "framework": "rspec"}
    assert [test["path"] for test in found["tests"][1:]] == ["spec/support/a.rb"]
    assert found["skills"] == [{"path": "brew/SKILL.md", "name": "brew"}]
    report = project.run("check", "--output-format", "json").json
    assert (report["summary"]["tests"], len(report["findings"])) == (2, 1)


def test_rule_lists_and_explains(project):
    project.write({"speclint.toml": 'ignore = ["syntax-error"]'})
    rows = [line.split()[:4] for line in project.run("rule", "core").out.splitlines()]
    assert rows == [
        ["syntax-error", "core", "off", "error"],
        ["unexplained-suppression", "core", "off", "warning"],
        ["unused-suppression", "core", "on", "note"],
    ]
    assert "## Why it matters" in project.run("rule", "syntax-error").out


def test_paths_are_shown_from_the_working_directory(project, monkeypatch):
    project.write({".git/HEAD": "", "spec/a/a_spec.rb": spec("inspect_kettle")})
    project.write({"spec/support/a.rb": helper(UNFINISHED)})
    monkeypatch.chdir("spec/a")
    assert project.findings() == [("rotten-green", "../support/a.rb", 3)]


def test_standard_input_stands_in_for_a_file_and_leaves_no_trace(project):
    project.write({"spec/a_spec.rb": spec(SOUND)})
    for name in ("spec/a_spec.rb", "spec/new/b_spec.rb"):
        done = project.run("check", "--stdin-filename", name, stdin=spec(HOLLOW))
        assert (done.code, f"{name}:3:5" in done.out) == (1, True)
    assert project.findings() == []


def test_fixes_as_a_patch_on_standard_input_and_in_place(project):
    stale = spec(f"{SOUND} # speclint: ignore[rotten-green] stale")
    project.write({"a_spec.rb": stale})
    patch = project.run("check", "--diff")
    assert (patch.code, f"+    {SOUND}\n" in patch.out) == (1, True)
    piped = project.run("check", "--fix", "--stdin-filename", "a_spec.rb", stdin=stale)
    assert (piped.out, project.read("a_spec.rb")) == (spec(SOUND), stale)
    assert "Fixed 1 finding" in project.run("check", "--fix").out
    assert project.read("a_spec.rb") == spec(SOUND)


def test_several_outputs_from_one_run(project):
    extra = ("--extra-output", "json=out/a.json", "--extra-output", "sarif=out/a.sarif")
    done = project.write({"a_spec.rb": spec(HOLLOW)}).run(
        "check", "--output-format", "github", *extra
    )
    assert done.out.startswith("::error ")
    assert len(json.loads(project.read("out/a.json"))["findings"]) == 1
    assert len(json.loads(project.read("out/a.sarif"))["runs"][0]["results"]) == 1


def test_watch_follows_helpers_new_files_and_a_config_that_breaks(project, monkeypatch):
    project.write({"spec/a_spec.rb": spec("inspect_kettle"), "spec/support/a.rb": helper(SOUND)})
    edits = [
        {"spec/support/a.rb": helper(UNFINISHED)},
        {"spec/new/b_spec.rb": spec(HOLLOW)},
        {"speclint.toml": "ignore = ["},
        {"speclint.toml": "ignore = ['ALL']"},
    ]
    counts, naps = [], []

    def nap(_seconds):
        naps.append(1)
        if len(naps) % 6 == 0:
            counts.append(len(json.loads(project.read("out.json"))["findings"]))
            if not edits:
                raise KeyboardInterrupt
            project.write(edits.pop(0))

    monkeypatch.setattr(time, "sleep", nap)
    done = project.run("check", "--watch", "--output-format", "json", "-o", "out.json")
    assert (done.code, counts) == (130, [0, 1, 2, 2, 0])
    assert done.err.count("not valid TOML") == 1


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("che", "check"),
        ("check --select core,rotten", "core,rotten-green"),
        ("rule synt", "syntax-error"),
    ],
)
def test_shell_completion(project, monkeypatch, typed, offered):
    monkeypatch.setenv("_SPECLINT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"speclint {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert project.run().out == f"plain,{offered}\n"
