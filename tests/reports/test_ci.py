"""The GitHub action, and the snippets in docs/ci.md."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from check_jsonschema import main as check_jsonschema

from support.specs import DOUBTFUL, spec

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
PAGE = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
WORKFLOW, GITLAB = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
HOLLOW = "from shop import total\n\n\ndef test_total():\n    total() == 3\n"


def run_check_step(project, args, **inputs):
    [step] = [step for step in ACTION["runs"]["steps"] if step.get("id") == "check"]
    scratch = project.root.parent
    files = {name: scratch / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    inputs = {"PYTHON": sys.executable, "BASE_PYTHON": "/tools/x64/bin/python", **inputs}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", step["run"]],
        env={**os.environ, **files, "RUNNER_TEMP": scratch, "ARGS": args, **inputs},
        capture_output=True,
        encoding="utf-8",
    )
    return done, dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().split())


def test_the_action_annotates_summarises_and_fails(project):
    project.write({"my tests/test_a.py": HOLLOW, "shlex.py": "raise SystemExit(9)"})
    done, outputs = run_check_step(project, "'my tests'\n--select rotten-green")
    assert (done.returncode, outputs["exit-code"]) == (1, "1")
    assert done.stdout.startswith("::warning file=my tests/test_a.py,line=5,")
    assert "`rotten-green`" in (project.root.parent / "GITHUB_STEP_SUMMARY").read_text()
    [result] = json.loads(Path(outputs["sarif-file"]).read_text())["runs"][0]["results"]
    assert result["ruleId"] == "rotten-green"


def test_the_action_expands_nothing_and_uploads_nothing_after_a_usage_error(project):
    done, outputs = run_check_step(project, "'$(echo .)'")
    assert "$(echo .): no such file" in done.stderr
    assert outputs == {"exit-code": "2"}


def test_the_action_gates_new_tests_and_marks_the_run_as_partial(project):
    project.write({"test_old.py": HOLLOW}).commit().write({"a_spec.rb": spec(DOUBTFUL)})
    done, outputs = run_check_step(project, "", FAIL_ON="undecided", SINCE="main")
    assert (done.returncode, outputs["partial"]) == (1, "true")
    assert done.stdout.startswith("::warning file=a_spec.rb,")
    assert "test_old.py" not in done.stdout


def test_the_action_shows_python_its_own_libraries(project):
    python = project.write({"python": '#!/bin/sh\necho "$LD_LIBRARY_PATH"'}).root / "python"
    python.chmod(0o755)
    done, _ = run_check_step(project, "", PYTHON=python, LD_LIBRARY_PATH="/more")
    assert done.stdout == "/tools/x64/lib:/more\n"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_action_and_the_documented_workflow(project):
    # actionlint does not look inside a composite action, so its steps are also given as a job.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    project.write(
        {
            ".git/HEAD": "",
            "action.yml": (ROOT / "action.yml").read_bytes(),
            ".github/workflows/use.yml": WORKFLOW.replace("OWNER/speclint@REF", "./"),
            ".github/workflows/steps.yml": yaml.safe_dump(steps),
        }
    )
    done = subprocess.run(["actionlint"], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("schema", "text"),
    [("github-actions", yaml.safe_dump(ACTION)), ("gitlab-ci", GITLAB)],
    ids=["action", "gitlab"],
)
def test_each_file_meets_its_platforms_schema(project, schema, text):
    project.write({"file.yml": text})
    assert check_jsonschema(["--builtin-schema", schema, "file.yml"], standalone_mode=False) == 0


def test_the_gitlab_job_writes_the_reports_that_it_names(project):
    job = yaml.safe_load(GITLAB)["speclint"]
    project.write({"test_a.py": HOLLOW})
    assert project.run(*shlex.split(job["script"][-1])[1:]).code == 1
    reports = job["artifacts"]["reports"]
    assert json.loads(project.read(reports["codequality"]))[0]["check_name"] == "rotten-green"
    assert 'failures="1"' in project.read(reports["junit"])
