"""What release 0.1.0 wrote still opens whole, seen through the command line alone.

Each folder of `fixtures/stored/0.1.0/` is a small project with the files that the release wrote
there, less its `.gitignore` files. The configs, catalog and answers are inputs that it accepted;
the answers are made up. Users hold files like these, so never write a sample again to make a test
pass: a new format gets a new folder.
"""

import json
import shutil
from pathlib import Path

import pytest

from support.fake_anthropic import message

STORED = Path(__file__).parent.parent / "fixtures" / "stored" / "0.1.0"
JSON = ("--output-format", "json")
VERDICTS = "speclint-verdicts.jsonl"
BASELINED = [
    ("skill-broken-link", "skills/mix-glaze/SKILL.md", 8),
    ("rotten-green", "spec/kiln_spec.rb", 4),
    ("tautology-theatre", "spec/kiln_spec.rb", 10),
    ("rotten-green", "spec/kiln_spec.rb", 16),
    ("rotten-green", "tests/test_glaze.py", 7),
    ("rotten-green", "tests/test_glaze.py", 13),
]
JUDGED = [
    ("rotten-green", "spec/ferry_spec.rb", "judge"),
    ("conditional-logic", "tests/test_harbour.py", "judge"),
]


@pytest.fixture
def sample(project):
    def copy(name):
        shutil.copytree(STORED / name, project.root, dirs_exist_ok=True)
        return project

    return copy


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def decided(report):
    return [
        (finding["rule"], finding["path"], finding["decided_by"]) for finding in report["findings"]
    ]


def test_config_selects_files_and_sets_vocabulary_and_severity(sample):
    project = sample("baseline")
    done = project.run("check", "--no-baseline", *JSON)
    bare = project.run("check", "--no-baseline", "--isolated", *JSON).json
    left_out = {"tests/legacy/test_legacy.py", "tests/vendored/test_vendored.py"}
    assert (done.code, done.err) == (1, "")
    assert {finding["path"] for finding in bare["findings"]} >= left_out
    assert {finding["path"] for finding in done.json["findings"]} & left_out == set()
    assert any("audit_kiln" in asked["question"] for asked in bare["undecided"])
    assert done.json["undecided"] == []
    rotten = [finding for finding in done.json["findings"] if finding["rule"] == "rotten-green"]
    assert {finding["severity"] for finding in rotten} == {"error"}


def test_config_lets_a_warning_pass(sample):
    project = sample("baseline")
    assert project.run("check", "skills", "--no-baseline").code == 0
    assert project.run("check", "skills", "--no-baseline", "--isolated").code == 1


def test_config_names_the_judges_model(sample, api):
    project = sample("baseline")
    project.write({"tests/test_fire.py": "def test_fires(kiln_drill):\n    kiln_drill(900)\n"})
    project.run("check", "--judge", "--yes")
    assert {body["model"] for body in api.requests} == {"claude-haiku-5-5"}


def test_baseline_hides_each_of_its_findings(sample):
    project = sample("baseline")
    assert project.findings("--no-baseline") == BASELINED
    done = project.run("check", *JSON)
    assert (done.code, done.err, done.json["findings"]) == (0, "", [])
    assert (done.json["summary"]["baselined"], done.json["summary"]["baseline_fixed"]) == (6, 0)


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("spec/shelf_spec.rb", "rotten-green"),
        ("tests/test_glaze.py", "rotten-green"),
        ("skills/mix-glaze/SKILL.md", "skill-broken-link"),
    ],
)
def test_suppression_hides_its_finding(sample, path, rule):
    project = sample("baseline")
    assert project.findings() == []
    project.write({path: project.read(path).replace("speclint: ignore", "note: ")})
    assert [found[:2] for found in project.findings()] == [(rule, path)]


def test_verdicts_settle_ruby_and_python_questions(sample):
    project = sample("judge")
    assert len(project.run("check", "--no-verdicts", *JSON).json["undecided"]) == 3
    done = project.run("check", *JSON)
    assert (done.err, done.json["undecided"]) == ("", [])
    assert decided(done.json) == JUDGED
    assert done.json["summary"]["judge_passed"] == 1


def test_verdicts_settle_skill_questions(sample):
    project = sample("judge")
    [spec] = project.run("skill", "spec", "sort-mail", *JSON).json["skills"]
    [category] = project.run("skill", "category", "sort-mail", *JSON).json["skills"]
    [static] = project.run("skill", "static", "sort-mail", *JSON).json["skills"]
    assert [assertion["result"] for assertion in spec["cases"][0]["assertions"]] == [
        "PASS",
        "PARTIAL",
    ]
    assert [item["result"] for item in spec["protocol"]] == ["PASS"] * 4
    assert [(metric["result"], metric["quote"]) for metric in category["metrics"]] == [
        ("WARN", "Never delete a message.")
    ]
    [approval] = [check for check in static["checks"] if check["rule"] == "studio-write-approval"]
    assert approval["result"] == "PASS"


def test_prune_keeps_every_stored_verdict(sample):
    project = sample("judge")
    before = rows(project.read(VERDICTS))
    assert len(before) == 10
    assert project.run("judge", "prune").code == 0
    assert rows(project.read(VERDICTS)) == before


