"""`speclint judge export|import|prune|calibrate`."""

import json

import pytest

from speclint.config.catalog import Catalog
from support.fake_anthropic import Asked, error
from support.judged import (
    CONFIG,
    SPEC,
    VERDICTS,
    WEAK_LINE,
    check,
    exported,
    judge,
    stored,
    till,
)


def give(project, *answers, flags=()):
    lines = (answer if isinstance(answer, str) else json.dumps(answer) for answer in answers)
    return project.run("judge", "import", *flags, stdin="\n".join(lines))


def passing(question):
    return {"key": question["key"], "verdict": "pass", "reason": "It adds up."}


def failing(question):
    return {**passing(question), "verdict": "fail", "evidence": WEAK_LINE}


def test_an_exported_question_stands_by_itself(project):
    adds, _ = exported(till(project))
    assert (adds["rule"], adds["about"]) == ("real-total", "Till adds a coin")
    assert adds["choices"] == ["pass", "fail", "cannot tell"]
    assert "convention" in adds["criteria"]
    assert "judge import" in adds["instructions"]
    assert "let(:till)" in adds["excerpts"][0]["text"]
    assert adds["excerpts"][-1] == {
        "path": "spec/till_spec.rb",
        "line": 4,
        "role": "test",
        "text": 'it "adds a coin" do\n  till.add(2)\n  expect(till.total).to eq(22)\nend',
    }


def test_imported_answers_decide_and_are_not_exported_again(project):
    adds, refunds = exported(till(project))
    done = give(
        project, passing(adds), {**refunds, "answer": failing(refunds)}, flags=["--by", "ana"]
    )
    assert (done.code, exported(project)) == (0, [])
    assert {line["by"] for line in stored(project)} == {"ana"}
    assert [
        (finding["line"], finding["decided_by"]) for finding in check(project).json["findings"]
    ] == [(11, "judge")]


@pytest.mark.parametrize("form", ["[{0}, {1}]", "```json\n{0}\r\n\r\n{1}\n```"])
def test_an_array_or_a_code_block_of_indented_answers_is_read_too(project, form):
    answers = [json.dumps(passing(question), indent=2) for question in exported(till(project))]
    assert (give(project, form.format(*answers)).code, len(stored(project))) == (0, 2)


def test_lines_that_come_back_unanswered_are_passed_over(project):
    adds, refunds = exported(till(project))
    project.write(
        {"answers.jsonl": f"{json.dumps(adds)}\n{json.dumps(failing(refunds))}".encode("utf-16")}
    )
    done = project.run("judge", "import", "answers.jsonl")
    assert (done.code, done.err) == (0, f"Imported 1 answer into {VERDICTS}; 1 left blank.\n")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"verdict": "fail", "evidence": WEAK_LINE}, "not in the excerpts"),
        ({"verdict": "fail"}, "no evidence"),
        ({"verdict": "yes"}, "must be one of"),
        ({"reason": ""}, "no reason"),
        ({"key": "0" * 32}, "no question has the key"),
        ({"key": ["x"]}, "no key"),
        ({"version": 2}, "upgrade speclint"),
    ],
)
def test_a_bad_answer_is_named_by_line_and_the_others_are_kept(project, change, complaint):
    adds, refunds = exported(till(project))
    done = give(project, failing(refunds), "", {**passing(adds), **change}, "junk")
    third, fourth, _ = done.err.splitlines()
    assert ":3: answer rejected" in third
    assert complaint in third
    assert "not a JSON object" in fourth
    assert (done.code, len(stored(project))) == (2, 1)


def test_an_answer_about_code_that_has_changed_is_rejected(project):
    adds, _ = exported(till(project))
    till(project, spec=SPEC.replace("float: 20", "float: 21"))
    assert (give(project, passing(adds)).code, stored(project)) == (2, [])


def test_answers_that_contradict_each_other_are_both_rejected(project):
    _, refunds = exported(till(project))
    assert (give(project, passing(refunds), failing(refunds)).code, stored(project)) == (2, [])


