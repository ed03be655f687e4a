import json
import shlex
import sys

from support.scripts import run_script
from support.specs import HOLLOW, SOUND, spec

SCRIPT = "scripts/precision.py"
RULE = "tautology-theatre"


def test_a_sample_spreads_over_projects_and_is_scored(project):
    project.write({"all/big/spec/a_spec.rb": spec(*[HOLLOW] * 9)})
    project.write({"all/small/spec/a_spec.rb": spec(SOUND, HOLLOW)})
    run_script(SCRIPT, "sample", "all", "--into=drawn", "--size=2", f"--flags=--select {RULE}")
    sheet = project.read("drawn/sheet.md")
    assert "small/spec/a_spec.rb:6" in sheet
    assert f">    6     {HOLLOW}" in sheet
    assert "needs one of the labels" in run_script(SCRIPT, "score", "drawn/labels.tsv").stderr

    heading, big, small = project.read("drawn/labels.tsv").splitlines()
    project.write({"labels.tsv": f"{heading}\n{big}fault\n{small}deliberate\n"})
    scored = run_script(SCRIPT, "score", "labels.tsv")
    assert (scored.returncode, scored.stdout.splitlines()[-1]) == (1, "| All | 2 | 2 | 1 |")

    project.write({"all/small/spec/a_spec.rb": spec(SOUND)})
    scored = run_script(SCRIPT, "score", "labels.tsv", "--projects", "all")
    assert (scored.returncode, scored.stdout.splitlines()[-1]) == (0, "| All | 1 | 1 | 1 |")


def test_recall_counts_what_is_said_about_each_repaired_test(project):
    project.write({"trees/app-0123456789/spec/a_spec.rb": spec(HOLLOW, SOUND)})
    rows = "".join(f"app\t0123456789ab\tspec/a_spec.rb\t{line}\n" for line in (2, 5))
    project.write({"repairs.tsv": f"repo\tcommit\tpath\tline\n{rows}"})
    lines = run_script("scripts/recall.py", "repairs.tsv", "trees").stdout.splitlines()
    assert lines[0] == f"failed: app-0123456789/spec/a_spec.rb:2 {RULE}"
    assert lines[-1] == "1 failed, 0 asked, 1 silent"


def test_diff_shows_what_only_one_build_finds(project):
    project.write({"all/app/spec/a_spec.rb": spec(HOLLOW)})
    silent = json.dumps({"findings": [], "problems": []})
    old = shlex.join([sys.executable, "-c", f"print({silent!r})"])
    done = run_script(SCRIPT, "diff", "all", "--old", old, f"--flags=--select {RULE}")
    assert f": 1 new, 0 gone\n  + {project.root}/all/app/spec/a_spec.rb:3" in done.stdout
    assert done.returncode == 1
