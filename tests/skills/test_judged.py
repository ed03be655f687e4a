"""`speclint skill spec` and `category`."""

import json
from datetime import date

import pytest

from support.fake_anthropic import error

CATALOG = "Test Framework/catalog.yaml"
EVIDENCE = f"production/qa/skill-tests/skill-test-spec-sort-{date.today()}"
JUDGE = ("--judge", "--yes")


def report(studio, *arguments):
    return studio.run("skill", *arguments, "--output-format", "json").json["skills"][0]


def test_a_spec_is_parsed_and_rules_decide_what_they_can(studio):
    found = report(studio, "spec", "sort")
    first, second = found["cases"]
    assert first["fixture"] == ["two letters", "Tray: empty"]
    assert (first["input"], first["expected"]) == (["`$sort`"], ["Reads the trays"])
    assert [assertion["text"] for assertion in first["assertions"]] == [
        "Asks before writing",
        "Names the tray",
    ]
    assert [assertion["text"] for assertion in second["assertions"]] == ["Says so"]
    assert [item["result"] for item in found["protocol"]] == ["PASS", "UNDECIDED"] * 2
    assert found["verdict"] == "UNDECIDED"


def test_a_claim_to_be_read_only_settles_no_protocol_check(studio):
    studio.write({".agents/skills/sort/SKILL.md": "---\nname: sort\n---\nThis is read-only.\n"})
    assert {check["result"] for check in report(studio, "spec", "sort")["protocol"]} == {
        "UNDECIDED"
    }


def test_the_judge_fails_the_protocol_of_a_skill_that_never_asks(studio, api):
    api.judge = lambda asked: (
        asked.fail("Save the list") if "approval" in asked.text else asked.ok()
    )
    done = studio.run("skill", "spec", "send", "--spec", "Test Framework/skills/sort.md", *JUDGE)
    assert done.code == 1
    assert "  [FAIL] Asks for approval before writes\n" in done.out


def test_a_specs_own_protocol_checkboxes_are_judged(studio, api):
    path = "Test Framework/skills/sort.md"
    studio.write({path: studio.read(path) + "## Protocol Compliance\n\n- [ ] Counts the letters\n"})
    api.judge = lambda asked: (
        asked.fail("sort every tray") if "Counts" in asked.text else asked.ok()
    )
    found = report(studio, "spec", "sort", *JUDGE)
    own = [(check["text"], check["result"]) for check in found["protocol"][4:]]
    assert (own, found["verdict"]) == ([("Counts the letters", "FAIL")], "FAIL")


@pytest.mark.parametrize(("verdict", "code"), [("partial", 0), ("fail", 1)])
def test_each_case_is_one_request_and_is_paid_for_once(studio, api, verdict, code):
    api.judge = lambda asked: (
        asked.say(verdict, "sort every tray") if "Names the tray" in asked.text else asked.ok()
    )
    done = studio.run("skill", "spec", "sort", *JUDGE)
    assert done.code == code
    assert (
        f"    [PASS] Asks before writing\n    [{verdict.upper()}] Names the tray\n"
        '      Reason: So it reads. The skill says: "sort every tray"\n'
        f"  Case Verdict: {verdict.upper()}\n"
    ) in done.out
    assert f"Overall Verdict: {verdict.upper()} (2 cases: 1 passed, " in done.out
    assert studio.run("skill", "spec", "sort").out == done.out
    prefixes = [body["messages"][0]["content"][0] for body in api.requests]
    assert len(prefixes) == 3  # two cases and the protocol
    assert all("cache_control" in prefix and "Phase 1" in prefix["text"] for prefix in prefixes)


def test_a_fail_that_quotes_the_spec_and_not_the_skill_is_rejected(studio, api):
    api.judge = lambda asked: asked.fail("two letters") if "Names" in asked.text else asked.ok()
    assert report(studio, "spec", "sort", *JUDGE)["cases"][0]["verdict"] == "UNDECIDED"


def test_a_judge_that_fails_exits_2_and_leaves_no_evidence(studio, api):
    api.respond = lambda body: error(400)
    done = studio.run("skill", "spec", "sort", *JUDGE, "--write-evidence")
    assert done.code == 2
    assert "Overall Verdict: UNDECIDED" in done.out
    assert not (studio.root / "production").exists()


def test_a_category_takes_u1_from_the_static_checks(studio, api):
    api.judge = lambda asked: asked.say("warn", "sort every tray")
    done = studio.run("skill", "category", "all", *JUDGE)
    assert done.code == 0
    assert done.out.startswith(
        "=== Skill Category Check: $sort (utility) ===\n\n"
        "Metric U1 — Static checks: PASS\n"
        "Metric U2 — Names its tray: WARN\n"
        '  Gap: So it reads. The skill says: "sort every tray"\n\n'
        "Verdict: WARN (1 warning, 0 failures)\n"
        "Fix: Meet U2: It says `in|out`\n"
    )
    assert "passed over 1 skill with no category" in done.out
    [request] = map(json.dumps, api.requests)
    assert "is exempt from U2" in request
    assert "Be brief" in request


