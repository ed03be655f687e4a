import json

import pytest

from speclint.fs.view import View
from speclint.skills.evals import read_evals


def read(project, files, folder="tides"):
    project.write(files)
    return read_evals(folder, View(str(project.root)))


@pytest.mark.parametrize(
    "document",
    [
        {"evals": [{"id": 1, "prompt": "Oban", "expectations": ["A time"]}]},
        {"evals": [{"id": "1", "prompt": "Oban", "assertions": ["A time"]}], "_note": "x"},
        [{"id": 1, "prompt": "Oban", "assertions": [{"name": "t", "description": "A time"}]}],
        [{"id": 1, "prompt": "Oban", "expected_output": "A time", "files": None}],
        {"id": 1, "skills": ["tides"], "query": "Oban", "expected_behavior": ["A time"]},
    ],
)
def test_every_json_dialect_gives_the_same_case(project, document):
    [file] = read(project, {"tides/evals/evals.json": json.dumps(document)})
    assert [(c.id, c.prompt, c.expectations) for c in file.cases] == [("1", "Oban", ("A time",))]
    assert file.faults == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cases_know_their_lines_however_the_file_was_saved(project, encoding):
    text = '[\r\n\t{"prompt": "Å \\"]\\" \\ud83c", "id": "é"},\r\n\t{\r\n\t"id": 2, "prompt": ""}]'
    [file] = read(project, {"tides/evals.json": text.encode(encoding)})
    assert [(c.id, c.span.line) for c in file.cases] == [("é", 2), ("2", 4)]
    assert file.cases[0].prompt == 'Å "]" ?'


def test_a_trigger_set_is_known_by_its_keys_and_named_by_its_queries(project):
    queries = ["Tides at Oban?", "tides at oban", "潮汐"]
    cases = [{"query": query, "should_trigger": True} for query in queries]
    files = {"tides/evals/mine.json": json.dumps(cases), "tides/evals/data.json": '{"query": 1}'}
    [file] = read(project, files)
    assert file.dialect == "triggers"
    assert file.cases[0].id == "tides-at-oban"
    assert len({case.id for case in file.cases}) == 3


def test_a_file_check_becomes_coded(project):
    check = {"description": "Saved", "type": "file_exists", "path": "out.md", "pattern": "^# "}
    document = json.dumps([{"prompt": "Oban", "assertions": [check]}])
    [file] = read(project, {"tides/evals/evals.json": document})
    texts = [check.text for check in file.cases[0].checks]
    assert texts == ["file_created: out.md", "matches: ^#  in out.md"]


def test_unquoted_yaml_scalars_are_taken_as_written(project):
    suite = """
        skill: tides
        test_cases:
          - id: 7
            kind: functional
            user_input: ~
            timeout_seconds: "60"
            expected_outputs: [{kind: equals, value: 1.50}]
        """
    [file] = read(project, {"tides/evals/suite.yml": suite})
    [case] = file.cases
    assert (case.id, case.prompt, case.checks[0].operand) == ("7", "", "1.50")
    assert case.timeout_seconds == 60


def test_a_plugins_file_goes_to_the_skill_that_it_names(project):
    document = json.dumps({"skill_name": "tides", "evals": [{"prompt": "Oban"}]})
    files = {"p/evals/evals.json": document, "p/skills/tides/x": "", "p/skills/winds/x": ""}
    assert [file.path for file in read(project, files, "p/skills/tides")] == ["p/evals/evals.json"]
    assert read(project, files, "p/skills/winds") == ()


def test_a_projects_own_evals_are_not_taken_for_its_one_skills(project):
    files = {"evals/evals.json": '{"benchmarks": []}', "skills/tides/SKILL.md": ""}
    assert read(project, files, "skills/tides") == ()
    [file] = read(project, {".claude-plugin/plugin.json": "{}"}, "skills/tides")
    assert file.fatal_fault


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("evals.json", b"", "empty"),
        ("evals.json", b"[" * 100_000, "levels"),
        ("evals.json", b"[" * 500 + b"]" * 500, "levels"),
        ("evals.json", b"\xff\x00", "cannot be read"),
        ("evals.json", b'"text"', "no `evals` list"),
        ("evals.json", b'[{"prompt": "a", "timeout_seconds": NaN}]', "above zero"),
        ("suite.yaml", b"- a\n", "no `test_cases`"),
        ("suite.yaml", b"skill: a\ntest_cases: [3]\n", "not a mapping"),
        ("suite.yaml", b"a: &a [*a]\n", "not valid YAML"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_one_fatal_fault(project, name, content, words):
    [file] = read(project, {f"tides/evals/{name}": content})
    assert words in file.fatal_fault.message
