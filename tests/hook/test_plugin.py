"""The plugin's hooks, run as an agent runs them."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from speclint.languages.registry import LANGUAGES
from speclint.version import __version__
from support.agent_events import EDITED, FILE, recorded
from support.scripts import REPOSITORY

HOOKS = json.loads((REPOSITORY / "hooks/hooks.json").read_text(encoding="utf-8"))["hooks"]


@pytest.fixture
def programs(tmp_path):
    """The only folder on the PATH. It has no speclint yet."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("sh", "cat", "sed", "mkdir", "dirname", "git"):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def install(programs, script):
    (programs / "speclint").write_text(f"#!/bin/sh\n{script}\n")
    (programs / "speclint").chmod(0o755)


def fire(event, programs, root=REPOSITORY):
    [group] = HOOKS[json.loads(event)["hook_event_name"]]
    host = {"CLAUDE_PLUGIN_ROOT": root, "CLAUDE_PLUGIN_DATA": programs.parent / "data"}
    done = subprocess.run(
        group["hooks"][0]["command"],
        shell=True,
        input=event,
        env=os.environ | host | {"PATH": programs},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def test_the_hooks_pass_on_what_speclint_says(project, programs):
    install(programs, f'exec "{sys.executable}" -m speclint "$@"')
    project.commit().write({FILE: EDITED})
    after_edit = fire(recorded("codex-update", project), programs)
    assert "rotten-green" in after_edit["hookSpecificOutput"]["additionalContext"]
    assert fire(recorded("claude-stop", project), programs)["decision"] == "block"


def test_a_missing_speclint_is_told_once_in_a_session(project, programs, tmp_path):
    root = tmp_path / 'my "plugins"'
    shutil.copytree(REPOSITORY / "hooks", root / "hooks")
    events = ("claude-edit", "claude-stop", "codex-stop")
    first, again, other = (fire(recorded(event, project), programs, root) for event in events)
    assert first.keys() == {"systemMessage"}
    assert f'pipx install --force "{root}"' in first["systemMessage"]
    assert (again, other) == ({}, first)


def test_a_speclint_without_the_command_blocks_nothing(project, programs):
    install(programs, "exit 2")
    assert "too old" in fire(recorded("codex-stop", project), programs)["systemMessage"]


@pytest.mark.parametrize("file", [".claude-plugin/plugin.json", "editors/vscode/package.json"])
def test_the_plugin_and_the_extension_have_speclints_version(file):
    assert json.loads((REPOSITORY / file).read_text(encoding="utf-8"))["version"] == __version__


def test_the_extension_sends_the_server_every_language():
    source = (REPOSITORY / "editors/vscode/src/extension.ts").read_text(encoding="utf-8")
    [listed] = re.findall(r'FILES = "\*\*/\*\.\{(.+)\}"', source)
    suffixes = {suffix[1:] for language in LANGUAGES for suffix in language.suffixes}
    assert suffixes - set(listed.split(",")) == set()
