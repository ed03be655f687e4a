import json
import re

import pytest

from speclint.commands.audit.scope import every_smell

CLEAN = """
    from shop import total

    def test_adds_up():
        assert total([1, 2]) == 3
"""
SMELLY = """
    import pytest
    from shop import total

    def test_does_nothing():
        pass

    def test_compares_literals():
        assert 1 == 1

    def test_adds_two_prices():
        assert total([1, 2]), 3
        assert total([3]) == 3

    def test_sums_prices():
        assert total([4]) is not None

    def test_returns_an_int():
        assert isinstance(total([5]), int)
"""
SECTIONS = [
    "## Summary",
    "## Findings",
    "## Tests considered but not flagged",
    "## Undecided",
    "## Out-of-scope requests",
]


def section(report, heading):
    return report.partition(f"\n{heading}\n")[2].partition("\n## ")[0]


def test_a_clean_suite_names_every_smell_that_found_nothing(project, audit):
    project.write({"tests/test_shop.py": CLEAN})
    done, report = audit()
    assert done.code == 0
    assert len(every_smell()) == 17
    assert [line for line in report.splitlines() if line.startswith("## ")] == SECTIONS
    size = len(project.read("tests/test_shop.py"))
    assert f"**Suite manifest:** 1 file, {size} characters, 1 test; frameworks: pytest" in report
    for slug in every_smell():
        is_assessed = slug not in ("naming-lies", "deliverable-fossils")
        assert (f"No findings for scope `{slug}` (0 undecided)." in report) == is_assessed
        assert slug in done.out


def test_findings_come_by_priority_and_explain_themselves(project, audit):
    project.write({"tests/test_shop.py": SMELLY})
    done, report = audit()
    assert done.code == 1
    assert re.findall(r"^### \d+\. `(.*)`: (.*)", report, re.MULTILINE) == [
        ("tests/test_shop.py:4", "rotten-green"),
        ("tests/test_shop.py:8", "tautology-theatre"),
        ("tests/test_shop.py:11", "vacuous-assertion"),
    ]
    for field in ("Place", "Evidence", "Why it matters", "Remedy", "Why it is not the usual"):
        assert section(report, "## Findings").count(f"- **{field}") == 3
    assert "tests/test_shop.py:15" in section(report, "## Undecided")
    assert "the type is what the title claims" in section(report, SECTIONS[2])


@pytest.mark.parametrize("slug", every_smell())
def test_each_smell_says_what_it_leaves_alone(project, slug):
    assert "Look-alikes" in project.run("rule", slug).out


def test_near_misses_are_capped(project, audit):
    tests = (f"def test_returns_int_{n}():\n    assert isinstance(f({n}), int)\n" for n in range(9))
    project.write({"tests/test_shop.py": "from shop import f\n" + "".join(tests)})
    lines = section(audit()[1], SECTIONS[2]).strip().splitlines()
    assert (len(lines), lines[-1]) == (6, "- `vacuous-assertion`: and 4 more")


def test_smells_narrows_the_audit_and_says_so(project, audit):
    project.write({"tests/test_shop.py": SMELLY})
    done, report = audit("--smells", "shared-state,wrong-level")
    assert (done.code, report.count("No findings for scope")) == (0, 2)
    assert "`rotten-green`: not assessed" in section(report, "## Out-of-scope requests")


@pytest.mark.parametrize("words", ["flaky tests", "rotten", "Rotten-Green", "smell", "", "all,x"])
def test_anything_but_a_slug_gets_the_list(project, words):
    done = project.write({"tests/test_shop.py": CLEAN}).run("audit", "tests", "--smells", words)
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert all(slug in done.err for slug in every_smell())
    assert not (project.root / ".speclint").exists()


