"""What the rules call dead or hollow really is: the code is wrong, and the runner is green."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from speclint.config.catalog import Catalog
from speclint.testing import verdicts

FIXTURES = Path(__file__).parents[2] / "fixtures" / "smell"
DEAD, HOLLOW = FIXTURES / "rotten-green.runners", FIXTURES / "tautology-theatre.runners"
PYTEST = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]


@pytest.mark.parametrize(
    ("fixture", "needs", "command", "summary"),
    [
        (DEAD, None, PYTEST, "25 passed, 1 skipped"),
        (DEAD, "rspec/core", ["rspec"], "24 examples, 0 failures"),
        (DEAD, "mocha", ["ruby", "test/loom_test.rb"], "8 runs"),
        (DEAD, "action_controller", ["ruby", "test/shop_test.rb"], "7 runs"),
        (HOLLOW, None, PYTEST, "15 passed"),
        (HOLLOW, "rspec/core", ["rspec"], "6 examples, 0 failures"),
        (HOLLOW, "minitest", ["ruby", "test/mill_test.rb"], "7 runs"),
    ],
    ids=lambda value: getattr(value, "stem", None),
)
def test_the_runner_passes_every_check(tmp_path, monkeypatch, fixture, needs, command, summary):
    probe = ["ruby", "-r", str(needs), "-e", ""]
    if needs and (
        not shutil.which("ruby") or subprocess.run(probe, capture_output=True).returncode
    ):
        pytest.skip(f"needs Ruby with {needs}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    shutil.copytree(fixture, tmp_path, dirs_exist_ok=True)

    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert run.returncode == 0, run.stdout
    assert summary in run.stdout


@pytest.mark.parametrize("slug", ["vacuous-assertion", "conditional-logic"])
def test_the_neighbouring_rules_report_the_rest(slug):
    said = verdicts(Catalog().load(slug), HOLLOW)
    marks = sum(path.read_text().count(f"fail: {slug}") for path in HOLLOW.rglob("*.[rp][by]"))
    assert sum(verdict.status == "fail" for verdict in said) == marks > 0
