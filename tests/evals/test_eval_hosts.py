"""`--executor claude-code` and `codex`, with stand-in programs that print the hosts' events."""

import json
import re
import sys

import pytest

from support.skill_evals import (
    FIRES,
    FOLDER,
    QUIET,
    contains,
    evaluate,
    functional,
    plugin_case,
    verdicts,
    write_plugin,
    write_skill,
)

PROGRAMS = {"claude-code": "claude", "codex": "codex"}
OPENING = """
import json, pathlib, sys, time
if 'sandbox' in sys.argv: sys.exit()
prompt = sys.stdin.read()
files = {str(p): p.read_text() for p in pathlib.Path('..').rglob('*') if p.is_file()}
pathlib.Path(sys.argv[0] + '.log').write_text(json.dumps([sys.argv[1:], prompt, files]))
def emit(type, **fields): print(json.dumps({'type': type, **fields}))
"""
ANSWERS = {
    "claude-code": """
emit('system', subtype='init', skills=['sea:tide-table', 'ev:tide-table'])
def call(name, **given):
    emit('assistant', message={'content': [{'type': 'tool_use', 'name': name, 'input': given}]})
if prompt.startswith('tide'): call('Skill', skill='sea:tide-table')
call('Read', file_path='ports.txt')
open('tides.csv', 'w').close()
emit('result', subtype='success', is_error=False, num_turns=2, result='High at 09:10')
""",
    "codex": """
read = '.agents/skills/tide-table/' + ('SKILL.md' if prompt.startswith('tide') else 'ports.txt')
ran = {'command': f'cat {read}', 'aggregated_output': open(read).read()}
emit('item.completed', item={'type': 'command_execution', **ran})
open('tides.csv', 'w').close()
emit('item.completed', item={'type': 'agent_message', 'text': 'High at 09:10'})
emit('turn.completed')
""",
}
WORKS = functional("works", contains("09:10"), {"kind": "file_created", "path_glob": "tides.csv"})
both_hosts = pytest.mark.parametrize("host", PROGRAMS)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a stand-in alone on the PATH. It logs its arguments, prompt and files."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def stand_in(host, code=None):
        program = tmp_path / "bin" / PROGRAMS[host]
        program.write_text(f"#!{sys.executable} -S\n{OPENING}{code or ANSWERS[host]}")
        program.chmod(0o755)
        return program.with_suffix(".log")

    return stand_in


@both_hosts
def test_the_host_decides_activation_executes_and_its_tool_calls_are_kept(project, install, host):
    log = install(host)
    code, run, results = evaluate(write_skill(project, [FIRES, QUIET, WORKS]), "--executor", host)
    assert (code, run["activation"], run["totals"]["passed"]) == (0, "host", 3)
    [call] = results["works"]["tool_calls"]
    assert "ports.txt" in call["input"]
    call = {
        "claude-code": "/ev:tide-table works",
        "codex": r"\[\$tide-table\]\(/.*/SKILL.md\) works",
    }[host]
    assert re.fullmatch(call, json.loads(log.read_text())[1])


@both_hosts
def test_nothing_is_started_without_consent(project, install, host):
    log = install(host)
    done = write_skill(project, [WORKS]).run("eval", FOLDER, "--executor", host)
    assert (done.code, log.exists()) == (2, False)
    assert all(words in done.err for words in ("ports.txt", f"To start {host}", "--yes"))


@both_hosts
def test_a_host_gets_masked_copies_and_no_credential_store(project, install, host):
    log, key = install(host), "sk-madeup0123456789abcdefghijKLMNOP"
    write_plugin(project, [{**WORKS, "user_input": key}]).write({"data.md": key, ".env": "A=1"})
    evaluate(project, "--executor", host)
    files = json.loads(log.read_text())[2]
    assert (files["../plugin/data.md"], "../plugin/.env" in files) == ("[SECRET-1]", False)
    assert key not in log.read_text()


