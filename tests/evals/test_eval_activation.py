import json

import pytest

from speclint.evals import keywords
from speclint.evals.subject import Listing
from support.fake_anthropic import message
from support.skill_evals import FIRES, FOLDER, QUIET, SKILL, Model, evaluate, verdicts, write_skill

MANUAL = SKILL.replace("---\n#", "disable-model-invocation: true\n---\n#")
RIVAL = "---\nname: almanac\ndescription: Prints tide times, if you please.\n---\n"


@pytest.mark.parametrize(
    ("description", "request_", "fires"),
    [
        ("Prints tide times", "TIDE times?", True),
        ("Prints tide times", "the tide for us", False),  # one long word; short ones do not count
        ("Prints tide times", "tides timing", False),  # no stemming
        ("Prints tide times", "run tidetable now", True),
        ("Prints tide times", " ", False),
        ("Печатает время прилива", "время прилива?", True),
        ("查询港口潮汐时间", "今天的潮汐时间", True),
        ("查询港口潮汐时间", "订一张火车票", False),
    ],
)
def test_the_proxy_needs_two_long_words_or_the_bare_name(description, request_, fires):
    assert keywords.guess(Listing("", "tide-table", description, ()), (), request_)[0] is fires


def test_the_description_is_read_as_yaml(project):
    write_skill(project, [FIRES], text=SKILL.replace("description: ", "description: >\n  "))
    assert verdicts(evaluate(project)[2]) == {"fires": "pass"}


@pytest.mark.parametrize("mode", ["fast", "full"])
@pytest.mark.parametrize(
    "text", [MANUAL, SKILL.removeprefix("---\n"), SKILL.replace("description:", "summary:")]
)
def test_a_skill_that_no_host_would_pick_does_not_activate(project, api, mode, text):
    Model(api)
    code, _, results = evaluate(write_skill(project, [FIRES], text=text), mode=mode)
    assert (code, results["fires"]["verdict"], api.requests) == (1, "fail", [])


def test_a_manual_skill_stays_quiet_until_it_is_called_by_name(project):
    called = {**FIRES, "id": "called", "user_input": "/tide-table Oban"}
    write_skill(project, [QUIET, called], text=MANUAL)
    assert verdicts(evaluate(project)[2]) == {"quiet": "pass", "called": "pass"}


def test_only_the_opt_out_of_a_named_host_counts(project):
    write_skill(project, [FIRES], text=MANUAL).write(
        {"speclint.toml": '[skills]\nhosts = ["codex"]'}
    )
    assert evaluate(project)[0] == 0
    project.write({f"{FOLDER}/agents/openai.yaml": "policy: {allow_implicit_invocation: false}"})
    assert evaluate(project)[0] == 1


def test_a_skill_that_its_host_drops_fails_even_where_it_should_stay_quiet(project):
    write_skill(project, [FIRES, QUIET], text=SKILL.encode("utf-8-sig"))
    assert evaluate(project)[0] == 0
    project.write({"speclint.toml": '[skills]\nhosts = ["codex"]'})
    assert verdicts(evaluate(project)[2]) == {"fires": "not-loaded", "quiet": "not-loaded"}


def test_a_sibling_that_matches_better_takes_the_request_unless_it_is_manual(project):
    write_skill(project, [FIRES]).write({"skills/almanac/SKILL.md": RIVAL})
    assert "`almanac` matches better" in evaluate(project)[2]["fires"]["evidence"]
    manual = RIVAL.replace("\n---", "\ndisable-model-invocation: true\n---")
    assert evaluate(project.write({"skills/almanac/SKILL.md": manual}))[0] == 0


def test_the_model_picks_among_the_siblings(project, api):
    write_skill(project, [FIRES]).write({"skills/almanac/SKILL.md": RIVAL + "Its body."})
    api.respond = lambda body: message({"skill": "almanac", "confidence": "high", "reason": "So."})
    fires = evaluate(project, mode="full")[2]["fires"]
    assert (fires["verdict"], "`almanac` was picked" in fires["evidence"]) == ("fail", True)
    sent = json.dumps(api.requests)
    assert ("if you please" in sent, "Its body" in sent) == (True, False)
