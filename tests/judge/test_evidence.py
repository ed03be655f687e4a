"""Quotes, and questions that commands build for themselves."""

import pytest

from speclint.commands.judge.judging import answer
from speclint.judge.evidence import places
from speclint.judge.options import JudgeOptions
from speclint.model.results import Excerpt, Question
from speclint.model.settings import JudgeSettings
from support.fake_anthropic import prompt_of

ON = JudgeOptions(enabled=True, yes=True)


def locate(question, quote):
    return next(places(question, quote), None)


def about(text, key="k", **fields):
    excerpts = (Excerpt(f"{key}.js", 10, text, "file"),)
    return Question(key, "rule", "Criteria.", "Is it so?", key, excerpts)._replace(**fields)


@pytest.mark.parametrize(
    ("quote", "place"),
    [
        ("expect(é).toBe( 10 )", (11, 3, 12, 8)),
        ("`run()`", (10, 1, 10, 6)),
        ("toBe(1", None),
        ("xpect(é)", None),
        ("run() ... toBe(", None),
        ("run[SECRET-1]", None),
        ("()", None),
    ],
)
def test_a_quote_must_be_there_whatever_its_white_space(quote, place):
    found = locate(about("run()\n  expect(é).toBe(\n    10)"), quote)
    assert (found and found[1:]) == place


def test_what_is_given_as_the_expectation_is_no_evidence():
    case = Excerpt("spec.md", 1, "It asks first.", "given test case")
    assert locate(about("Write the file.", evidence=(case,)), "It asks first.") is None


def test_an_answer_may_list_several_findings(api, tmp_path):
    question = about("go()\nsleep(5)\nif (x) check()", kinds=("sleepy", "branching"))
    listed = [
        {"kind": "sleepy", "evidence": "sleep(5)", "reason": "It waits."},
        {"kind": "branching", "evidence": "if (x)", "reason": "It branches."},
    ]
    for bad in ({"kind": "other"}, {"evidence": "wait(5)"}):
        api.judge = lambda asked, bad=bad: asked.say("fail", findings=[listed[0] | bad])
        assert answer([question], tmp_path, ON, JudgeSettings()).failures["k"].kind == "malformed"
    api.judge = lambda asked: asked.say("fail", findings=listed)
    answer([question], tmp_path, ON, JudgeSettings())
    found = answer([question], tmp_path, JudgeOptions(), JudgeSettings()).answers["k"].findings
    assert [(answer.kind, locate(question, answer.quote).line) for answer in found] == [
        ("sleepy", 11),
        ("branching", 12),
    ]


def test_packed_questions_share_a_request_but_not_their_evidence(api, tmp_path):
    api.judge = lambda asked: asked.fail("first()")
    heard = []
    judged = answer(
        [about("first()", "a"), about("second()", "b")],
        tmp_path,
        ON,
        JudgeSettings(),
        on_result=lambda question, result: heard.append(question.key),
        pack=lambda questions: [questions],
    )
    assert (len(api.requests), heard, list(judged.answers), judged.failed) == (
        1,
        ["a", "b"],
        ["a"],
        True,
    )
    assert "first()" in judged.failures["b"].raw


def test_excerpts_that_several_requests_share_are_cached(api, tmp_path):
    skill = about("Ask before writing.", choices=("pass", "partial", "fail"))
    api.judge = lambda asked: asked.say("partial", "Ask before")
    cases = [skill._replace(key=name, about=name) for name in ("one", "two")]
    judged = answer(cases, tmp_path, ON, JudgeSettings())
    first, second = (body["messages"][0]["content"][0] for body in api.requests)
    assert (first, "cache_control" in first) == (second, True)
    assert 'choices="pass, partial, fail, cannot tell"' in prompt_of(api.requests[0])
    assert {answer.verdict for answer in judged.answers.values()} == {"partial"}
