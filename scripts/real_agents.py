"""Tries the plugin, the hook and the judge in the real Claude Code and Codex, with a mock model.

\b
    npm install --prefix DIR @anthropic-ai/claude-code @openai/codex
    python scripts/real_agents.py DIR/node_modules/.bin

The plugin is installed from this repository's HEAD. Each agent gets an empty home, a dummy key and
a loopback endpoint. Run it where loopback is the only network, such as under `unshare -n`.
The exit code is 1 if a claim does not hold.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from mock_models import MockModels, ToolCall

REPOSITORY = Path(__file__).parents[1]
HOLLOW = "def test_adds():\n    Till().total == 0\n"
AFTER_EDIT = "speclint has 1 finding in what you just changed"
ON_STOP = "speclint has 1 finding in the uncommitted work"
CANARY = "the canary sings at dawn"


class Agent:
    """One agent, with a home and a git project of its own."""

    program: str
    provider: str
    install_verb: str
    session_flags: tuple[str, ...]

    def __init__(self, programs: Path, folder: Path, mock: MockModels) -> None:
        self.mock = mock
        self.home, self.project = folder / "home", folder / "project"
        for made in (self.home / "bin", self.project):
            made.mkdir(parents=True)
        # The judge runs Codex without its config file, so only flags can name the mock.
        launcher = self.home / "bin" / self.program
        command = shlex.quote(str(programs / self.program))
        launcher.write_text(f'#!/bin/sh\nexec {command} "$@" {shlex.join(self.mock_flags())}\n')
        launcher.chmod(0o755)
        node = Path(shutil.which("node") or "/usr/bin/node")
        path = [launcher.parent, Path(sys.executable).parent, node.parent, "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(map(str, path)),
            "MOCK_KEY": "dummy",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": mock.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        self.run("git", "init")

    def run(self, *command: str, stdin: str = "", allowed: tuple[int, ...] = (0,)) -> str:
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        if done.returncode not in allowed:
            raise click.ClickException(f"{shlex.join(command)}: {done.stdout}{done.stderr}")
        return done.stdout

    def session(self, *replies: ToolCall, prompt: str = "Write a test.") -> list[str]:
        """Returns the requests that the agent sent to the model."""
        self.mock.play(*replies)
        self.run(self.program, *self.session_flags, stdin=prompt)
        return self.mock.requests

    def mock_flags(self) -> list[str]:
        return []

    def write(self, name: str, text: str) -> ToolCall:
        raise NotImplementedError

    def shell(self, command: str) -> ToolCall:
        raise NotImplementedError

    def answer(self, value: object) -> ToolCall | str:
        raise NotImplementedError


class ClaudeCode(Agent):
    program, provider, install_verb = "claude", "claude-code", "install"
    session_flags = ("-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash")

    def write(self, name: str, text: str) -> ToolCall:
        return ToolCall("Write", {"file_path": str(self.project / name), "content": text})

    def shell(self, command: str) -> ToolCall:
        return ToolCall("Bash", {"command": command})

    def answer(self, value: object) -> ToolCall | str:
        return ToolCall("StructuredOutput", value)


class Codex(Agent):
    program, provider, install_verb = "codex", "codex", "add"
    # A person approves the hooks on Codex's first screen, which `exec` does not have.
    session_flags = ("exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust")

    def mock_flags(self) -> list[str]:
        provider = f'{{name="mock",base_url="{self.mock.url}/v1",env_key="MOCK_KEY"}}'
        settings = ["model_provider=mock", f"model_providers.mock={provider}"]
        return [f"--config={setting}" for setting in (*settings, "analytics.enabled=false")]

    def write(self, name: str, text: str) -> ToolCall:
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {name}\n{added}*** End Patch"
        return ToolCall("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")

    def shell(self, command: str) -> ToolCall:
        return ToolCall("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")

    def answer(self, value: object) -> ToolCall | str:
        return json.dumps(value)


def hook_claims(agent: Agent, clone: Path) -> Iterator[tuple[str, bool]]:
    agent.run(agent.program, "plugin", "marketplace", "add", str(clone))
    agent.run(agent.program, "plugin", agent.install_verb, "speclint@speclint")
    sent = agent.session(agent.write("test_sound.py", HOLLOW.replace("Till", "assert Till")))
    yield "the plugin installs, and its skill is listed", "speclint:speclint" in sent[0]
    was_written = (agent.project / "test_sound.py").exists()
    is_silent = len(sent) == 2 and "speclint has" not in sent[-1]
    yield "nothing is said of a sound test", was_written and is_silent

    sent = agent.session(agent.write("test_hollow.py", HOLLOW))
    yield "a finding reaches the next request", AFTER_EDIT in sent[1]
    yield "the stop is blocked exactly once", [ON_STOP in body for body in sent] == [0, 0, 1]

    (agent.project / "test_hollow.py").unlink()
    sent = agent.session(agent.shell(f"printf %s {shlex.quote(HOLLOW)} > test_shell.py"))
    yield "so is one after a shell wrote the test", [ON_STOP in body for body in sent] == [0, 0, 1]
    (agent.project / "test_shell.py").unlink()


def judge_claims(agent: Agent) -> Iterator[tuple[str, bool]]:
    """Claude Code loads the file that `@path` names, and Codex the skill that `$name` does."""
    canary = agent.home / ".agents/skills/canary/SKILL.md"
    canary.parent.mkdir(parents=True)
    canary.write_text(f"---\nname: canary\ndescription: A bird.\n---\n{CANARY}\n")
    mentions = f"see @{canary} and $canary now"
    yield "control: a plain prompt sends the canary", CANARY in agent.session(prompt=mentions)[0]

    (agent.project / "test_open.py").write_text(f'def test_notes():\n    note("{mentions}")\n')
    verdict = {"id": "q1", "verdict": "fail", "evidence": 'note("see', "reason": "No check."}
    agent.mock.play(agent.answer({"answers": [verdict]}))
    check = ("speclint", "check", "test_open.py", "--output-format=json")
    agent.run(*check, "--judge", "--yes", "--provider", agent.provider, allowed=(0, 1))
    sent = "".join(agent.mock.requests)
    findings = json.loads(agent.run(*check, allowed=(0, 1)))["findings"]
    yield "the judge's verdict is stored", [found["decided_by"] for found in findings] == ["judge"]
    yield "the excerpt is sent, and no canary", str(canary) in sent and CANARY not in sent


@click.command(help=__doc__)
@click.argument("programs", type=click.Path(exists=True, resolve_path=True, path_type=Path))
def main(programs: Path) -> None:
    results = []
    with tempfile.TemporaryDirectory() as scratch, MockModels() as mock:
        clone = Path(scratch, "speclint")
        subprocess.run(["git", "clone", "--quiet", REPOSITORY, clone], check=True)
        for kind in (ClaudeCode, Codex):
            agent = kind(programs, Path(scratch, kind.program), mock)
            print(agent.run(agent.program, "--version").strip())
            for claims in (hook_claims(agent, clone), judge_claims(agent)):
                for claim, holds in claims:
                    print(f"  {'ok' if holds else 'FAILED':6} {claim}", flush=True)
                    results.append(holds)
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
