import pytest

from speclint.reports.skill.text import HOUSE_STYLE

SORT = ".agents/skills/sort/SKILL.md"


def test_a_compliant_skill(studio):
    done = studio.run("skill", "static", "sort")
    assert done.code == 0
    assert done.out.splitlines() == [
        "=== Skill Static Check: $sort ===",
        "",
        "Check 1 — Native Skill Contract: PASS",
        "Check 2 — Multiple Phases: PASS (2 phases found)",
        "Check 3 — Verdict Keywords: PASS (COMPLETE)",
        "Check 4 — Bounded Approval: PASS (approval comes first, and again for wider scope)",
        "Check 5 — Next-Step Handoff: PASS (hands over to `send`)",
        "Check 6 — Delegation Boundary: PASS (does not delegate)",
        "Check 7 — Invocation Contract: PASS (usage form and missing argument are described)",
        "",
        "Verdict: COMPLIANT (0 warnings, 0 failures)",
        "Recommended: No change is needed.",
        "",
        HOUSE_STYLE,
        "",
        "Next: run `speclint skill spec sort` to test its behaviour.",
    ]


def test_all_skills_make_a_table_and_a_failure_exits_1(studio):
    done = studio.run("skill", "static", "all")
    assert done.code == 1
    assert done.out.startswith("=== Skill Static Check: All 2 Skills ===\n")
    assert "\nsend  | NON-COMPLIANT | Check 2: Multiple Phases (FAIL); " in done.out
    assert "Summary: 1 COMPLIANT, 0 WARNINGS, 1 NON-COMPLIANT\n" in done.out
    assert "Aggregate Verdict: 0 WARNINGS / 2 FAILURES\n" in done.out


def test_a_warning_exits_0(studio):
    studio.write({SORT: studio.read(SORT).replace("`$sort [tray]`", "`/sort [tray]`")})
    done = studio.run("skill", "static", "sort", "--output-format", "json")
    assert (done.code, done.json["skills"][0]["verdict"]) == (0, "WARNINGS")


def test_an_open_question_outranks_a_warning_until_the_judge_settles_it(studio, api):
    text = studio.read(SORT).replace("Any other file needs fresh approval.", "")
    studio.write({SORT: text.replace("`$sort [tray]`", "`/sort [tray]`")})
    done = studio.run("skill", "static", "sort")
    assert (done.code, api.requests) == (0, [])
    assert "Verdict: UNDECIDED (1 warning, 0 failures, 1 undecided)" in done.out
    api.judge = lambda asked: asked.fail("wait for approval")
    assert studio.run("skill", "static", "sort", "--judge", "--yes").code == 1
    assert "Bounded Approval: FAIL" in studio.run("skill", "static", "sort").out
    assert len(api.requests) == 1


def test_a_skill_for_claude_code_is_not_held_to_codex_when_hosts_says_so(studio):
    text = studio.read(SORT).replace("$s", "/s").replace("name: sort", "name: sort\nmodel: inherit")
    studio.write({SORT: text + "Ask with AskUserQuestion, and read `.claude/trays.md`.\n"})
    assert studio.run("skill", "static", "sort").code == 1
    studio.write({"speclint.toml": '[skills]\nhosts = ["claude-code"]\n'})
    assert "Verdict: COMPLIANT" in studio.run("skill", "static", "sort").out
    studio.write({SORT: text.replace("name: sort", "name: other")})
    assert "differs from the folder" in studio.run("skill", "static", SORT).out


@pytest.mark.parametrize(
    ("tools", "order", "result"),
    [
        ("Read, Grep", "Write the tally.", "PASS"),
        ("Read, Bash(git *)", "Write the tally.", "UNDECIDED"),
        ("Read, Write", 'Ask "May I write the tally?"', "PASS"),
        ("Read, Write", 'Write the tally. Afterwards ask "May I write it?"', "UNDECIDED"),
    ],
)
def test_in_claude_code_approval_shows_in_the_tools_or_the_formula(studio, tools, order, result):
    text = f"---\nname: sort\ndescription: Sorts.\nallowed-tools: {tools}\n---\n{order}\n"
    studio.write({SORT: text, "speclint.toml": '[skills]\nhosts = ["claude-code"]\n'})
    lines = studio.run("skill", "static", "sort").out.splitlines()
    assert result in next(line for line in lines if "Bounded Approval" in line)


def test_an_unreadable_skill_fails_the_contract(studio):
    done = studio.write({SORT: b"---\nname: sort\xff\n---\n"}).run("skill", "static", "sort")
    assert done.code == 1
    assert "Contract: FAIL (the file cannot be read: line 2 is not valid UTF-8" in done.out


@pytest.mark.parametrize("target", [SORT, ".agents/skills/sort/", "$sort", ".agents/sort"])
def test_a_skill_is_found_by_path_or_name(studio, target):
    assert studio.run("skill", "static", target).out.startswith("=== Skill Static Check: $sort ")


def test_a_name_is_sought_here_and_then_in_the_configured_paths(studio, monkeypatch):
    studio.write({"speclint.toml": '[skills]\npaths = [".agents"]\n', "work/send/SKILL.md": ""})
    monkeypatch.chdir("work")
    for name, path in {"send": "send/SKILL.md", "sort": f"../{SORT}"}.items():
        report = studio.run("skill", "static", name, "--output-format", "json").json
        assert report["skills"][0]["path"] == path


def test_a_configured_path_outside_the_project_is_checked_but_never_judged(studio):
    studio.write({"speclint.toml": '[skills]\npaths = ["../far"]\n', "../far/weigh/SKILL.md": ""})
    assert "$weigh" in studio.run("skill", "static", "weigh").out
    assert "lies outside the project" in studio.run("skill", "static", "weigh", "--judge").err


def test_an_ignored_copy_makes_no_name_ambiguous(studio):
    studio.write({"copy/sort/SKILL.md": ""})
    done = studio.run("skill", "static", "sort")
    assert done.code == 2
    assert "ambiguous; give its path: .agents/skills/sort, copy/sort" in done.err
    assert studio.write({".gitignore": "copy\n"}).run("skill", "static", "sort").code == 0
