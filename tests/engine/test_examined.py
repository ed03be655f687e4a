"""What was not read is never called clean, and costs no stored entry."""

import json
import os
import random
import subprocess
import sys

import pytest

from speclint.engine import baseline
from support.specs import DOUBTFUL, HOLLOW, SOUND, UNFINISHED, helper, skill, spec

VERDICTS = "speclint-verdicts.jsonl"
KEPT = "# speclint: ignore[rotten-green] the gauge is not built yet"
CONFTEST = """
    import pytest

    @pytest.fixture
    def pot(stove):
        stove.heat == 3
        return stove.pot()

    @pytest.fixture
    def lid(stove):
        return stove.lid()
"""
PYTHON = f"""
    def test_level(pot):
        assert pot.level() == 3

    def test_depth(pot):  {KEPT}
        assert pot.depth() == 4

    def test_closes(lid):
        lid.close()
"""
# Each folder has a baselined finding, a suppression in use and a question, which rest on helpers.
FILES = {
    "spec/a/a_spec.rb": spec("inspect_kettle", "inspect_kettle; Kettle.empty", DOUBTFUL).replace(
        '2" do', f'2" do {KEPT}'
    ),
    "spec/b/b_spec.rb": spec(HOLLOW, f"{DOUBTFUL}(2)"),
    "spec/support/a.rb": helper(UNFINISHED),
    "tests/conftest.py": CONFTEST,
    "tests/a/test_a.py": PYTHON,
    "tests/e2e/test_b.py": "def test_same():\n    assert 1 == 1\ndef test_on(fan):\n    fan.on()",
    "pytest.ini": "[pytest]\naddopts = --ignore=tests/e2e\n",
}
BREAKAGES = [
    lambda text: b"def ((\n",
    lambda text: b"\0\1" * 20,
    lambda text: text.replace(b"\n", b"\n<<<<<<< ours ((\n", 1),
    lambda text: text + b"\nfoo(((\n",
]


def answer(project, *paths):
    questions = map(json.loads, project.run("judge", "export", *paths).out.splitlines())
    answers = [{"key": q["key"], "verdict": "pass", "reason": "It raises."} for q in questions]
    project.run("judge", "import", "-", *paths, stdin="\n".join(map(json.dumps, answers)))


def stored(project):
    """Every baseline entry, answer and suppression."""
    entries = {entry.fingerprint for entry in baseline.load(baseline.NAME)}
    answers = set(project.read(VERDICTS).splitlines())
    return entries | answers | {path for path in FILES if KEPT in project.read(path)}


@pytest.fixture
def adopted(project):
    project.write(FILES)
    answer(project, ".", "tests/e2e")
    project.run("check", "--write-baseline", ".", "tests/e2e")
    assert len(stored(project)) == 4 + 4 + 2
    return project.commit()


@pytest.mark.parametrize("path", ["spec/support/a.rb", "tests/conftest.py", "pytest.ini"])
def test_a_broken_helper_is_named_and_costs_nothing_that_is_stored(adopted, path):
    before = stored(adopted)
    adopted.write({path: "def ((\n"})
    report = adopted.run("check", "--output-format", "json")
    assert (report.code, [problem["path"] for problem in report.json["problems"]]) == (2, [path])
    assert report.json["summary"]["baseline_fixed"] == 0
    for command in ("check --fix", "check --write-baseline", "judge prune", "list"):
        assert adopted.run(*command.split()).code in ((0, 2) if "prune" in command else (2,))
    assert stored(adopted) >= before


def test_an_excluded_helper_is_not_reported_and_still_costs_nothing(adopted):
    before = stored(adopted)
    adopted.write({"tests/conftest.py": "def (("})
    assert adopted.run("check", "--write-baseline", "--exclude", "conftest.py").code == 0
    assert stored(adopted) >= before


def test_what_is_really_fixed_is_still_dropped(adopted):
    before = stored(adopted)
    adopted.write({"spec/support/a.rb": helper(SOUND), "spec/b/b_spec.rb": spec(SOUND)})
    for command in (
        "check --write-baseline --ignore unused-suppression",
        "check --fix",
        "judge prune",
    ):
        adopted.run(*command.split())
    assert len(before - stored(adopted)) == 4  # two findings, an answer and a suppression