def test_questions_are_exported_with_the_same_keys_and_fields(sample):
    project = sample("judge")
    then = rows(project.read("questions.jsonl"))
    now = rows(project.run("judge", "export", "--for", "all", "--no-verdicts").out)
    # These two now ask about every test, which adds questions and changes none.
    now = [row for row in now if row["rule"] not in ("naming-lies", "deliverable-fossils")]
    assert len(then) == 10
    assert {question["key"]: question["rule"] for question in now} == {
        question["key"]: question["rule"] for question in then
    }
    assert [set(then[0]) - set(question) for question in now] == [set()] * 10


def test_answers_file_imports(sample):
    """It has both forms: bare answers, and an exported line with its `answer` filled in."""
    project = sample("judge")
    fields = ("key", "rule", "verdict", "reason", "evidence", "by")
    then = [[row[name] for name in fields] for row in rows(project.read(VERDICTS))]
    (project.root / VERDICTS).unlink()
    done = project.run("judge", "import", "answers.jsonl", "--by", "a model")
    assert done.code == 0, done.err
    assert [[row[name] for name in fields] for row in rows(project.read(VERDICTS))] == then
    assert decided(project.run("check", *JSON).json) == JUDGED


def test_batch_record_resumes_without_sending_again(sample, api):
    project = sample("batch")
    replies = {
        "aa138bdcadb0b7ece09de0ee3fd3e4dc": ("fail", "walk_the_timetable(ferry)"),
        "904cd722709535d355c5b1246542c334": ("fail", "for berth in harbour.berths():"),
        "49423005d8fc55f6c67d667662898a95": ("pass", ""),
    }
    # The batch as the API holds it: each reply is in the form that 0.1.0 asked for.
    api.batches["msgbatch_1"] = [
        {"custom_id": name, "params": {"verdict": verdict, "evidence": evidence}}
        for name, (verdict, evidence) in replies.items()
    ]
    api.respond = lambda said: message({"answers": [{"id": "q1", "reason": "So it is.", **said}]})
    done = project.run("check", "--judge-batch", "--yes", *JSON)
    assert {method for method, _, _ in api.calls} == {"GET"}
    assert (done.code, done.json["undecided"]) == (1, [])
    assert decided(done.json) == JUDGED
    assert [row["verdict"] for row in rows(project.read(VERDICTS))] == ["fail", "fail", "pass"]
    assert list(project.root.glob(".speclint/batches/*.json")) == []


def run_evals(project, output, *flags):
    command = ("--executor-command", f"echo {output}")
    [run] = project.run("eval", "tide-table", "--mode", "fast", *command, *flags, *JSON).json[
        "runs"
    ]
    return run


@pytest.mark.parametrize(
    "flags", [(), ("--compare", ".speclint/evals/skill-eval-run-tide-table-2026-12-31.json")]
)
def test_eval_run_is_compared_with_the_sidecar(sample, flags):
    run = run_evals(sample("evals"), "Low 12:25", *flags)
    assert [case["id"] for case in run["diff"]["new_failures"]] == ["names-high-water", "stable"]
    assert [case["id"] for case in run["diff"]["new_passes"]] == ["names-low-water"]
    assert run["diff"]["new_cases"] == []


@pytest.mark.parametrize(("output", "verdict"), [("High 06:10", "pass"), ("High 07:00", "fail")])
def test_regression_case_is_held_to_the_sidecars_output(sample, output, verdict):
    run = run_evals(sample("evals"), output)
    assert {result["id"]: result["verdict"] for result in run["results"]}["stable"] == verdict


def test_iteration_log_gains_one_row(sample):
    project = sample("evals")
    log = "skills/tide-table/evals/iteration-log.md"
    before = project.read(log).splitlines()
    run_evals(project, "Low 12:25")
    *kept, added = project.read(log).splitlines()
    assert kept == before
    assert [cell.strip() for cell in added.split("|")[2:7]] == ["50% (2/4)", "2", "1", "0", "fast"]


def test_audit_is_compared_with_the_work_folder(sample):
    project = sample("audit")
    path = "tests/test_glaze.py"
    mended = project.read(path).replace("glaze.thin(10)", "assert glaze.thin(10)")
    project.write({path: mended + "\n\ndef test_sets():\n    Glaze(40).set() == 45\n"})
    report = project.run("audit", ".", "--smells", "rotten-green,tautology-theatre", *JSON).json
    [new] = [finding for finding in report["findings"] if finding["test"]["name"] == "test_sets"]
    changes = report["audit"]["changes"]
    assert changes["since"].startswith("2026-12-31T08:46:18")
    assert (changes["new"], changes["fixed"]) == ([new["fingerprint"]], ["7ba9486f21ee7acd83a7"])


def test_skill_audit_reads_the_evidence(sample):
    project = sample("judge")
    (project.root / VERDICTS).unlink()
    [skill] = project.run("skill", "audit", *JSON).json["skills"]
    assert (skill["last_spec"], skill["last_spec_result"]) == ("2026-12-31", "PARTIAL")
    assert (skill["last_category"], skill["last_category_result"]) == ("2026-12-31", "WARN")
