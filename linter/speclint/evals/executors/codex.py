"""Codex as the agent. Its commands get no network, and of the user's files only the copies."""

import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from speclint.evals import prompts
from speclint.evals.execution import CaseError, Execution, executor_failed
from speclint.evals.executors.assignment import CaseAssignment
from speclint.judge.hosts import CODEX_FLAGS, json_lines
from speclint.judge.programs import ProgramError, find_program, run_program
from speclint.model.eval_runs import ToolCall
from speclint.reports.text import one_line

_SETTINGS = (
    # `-s workspace-write` would override the profile, and let commands read the whole disk.
    "sandbox_mode=workspace-write",
    "sandbox_workspace_write.exclude_slash_tmp=true",
    "sandbox_workspace_write.exclude_tmpdir_env_var=true",
    "default_permissions=speclint",
    "shell_environment_policy.inherit=core",
)
_FEATURES_OFF = (
    "omit_skill_descriptions",  # or activation would go by names alone
    *("skill_mcp_dependency_install", "shell_snapshot", "view_image"),
)


def run_codex(assignment: CaseAssignment) -> Execution:
    scratch, skill, hide = assignment.scratch, assignment.skill, assignment.masks.hide
    prompt = hide(assignment.case.prompt)
    if skill:
        _install(assignment)
    if skill and assignment.calls_skill:
        # By its path: a plugin's name may go before the skill's, and the user may have a namesake.
        prompt = f"[${skill.name}]({scratch.skills[0] / 'SKILL.md'}) {hide(assignment.arguments)}"
    with assignment.running("Codex"):
        program = find_program("codex")
        readable = [":minimal", _installation(program), *[str(scratch.plugin)] * bool(skill)]
        grants = ",".join(f'{json.dumps(path, ensure_ascii=False)}="read"' for path in readable)
        profile = f'permissions.speclint.filesystem={{{grants},":workspace_roots"={{"."="write"}}}}'
        flags = [word for setting in (*_SETTINGS, profile) for word in ("-c", setting)]
        flags += [word for feature in _FEATURES_OFF for word in ("--disable", feature)]
        flags += ["--model", assignment.model] if assignment.model else []
        done = run_program(
            [program, "exec", *CODEX_FLAGS, *flags, "-"],
            prompts.task(prompt, scratch.inputs),
            cwd=scratch.folder,
            timeout=assignment.case.timeout_seconds,
            carry_on=assignment.carry_on,
        )
    if "failed to load skill" in done.err and skill and str(scratch.skills[0]) + "/" in done.err:
        raise CaseError("fail", "not-loaded", "Codex did not load the skill")
    events = json_lines(done.out)
    if done.code or not any(event.get("type") == "turn.completed" for event in events):
        errors = [event.get("error") for event in events if event.get("type") == "turn.failed"]
        said = errors[-1].get("message") if errors and isinstance(errors[-1], dict) else ""
        raise executor_failed(f"Codex failed: {one_line(str(said or done.complaint))}")
    output, steps, calls = "", [], []
    for item in (event.get("item") for event in events if event.get("type") == "item.completed"):
        kind = item.get("type") if isinstance(item, dict) else None
        if not isinstance(item, dict) or kind in ("error", "reasoning"):
            continue
        if kind == "agent_message":
            output = str(item.get("text") or "")
            steps.append(f"said: {one_line(output, 4000)}")
        else:
            given = {key: item[key] for key in ("command", "changes") if key in item}
            calls.append(ToolCall(str(kind), json.dumps(given, ensure_ascii=False)))
            steps.append(
                one_line(f"{' '.join(calls[-1])} {item.get('aggregated_output', '')}", 1000)
            )
    return Execution(output, scratch.created(), steps, calls=calls, trace=done.out)


def loaded_skills(execution: Execution) -> list[str]:
    """The folders of the skills that the model read, in order. Codex has no tool to load one."""
    commands = (call.input for call in execution.calls if call.name == "command_execution")
    return [name for text in commands for name in re.findall(r"([^/\s'\"]+)/SKILL\.md", text)]


def _install(assignment: CaseAssignment) -> None:
    """Links each skill into the working folder, so that paths into its plugin still hold."""
    scratch = assignment.scratch
    skills = scratch.folder / ".agents/skills"
    skills.mkdir(parents=True, exist_ok=True)
    for folder in scratch.skills:
        if folder.is_dir() and not os.path.lexists(skills / folder.name):
            (skills / folder.name).symlink_to(folder, target_is_directory=True)


@cache
def _installation(program: str) -> str:
    """Where Codex's own binary lies: it runs that again inside the sandbox."""
    path = Path(os.path.realpath(program))
    with suppress(ProgramError, OSError), open(path, "rb") as file:
        if "@openai" not in path.parts and file.read(2) == b"#!":  # a version manager's shim
            asked = [program, "sandbox", "--", "printenv", "CODEX_MANAGED_PACKAGE_ROOT"]
            root = run_program(asked, "", cwd=path.anchor, timeout=10).out.strip()
            path = Path(root) if root.endswith("/@openai/codex") else path
    return str(next((folder for folder in path.parents if folder.name == "@openai"), path))
