"""`--executor-command`, with a real subprocess."""

import json

import pytest

from speclint.judge.programs import anchored
from support.skill_evals import (
    FIRES,
    FOLDER,
    SKILL,
    agent,
    contains,
    evaluate,
    functional,
    verdicts,
    write_skill,
)


def test_coded_checks_decide_and_the_skill_is_never_changed(project):
    made = {"kind": "file_created", "path_glob": "*.md"}
    cases = [
        functional("saves", made, contains("Oban"), judge_criteria=["Is polite"]),
        functional("copied-files-are-not-created", made),
        functional("only-criteria", judge_criteria=["Is polite"]),
        functional("crashes", contains("Oban")),
        {"id": "none", "kind": "edge-case", "user_input": "", "expected_error": "empty-argument"},
    ]
    write_skill(project, cases)
    code = """
print(open('ports.txt').read())
open('ports.txt', 'w').close()
if prompt == 'saves': open('tides.md', 'w').close()
if prompt in ('', 'crashes'): sys.exit('empty-argument')
"""
    status, _, results = evaluate(project, *agent(project, code))
    assert verdicts(results) == {
        "saves": "pass",
        "copied-files-are-not-created": "fail",
        "only-criteria": "needs-grader",
        "crashes": "executor-failed",
        "none": "pass",
    }
    assert (status, results["saves"]["judge_verdict"]) == (2, "skipped")
    assert results["only-criteria"]["output"] == ""  # it could not be graded, so it was not run
    assert project.read(f"{FOLDER}/ports.txt") == "Oban\n"


def test_the_agent_gets_the_skill_and_its_inputs_but_no_answers(project, tmp_path):
    inputs = ["evals/files/a.txt", "files/b.txt", {"path": "c.txt", "content": "c"}, "../../d.txt"]
    cases = [
        {"id": "given", "prompt": "Read them", "files": inputs, "expectations": ["SECRET"]},
        {"id": "folder", "prompt": "x", "files": ["evals"]},
        {"id": "answers", "prompt": "x", "files": ["evals/evals.json"]},
        {"id": "gone", "prompt": "x", "files": ["gone.txt"]},
        {"id": "up", "prompt": "x", "files": ["../../../outside.txt"]},
        {"id": "linked", "prompt": "x", "files": ["out.txt"]},
        {"id": "inline", "prompt": "x", "files": [{"path": "../e.txt", "content": ""}]},
    ]
    cases = [{"assertions": [{"type": "file_exists", "path": "x"}]} | case for case in cases]
    names = ("evals/files/a.txt", "evals/files/b.txt", "skill-eval-result.md")
    write_skill(project, evals=cases).write({"d.txt": ""} | {f"{FOLDER}/{n}": "" for n in names})
    (tmp_path / "outside.txt").write_text("private")
    (project.root / FOLDER / "out.txt").symlink_to(tmp_path / "outside.txt")
    (project.root / FOLDER / "peek.txt").symlink_to("evals/evals.json")
    (project.root / FOLDER / "loop").symlink_to(".")
    code = """
import json
files = sorted(p.as_posix() for p in pathlib.Path().rglob('*') if p.is_file())
print(json.dumps([files, sys.stdin.read()]))
"""
    status, _, results = evaluate(project, *agent(project, code))
    files, given = json.loads(results["given"]["output"])
    assert files == ["SKILL.md", "c.txt", "d.txt", "evals/files/a.txt", "files/b.txt", "ports.txt"]
    assert SKILL in given
    assert "Read them" in given
    assert "SECRET" not in given
    assert "evals.json" not in results["folder"]["output"]
    assert [results[name]["reason"] for name in ("answers", "gone", "up", "linked", "inline")] == [
        "unusable-input",
        "missing-file",
        *["outside-repository"] * 3,
    ]
    assert status == 1


def test_a_case_that_runs_too_long_fails(project):
    write_skill(project, [functional("slow", contains("x"), timeout_seconds=0.2), FIRES])
    _, _, results = evaluate(project, *agent(project, "time.sleep(600)"))
    assert verdicts(results) == {"slow": "timeout", "fires": "pass"}


def test_a_skill_without_a_slash_command_has_its_suite_cases_skipped(project):
    hidden = SKILL.replace("---\n#", "user-invocable: false\n---\n#")
    write_skill(project, [FIRES, functional("works", contains("x"))], text=hidden)
    _, _, results = evaluate(project, "--executor-command", "echo x")
    assert verdicts(results) == {"fires": "pass", "works": "no-slash-command"}


def test_a_regression_case_compares_what_was_made(project):
    write_skill(project, [{"id": "same", "kind": "regression", "user_input": "Oban"}])
    commands = ("echo a > out.txt", "echo a > out.txt; echo chatter", "echo b > out.txt")
    seen = [verdicts(evaluate(project, "--executor-command", command)[2]) for command in commands]
    assert [verdict["same"] for verdict in seen] == ["no-baseline", "pass", "fail"]


def test_an_outage_does_not_hide_the_regression_after_it(project):
    write_skill(project, [functional("works", contains("yes"))])
    commands = ("echo yes", "no-such-agent", "echo no")
    runs = [evaluate(project, "--executor-command", command)[1] for command in commands]
    assert [run["totals"]["regressions"] for run in runs] == [0, 0, 1]


def test_a_flaky_case_is_marked_and_is_no_regression(project, tmp_path):
    write_skill(project, [functional("works", contains("yes"))])
    evaluate(project, "--executor-command", "echo yes")
    once = f"mkdir '{tmp_path}/first' 2>/dev/null && echo yes || echo no"
    _, run, results = evaluate(project, "--executor-command", once, "--repeat", "4")
    assert (results["works"]["pass_rate"], results["works"]["flaky"]) == (0.25, True)
    assert run["diff"]["new_failures"] == []


def test_without_the_skill_shows_what_passes_either_way(project):
    write_skill(project, [functional("works", contains("Your task"), contains("ports.txt"))])
    _, run, _ = evaluate(project, "--executor-command", "cat; ls", "--without-skill")
    assert run["benefit"] == {
        "cases": 1,
        "with_skill": 1,
        "without_skill": 0,
        "delta": 1,
        "pass_either_way": [{"id": "works", "text": "contains: Your task"}],
    }


def test_ctrl_c_keeps_the_finished_cases(project):
    write_skill(project, [functional(name, contains("x")) for name in ("one", "two", "three")])
    command = '[ "$SPECLINT_PROMPT" = one ] && echo x || { kill -INT $PPID; sleep 600; }'
    flags = ("--mode=fast", "--output-format=json", "--executor-command", command)
    done = project.spawn("eval", FOLDER, *flags, timeout=120)
    [sidecar] = (project.root / ".speclint/evals").glob("*.json")
    run = json.loads(sidecar.read_text())
    assert [result["verdict"] for result in run["results"]] == ["pass", "skipped", "skipped"]
    assert (done.code, run["whole"], done.json["runs"]) == (130, False, [run])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("./agent --fast", "@/agent --fast"),
        ("A=1 bin/python -u agent", "A=1 @/bin/python -u @/agent"),
        ("tee agent", "tee agent"),
        ("sh -c 'cat agent'", "sh -c 'cat agent'"),
    ],
)
def test_only_the_program_and_its_script_are_sought_where_the_user_stands(project, typed, meant):
    project.write({"agent": "", "bin/python": ""})
    assert anchored(typed) == meant.replace("@", str(project.root))