def test_a_later_answer_overrules_an_earlier_but_cannot_tell_does_not(project):
    _, refunds = exported(till(project))
    give(project, failing(refunds))
    assert "1 changed a stored verdict" in give(project, passing(refunds)).err
    give(project, {**passing(refunds), "verdict": "cannot tell"})
    assert [line["verdict"] for line in stored(project)] == ["pass"]


def test_another_commands_questions_are_exported_imported_and_kept(project):
    code = "test('waits', () async {\n  await sleep(500)\n})\n"
    project.write({"app/till_test.dart": code})
    assert exported(project, "--for", "all") == []
    [question] = exported(project, "--judge-whole-files")
    found = {"kind": question["kinds"][0], "reason": "No check.", "evidence": "await sleep(500)"}
    assert give(project, {"key": question["key"], "verdict": "fail", "findings": [found]}).code == 0
    assert (project.run("judge", "prune").out, stored(project)[0]["findings"]) == ("", [found])


def test_prune_drops_only_what_nothing_asks_and_prints_it(project, api, monkeypatch):
    judge(till(project))
    till(project, spec=SPEC.replace("eq(22)", "eq(23)"))
    before = stored(project)
    assert (project.run("judge", "prune", "--dry-run").code, stored(project)) == (0, before)
    (project.root / "lib").mkdir()
    monkeypatch.chdir("lib")
    done = project.run("judge", "prune")
    [gone] = [line for line in before if line not in stored(project)]
    assert done.out == f"{gone['key']} real-total pass: So it reads.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"speclint.toml": CONFIG.replace('select = ["real-total"]', 'ignore = ["real-total"]')},
        {"speclint.toml": f'per-file-ignores = {{ "spec" = ["real-total"] }}{CONFIG}'},
        {"speclint.toml": f'exclude = ["spec"]{CONFIG}'},
        {"speclint.toml": 'plugins = ["rules.py"]', "rules.py": ""},
        {"spec/till_spec.rb": f"# speclint: ignore-file[real-total] later{SPEC}"},
    ],
)
def test_prune_keeps_what_is_only_switched_off(project, api, files):
    judge(till(project))
    done = project.write(files).run("judge", "prune")
    assert (done.code, done.out, len(stored(project))) == (0, "", 2)


@pytest.mark.parametrize("broken", [SPEC.replace("till.add(2)", "till.add(2]"), b"\0\xff" * 9])
def test_prune_drops_nothing_while_a_file_cannot_be_read(project, api, broken):
    judge(till(project))
    done = till(project, spec=broken).run("judge", "prune")
    assert (done.code, len(stored(project))) == (2, 2)
    assert "spec/till_spec.rb" in done.err


def test_calibrate_scores_each_rule_on_its_samples_and_stores_nothing(project, api):
    catalog = Catalog()
    criteria = {slug: catalog.load(slug).criteria for slug in catalog.packs}
    expected = {
        slug: (
            len(criterion.samples),
            [sample.answer for sample in criterion.samples].count("pass"),
        )
        for slug, criterion in criteria.items()
        if criterion and criterion.samples
    }
    report = project.run("judge", "calibrate", "--yes", "--output-format", "json").json
    assert {row["rule"]: (row["examples"], row["agreed"]) for row in report["rules"]} == expected
    assert report["cost"] == pytest.approx(len(api.requests) * 0.003)
    assert list(project.root.iterdir()) == []


def test_calibrate_tries_a_house_rule_on_imported_answers(project, api):
    command = ("judge", "calibrate", "--yes", "--select", "real-total")
    assert "No known answers for real-total" in till(project).run(*command).err
    adds, refunds = exported(project)
    give(project, passing(adds), failing(refunds))
    before, done = stored(project), project.run(*command)
    assert (done.code, stored(project)) == (0, before)
    assert done.out.splitlines()[3].split() == ["real-total", "50%", "1/2", "1", "0"]
    assert "Till refunds a coin: expected fail, got pass" in done.out
    assert done.out.endswith("Cost: $0.0060\n")
    api.judge = Asked.cannot_tell
    assert project.run(*command).out.splitlines()[3].split() == [
        "real-total",
        "0%",
        "0/2",
        "0",
        "2",
    ]
    api.respond = lambda body: error(401)
    assert project.run(*command)[:2] == (2, "")