def test_claude_code_gets_no_shell_hook_or_command_from_the_repository(project, install):
    log = install("claude-code")
    write_plugin(project, [{**QUIET, "user_input": "/config theme=dark"}])
    manifest = '{"name": "sea", "hooks": "./more.json"}'
    project.write(
        {"hooks/hooks.json": "{}", ".mcp.json": "{}", ".claude-plugin/plugin.json": manifest}
    )
    evaluate(project, "--executor", "claude-code")
    flags, prompt, files = json.loads(log.read_text())
    assert {"--restricted", "--strict-mcp-config", '{"disableAllHooks": true}'} <= set(flags)
    assert flags[flags.index("--tools") + 1] == "Read,Write,Edit,Glob,Grep,Skill"
    assert not prompt.startswith("/")
    assert {name: text for name, text in files.items() if name.endswith(".json")} == {
        "../plugin/.claude-plugin/plugin.json": '{"name": "sea"}'
    }


def test_codex_may_read_only_its_own_program_and_the_copies(project, install):
    log = install("codex")
    evaluate(write_skill(project, [WORKS]), "--executor", "codex", "--executor-model", "small")
    flags = json.loads(log.read_text())[0]
    [profile] = [flag for flag in flags if flag.startswith("permissions.")]
    assert (profile.count('="read"'), str(project.root) in profile) == (3, False)
    assert {
        "default_permissions=speclint",
        "shell_environment_policy.inherit=core",
        "small",
    } <= set(flags)
    assert "-s" not in flags


def test_tool_graders_read_claude_codes_calls(project, install):
    install("claude-code")
    graders = {
        "used": ('type: tool_used\ntool: Skill\ninput_match: \'"skill":"sea:tide\'', "pass"),
        "other-input": ("type: tool_used\ntool: Read\ninput_match: charts", "fail"),
        "never": ("type: tool_used\ntool: Read\nmin: 0\nmax: 0", "fail"),
        "in-order": ("type: tool_order\nbefore: Skill\nafter: {tool: Read}", "pass"),
        "reversed": ("type: tool_order\nbefore: Read\nafter: Skill", "fail"),
        "traced": ("type: regex\ntarget: trace\npattern: tool_use", "pass"),
    }
    write_plugin(project)
    for name, (grader, _) in graders.items():
        plugin_case(project, name, grader)
    results = evaluate(project, "--executor", "claude-code")[2]
    assert verdicts(results) == {name: verdict for name, (_, verdict) in graders.items()}


@pytest.mark.parametrize(
    ("host", "trouble", "reason", "words"),
    [
        ("claude-code", "time.sleep(600)", "timeout", "timed out"),
        ("codex", "time.sleep(600)", "timeout", "timed out"),
        (
            "claude-code",
            "emit('result', is_error=True, result='Not logged in')",
            "executor-failed",
            "logged in",
        ),
        ("claude-code", "emit('result', subtype='error_max_turns')", "turn-limit", "40 turns"),
        ("claude-code", "emit('result', num_turns=0)", "executor-failed", "`!` commands"),
        (
            "claude-code",
            "emit('system', subtype='init', skills=[]); emit('result')",
            "not-loaded",
            "did not load",
        ),
        (
            "codex",
            "emit('turn.failed', error={'message': 'usage limit'})",
            "executor-failed",
            "usage limit",
        ),
        ("codex", "print('prose')", "executor-failed", "prose"),
    ],
)
def test_a_hosts_trouble_costs_only_that_case(project, install, host, trouble, reason, words):
    install(host, f"if 'hard' in prompt: {trouble}; sys.exit()\n{ANSWERS[host]}")
    hard = functional("hard", contains("x"), timeout_seconds=0.3 if reason == "timeout" else 120)
    results = evaluate(write_skill(project, [hard, WORKS]), "--executor", host)[2]
    assert verdicts(results) == {"hard": reason, "works": "pass"}
    assert words in results["hard"]["evidence"]


@both_hosts
@pytest.mark.usefixtures("install")
def test_an_absent_host_is_named(project, host):
    code, _, results = evaluate(write_skill(project, [WORKS]), "--executor", host)
    assert (code, f"`{PROGRAMS[host]}` is not on the PATH" in results["works"]["evidence"]) == (
        2,
        True,
    )
