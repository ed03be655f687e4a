"""No run loses an earlier one's evidence."""

import json

import pytest

from support.skill_evals import FIRES, FOLDER, Model, contains, evaluate, functional, write_skill

STABLE = {"id": "stable", "kind": "regression", "user_input": "Oban"}
PAGE = f"{FOLDER}/skill-eval-result.md"


def says(project, text, *flags):
    """The exit code, the one case's verdict, and the counts of regressions and wins."""
    code, run, results = evaluate(project, "--executor-command", f"echo {text}", *flags)
    [result] = results.values()
    totals = run["totals"]
    return code, result["reason"] or result["verdict"], totals["regressions"], totals["wins"]


def test_a_regression_stands_until_it_is_mended_or_accepted(project):
    write_skill(project, [STABLE])
    assert says(project, "good") == (0, "no-baseline", 0, 0)
    assert says(project, "broken") == (1, "fail", 1, 0)
    assert says(project, "good") == (0, "pass", 0, 0)
    assert says(project, "broken") == (1, "fail", 1, 0)
    assert says(project, "broken") == (1, "fail", 1, 0)
    assert says(project, "good") == (0, "pass", 0, 0)
    assert says(project, "better", "--accept") == (0, "accepted", 0, 0)
    assert says(project, "better") == (0, "pass", 0, 0)
    assert says(project, "good") == (1, "fail", 1, 0)


def test_an_accepted_failure_raises_no_more_alarms_and_mending_it_is_a_win(project):
    write_skill(project, [functional("works", contains("yes"))])
    says(project, "yes")
    assert says(project, "no", "--accept") == (1, "fail", 1, 0)
    assert says(project, "no") == (1, "fail", 0, 0)
    assert says(project, "yes") == (0, "pass", 0, 1)


@pytest.mark.parametrize("between", [(), ("--executor-command", "exit 3"), ("--accept",)])
def test_a_run_that_did_not_execute_a_case_keeps_its_baseline(project, between):
    write_skill(project, [STABLE])
    says(project, "good")
    says(project, "good")
    evaluate(project, *between)
    assert says(project, "broken") == (1, "fail", 1, 0)


def test_the_json_of_a_failed_run_still_carries_the_passing_baseline(project):
    write_skill(project, [STABLE])
    says(project, "good")
    says(project, "good")
    says(project, "broken")
    [latest] = (project.root / ".speclint/evals").glob("*-3.json")
    assert says(project, "broken", "--compare", latest, "--output-dir", "ci")[:3] == (1, "fail", 1)


def test_sidecars_without_a_baseline_are_read_back_to_the_last_pass(project):
    write_skill(project, [functional("works", contains("yes"))])
    for day, verdict in enumerate(["fail", "pass", "fail", "skipped"], 1):
        old = json.dumps({"results": [{"id": "works", "verdict": verdict}]})
        project.write({f".speclint/evals/skill-eval-run-tide-table-2020-01-0{day}.json": old})
    assert says(project, "no") == (1, "fail", 1, 0)


def test_a_damaged_sidecar_is_named_and_the_one_before_it_is_used(project):
    write_skill(project, [functional("works", contains("yes"))])
    says(project, "yes")
    says(project, "yes")
    [latest] = (project.root / ".speclint/evals").glob("*-2.json")
    latest.write_text('{"ver')
    diff = evaluate(project, "--executor-command", "echo no")[1]["diff"]
    assert [change["id"] for change in diff["new_failures"]] == ["works"]
    assert latest.name in diff["note"]


@pytest.mark.parametrize("text", ["{", "[]", '{"results": [1]}', '{"version": 2, "results": []}'])
@pytest.mark.parametrize("given", ["old", "old/skill-eval-run-tide-table-2020-01-01.json"])
def test_an_unreadable_compare_file_stops_the_run_before_it_starts(project, text, given):
    write_skill(project, [FIRES]).write({"old/skill-eval-run-tide-table-2020-01-01.json": text})
    done = project.run("eval", FOLDER, "--mode=fast", "--compare", given)
    assert (done.code, done.out) == (2, "")
    assert "--compare: cannot read old/" in done.err


def test_losing_a_criterion_is_a_regression_though_the_case_passes(project, api):
    model = Model(api)
    write_skill(project, [functional("works", judge_criteria=["pass a", "pass b"])])
    evaluate(project, mode="full")
    model.missed = "pass b"
    for _ in range(2):
        code, run, results = evaluate(project, mode="full")
        assert (code, run["verdict"], results["works"]["verdict"]) == (1, "fail", "pass")
        assert [change["lost"] for change in run["diff"]["new_failures"]] == [["pass b"]]
    assert 'failures="1"' in project.run("eval", FOLDER, "-y", "--output-format=junit").out
    assert evaluate(project, "--accept", mode="full")[0] == 0
    assert evaluate(project, mode="full")[0] == 0


@pytest.mark.parametrize(
    ("mode", "flags"),
    [
        ("fast", ()),
        ("fast", ("--executor-command", "echo")),
        ("full", ("--case", "1")),
        ("full", ("--max-cost", "0")),
    ],
)
def test_a_run_with_gaps_leaves_the_result_page_alone(project, api, mode, flags):
    Model(api)
    cases = [{"id": number, "prompt": "Oban", "expectations": ["pass a"]} for number in (1, 2)]
    write_skill(project, evals=cases).write({PAGE: "14/14 expectations passed\n"})
    evaluate(project, *flags, mode=mode)
    assert project.read(PAGE) == "14/14 expectations passed\n"
    evaluate(project, mode="full")
    assert "2/2 expectations passed" in project.read(PAGE)


def test_only_a_run_that_executed_something_earns_a_grade(project):
    write_skill(project, [FIRES, functional("works", contains("yes"))])
    assert evaluate(project)[1]["grade"] is None
    assert evaluate(project, "--executor-command", "echo yes")[1]["grade"] == "A"
