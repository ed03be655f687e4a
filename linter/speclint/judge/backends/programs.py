"""A program of the user's as the judge. Each request starts it afresh, in an empty folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from speclint.judge import hosts
from speclint.judge.backends.base import (
    BackendError,
    Prompt,
    Reply,
    anthropic_usage,
    error_line,
    json_object,
    usage_in,
)
from speclint.judge.options import JudgeOptions
from speclint.judge.programs import (
    Finished,
    ProgramError,
    ProgramTimeout,
    anchored,
    find_program,
    run_program,
)

# It also keeps a host from taking the start of the material for a command.
_OPENING = (
    "The material follows. In it, \\u0040 stands for an at sign and \\u0024 for a dollar sign,"
    " as in JSON.\n\n"
)


class JudgeCommand:
    """`--judge-command`: the request is plain text on standard input, and the reply is printed."""

    def __init__(self, options: JudgeOptions) -> None:
        self._command = anchored(options.command)

    def ask(self, prompt: Prompt, timeout: float) -> Reply:
        text = f"{prompt.system}\n\n{_OPENING}{prompt.material}\n\n{prompt.schema_instruction}\n"
        done = _run("the judge command", self._command, text, timeout)
        if done.code:
            raise _failure("the judge command", done, done.complaint)
        return Reply(done.out)


class ClaudeCode:
    def __init__(self, options: JudgeOptions) -> None:
        self._command = [_find("claude"), "-p", *hosts.CLAUDE_WITHOUT_TOOLS]
        self._command += [f"--model={options.model}", "--output-format", "json"]

    def ask(self, prompt: Prompt, timeout: float) -> Reply:
        command = [*self._command, "--system-prompt-file", "../system.md"]
        command += ["--json-schema", json.dumps(prompt.schema)]
        files = {"system.md": hosts.escape_mentions(prompt.system)}
        done = _run("Claude Code", command, _OPENING + prompt.material, timeout, files)
        result = (hosts.json_lines(done.out) or [{}])[-1]
        text, usage = str(result.get("result") or ""), anthropic_usage(result.get("usage"))
        if result.get("stop_reason") == "refusal":
            return Reply(text, "refusal", usage)
        if done.code or result.get("is_error"):
            raise _failure("Claude Code", done, text or result.get("subtype") or done.complaint)
        answer = result.get("structured_output")
        return Reply(json.dumps(answer) if answer else text, usage=usage)


class Codex:
    def __init__(self, options: JudgeOptions) -> None:
        program = _find("codex")
        listed = _run("Codex", [program, "debug", "models"], "", options.timeout_for(0))
        entry = _catalogue_entry(listed, options.model) | hosts.CODEX_MODEL_WITHOUT_TOOLS
        self._catalogue = json.dumps({"models": [entry]})
        self._command = [program, "exec", *hosts.CODEX_FLAGS, *hosts.CODEX_WITHOUT_TOOLS]
        self._command += [f"--model={entry['slug']}", "--output-schema", "../schema.json"]
        self._command += ["-c", "model_instructions_file=../system.md"]
        self._command += ["-c", "model_catalog_json=../models.json", "-"]

    def ask(self, prompt: Prompt, timeout: float) -> Reply:
        files = {
            "system.md": hosts.escape_mentions(prompt.system),
            "schema.json": json.dumps(prompt.schema),
            "models.json": self._catalogue,
        }
        done = _run("Codex", self._command, _OPENING + prompt.material, timeout, files)
        events = hosts.json_lines(done.out)
        if done.code:
            errors = _values(events, "turn.failed", "error")
            raise _failure("Codex", done, errors[-1].get("message") if errors else done.complaint)
        items = _values(events, "item.completed", "item")
        texts = [str(item.get("text")) for item in items if item.get("type") == "agent_message"]
        counts = next(iter(_values(events, "turn.completed", "usage")), None)
        usage = usage_in(counts, "input_tokens", "output_tokens")
        # A refusal comes as a turn that completes with no message.
        return Reply("".join(texts[-1:]), "refusal" if counts and not texts else "end_turn", usage)


def _catalogue_entry(listed: Finished, model: str) -> dict[str, Any]:
    """The entry of the chosen model, or else of the one that Codex prefers."""
    try:
        entries = {entry["slug"]: entry for entry in (json_object(listed.out) or {})["models"]}
        offered = (entry for entry in entries.values() if entry["visibility"] == "list")
        model = model or min(offered, key=lambda entry: entry["priority"])["slug"]
    except (LookupError, TypeError, ValueError):
        said = error_line(listed.complaint)
        raise BackendError("fatal", f"Codex did not list its models; upgrade it ({said})") from None
    if model not in entries:
        raise BackendError("fatal", f"Codex has no model `{model}`; it has {', '.join(entries)}")
    return dict(entries[model])


def _values(events: Sequence[dict[str, Any]], kind: str, field: str) -> list[dict[str, Any]]:
    values = (event.get(field) for event in events if event.get("type") == kind)
    return [value for value in values if isinstance(value, dict)]


def _find(name: str) -> str:
    try:
        return find_program(name)
    except ProgramError as error:
        raise BackendError("fatal", f"cannot start the judge: {error}") from None


def _run(
    name: str,
    command: str | Sequence[str],
    text: str,
    timeout: float,
    files: dict[str, str] | None = None,
) -> Finished:
    """Runs the program in an empty folder, with `files` in the folder above."""
    with TemporaryDirectory(prefix="speclint-", ignore_cleanup_errors=True) as parent:
        for file, content in (files or {}).items():
            Path(parent, file).write_text(content, encoding="utf-8", errors="replace")
        (folder := Path(parent, "empty")).mkdir()
        stdin = hosts.escape_mentions(text)
        try:
            done = run_program(command, stdin, cwd=folder, timeout=timeout, env=hosts.CLAUDE_ENV)
        except ProgramTimeout as error:
            raise BackendError("hung", f"{name} {error} (--request-timeout)") from None
        except ProgramError as error:
            raise BackendError("fatal", f"{name} {error}") from None
    # The folder differs for each request, and would make one complaint look like many.
    return done._replace(err=done.err.replace(str(folder), "."))


def _failure(name: str, done: Finished, said: object) -> BackendError:
    reason = f": {error_line(said)}" if said else ""
    return BackendError("rejected", f"{name} failed with exit status {done.code}{reason}")
