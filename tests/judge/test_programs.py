"""The judge through a program of the user's, or a local server."""

import json
import os
import sys
from pathlib import Path

import pytest

from support.fake_anthropic import Response, asked_in
from support.judged import SPEC, check, judge, many, reasons, stored, till

STAND_IN = Path(__file__).parent.parent / "support" / "stand_in_judge.py"
JUDGES = {
    "command": ("--judge-command", "my-judge --terse"),
    "claude-code": ("--provider", "claude-code"),
    "codex": ("--provider", "codex"),
}
each_judge = pytest.mark.parametrize("flags", JUDGES.values(), ids=JUDGES)


def install(folder):
    folder.mkdir()
    for name in ("my-judge", "claude", "codex"):
        program = folder / name
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "{STAND_IN}" {name} "$@"\n')
        program.chmod(0o755)


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Leaves only the stand-ins on PATH, and gives a function that lists their calls."""
    install(tmp_path / "bin")
    (log := tmp_path / "calls.jsonl").touch()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("STAND_IN_LOG", str(log))
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


@each_judge
def test_a_program_gives_stored_verdicts_from_an_empty_folder(project, calls, flags):
    done = judge(till(project), *flags)
    assert [finding["decided_by"] for finding in done.json["findings"]] == ["judge", "judge"]
    assert [line["verdict"] for line in stored(project)] == ["fail", "fail"]
    assert [call["listing"] for call in calls()] == [[], []]
    assert not Path(calls()[0]["folder"]).is_relative_to(project.root)
    assert "additionalProperties" in json.dumps(calls()[0])
    assert "$" not in done.err


@each_judge
def test_an_excerpt_cannot_pull_in_a_file_and_its_secrets_are_masked(project, calls, flags):
    (canary := project.root.parent / "canary.txt").write_text("tweet-tweet")
    line = f'expect(@till.read(" @{canary} ${canary} ", password: "madeup7k2q")).to eq(22)'
    judge(till(project, spec=SPEC.replace("expect(till.total).to eq(22)", line)), *flags)
    sent = "".join(call["sent"] for call in calls())
    assert [word for word in ("canary", "tweet", "madeup") if word in sent] == ["canary"]
    assert any("expect(@till.read(" in line["evidence"] for line in stored(project))


def test_audit_asks_a_program_too(project, calls):
    project.write({"spec/till_spec.rb": SPEC})
    project.run("audit", ".", "--smells", "naming-lies", "--yes", *JUDGES["command"])
    assert (len(calls()), {line["by"] for line in stored(project)}) == (1, {"command"})


def test_calibrate_names_the_program_and_no_cost(project, calls):
    flags = ("--yes", "--select", "naming-lies", "--output-format", "json", *JUDGES["codex"])
    report = project.run("judge", "calibrate", *flags).json
    assert (report["model"], report["cost"], len(calls()) >= 1) == ("codex", None, True)


def test_hosts_are_started_without_tools_or_project_settings(project, calls):
    judge(many(project, 1), *JUDGES["claude-code"])
    judge(project, "--no-verdicts", *JUDGES["codex"])
    claude, codex = calls()
    assert "--setting-sources user --strict-mcp-config" in " ".join(claude["arguments"])
    assert claude["arguments"][claude["arguments"].index("--tools") + 1] == ""
    assert "--ignore-user-config" in codex["arguments"]
    assert json.loads(codex["files"]["models.json"])["models"][0]["tool_mode"] is None


@each_judge
@pytest.mark.parametrize(
    ("fault", "words"),
    [("logged-out", "Not logged in"), ("limited", "your limit"), ("prose", "not the JSON")],
)
def test_a_failing_program_gets_one_line_and_the_answers_so_far_are_kept(
    project, calls, monkeypatch, flags, fault, words
):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    monkeypatch.setenv("STAND_IN_GOOD", "1")
    done = judge(many(project, 3), *flags)
    [line] = [line for line in done.err.splitlines() if line.startswith("error")]
    assert words in line
    assert (done.code, len(stored(project)), len(reasons(done))) == (2, 1, 2)


@pytest.mark.parametrize(("fault", "most"), [("logged-out", 2), ("prose", 10)])
def test_a_program_that_never_answers_is_not_sent_everything(
    project, calls, monkeypatch, fault, most
):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    done = judge(many(project, 12), *JUDGES["command"], "--concurrency", "1")
    assert (done.code, len(calls()), len(set(reasons(done)))) == (2, most, 1)


def test_a_hung_program_is_ended(project, calls, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "hung")
    done = judge(many(project, 5), *JUDGES["claude-code"], "--request-timeout", "2")
    assert "5 questions left undecided: Claude Code did not finish within 2 s" in done.err
    [call] = calls()
    with pytest.raises(ProcessLookupError):
        os.kill(call["pid"], 0)


@each_judge
def test_a_missing_program_is_named(project, monkeypatch, flags):
    monkeypatch.setenv("PATH", str(project.root / "nothing"))
    done = judge(till(project), *flags)
    [line] = [line for line in done.err.splitlines() if line.startswith("error")]
    assert flags[1][:5] in line
    assert (done.code, len(reasons(done))) == (2, 2)


def test_the_cap_on_requests_covers_every_project_of_the_run(project, calls):
    config = till(project).read("speclint.toml")
    for name in "ab":
        files = {".git/HEAD": "", "speclint.toml": config, "spec/till_spec.rb": SPEC}
        project.write({f"{name}/{path}": text for path, text in files.items()})
    done = judge(project, "a", "b", *JUDGES["command"], "--max-requests", "3")
    assert (done.code, len(calls())) == (2, 3)
    assert "--max-requests" in reasons(done)[0]


def test_a_program_needs_consent(project, calls):
    done = check(till(project), *JUDGES["command"])
    assert (done.code, calls()) == (2, [])
    assert "To send to my-judge --terse: 2 questions" in done.err


def test_a_variable_chooses_the_judge_but_does_not_turn_it_on(project, calls, monkeypatch):
    monkeypatch.setenv("SPECLINT_JUDGE_COMMAND", "my-judge")
    assert (check(till(project), "--yes").code, calls()) == (0, [])
    judge(project)
    assert {line["by"] for line in stored(project)} == {"command"}


@pytest.mark.parametrize("setting", ['command = "my-judge"', 'provider = "codex"'])
def test_a_repository_cannot_choose_a_program(project, calls, api, setting):
    assert (judge(till(project, f"[judge]\n{setting}\n")).code, calls()) == (2, [])


def test_a_repository_cannot_configure_or_supply_a_host(project, calls, monkeypatch):
    judge(till(project, '[judge]\nmodel = "costly"\n'), *JUDGES["claude-code"])
    assert "--model=sonnet" in calls()[0]["arguments"]
    install(project.root / "bin")
    monkeypatch.setenv("PATH", "bin")
    done = judge(project, "--no-verdicts", *JUDGES["claude-code"])
    assert (done.code, len(calls())) == (2, 2)


def completion(api, body, prompt_tokens=1000):
    answers = json.dumps({"answers": [api.judge(asked) for asked in asked_in(body)]})
    choice = {"message": {"content": f"```json\n{answers}\n```"}, "finish_reason": "stop"}
    return Response(200, {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}}, {})


def test_a_local_model_needs_no_key_or_price_and_may_fence_its_json(project, api):
    api.respond = lambda body: completion(api, body)
    done = judge(till(project), "--provider", "local", "--endpoint", api.url, "--model", "tiny")
    assert (done.code, [line["by"] for line in stored(project)]) == (0, ["local tiny"] * 2)
    _, path, headers = api.calls[0]
    assert (path, "authorization" in headers) == ("/v1/chat/completions", False)


def test_a_made_up_id_is_taken_for_the_only_question(project, api):
    api.judge = lambda asked: asked.ok() | {"id": "real-total"}
    api.respond = lambda body: completion(api, body)
    done = judge(till(project), "--provider", "local", "--endpoint", api.url)
    assert (done.code, len(stored(project))) == (0, 2)


def test_an_answer_to_a_prompt_that_the_server_cut_is_not_stored(project, api):
    api.respond = lambda body: completion(api, body, prompt_tokens=64)
    done = judge(till(project), "--provider", "local", "--endpoint", f"{api.url}/v1/")
    assert (done.code, stored(project)) == (2, [])
    assert "larger context" in reasons(done)[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--provider", "local"), "needs --endpoint"),
        (("--provider", "codex", "--judge-command", "my-judge"), "not both"),
        (("--provider", "codex", "--max-cost", "1"), "--max-requests"),
        (("--provider", "codex", "--judge-batch"), "not offered"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(project, calls, flags, words):
    done = judge(till(project), *flags)
    assert (done.code, calls()) == (2, [])
    assert words in done.err


def test_a_quoted_script_is_found_and_its_complaint_is_shown_once(project):
    script = """
        import os, sys
        sys.exit(f"Error: no config in {os.getcwd()}\\n    at load\\n\\nRuntime v20")
    """
    many(project, 2).write({"my judge.py": script})
    done = judge(project, "--judge-command", f'{sys.executable} "my judge.py"')
    [line] = [line for line in done.err.splitlines() if line.startswith("error")]
    assert line.endswith("failed with exit status 1: Error: no config in .")