def test_a_smell_that_the_config_turns_off_is_not_assessed(project, audit):
    project.write({"tests/test_shop.py": CLEAN, "speclint.toml": 'ignore = ["prose-pin"]'})
    assert "Scope `prose-pin`: not assessed" in audit("--smells", "everything")[1]
    assert "No findings for scope `prose-pin`" in audit("--smells", "prose-pin")[1]


def test_suppressions_hold_and_the_baseline_does_not(project, audit):
    code = SMELLY.replace("nothing():", "nothing():  # speclint: ignore[rotten-green] a stub")
    project.write({"tests/test_shop.py": code})
    project.run("check", "--write-baseline")
    assert project.run("check").code == 0
    done, report = audit()
    assert done.code == 1
    assert "No findings for scope `rotten-green`" in report
    assert "**Suppressed:** 1 finding" in report


def test_fail_on_sets_the_exit_code(project, audit):
    project.write({"tests/test_shop.py": "def test_nothing():\n    pass\n"})
    assert [audit(*flags)[0].code for flags in ((), ("--fail-on", "error"))] == [1, 0]


def test_a_report_is_never_replaced(project, audit):
    project.write({"tests/test_shop.py": CLEAN, "out/audit.md": "mine"})
    names = [audit("--workdir", "out")[0].out.split()[1] for _ in range(2)]
    assert names == ["out/audit-2.md", "out/audit-3.md"]
    assert project.read("out/audit.md") == "mine"
    assert audit("--output-file", "out/audit.md")[0].out.split()[1] == "out/audit-4.md"


def test_the_work_folder_holds_the_evidence(project, audit):
    project.write({"tests/unit/test_shop.py": SMELLY})
    audit()
    audit()
    first, _ = sorted((project.root / ".speclint/audits").glob("2*"))
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d", first.name)
    assert project.read(".speclint/.gitignore") == "*\n"
    manifest = json.loads((first / "manifest.json").read_text())
    assert (manifest["tests"], manifest["tier_conventions"]) == (5, {"unit": 1})
    batch = json.loads((first / "batch-001.json").read_text())
    assert (len(batch["findings"]), len(batch["summaries"])) == (3, 5)


def test_new_and_fixed_findings_are_counted_within_one_scope(project, audit):
    project.write({"tests/test_shop.py": SMELLY})
    assert "first audit of this scope" in audit()[1]
    assert "first audit of this scope" in audit("--smells", "rotten-green")[1]
    moved = "\n\n" + SMELLY.replace("2]), 3", "2]) == 3")
    project.write({"tests/test_shop.py": moved, "tests/test_new.py": "def test_new():\n    pass\n"})
    report = audit()[1]
    assert "1 new, 1 fixed" in report
    assert "fixed: vacuous-assertion at `tests/test_shop.py:11`" in report


def test_a_finding_in_a_file_that_no_longer_parses_is_not_fixed(project, audit):
    project.write({"tests/test_shop.py": SMELLY, "tests/test_ok.py": CLEAN})
    audit()
    project.write({"tests/test_shop.py": "def test_broken(:\n"})
    assert "0 new, 0 fixed" in audit()[1]


def test_json_and_sarif_go_to_standard_output(project):
    project.write({"tests/test_shop.py": SMELLY})
    done = project.run("audit", "tests", "--output-format", "json")
    assert len(done.json["findings"]) == 3
    assert done.json["audit"]["gate"] == {"passed": True, "tests": 5, "summarised": 5}
    assert "## Summary" in project.read(done.json["audit"]["report"])
    [run] = project.run("audit", "tests", "--output-format", "sarif").json["runs"]
    assert (len(run["results"]), run["invocations"][0]["executionSuccessful"]) == (3, True)


def test_a_title_cannot_add_markup_to_the_report(project, audit):
    project.write({"tests/a_spec.rb": 'describe("x") { it("<img src=x>\\n## Summary") {} }'})
    report = audit()[1]
    assert "rotten-green" in section(report, "## Findings").splitlines()[1]
    assert report.count("\n## Summary") == 1
    assert "<img" not in report
