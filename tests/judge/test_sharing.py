"""One question for shared code, packs, production code, and exports of a branch."""

import json
import subprocess

import pytest

from support.fake_anthropic import prompt_of
from support.judged import CONFIG, SPEC, VERDICTS, check, exported, judge, stored, till

RULES = '''
from speclint import Criteria, Fail, Kind, Rule, Unsure


class LeavesDrawer(Rule):
    """Asks about each call of `open_drawer`."""

    slug = "leaves-drawer"
    criteria = Criteria(1, "Fail if the drawer is left open.")

    def check_test(self, test):
        for call in test.calls:
            if call.name == "open_drawer":
                yield Unsure("Is it left open?", Fail(call.span, "It is left open", "Shut it"))


class ReadsTitle(Rule):
    """Asks about every test."""

    slug = "reads-title"
    criteria = Criteria(1, "Fail if the title lies.")
    kinds = (Kind("title", "The title lies.", "reading"),)

    def check_test(self, test):
        yield Unsure("Does it lie?", Fail(test.header, "It lies", "Mend it", kind="title"))
'''
DRAWER = ("--allow-plugins", "--select", "leaves-drawer")
TITLES = ("--allow-plugins", "--select", "reads-title")
FIXTURE = """
import pytest
from shop import Till

@pytest.fixture(autouse=True)
def drawer():
    Till.open_drawer()
"""
HELPER = "from shop import Till\ndef ring(n):\n    Till.open_drawer(n)\n"
# As 0.1.0 stored them for the two tests of `hooked`.
OLDER_KEYS = ["f8049df9c0ca20030ec3e6b09d9a9113", "efeb13eb034e0816bc1c4819b92aaee2"]


def python_tests(*numbers, call="Till().add"):
    return "".join(f"def test_adds_{n}():\n    assert {call}({n}) == {n}\n" for n in numbers)


@pytest.fixture
def shop(project):
    return project.write({"speclint.toml": 'plugins = ["rules.py"]', "rules.py": RULES})


@pytest.fixture
def hooked(shop):
    spec = SPEC.replace("\n\n", "\n  before { Till.open_drawer }\n\n", 1)
    return shop.write({"spec/till_spec.rb": spec})


def give(project, answers, *flags):
    lines = "\n".join(map(json.dumps, answers))
    return project.run("judge", "import", *flags, stdin=lines)


def test_a_fixture_of_many_files_is_paid_for_once_and_a_new_test_keeps_the_answer(shop, api):
    files = {"test_a.py": python_tests(1, 2), "test_b.py": python_tests(3)}
    shop.write({"conftest.py": FIXTURE, **files})
    assert len(exported(shop, *DRAWER)) == 1
    api.judge = lambda asked: asked.fail("Till.open_drawer()")
    [finding] = judge(shop, *DRAWER).json["findings"]
    assert (len(api.asked), len(stored(shop)), len(finding["affects"])) == (1, 1, 3)
    shop.write({"test_a.py": python_tests(7, 8, 9)})
    assert check(shop, *DRAWER).json["undecided"] == []
    shop.write({"conftest.py": FIXTURE + "    Till.shut()\n"})
    assert len(check(shop, *DRAWER).json["undecided"]) == 1


def test_a_helper_is_asked_about_once_with_several_of_its_callers(shop):
    shop.write({"test_a.py": HELPER + python_tests(*range(9), call="ring")})
    [question] = exported(shop, *DRAWER)
    assert json.dumps(question["excerpts"]).count("def test_adds") == 4


def test_an_answer_may_quote_the_example_of_any_file(shop):
    files = {"test_a.py": python_tests(1), "test_b.py": python_tests(2)}
    [question] = exported(shop.write({"conftest.py": FIXTURE, **files}), "test_b.py", *DRAWER)
    answer = {"key": question["key"], "verdict": "fail", "reason": "So.", "evidence": "add(2)"}
    assert give(shop, [answer], *DRAWER).code == 0


@pytest.mark.parametrize("verdicts", [["fail", "pass"], ["pass"]])
def test_answers_under_the_keys_of_single_tests_settle_it_and_are_kept(hooked, api, verdicts):
    quoted = {"reason": "So.", "evidence": "Till.open_drawer"}
    answers = [
        {"key": k, "verdict": v, **quoted} for k, v in zip(OLDER_KEYS, verdicts, strict=False)
    ]
    assert give(hooked, answers, *DRAWER).code == 0
    report = judge(hooked, *DRAWER).json
    assert (api.requests, report["undecided"], exported(hooked, *DRAWER)) == ([], [], [])
    assert [len(finding["affects"]) for finding in report["findings"]] == [1] * verdicts.count(
        "fail"
    )
    assert hooked.run("judge", "prune", "--allow-plugins").out == ""


