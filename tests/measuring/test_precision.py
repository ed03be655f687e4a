import json
import re
import shlex
import sys

from support.scripts import run_script
from support.specs import HOLLOW, SOUND, spec

SCRIPT = "scripts/precision.py"
RULE = "tautology-theatre"


def test_a_sample_spreads_over_projects_and_is_scored(project):
    project.write({"all/big/spec/a_spec.rb": spec(*[HOLLOW] * 9)})
    project.write({"all/small/spec/a_spec.rb": spec(SOUND, HOLLOW)})
    run_script(SCRIPT, "sample", "all", "--into=drawn", "--size=2", "--select", RULE)
    sheet = project.read(f"drawn/{RULE}.md")
    assert "small/spec/a_spec.rb:6" in sheet
    assert f">    6     {HOLLOW}" in sheet

    first, second = re.findall(r"^## (\w+)", sheet, re.MULTILINE)
    labels = [{"id": first, "label": "right"}, {"id": second, "label": "wrong", "reason": "Sound."}]
    project.write({"labels.jsonl": "\n".join(map(json.dumps, labels))})
    scored = run_script(SCRIPT, "score", "drawn", "labels.jsonl")
    assert f"| {RULE} | 10 | 2 | 1 | 50% | big, small |" in scored.stdout
    assert f"{RULE}: Sound." in scored.stdout
    assert scored.returncode == 1


def test_diff_shows_what_only_one_build_finds(project):
    project.write({"all/app/spec/a_spec.rb": spec(HOLLOW)})
    silent = json.dumps({"findings": [], "problems": []})
    old = shlex.join([sys.executable, "-c", f"print({silent!r})"])
    done = run_script(SCRIPT, "diff", "all", "--old", old, "--select", RULE)
    assert f"{RULE}: 1 new, 0 gone\n  + {project.root}/all/app/spec/a_spec.rb:3" in done.stdout
    assert done.returncode == 1