def test_u1_fails_with_the_static_checks(studio):
    studio.write({CATALOG: "skills: [{name: send, category: utility}]\n"})
    found = report(studio, "category", "send")
    assert [metric["result"] for metric in found["metrics"]] == ["FAIL", "UNDECIDED"]
    assert found["verdict"] == "FAIL"


def test_a_row_that_is_no_metric_is_not_dropped_in_silence(studio):
    rubric = "Test Framework/quality-rubric.md"
    studio.write({rubric: studio.read(rubric).replace("U2 — ", "")})
    done = studio.run("skill", "category", "sort")
    assert done.code == 2
    assert f"{rubric}:12: a metric's row must start like" in done.err


def test_prune_keeps_the_answers_until_the_skill_changes(studio, api):
    studio.write({"other.md": "### Case 1: Other\n\n- [ ] Is brief\n"})
    runs = [("spec", "sort"), ("spec", "sort", "--spec", "other.md"), ("category", "sort")]
    for arguments in runs:
        studio.run("skill", *arguments, *JUDGE)
    assert studio.run("judge", "prune").code == 0
    assert [report(studio, *arguments)["verdict"] for arguments in runs] == ["PASS"] * 3
    skill = ".agents/skills/sort/SKILL.md"
    text = studio.read(skill)
    studio.write({skill: text + "\nBe quick.\n"}).run("judge", "prune")
    assert report(studio.write({skill: text}), *runs[1])["verdict"] == "UNDECIDED"


def test_export_holds_the_questions_of_every_mode(studio):
    out = studio.run("judge", "export", "--for", "skill").out
    assert all(rule in out for rule in ("skill-spec", "skill-protocol", "skill-category"))


def test_evidence_overwrites_nothing_and_lies_beside_the_framework(studio, monkeypatch):
    monkeypatch.chdir(".agents")
    out = studio.run("skill", "spec", "sort", "--write-evidence").out
    first = studio.read(f"{EVIDENCE}.md")
    assert first.startswith(
        "---\nversion: 1\nskill: sort\nsource_spec: Test Framework/skills/sort.md\n"
        f"last_spec: {date.today()}\nlast_spec_result: UNDECIDED\nskill_digest: "
    )
    assert out.rpartition("\nNext:")[0] in first
    studio.write({f"{EVIDENCE}.md": "mine"}).run("skill", "spec", "sort", "--write-evidence")
    assert (studio.read(f"{EVIDENCE}.md"), studio.read(f"{EVIDENCE}-2.md")) == ("mine", first)


@pytest.mark.parametrize(("reply", "is_written"), [("y\n", True), ("\n", False), ("", False)])
def test_on_a_terminal_evidence_is_shown_before_it_is_written(
    studio, monkeypatch, reply, is_written
):
    monkeypatch.setattr("speclint.commands.judge.prompts.has_terminal", lambda: True)
    done = studio.run("skill", "spec", "sort", stdin=reply)
    assert f"{EVIDENCE}.md would hold:\n---\nversion: 1\n" in done.err
    assert (studio.root / f"{EVIDENCE}.md").exists() == is_written


def test_a_yes_that_is_piped_in_writes_nothing(studio):
    studio.run("skill", "spec", "sort", "--yes", stdin="y\n")
    assert not (studio.root / "production").exists()


def test_evidence_is_not_written_through_a_link_out_of_the_project(studio, tmp_path):
    (studio.root / "production").symlink_to(tmp_path)
    done = studio.run("skill", "spec", "sort", "--write-evidence")
    assert (done.code, (tmp_path / "qa").exists()) == (2, False)


@pytest.mark.parametrize(
    ("catalog", "arguments", "message"),
    [
        (None, ["stati"], "unknown mode `stati`. Did you mean `static`? Usage: speclint skill"),
        (None, ["spec", "srot"], "unknown skill `srot`: did you mean `sort`?"),
        (None, ["spec", "all"], "one skill at a time"),
        (None, ["spec", "send"], "the spec file of `send` is missing"),
        (None, ["spec", "sort", "--spec", "gone.md"], "there is no gone.md"),
        (None, ["spec", "sort", "--spec", CATALOG], "has no `### Case N:` heading"),
        (None, ["spec", "sort", "--framework", ".agents"], "no catalog.yaml was found in .agents"),
        (None, ["category", "send"], "no category is set for `send`"),
        ("", ["spec", "sort"], "no catalog.yaml was found"),
        ("", ["category", "sort"], "no catalog.yaml was found"),
        ("skills: [{name: sort}]", ["spec", "sort"], "no `spec:` path is set for `sort`"),
        ("skills: [{name: sort, spec: ../far.md}]", ["spec", "sort"], "outside the project root"),
        ("skills: [{name: sort, category: qa}]", ["category", "sort"], "has no section for `qa`"),
        ("skills: [{spec: a.md}]", ["audit"], "line 1: an entry of `skills` has no `name`"),
        ("skills: [", ["audit"], "not valid YAML: line 1"),
        ("version: 3\nskills: []", ["audit"], "upgrade speclint"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(studio, catalog, arguments, message):
    studio.write({"../far.md": "### Case 1: Far\n"})
    if catalog:
        studio.write({CATALOG: catalog})
    elif catalog is not None:
        (studio.root / CATALOG).unlink()
    done = studio.run("skill", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
