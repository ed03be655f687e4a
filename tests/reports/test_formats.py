import io
import json
import re
from xml.etree import ElementTree

import markdown as python_markdown
import pytest

from speclint.model.results import (
    Finding,
    Note,
    Problem,
    ProposedFix,
    Report,
    Summary,
    TestRef,
    TextEdit,
    Undecided,
)
from speclint.model.source import Location
from speclint.reports import FORMATS, Context, render, sarif
from speclint.reports.markdown import MAX_BYTES
from speclint.reports.text import wants_colour

SPEC = "spec/meter_spec.rb"
SOURCE = """\
it "reads" do
  allow(meter).to receive(:read)
\texpect("😀日").to eq(read)
end
"""
FINDING = Finding(
    "tautology-theatre",
    "error",
    Location(SPEC, 3, 21, 3, 25),
    "This checks the stub",
    "Call the real method",
    "f1",
    label="asserted here",
    test=TestRef(SPEC, 1, "Meter reads"),
    related=(Note(Location(SPEC, 2, 3, 2, 15), "stubbed here"),),
    kind="stubbed-subject",
)
CASE = Undecided(
    FINDING._replace(rule="rotten-green", kind="unread", related=()), "Does it assert?"
)
HOSTILE = "::error::x \x1b[2J\x9b\u202e | <script>`<b>|` [a](b) @all ##[error]\r\n::stop::\udcff"


def show(name, findings=(FINDING,), undecided=(), problems=(), counts=None, **options):
    options = {"cwd": "/app", "overlay": {SPEC: SOURCE.encode()}, **options}
    report = Report(findings, undecided, problems, Summary(files=1, tests=2, **counts or {}))
    return render(name, report, Context("/app", **options))


def test_full_underlines_the_right_cells_after_tabs_and_wide_characters():
    expected = """\
error[tautology-theatre]: This checks the stub
 --> spec/meter_spec.rb:3:21
  |
2 |   allow(meter).to receive(:read)
  |   ------------ stubbed here
3 |     expect("😀日").to eq(read)
  |                          ^^^^ asserted here
4 | end
  |
test: Meter reads
help: Call the real method

Checked 2 tests in 1 file: 1 error.
"""
    assert show("full") == expected


def test_full_shows_related_places_in_other_files():
    note = Note(Location("spec/support/a.rb", 1, 5, 1, 9), "defined here")
    overlay = {SPEC: SOURCE.encode(), "spec/support/a.rb": b"def read = 1\n"}
    text = show("full", (FINDING._replace(related=(note,)),), overlay=overlay)
    assert " ::: spec/support/a.rb:1:5\n  |\n1 | def read = 1\n  |     ---- defined here\n" in text


def test_full_cuts_long_lines_and_long_ranges():
    wide = FINDING._replace(location=Location(SPEC, 1, 5001, 1, 5004), related=())
    text = show("full", (wide,), overlay={SPEC: b"a" * 5000 + b"BAD" + b"z" * 5000})
    code, underline = text.splitlines()[3:5]
    assert (code.index("BAD"), len(code) < 150) == (underline.index("^^^"), True)
    tall = wide._replace(location=Location(SPEC, 1, 1, 900, 2))
    text = show("full", (tall,), overlay={SPEC: b"a\n" * 900})
    assert re.findall(r"^ *(\d+) \|", text, re.MULTILINE) == ["1", "2", "900"]


def test_a_file_that_has_gone_costs_only_its_excerpt():
    assert "meter_spec.rb:3:21\ntest: Meter reads\nhelp: Call" in show("full", overlay={})


def test_paths_are_from_the_working_directory_except_for_platforms():
    for name in ("full", "concise", "json", "markdown", "junit"):
        assert "../spec/meter_spec.rb" in show(name, cwd="/app/lib")
    for name in ("sarif", "gitlab"):
        assert f'"{SPEC}"' in show(name, cwd="/app/lib")
    assert f"file={SPEC}," in show("github", cwd="/app/lib")


def test_the_summary_counts_what_is_hidden_fixable_and_undecided():
    findings = tuple(FINDING._replace(fix=ProposedFix("", safe, ())) for safe in (True, False))
    counts = {"suppressed": 1, "baselined": 1200, "judge_passed": 3, "baseline_fixed": 2}
    assert show("concise", findings, (CASE,), counts=counts).splitlines()[3:] == [
        "Checked 2 tests in 1 file: 2 errors.",
        "Hidden: 1 by suppression comments, 1,200 by the baseline and 3 by stored answers.",
        "2 findings in the baseline are now fixed (`--write-baseline` drops them).",
        "Fixable: 1 with `--fix` and 1 more with `--fix --unsafe-fixes`.",
        "1 undecided case, neither passed nor failed "
        "(`--show-undecided` lists them; `--judge` asks a model; "
        "`speclint judge export` writes the questions out).",
    ]


