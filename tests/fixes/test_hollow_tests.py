"""With the real test runners: a hollow test passes against broken code, and fails once fixed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[2] / "fixtures" / "fixes"
PYTEST = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]


@pytest.mark.parametrize(
    ("name", "runner", "hollow", "caught"),
    [
        ("pytest", PYTEST, "6 passed", "6 failed"),
        ("rspec", ["rspec"], "3 examples, 0 failures", "3 examples, 3 failures"),
    ],
    ids=["pytest", "rspec"],
)
def test_a_fixed_test_catches_the_bug(project, monkeypatch, name, runner, hollow, caught):
    if not shutil.which(runner[0]):
        pytest.skip(f"needs {name}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    shutil.copytree(FIXTURES / name, project.root, dirs_exist_ok=True)

    def run_tests():
        return subprocess.run(runner, capture_output=True, encoding="utf-8").stdout

    def fix(*flags):
        return project.run("check", "--select", "rotten-green", *flags)

    assert fix("--fix").code == 1
    assert hollow in run_tests()
    assert fix("--fix", "--unsafe-fixes").code == 0
    assert caught in run_tests()
    assert fix("--diff", "--unsafe-fixes")[:2] == (0, "")
    # The fixed tests fail because of the bugs, and not because the fixes broke them.
    [mended] = project.root.rglob("*.mended")
    mended.replace(mended.with_suffix(""))
    assert hollow in run_tests()
