"""Targets, reports and comparison, none of which needs a model."""

import json
from xml.etree import ElementTree

import pytest

from support.skill_evals import (
    FIRES,
    FOLDER,
    QUIET,
    SKILL,
    contains,
    evaluate,
    functional,
    verdicts,
    write_skill,
)

BLUNTED = SKILL.replace("tide times", "things").replace("name: tide-table", "name: ebb")
FAST = ("--mode", "fast")


def sidecars(project):
    return sorted((project.root / ".speclint/evals").glob("*.json"), key=lambda p: len(p.name))


def test_a_first_run_skips_what_it_cannot_run_and_leaves_its_records(project):
    write_skill(project, [FIRES, QUIET, functional("works", contains("09:10"))])
    done = project.run("eval", FOLDER, *FAST)
    assert done.code == 0
    assert done.out.startswith("Skill eval: tide-table — 2/2 (100%), 1 skipped — Mode: fast\n")
    assert "no baseline" in done.out
    report = project.read(done.out.split("Report: ")[1].strip())
    assert report in done.out
    assert "keyword proxy" in report.partition("### Structural check")[0]
    assert "Body: pass — body within threshold (3 lines; threshold: 500 — standalone)" in report
    assert "Evals: pass — 3 eval cases" in report
    assert "| 100% (2/2) | 0 | 0 | 0 | fast |" in project.read(f"{FOLDER}/evals/iteration-log.md")
    assert project.read(".speclint/evals/.gitignore") == "*\n"
    assert not (project.root / FOLDER / "skill-eval-result.md").exists()


def test_both_families_run_and_share_no_id(project):
    write_skill(project, [FIRES], [{"id": "fires", "prompt": "Oban", "expectations": ["A time"]}])
    _, run, results = evaluate(project)
    assert verdicts(results) == {"fires": "pass", "evals.json:fires": "needs-executor"}
    assert json.loads(sidecars(project)[0].read_text()) == run
    page = project.read(f"{FOLDER}/skill-eval-result.md")
    assert "0/1 expectations passed\nVerdict: incomplete" in page
    assert "Evals: too few evals — 2 case(s); minimum is 3" in page


@pytest.mark.parametrize(
    ("sections", "line"),
    [
        ({"One": 300, "Two": 300}, "candidate for ref/split — body 605 lines (threshold: 500"),
        ({"One": 300, "Two": 300}, "sections One (300 lines), Two (300 lines) exceed 30-line"),
        ({"One": 600, "Two": 30}, "Body: over threshold — body 635 lines"),
    ],
)
def test_a_long_body_is_advice_only(project, sections, line):
    body = "".join(f"## {title}\n" + "text\n" * size for title, size in sections.items())
    write_skill(project, [FIRES], text=SKILL + body)
    code, run, _ = evaluate(project)
    assert code == 0
    assert line in project.read(f".speclint/evals/{run['report']}")


def test_a_regression_is_the_first_line_and_mending_it_is_no_win(project):
    write_skill(project, [FIRES, QUIET])
    evaluate(project)
    write_skill(project, [FIRES, QUIET, {**QUIET, "id": "added"}], text=BLUNTED)
    done = project.run("eval", "tide-table", *FAST)
    assert (done.code, done.out.splitlines()[0]) == (1, "⚠ REGRESSION: 1 case(s)")
    assert "Regressions: 1 (fires); wins: 0; new: 1" in done.out
    write_skill(project, [FIRES, QUIET], text=BLUNTED.replace("things", "tide times"))
    diff = evaluate(project)[1]["diff"]
    assert (diff["new_passes"], diff["unchanged"]) == ([], 2)
    assert len(sidecars(project)) == 3


def test_the_baseline_is_of_the_same_path_and_outlives_a_run_of_one_case(project):
    write_skill(project, [FIRES, QUIET])
    evaluate(project)
    assert list(evaluate(project, "--case", "quiet")[2]) == ["quiet"]
    write_skill(project, [FIRES], folder="other/tide-table")
    assert "no baseline" in project.run("eval", "other/tide-table", *FAST).out
    [run] = project.run("eval", FOLDER, *FAST, "--output-format=json").json["runs"]
    assert run["diff"]["unchanged"] == 2


def test_compare_reads_another_runners_sidecar_and_ignores_skips(project):
    write_skill(
        project, [FIRES, {**FIRES, "id": "b"}, functional("c", contains("x"))], text=BLUNTED
    )
    before = [{"id": "fires", "pass": True}, {"id": "b", "verdict": "skipped"}]
    project.write({"old.json": json.dumps({"results": [*before, {"id": "c", "verdict": "pass"}]})})
    diff = evaluate(project, "--compare", "old.json")[1]["diff"]
    assert [change["id"] for change in diff["new_failures"]] == ["fires"]


def test_compare_takes_the_json_of_a_run_of_all_skills(project):
    write_skill(project, [FIRES])
    write_skill(project, [FIRES], folder="other/tide-table")
    project.run("eval", "--all", *FAST, "--output-format=json", "-o", "old.json")
    write_skill(project, text=BLUNTED)
    done = project.run("eval", "--all", *FAST, "--compare", "old.json", "--output-dir", "new")
    assert done.out.startswith("⚠ REGRESSION: 1 case(s)\n")