def test_an_answer_to_the_shared_question_overrules_older_ones(hooked):
    older = {"key": OLDER_KEYS[0], "verdict": "fail", "reason": "So.", "evidence": "open_drawer"}
    [question] = exported(hooked, *DRAWER)
    give(hooked, [older, {"key": question["key"], "verdict": "pass", "reason": "Shut."}], *DRAWER)
    assert (len(stored(hooked)), hooked.findings(*DRAWER)) == (2, [])


def test_questions_about_every_test_are_packed_by_file(hooked, api):
    hooked.write({"test_a.py": python_tests(1, 2, 3)})
    assert judge(hooked, *TITLES).json["undecided"] == []
    ruby, python = sorted(map(prompt_of, api.requests), key=lambda text: "def test" in text)
    assert (ruby.count("<question "), python.count("<question ")) == (2, 3)
    assert (ruby.count("let(:till)"), ruby.count('with="e1"')) == (1, 2)


def test_a_packed_export_holds_each_text_once_and_the_same_questions(hooked):
    plain, packed = exported(hooked, *TITLES), exported(hooked, *TITLES, "--packed")
    assert json.dumps(packed).count("let(:till)") == 1
    texts = {line.pop("id"): line for line in packed if "id" in line}
    unpacked = [
        line
        | {"criteria": texts[line["criteria"]]["text"], "version": 1}
        | {"excerpts": [texts[name] for name in line["excerpts"]]}
        for line in packed
        if "key" in line
    ]
    assert unpacked == [{k: v for k, v in q.items() if k != "instructions"} for q in plain]
    assert {question["kind"] for question in plain} == {"title"}


def test_a_packed_export_can_be_filled_in_and_imported(hooked):
    lines = exported(hooked, *TITLES, "--packed")
    lines[-1]["answer"] |= {"verdict": "pass", "reason": "It is true."}
    done = give(hooked, lines, *TITLES)
    assert (done.code, done.err) == (0, f"Imported 1 answer into {VERDICTS}; 1 left blank.\n")


@pytest.mark.parametrize(
    ("path", "code", "test"),
    [
        (
            "lib/till.rb",
            "class Till\n  def add(n)\n    @sum += n # aside\n  end\n\n  def burn = 0\nend\n",
            {"spec/till_spec.rb": "describe(Till) { it('a') { expect(Till.new.add(1)).to be } }"},
        ),
        (
            "shop.py",
            "class Till:\n    def add(self, n):\n        self.sum += n  # aside\n"
            "    def burn(self): pass\n",
            {"test_till.py": "from shop import Till\n" + python_tests(1)},
        ),
    ],
)
def test_the_method_under_test_is_sent_with_consent_and_is_in_no_key(
    project, api, path, code, test
):
    [before] = exported(project.write({"speclint.toml": CONFIG, **test}))
    assert "production" not in check(project, "--judge").err
    [after] = exported(project.write({path: code}))
    assert (after["key"], after["excerpts"][-1]["role"]) == (before["key"], "production code")
    api.judge = lambda asked: asked.fail("sum += n")
    assert "(1 with production code)" in judge(project).err
    assert [word for word in ("+= n", "aside", "burn") if word in api.asked[0].code] == ["+= n"]
    assert [found[1] for found in project.findings()] == [*test]


def test_comments_of_a_language_that_is_not_read_are_not_sent(project):
    code = 'package till\n\nfunc TestAdd(t *testing.T) {\n\t/* aside */ Add("a//b") // aside\n}\n'
    [question] = exported(project.write({"till_test.go": code}), "--judge-whole-files")
    text = question["excerpts"][0]["text"]
    assert ("aside" in text, 'Add("a//b")' in text) == (False, True)


def test_since_exports_and_imports_only_what_the_branch_changed(project):
    author = ("-c", "user.name=t", "-c", "user.email=t@example.invalid")
    till(project)
    for command in (("init", "-q"), ("add", "."), (*author, "commit", "-qm", "Start")):
        subprocess.run(["git", *command], check=True)
    till(project, spec=SPEC.replace("eq(22)", "eq(23)"))
    assert [line["about"] for line in exported(project, "--since", "HEAD")] == ["Till adds a coin"]
    answers = [{"key": q["key"], "verdict": "pass", "reason": "So."} for q in exported(project)]
    assert give(project, answers, "--since", "HEAD").code == 2
    assert [line["key"] for line in stored(project)] == [answers[0]["key"]]
