"""Full mode, through the real SDK and a loopback server."""

import io
import json
import signal
import sys
import threading

import pytest

from speclint.cli.main import execute
from speclint.evals.prompts import CLEAR_INSTRUCTIONS
from support.fake_anthropic import error, message
from support.skill_evals import (
    FIRES,
    FOLDER,
    QUIET,
    SKILL,
    Model,
    calls,
    contains,
    evaluate,
    functional,
    verdicts,
    write_skill,
)


@pytest.fixture
def model(api):
    return Model(api)


def full(project, *flags):
    return evaluate(project, *flags, mode="full")


def test_activation_sees_only_the_listing_and_the_input(project, model):
    write_skill(project, [FIRES, QUIET], text=SKILL.replace("---\n#", "paths: '*.tide'\n---\n#"))
    code, _, results = full(project)
    assert (code, verdicts(results)) == (0, {"fires": "pass", "quiet": "pass"})
    sent = json.dumps(model.sent_to("activation")[0])
    assert "Prints tide times" in sent
    assert "*.tide" in sent
    assert "ports.txt" not in sent


def test_the_tool_loop_stays_in_the_scratch_folder(project, model, tmp_path):
    made = {"kind": "file_created", "path_glob": "out/*.md"}
    write_skill(project, [functional("works", made, judge_criteria=["pass with a time"])])
    model.api.script = [
        calls(
            ("list_files", {}),
            ("read_file", {"path": "ports.txt"}),
            ("write_file", {"path": "out/tides.md", "content": "Oban 09:10"}),
            ("simulate_step", {"step": "run fetch-tides"}),
            ("read_file", {"path": "evals/suite.yaml"}),
            ("read_file", {"path": str(project.root / FOLDER / "evals/suite.yaml")}),
            ("write_file", {"path": str(tmp_path / "escaped"), "content": ""}),
            ("list_files", {"path": "../../../.."}),
            ("write_file", {"path": "no-content"}),
            ("bash", {}),
        )
    ]
    code, _, results = full(project)
    first, second = model.sent_to("executor")
    replies = second["messages"][-1]["content"]
    assert [reply["content"] for reply in replies[:2]] == ["SKILL.md\nports.txt", "Oban\n"]
    assert [reply.get("is_error", False) for reply in replies] == [False] * 4 + [True] * 6
    assert not (tmp_path / "escaped").exists()
    assert SKILL in first["system"][-1]["text"]
    assert "pass with a time" not in json.dumps(second)
    [grading] = map(json.dumps, model.sent_to("grader"))
    assert "Oban 09:10" in grading
    assert "Look the harbour up" not in grading
    works = results["works"]
    assert (code, works["artefacts"]) == (0, ["out/tides.md"])
    assert works["simulated"] == ["run fetch-tides"]


def test_a_suite_case_passes_unless_code_or_the_grader_fails_it(project, model):
    criteria = {
        "all": ["pass a"],
        "mixed": ["pass a", "fail b"],
        "critical": ["pass a", "fail b"],
        "nothing": ["fail a"],
        "bare": [],
    }
    cases = [functional(k, contains("09:10"), judge_criteria=v) for k, v in criteria.items()]
    write_skill(project, [*cases, functional("coded", contains("x"), judge_criteria=["pass a"])])
    _, run, results = full(project)
    assert {
        name: (result["verdict"], result["judge_verdict"]) for name, result in results.items()
    } == {
        "all": ("pass", "pass"),
        "mixed": ("pass", "partial"),
        "critical": ("fail", "fail"),
        "nothing": ("fail", "fail"),
        "bare": ("pass", "skipped"),
        "coded": ("fail", "pass"),
    }
    assert (run["totals"]["partial"], run["totals"]["pass_rate"]) == (1, 0.5)


def test_an_evals_json_needs_every_expectation_and_real_evidence(project, model):
    cases = [
        {"id": 1, "prompt": "x" * 70, "expectations": ["pass a"]},
        {"id": 2, "prompt": "Oban", "expectations": ["pass a", "invent b"]},
    ]
    write_skill(project, evals=cases)
    code, _, results = full(project)
    assert (code, verdicts(results)) == (1, {"1": "pass", "2": "fail"})
    page = project.read(f"{FOLDER}/skill-eval-result.md")
    assert page.startswith("## Skill Eval: tide-table\nRun: ")
    assert f'### Case 1: {"x" * 60}\n- "pass a" → pass\n  Evidence: is at 09:10\n' in page
    assert '- "invent b" → partial\n' in page
    assert "### Summary\n2/3 expectations passed\nVerdict: fail\n" in page
    assert '| partial expectation | Case 2: "invent b" |' in page.partition("### Issues")[2]


def test_every_run_executes_again_and_a_worse_answer_is_a_regression(project, model):
    write_skill(project, [functional("works", contains("09:10"))])
    evaluate(project, "--executor-command", "echo 09:10")
    assert full(project)[1]["diff"]["status"] == "no baseline"
    model.executor = lambda body: message("No idea.")
    done = project.run("eval", FOLDER, "--yes")
    assert (done.code, done.out.splitlines()[0]) == (1, "⚠ REGRESSION: 1 case(s)")


@pytest.mark.parametrize(
    "reply", [error(400), message("prose"), message({"e1": 1}), message(stop_reason="refusal")]
)
def test_a_failed_call_is_an_error_on_its_case_and_no_regression(project, model, reply):
    write_skill(project, [FIRES, functional("works", judge_criteria=["pass a"])])
    full(project)
    model.grader = lambda body: reply
    code, run, results = full(project)
    assert (code, verdicts(results)) == (2, {"fires": "pass", "works": "model-error"})
    assert run["diff"]["new_failures"] == []