def test_quiet_prints_findings_and_nothing_else():
    line = "spec/meter_spec.rb:3:21: error[tautology-theatre] This checks the stub\n"
    assert show("concise", undecided=(CASE,), quiet=True) == line
    assert show("full", findings=(), quiet=True) == ""


def test_statistics_count_by_rule():
    text = show("full", (FINDING, FINDING), (CASE,), statistics=True, quiet=True)
    assert [row.split() for row in text.splitlines()[1:]] == [
        ["2", "0", "0", "tautology-theatre"],
        ["0", "0", "1", "rotten-green"],
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_undecided_cases_are_listed_on_request_and_always_in_json(name):
    assert "Does it assert?" in show(name, undecided=(CASE,), show_undecided=True)
    assert ("Does it assert?" in show(name, undecided=(CASE,))) == (name == "json")


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_that_was_not_checked_shows_in_every_format(name):
    text = show(name, (), problems=(Problem("spec/blob.rb", "it is a binary file"),), quiet=True)
    assert "spec/blob.rb" in text
    assert "it is a binary file" in text


def hostile(name):
    at = Location(HOSTILE, 1, 1, 1, 9)
    test = TestRef(HOSTILE, 1, HOSTILE)
    texts = {"message": HOSTILE, "help": HOSTILE, "label": HOSTILE}
    finding = FINDING._replace(
        location=at, test=test, affects=(test,), related=(Note(at, HOSTILE),), **texts
    )
    return show(
        name,
        (finding,),
        (Undecided(finding, HOSTILE, None, HOSTILE),),
        (Problem(HOSTILE, HOSTILE),),
        overlay={HOSTILE: HOSTILE.encode(errors="ignore")},
        show_undecided=True,
    )


@pytest.mark.parametrize("name", FORMATS)
def test_repository_text_cannot_drive_a_terminal_or_a_runner(name):
    text = hostile(name)
    assert all(line.isprintable() for line in text.split("\n"))
    commands = [line for line in text.split("\n") if line.lstrip().startswith("::")]
    assert len(commands) == (3 if name == "github" else 0)
    assert name == "github" or "##[" not in text


def test_repository_text_stays_text_in_markdown():
    html = python_markdown.markdown(hostile("markdown"), extensions=["tables"])
    tags = set(re.findall(r"<(\w+)", html))
    assert tags == {"h2", "h3", "p", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert "@all" not in html
    rows = [line for line in hostile("markdown").splitlines() if line.startswith("| ")]
    assert [row.count("|") for row in rows] == [3, 3, 6, 6, 6, 6]


def test_repository_text_survives_json_and_xml():
    assert json.loads(hostile("json"))["findings"][0]["test"]["name"] == HOSTILE
    failure = ElementTree.fromstring(hostile("junit")).find(".//failure")
    assert "| <script>`<b>|` [a](b) @all ##[error]" in failure.get("message")


def test_colour_needs_a_terminal_and_no_no_color(monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert (wants_colour(screen), wants_colour(io.StringIO())) == (True, False)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not wants_colour(screen)
    coloured = show("full", colour=True)
    assert coloured != re.sub(r"\x1b\[[\d;]+m", "", coloured) == show("full")


def test_json_keeps_its_contract():
    document = json.loads(show("json", undecided=(CASE,)))
    place = {"path": SPEC, "line": 3, "column": 21, "end_line": 3, "end_column": 25}
    test = {"name": "Meter reads", "line": 1}
    related = {**place, "line": 2, "column": 3, "end_line": 2, "end_column": 15}
    assert document["version"] == 1
    assert document["findings"] == [
        {
            "rule": "tautology-theatre",
            "severity": "error",
            **place,
            "test": test,
            "message": "This checks the stub",
            "help": "Call the real method",
            "decided_by": "rule",
            "fingerprint": "f1",
            "related": [{**related, "message": "stubbed here"}],
            "affects": [],
            "fix": None,
            "kind": "stubbed-subject",
            "habit": None,
        }
    ]
    asked = {
        "asked_of_every_test": False,
        "kind": "unread",
        "question": "Does it assert?",
        "reason": "no judge",
        "affects": [],
    }
    assert document["undecided"] == [{"rule": "rotten-green", **place, "test": test, **asked}]
    assert document["summary"].items() >= {"files": 1, "tests": 2, "skills": 0}.items()


def test_markdown_is_cut_with_a_note_and_keeps_its_totals():
    findings = [FINDING._replace(message="é" * 1000, kind=f"kind-{n}") for n in range(600)]
    text = show("markdown", tuple(findings), (CASE,))
    assert MAX_BYTES - 3000 < len(text.encode()) <= MAX_BYTES
    assert f"to see {600 - text.count('| 3 |')} more rows" in text
    assert "600 errors" in text
    assert text.splitlines()[-1].startswith("1 undecided case")


def test_github_prints_the_worst_first_and_encodes_its_fields():
    at = Location("a,b:c%.rb", 1, 1, 2, 4)
    note = FINDING._replace(severity="note", location=at, message="5%0A", help="", related=())
    first, second = show("github", (note, FINDING), quiet=True).splitlines()
    assert first.startswith(f"::error file={SPEC},line=3,endLine=3,col=21,endColumn=25,title=")
    assert second == (
        "::notice file=a%2Cb%3Ac%25.rb,line=1,endLine=2,title=speclint (tautology-theatre)"
        "::a,b:c%25.rb:1:1: 5%250A"
    )


def test_platforms_get_distinct_identities_for_a_repeated_fault():
    first, second = json.loads(show("gitlab", (FINDING, FINDING)))
    assert first == {
        "description": "This checks the stub",
        "check_name": "tautology-theatre",
        "fingerprint": "f1",
        "severity": "major",
        "location": {"path": SPEC, "lines": {"begin": 3, "end": 3}},
    }
    assert second["fingerprint"] != "f1"
    suites = ElementTree.fromstring(show("junit", (FINDING, FINDING)))
    assert len({case.get("name") for case in suites.iter("testcase")}) == 2
    assert (suites.get("tests"), suites.get("failures")) == ("2", "2")


def test_a_clean_junit_report_has_one_passing_case():
    suites = ElementTree.fromstring(show("junit", ()))
    assert (suites.get("tests"), suites.get("failures")) == ("1", "0")


def sarif_run(*findings, **options):
    return json.loads(show("sarif", findings, **options))["runs"][0]


def test_sarif_counts_utf16_columns_and_keeps_a_result_to_one_line():
    tall = FINDING._replace(location=Location(SPEC, 1, 1, 4, 4))
    results = sarif_run(FINDING, tall)["results"]
    regions = [result["locations"][0]["physicalLocation"]["region"] for result in results]
    assert [tuple(region.values()) for region in regions] == [(3, 22, 3, 26), (1, 1, 1, 14)]


def test_sarif_escapes_paths_braces_and_links():
    odd = FINDING._replace(location=Location("é a#.rb", 1, 1, 1, 2), message="{0} [a](1)")
    [result] = sarif_run(odd)["results"]
    assert result["message"]["text"] == "{{0}} \\[a\\](1). Call the real method."
    location = result["locations"][0]["physicalLocation"]["artifactLocation"]
    assert location["uri"] == "%C3%A9%20a%23.rb"


def test_sarif_carries_span_edits_and_python_rewrites():
    at = Location("test_a.py", 2, 5, 2, 11)
    fixes = [
        ProposedFix("Assert it", False, (), Note(at, "assert")),
        ProposedFix("Split it", True, (TextEdit(at, "a\n"),)),
    ]
    findings = [FINDING._replace(location=at, fix=fix) for fix in fixes]
    run = sarif_run(*findings, overlay={"test_a.py": b"def test_a():\r\n    a == 1\r\n"})
    changes = [
        result["fixes"][0]["artifactChanges"][0]["replacements"][0] for result in run["results"]
    ]
    assert [
        (*change["deletedRegion"].values(), change["insertedContent"]["text"]) for change in changes
    ] == [
        (2, 5, 2, 5, "assert "),
        (2, 5, 2, 11, "a\r\n"),
    ]


def test_sarif_keeps_the_most_severe_results_that_github_accepts(monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 1)
    run = sarif_run(FINDING._replace(severity="note"), FINDING)
    assert [result["level"] for result in run["results"]] == ["error"]
    [notice] = run["invocations"][0]["toolExecutionNotifications"]
    assert "leaves out 1 less severe result" in notice["message"]["text"]


def test_sarif_describes_every_rule_as_github_requires():
    from speclint.config.catalog import Catalog

    slugs = [*Catalog().packs, "not-in-the-catalog"]
    run = sarif_run(*(FINDING._replace(rule=slug) for slug in slugs))
    rules = run["tool"]["driver"]["rules"]
    assert [rules[result["ruleIndex"]]["id"] for result in run["results"]] == slugs
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]