@pytest.mark.parametrize("seed", range(4))
def test_no_run_loses_what_a_full_run_on_sound_files_keeps(adopted, seed):
    chance, before = random.Random(seed), stored(adopted)
    paths = [(), (), ("spec",), ("spec/a",), ("tests",), ("tests/a/test_a.py",), ("spec/support",)]
    rules = [(), (), ("--select", "skill"), ("--ignore", "rotten-green"), ("--no-verdicts",)]
    for _ in range(4):
        folders = chance.choice([(), (), ("spec/a",), ("tests/a", "spec/b", "spec/support")])
        adopted.git("sparse-checkout", *(("set", *folders) if folders else ("disable",)))
        present = [adopted.root / path for path in FILES if (adopted.root / path).exists()]
        sound = {file: file.read_bytes() for file in chance.sample(present, chance.randint(0, 2))}
        for file, text in sound.items():
            file.write_bytes(chance.choice(BREAKAGES)(text))
        if chance.random() < 0.3:
            rows = adopted.read(baseline.NAME).splitlines()
            rows[3:5] = ["<<<<<<< ours", rows[3], "=======", rows[4], ">>>>>>> theirs"]
            adopted.write({baseline.NAME: "\n".join(rows).encode()})
            adopted.run("check", "--write-baseline", *chance.choice(rules))
        adopted.run("check", "--write-baseline", *chance.choice(paths), *chance.choice(rules))
        adopted.run("check", "--fix", "--no-baseline", *chance.choice(paths), *chance.choice(rules))
        adopted.run("judge", "prune")
        for file, text in sound.items():
            assert KEPT.encode() not in text or file.read_bytes() in [b(text) for b in BREAKAGES]
            file.write_bytes(text)
        adopted.git("sparse-checkout", "disable")
        assert before - stored(adopted) == set()


def test_a_conflict_keeps_both_sides_however_the_file_is_laid_out(project):
    rows = [{"path": "a_spec.rb", "rule": "gone", "fingerprint": name} for name in "ab"]
    text = json.dumps({"version": 1, "findings": rows[:1]}, indent=2)
    conflict = '<<<<<<< ours\n"fingerprint": "a"\n=======\n"fingerprint": "b"\n>>>>>>> theirs'
    project.write({baseline.NAME: text.replace('      "fingerprint": "a"', conflict)})
    project.write({"a_spec.rb": spec(SOUND)}).run("check", "--write-baseline")
    assert json.loads(project.read(baseline.NAME))["findings"] == rows