def test_a_slow_model_meets_the_cases_timeout(project, model):
    write_skill(project, [functional("slow", contains("x"), timeout_seconds=0.1)])
    release = threading.Event()
    model.executor = lambda body: message("x", wait=release)
    results = full(project)[2]
    release.set()
    assert verdicts(results) == {"slow": "timeout"}


def test_ctrl_c_keeps_the_cases_that_the_model_had_finished(project, model):
    write_skill(project, [FIRES, functional("cut-short", contains("x"))])

    def interrupt(body):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return error(529, retry_after=600)

    model.executor = interrupt
    code, _, results = full(project, "--concurrency", "1")
    assert (code, verdicts(results)) == (130, {"fires": "pass", "cut-short": "interrupted"})


def test_nothing_is_sent_without_consent_or_past_the_cap(project, model):
    write_skill(project, [FIRES])
    done = project.run("eval", FOLDER)
    assert (done.code, "--yes" in done.err) == (2, True)
    code, _, results = full(project, "--max-cost", "0")
    assert (code, "cap" in results["fires"]["evidence"]) == (2, True)
    assert model.api.requests == []


def test_a_command_executes_and_the_model_grades(project, model):
    write_skill(project, evals=[{"id": 1, "prompt": "Oban", "expectations": ["pass a"]}])
    assert full(project, "--executor-command", "echo It is at 09:10")[0] == 0
    assert model.sent_to("executor") == []


def test_repeated_activation_goes_by_majority(project, model):
    write_skill(project, [FIRES])
    model.api.script = [message({"skill": "(none)", "confidence": "low", "reason": "Hm."})]
    fires = full(project, "--repeat", "3")[2]["fires"]
    assert (fires["verdict"], fires["flaky"], fires["pass_rate"]) == ("pass", True, 0.6667)


def test_the_fallback_is_incomplete_and_writes_only_its_report(project, model):
    write_skill(project)
    code, run, _ = full(project)
    assert (code, run["verdict"], len(run["fallback"])) == (0, "incomplete", 2)
    page = project.read(f"{FOLDER}/skill-eval-result.md")
    assert f"Evals: missing evals — {FOLDER}/evals/evals.json not found; " in page
    assert (
        "### Fallback eval (no evals.json)\nScenario 1: Tides: One Harbour\nVerdict: pass" in page
    )
    assert "Recommended evals: one-harbour, two-harbours" in page
    assert "Verdict: incomplete" in page
    assert not (project.root / FOLDER / "evals").exists()


def test_a_drafted_scenario_also_grades_the_instructions(project, model):
    model.missed = CLEAR_INSTRUCTIONS
    done = write_skill(project).run("eval", FOLDER, "--yes")
    assert (done.code, "--init" in done.err) == (1, True)
    assert f'- "{CLEAR_INSTRUCTIONS}" → fail' in done.out
    assert "Look the harbour up" in json.dumps(model.sent_to("grader"))


def test_the_grader_sees_what_was_said_in_thinking_blocks(project, model):
    write_skill(project, [functional("works", judge_criteria=["pass a"])])
    note = {"type": "thinking", "thinking": "I will list the ports first.", "signature": "x"}
    call = {"type": "tool_use", "id": "call", "name": "list_files", "input": {}}
    model.api.script = [message(content=[note, call], stop_reason="tool_use")]
    full(project)
    assert model.sent_to("executor")[0]["thinking"]["display"] == "summarized"
    assert "I will list the ports first." in json.dumps(model.sent_to("grader"))


def test_write_evals_keeps_the_scenarios_and_runs_them(project, model):
    write_skill(project)
    _, run, results = full(project, "--write-evals")
    assert verdicts(results) == {"one-harbour": "pass", "two-harbours": "pass"}
    assert run["verdict"] == "pass"
    first = json.loads(project.read(f"{FOLDER}/evals/evals.json"))["evals"][0]
    assert list(first) == ["id", "case_type", "prompt", "expected_output", "expectations"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("typed", ["yes", "no"])
def test_the_offer_to_write_is_put_on_a_terminal(project, model, monkeypatch, typed):
    write_skill(project)
    monkeypatch.setattr(sys, "stdin", Terminal(f"y\n{typed}\n"))
    assert execute(["eval", FOLDER]) == 0
    assert (project.root / FOLDER / "evals/evals.json").exists() is (typed == "yes")


def test_a_failed_draft_writes_no_evals(project, model):
    write_skill(project)
    model.drafter = lambda body: message({"scenarios": [{"prompt": ""}]})
    assert full(project, "--write-evals")[0] == 2
    assert not (project.root / FOLDER / "evals").exists()


def test_a_file_with_no_cases_is_a_finding_and_starts_no_fallback(project, model):
    write_skill(project, evals=[])
    code, run, _ = full(project)
    assert (code, run["fallback"], model.api.requests) == (1, None, [])
    assert "| no cases |" in project.read(f"{FOLDER}/skill-eval-result.md")


def test_a_judge_command_decides_activation_and_grades_but_does_not_execute(project):
    answer = {
        "skill": "tide-table",
        "e1": {"grade": "pass", "evidence": "09:10"},
        "verdict": "pass",
    }
    write_skill(project, [FIRES, functional("works", judge_criteria=["Gives a time"])])
    judge = ("--judge-command", f"echo '{json.dumps(answer)}'")
    assert verdicts(full(project, *judge)[2]) == {"fires": "pass", "works": "needs-executor"}
    results = full(project, *judge, "--executor-command", "echo 09:10")[2]
    assert verdicts(results) == {"fires": "pass", "works": "pass"}
