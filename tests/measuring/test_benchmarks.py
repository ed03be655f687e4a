import re

from support.scripts import REPOSITORY, run_script


def test_speed_gives_each_kind_of_work_as_a_multiple_of_the_floor():
    sample = REPOSITORY / "fixtures/sample"
    done = run_script("benchmarks/speed.py", sample, "--runs=1", "--all")
    rows = dict(re.findall(r"^\| ([\w, ]+) \|.* ([\d.]+) \|  \|$", done.stdout, re.MULTILINE))
    assert {"whole suite, cold", "whole suite, nothing changed", "audit"} <= rows.keys()
    assert done.returncode == 0


def test_speed_gives_no_figure_for_a_command_that_failed():
    sample = REPOSITORY / "fixtures/sample"
    done = run_script("benchmarks/speed.py", sample, "--floor=ls --no-such")
    assert "`ls --no-such" in done.stderr
    assert (done.returncode, done.stdout) == (1, "")


def test_the_made_up_suites_hold_ten_times_the_tests(project):
    run_script("benchmarks/scaling.py", "--tests=20", "--runs=1", "--keep=.")
    sizes = {
        folder: len(project.run("list", folder, "--output-format=json").json["tests"])
        for folder in sorted(project.root.glob("*/*_1*"))
    }
    assert list(sizes.values()) == [20, 200] * 6


def test_the_hook_is_timed_only_on_a_file_that_it_checks(project):
    project.write({"test_till.py": "def test_empty():\n    till = Till()\n    assert not till\n"})
    timed = run_script("benchmarks/hook.py", ".", "test_till.py", "--runs=1")
    assert re.findall(r"hook, ([\w ]+) \| \d", timed.stdout) == ["Claude Code", "Codex"]
    project.write({"speclint.toml": 'exclude = ["test_till.py"]'})
    refused = run_script("benchmarks/hook.py", ".", "test_till.py", "--runs=1")
    assert "`speclint hook` did not check the file" in refused.stderr
