"""What `rotten-green` calls dead really is: each check is false, and the real runner is green."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURE = Path(__file__).parents[2] / "fixtures" / "smell" / "rotten-green.runners"
PYTEST = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]


@pytest.mark.parametrize(
    ("needs", "command", "summary"),
    [
        (None, PYTEST, "15 passed, 1 skipped"),
        ("rspec/core", ["rspec"], "12 examples, 0 failures"),
        ("mocha", ["ruby", "test/loom_test.rb"], "6 runs"),
    ],
    ids=["pytest", "rspec", "minitest"],
)
def test_the_runner_passes_every_dead_check(tmp_path, monkeypatch, needs, command, summary):
    probe = ["ruby", "-r", str(needs), "-e", ""]
    if needs and (
        not shutil.which("ruby") or subprocess.run(probe, capture_output=True).returncode
    ):
        pytest.skip(f"needs Ruby with {needs}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)

    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert run.returncode == 0, run.stdout
    assert summary in run.stdout