def test_an_invalid_suite_is_one_failure_and_the_others_still_run(project):
    write_skill(project, [FIRES, FIRES])
    write_skill(project, [FIRES], folder="skills/whole")
    done = project.run("eval", "--all", *FAST, "--output-format=json")
    broken, whole = done.json["runs"]
    assert [(r["id"], r["verdict"], r["line"]) for r in broken["results"]] == [
        ("suite_invalid", "fail", 4)
    ]
    assert (done.code, whole["verdict"], len(sidecars(project))) == (1, "pass", 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "empty-argument"),
        ([" "], "empty-argument"),
        (["tide-tabel"], "target-not-found"),
        (["a"], "target-not-found"),
        (["--all", "nowhere"], "target-not-found"),
        (["tide-table"], "ambiguous-skill-name"),
        (["b/tide-table"], "no-suite"),
        (["b/tide-table"], "--init"),
        (["a/tide-table", "--case", "fire"], "Did you mean `fires`?"),
        (["a/tide-table", "--init"], "already exists"),
        (["b/tide-table", "--init", "--no-write"], "cannot be used together"),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(project, arguments, words):
    write_skill(project, [FIRES], folder="a/skills/tide-table")
    write_skill(project, folder="b/skills/tide-table")
    done = project.run("eval", *arguments, *FAST)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert words in done.err
    assert not (project.root / ".speclint").exists()


def test_all_with_nothing_to_run_says_so(project):
    write_skill(project)
    done = project.run("eval", "--all")
    assert (done.code, "nothing to run" in done.out) == (0, True)
    assert project.run("eval", "--all", "--output-format=json").json["runs"] == []


def test_a_starter_suite_loads_and_its_placeholders_never_pass(project):
    write_skill(project)
    assert project.run("eval", "tide-table", "--init").code == 0
    code, run, results = evaluate(project)
    assert (code, run["totals"]["passed"]) == (0, 2)
    assert results["quiet-on-a-near-miss"]["reason"] == "placeholder"
    found = project.findings("--select", "skill-eval-file,skill-eval-coverage")
    assert [rule for rule, _, _ in found] == ["skill-eval-file"]


def test_an_eval_file_elsewhere_can_be_named(project):
    cases = [
        {"skill": name, "query": name, "should_trigger": False} for name in ("tide-table", "x")
    ]
    write_skill(project).write({"shared.json": json.dumps(cases)})
    assert verdicts(evaluate(project, "--eval-file", "shared.json")[2]) == {"tide-table": "fail"}


def test_no_write_leaves_the_skills_folder_untouched(project):
    write_skill(project, [FIRES], [{"prompt": "Oban"}])
    before = sorted((project.root / FOLDER).rglob("*"))
    evaluate(project, "--no-write")
    assert sorted((project.root / FOLDER).rglob("*")) == before


@pytest.mark.parametrize("ending", [b"", b"\r\n", b"\r\n\r\nSome prose.\r\n"])
def test_the_log_is_only_appended_to_and_a_row_always_lands_in_a_table(project, ending):
    old = b"| Date | Pass-rate | Regressions | Wins | New | Mode | Notes |\r\n|---|" + ending
    write_skill(project, [FIRES]).write({f"{FOLDER}/evals/iteration-log.md": old})
    evaluate(project)
    new = (project.root / FOLDER / "evals/iteration-log.md").read_bytes()
    assert new.startswith(old)
    assert new.split(b"\r\n")[-3].startswith(b"|---|")
    assert new.count(b"| Date |") == 1 + (b"prose" in ending)


def test_a_newer_or_linked_log_is_left_alone_and_the_report_is_still_made(project, tmp_path):
    log = project.root / FOLDER / "evals/iteration-log.md"
    write_skill(project, [FIRES])
    log.write_text("<!-- speclint iteration log, version 2 -->\n")
    assert "version 2" in project.run("eval", FOLDER, *FAST).err
    log.unlink()
    log.symlink_to(tmp_path / "outside.md")
    assert evaluate(project)[0] == 2
    assert not (tmp_path / "outside.md").exists()
    assert len(sidecars(project)) == 2


def test_output_is_short_and_a_suites_text_stays_text(project):
    cases = [{**FIRES, "id": f"<b>|\x1b[2J{n}"} for n in range(30)]
    write_skill(project, cases, text=SKILL.replace("name: tide-table", "name: ../../up"))
    evaluate(project)
    write_skill(project, text=BLUNTED.replace("ebb", "../../up") + "text\n" * 600)
    done = project.run("eval", FOLDER, *FAST)
    assert len(done.out.partition("\n\n")[0].splitlines()) < 10
    assert "\x1b" not in done.out
    assert "<b>" not in project.read(done.out.split("Report: ")[1].strip())
    assert len(sidecars(project)) == 2
    xml = ElementTree.fromstring(project.run("eval", FOLDER, *FAST, "--output-format=junit").out)
    assert (xml.get("tests"), xml.get("failures")) == ("30", "30")