def test_two_writers_lose_nothing(project):
    project.write({f"{name}/a_spec.rb": spec(HOLLOW) for name in "abcd"})
    command = [sys.executable, "-m", "speclint", "check", "--quiet", "--write-baseline"]
    writers = [subprocess.Popen([*command, name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert len(baseline.load(baseline.NAME)) == 4


@pytest.mark.parametrize(
    ("path", "text", "test"),
    [
        ("a_spec.rb", spec(f"Kettle.fill\n    {DOUBTFUL} {KEPT}"), "Kettle case 1"),
        ("test_a.py", f"def test_on(stove):\n    stove.fill()\n    stove.on()  {KEPT}", "test_on"),
    ],
)
def test_a_finding_that_has_become_a_question_keeps_its_entry_and_comment(
    project, path, text, test
):
    entries = [baseline.BaselineEntry(path, "rotten-green", test, "of evidence that has moved")]
    baseline.save(str(project.root / baseline.NAME), entries)
    assert project.write({path: text}).findings() == []
    project.run("check", "--write-baseline")
    assert baseline.load(baseline.NAME) == entries


def test_a_kind_that_is_not_selected_keeps_its_entry_and_comment(project):
    project.write(
        {"a_spec.rb": spec(HOLLOW, "expect(2).to eq(2) # speclint: ignore[tautology-theatre]")}
    )
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    project.run("check", "--write-baseline")
    ignore = ("--ignore", f"tautology-theatre:{finding['kind']}")
    assert project.findings(*ignore) == []
    project.run("check", "--write-baseline", *ignore)
    assert len(baseline.load(baseline.NAME)) == 1


def test_a_skill_whose_front_matter_breaks_keeps_its_entries_and_comments(project):
    text = skill(
        "Brew Tea", "<!-- speclint: ignore-file[skill-unknown-key] a host of ours -->\nBoil."
    )
    text = text.replace("description:", "colour: green\ndescription:")
    project.write({"brew/SKILL.md": text}).run("check", "--write-baseline")
    before = set(baseline.load(baseline.NAME))
    project.write({"brew/SKILL.md": text.replace("\n---\n", "\n")})
    assert [rule for rule, _, _ in project.findings()] == ["skill-frontmatter"]
    project.run("check", "--write-baseline")
    assert set(baseline.load(baseline.NAME)) > before > set()


def test_a_folder_that_cannot_be_listed_keeps_its_entries(project, monkeypatch):
    project.write({"spec/a_spec.rb": spec(HOLLOW)}).run("check", "--write-baseline")
    os.remove("spec/a_spec.rb")  # as it seems, to a user who may not enter the folder
    scandir = os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: scandir(path.replace("/spec", "/denied")))
    assert project.run("check", "--write-baseline", "--no-cache").code == 2
    assert len(baseline.load(baseline.NAME)) == 1


BASE_CLASSES = {
    "python": {
        "kit/cases.py": "class Base:\n    def test_on(self):\n        self.stove.heat == 3\n",
        "tests/test_a.py": "from kit.cases import Base\nclass TestStove(Base):\n    pass\n",
    },
    "ruby": {
        "lib/cases.rb": "class Base < Minitest::Test\n  def test_on\n    assert 1\n  end\nend\n",
        "test/a_test.rb": 'require "cases"\nclass StoveTest < Base\nend\n',
    },
}


@pytest.mark.parametrize("files", BASE_CLASSES.values(), ids=BASE_CLASSES)
def test_a_sparse_checkout_says_what_it_left_out(project, files):
    base, test = files
    project.write(files).run("check", "--write-baseline")
    before = baseline.load(baseline.NAME)
    project.commit().git("sparse-checkout", "set", os.path.dirname(test))
    assert f"were not read, such as {base}" in project.run("check", "--write-baseline").err
    assert baseline.load(baseline.NAME) == before != []
    project.git("sparse-checkout", "set", os.path.dirname(base))
    assert "Passed over 1 test file outside the sparse checkout" in project.run("check").out


def test_a_page_that_cannot_be_read_is_named_and_keeps_its_entries(project):
    page = "brew/notes/pots.md"
    project.write({"brew/SKILL.md": skill("brew", "Read [this](notes/pots.md).")})
    project.write({page: "See [cups](cups.md)."}).run("check", "--write-baseline")
    project.write({page: b"Caf\xe9: see [cups](cups.md)."})
    report = project.run("check", "--write-baseline", "--output-format", "json")
    assert (report.code, [problem["path"] for problem in report.json["problems"]]) == (2, [page])
    assert [entry.path for entry in baseline.load(baseline.NAME)] == [page]


def test_an_eval_file_that_breaks_keeps_its_entries(project):
    case = {"id": 1, "prompt": "Brew", "files": ["evals/gone.txt"], "expectations": ["It brews"]}
    text = json.dumps({"skill_name": "brew", "evals": [case]})
    project.write({"brew/SKILL.md": skill("brew"), "brew/evals/evals.json": text})
    project.run("check", "--write-baseline")
    before = set(baseline.load(baseline.NAME))
    assert project.write({"brew/evals/evals.json": text[:-1]}).run("check").code == 1
    project.run("check", "--write-baseline")
    assert set(baseline.load(baseline.NAME)) > before > set()


def test_routes_that_do_not_parse_are_named_for_each_spec_that_needs_them(project):
    text = spec("get pots_path\n    expect(response.status).to eq(200)")
    project.write({f"spec/requests/{name}_spec.rb": text for name in "ab"})
    project.write({"config/routes.rb": "Rails.application.routes.draw do\n  resources ((\nend\n"})
    report = project.run("check", "--select", "request", "--output-format", "json").json
    [problem] = report["problems"]
    assert problem["path"] == "config/routes.rb"
    assert "2 files that load it" in problem["message"]


def test_an_export_names_what_it_did_not_read(project):
    project.write({"test_a.py": "def test_on(fan:\n", "a_test.go": "", "inner/.git/HEAD": ""})
    said = project.run("judge", "export").err
    assert all(words in said for words in ("test_a.py: not read", "inner: not read", "in Go"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_verdict_file_in_another_encoding_loses_nothing(project, encoding):
    answer(project.write({"a_spec.rb": spec(DOUBTFUL)}))
    first = project.read(VERDICTS)
    project.write({VERDICTS: first.replace("\n", "\r\n").encode(encoding)})
    answer(project.write({"b_spec.rb": spec(f"{DOUBTFUL}(2)")}))
    assert first in project.read(VERDICTS)
    assert len(project.read(VERDICTS).splitlines()) == 2
