"""Claude Code as the agent: the skill loads as a plugin, and gets file tools but no shell."""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from speclint.evals import prompts
from speclint.evals.execution import CaseError, Execution, executor_failed, out_of_turns
from speclint.evals.executors.assignment import CaseAssignment
from speclint.judge.hosts import json_lines
from speclint.judge.programs import find_program, run_program
from speclint.model.eval_runs import ToolCall
from speclint.reports.text import one_line

TOOLS = ("Read", "Write", "Edit", "Glob", "Grep", "Skill")

_FLAGS = (
    *("-p", "--restricted", "--strict-mcp-config", "--no-session-persistence"),
    # `--restricted` alone still runs the hooks of a plugin and of a skill's front matter.
    *("--settings", '{"disableAllHooks": true}'),
    *("--tools", ",".join(TOOLS), "--permission-mode", "acceptEdits"),
    *("--permission-prompts", "none", "--output-format", "stream-json", "--verbose"),
)
# The parts of a plugin that start programs or change settings.
_ACTIVE_PARTS = (
    *("hooks/hooks.json", "monitors/monitors.json", ".mcp.json", ".lsp.json", "settings.json"),
    "plugin.json",
)


def run_claude_code(assignment: CaseAssignment) -> Execution:
    case, scratch, skill = assignment.case, assignment.scratch, assignment.skill
    flags = [*_FLAGS, "--max-turns", str(case.max_turns)]
    flags += ["--model", assignment.model] if assignment.model else []
    plugin = _install(assignment) if skill else ""
    flags += ["--plugin-dir", str(scratch.plugin), "--add-dir", str(scratch.plugin)] * bool(skill)
    with assignment.running("Claude Code"):
        done = run_program(
            [find_program("claude"), *flags],
            _prompt(assignment, plugin),
            cwd=scratch.folder,
            timeout=case.timeout_seconds,
            env={"CLAUDE_CODE_MAX_RETRIES": "2", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"},
            carry_on=assignment.carry_on,
        )
    events = json_lines(done.out)
    result: dict[str, Any] = next(
        (event for event in reversed(events) if event.get("type") == "result"), {}
    )
    output, is_cut_short = (
        str(result.get("result") or ""),
        result.get("subtype") == "error_max_turns",
    )
    if is_cut_short and case.kind != "activation":
        raise out_of_turns(case.max_turns)
    if not is_cut_short and (done.code or not result or result.get("is_error")):
        raise executor_failed(f"Claude Code failed: {one_line(output or done.complaint)}")
    _check_loaded(assignment, plugin, events)
    if result.get("num_turns") == 0 and not result.get("total_cost_usd"):
        message = "Claude Code asked no model; the skill's `!` commands are not permitted here"
        raise executor_failed(message + (output and f": {one_line(output)}"))
    steps, calls = [], []
    for block in _blocks(events):
        if block.get("type") == "tool_use":
            given = json.dumps(block.get("input"), separators=(",", ":"), ensure_ascii=False)
            calls.append(ToolCall(str(block.get("name")), given))
            steps.append(one_line(" ".join(calls[-1]), 500))
        elif (said := block.get("text") or block.get("thinking")) and said != output:
            steps.append(f"said: {one_line(str(said), 4000)}")
    return Execution(output, scratch.created(), steps, calls=calls, trace=done.out)


def loaded_skills(execution: Execution) -> list[str]:
    """The skills that the model chose to load, in order."""
    inputs = (call.input for call in execution.calls if call.name == "Skill")
    return [
        found[1] for text in inputs if (found := re.search(r'"skill":"(?:[^"]*:)?([^"]+)', text))
    ]


def _install(assignment: CaseAssignment) -> str:
    """Makes the copy a plugin that can start no program, and returns its name."""
    scratch, skill = assignment.scratch, assignment.skill
    name = skill.facts.plugin_name if skill else ""
    name = name if re.fullmatch(r"[\w-]+", name) else "ev"
    for part in map(scratch.plugin.joinpath, _ACTIVE_PARTS):
        if part.is_file():
            part.unlink()
    shutil.rmtree(scratch.plugin / ".claude-plugin", ignore_errors=True)
    (scratch.plugin / ".claude-plugin").mkdir()
    # Skills directly under `skills/` load unasked.
    elsewhere = [
        f"./{folder.relative_to(scratch.plugin).as_posix()}"
        for folder in scratch.skills
        if folder.parent != scratch.plugin / "skills" and folder.is_relative_to(scratch.plugin)
    ]
    manifest = {"name": name, "skills": elsewhere} if elsewhere else {"name": name}
    (scratch.plugin / ".claude-plugin/plugin.json").write_text(json.dumps(manifest))
    scratch.mark_start()
    return name


def _prompt(assignment: CaseAssignment, plugin: str) -> str:
    hide, inputs = assignment.masks.hide, assignment.scratch.inputs
    if assignment.skill and assignment.calls_skill:
        call = f"/{plugin}:{assignment.skill.names[1]} {hide(assignment.arguments)}"
        return prompts.task(call.rstrip(), inputs)
    prompt = prompts.task(hide(assignment.case.prompt), inputs)
    # Any other leading slash would run one of Claude Code's own commands.
    is_command = prompt.lstrip().startswith("/") and not prompt.startswith(f"/{plugin or ' '}:")
    return f"The user typed: {prompt}" if is_command else prompt


def _check_loaded(
    assignment: CaseAssignment, plugin: str, events: Sequence[dict[str, Any]]
) -> None:
    """Claude Code sends an unknown `/name` to the model as plain text."""
    start = next((event for event in events if event.get("subtype") == "init"), {})
    skill, listed = assignment.skill, start.get("skills")
    is_listable = skill and skill.facts.user_invocable and isinstance(listed, list)
    if (
        skill
        and is_listable
        and not any(f"{plugin}:{name}" in start["skills"] for name in skill.names)
    ):
        raise CaseError("fail", "not-loaded", "Claude Code did not load the skill")


def _blocks(events: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for message in (event.get("message") for event in events if event.get("type") == "assistant"):
        content = message.get("content") if isinstance(message, dict) else None
        yield from (block for block in content or () if isinstance(block, dict))
