import json
import os
import signal
import subprocess
import sys
import textwrap
from typing import NamedTuple

import pytest

from speclint.cli.main import execute
from support.fake_anthropic import api as api

# A background job inherits Ctrl-C ignored, and would pass that on to the processes under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


class ScratchProject:
    """A project in a scratch folder, which is also the working directory."""

    def __init__(self, root, capture, monkeypatch):
        self.root = root
        self._capture = capture
        self._monkeypatch = monkeypatch

    def write(self, files):
        """Text is dedented; bytes are written as they are."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            file.write_bytes(content)
        return self

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def git(self, *arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)
        return self

    def commit(self):
        """Commits every file, in a new repository if there is none."""
        if not (self.root / ".git").exists():
            self.git("init", "--initial-branch=main")
        return self.git("add", "--all").git("commit", "--allow-empty", "-m", "Work")

    def run(self, *arguments, stdin=None):
        """Runs speclint in this process. Its workers are forked, so they see any monkeypatch."""
        self._capture.readouterr()
        with self._monkeypatch.context() as patch, (self.root.parent / "stdin").open("w+") as file:
            file.write(stdin or "")
            file.seek(0)
            patch.setattr(sys, "stdin", file)
            code = execute([str(argument) for argument in arguments])
        return Finished(code, *self._capture.readouterr())

    def spawn(self, *arguments, **popen):
        """Runs speclint as a process of its own."""
        command = [sys.executable, "-m", "speclint", *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **popen)
        return Finished(done.returncode, done.stdout, done.stderr)

    def findings(self, *arguments):
        """What `check` finds, as (rule, path, line)."""
        report = self.run("check", "--output-format", "json", *arguments).json
        return [
            (finding["rule"], finding["path"], finding["line"]) for finding in report["findings"]
        ]


@pytest.fixture
def project(tmp_path, capfd, monkeypatch):
    root = tmp_path.resolve() / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setenv("SPECLINT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("SPECLINT_DEBUG", "1")
    for name in [name for name in os.environ if name.startswith(("GIT_", "PRE_COMMIT"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return ScratchProject(root, capfd, monkeypatch)
