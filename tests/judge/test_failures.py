"""Bad replies, bad set-ups and interruptions."""

import os
import signal
import threading

import pytest

from speclint.commands.judge import asking
from speclint.judge import client, threads
from support.fake_anthropic import KEY, Response, asked_in, error, message
from support.judged import SPEC, WEAK_LINE, judge, many, reasons, stored, till


def answer(**fields):
    return message({"answers": [{"id": "q1", "verdict": "pass", "reason": "Fine.", **fields}]})


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (message(content=[], stop_reason="refusal"), "refused"),
        (answer()._replace(body={**answer().body, "stop_reason": "max_tokens"}), "cut off"),
        (message("", stop_reason="pause_turn"), "pause_turn"),
        (message("It looks fine to me."), "malformed"),
        (message({"answers": 3}), "malformed"),
        (message("[" * 100_000), "malformed"),
        (Response(200, {"unrelated": True}, {}), "malformed"),
        (Response(200, [1, 2], {}), "malformed"),
        (Response(200, b"<html>", {}), "not a message"),
        (message({"answers": []}), "missing"),
        (answer(id="q9"), "missing"),
        (answer(verdict="maybe"), "must be one of"),
        (answer(verdict=["pass"]), "must be a string"),
        (answer(reason=" "), "no reason"),
        (answer(verdict="fail"), "no evidence"),
        (answer(verdict="fail", evidence="expect(drawer).to be_open"), "not in the excerpts"),
        (answer(verdict="fail", evidence="."), "not in the excerpts"),
        (answer(evidence="expect(drawer).to be_open"), "not in the excerpts"),
        (error(413), "too large"),
        (error(400, "messages: bad"), "rejected the request (400: messages: bad)"),
    ],
)
def test_a_bad_reply_leaves_its_question_undecided_and_unstored(project, api, reply, reason):
    api.script = [reply]
    done = judge(till(project))
    [left] = reasons(done)
    assert reason in left
    assert (done.code, len(stored(project))) == (2, 1)
    assert f"error: 1 question left undecided: {left}" in done.err


@pytest.mark.parametrize(
    ("status", "words"), [(401, "ANTHROPIC_API_KEY"), (403, "denied"), (404, "claude-sonnet-5-5")]
)
def test_a_bad_key_or_model_stops_at_the_first_reply(project, api, status, words):
    api.respond = lambda body: error(status, f"no good:\n{KEY}\x1b[2J")
    done = judge(many(project, 12))
    [line] = [line for line in done.err.splitlines() if line.startswith("error")]
    assert words in line
    assert KEY not in done.err + done.out
    assert "\x1b" not in done.err
    assert (done.code, len(api.requests), len(reasons(done))) == (2, 1, 12)


def test_without_a_key_the_static_findings_are_still_reported(project, api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    till(project, spec=SPEC.replace(WEAK_LINE, "expect(1).to eq(1)"))
    done = judge(project, "--extend-select", "tautology-theatre")
    assert (done.code, api.calls) == (2, [])
    assert "set ANTHROPIC_API_KEY" in done.err
    assert [finding["rule"] for finding in done.json["findings"]] == ["tautology-theatre"]


def test_an_endpoint_that_is_down_is_named(project, api, monkeypatch):
    monkeypatch.setitem(client._ATTEMPTS, "unreachable", 1)
    api.close()
    done = judge(till(project))
    assert done.code == 2
    assert "2 questions left undecided: cannot reach 127.0.0.1" in done.err


def test_rate_limits_and_overload_are_retried(project, api):
    api.script = [error(429), error(529), error(500)]
    done = judge(till(project))
    assert (done.code, reasons(done), len(api.requests)) == (0, [], 5)


def test_a_rate_limit_is_waited_out_while_others_get_through(project, api):
    def throttled(body):
        starved = api.asked[1].about == asked_in(body)[0].about
        turn.wait(0 if starved else 5)
        if starved and len(stored(project)) < 10:
            turn.set()
            return error(429, retry_after=0.05)
        turn.clear()
        return api.answer(body)

    turn = threading.Event()
    api.script, api.respond = [api.answer], throttled
    assert judge(many(project, 11), "--concurrency", "2").code == 0
    assert len(api.requests) > 11 + 7


def test_lasting_overload_ends_the_run(project, api):
    api.respond = lambda body: error(529)
    done = judge(many(project, 12))
    assert (done.code, len(api.requests)) == (2, 7)
    assert "overloaded" in done.err


def test_a_retry_never_waits_past_the_deadline(project, api):
    api.script = [api.answer, error(429, retry_after=9999)]
    done = judge(till(project), "--deadline", "60")
    assert (done.code, len(api.requests), len(stored(project))) == (2, 2, 1)
    assert "deadline" in reasons(done)[0]


@pytest.mark.parametrize(("flag", "seconds"), [("--deadline", 0.5), ("--request-timeout", 0.05)])
def test_a_silent_server_is_given_up_on(project, api, flag, seconds):
    never = threading.Event()
    api.respond = lambda body: api.answer(body, wait=never)
    done = judge(many(project, 1), flag, seconds)
    never.set()
    assert (done.code, stored(project)) == (2, [])
    assert flag in reasons(done)[0]


def test_a_spend_limit_is_not_retried(project, api):
    limit = error(429, "You have reached your API usage limits")
    limit.body["error"]["details"] = {"error_code": "enforced_spend_limit_reached"}
    api.respond = lambda body: limit
    done = judge(many(project, 12))
    assert (done.code, len(api.requests)) == (2, 1)
    assert "reached its spend limit" in done.err


def test_a_request_sets_the_effort_and_leaves_room_to_think(project, api):
    judge(till(project))
    judge(project, "--no-verdicts", "--model", "claude-haiku-4-5")
    efforts = [body["output_config"].get("effort") for body in api.requests]
    assert efforts == ["medium", "medium", None, None]
    assert min(body["max_tokens"] for body in api.requests) > 8000


def test_a_model_without_structured_output_gets_the_schema_in_words(project, api):
    def respond(body):
        if "format" in body.get("output_config", {}):
            return error(400, "output_config.format: Extra inputs are not permitted")
        assert '"additionalProperties": false' in body["system"][0]["text"]
        return message(f"Here it is:\n```json\n{api.answer(body).body['content'][0]['text']}\n```")

    api.respond = respond
    done = judge(till(project))
    assert (done.code, len(stored(project)), len(api.requests)) == (0, 2, 3)


@pytest.fixture
def ctrl_c(monkeypatch):
    """A function that presses Ctrl-C, and an event that is set once the run has taken note."""
    noted, stop = threading.Event(), client.Client.stop
    monkeypatch.setattr(client.Client, "stop", lambda *given: (stop(*given), noted.set())[0])
    monkeypatch.setattr(threads, "GRACE_SECONDS", 60)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: os.kill(os.getpid(), signal.SIGINT), noted
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_keeps_what_was_paid_for_even_in_flight(project, api, ctrl_c):
    press, noted = ctrl_c

    def interrupt(body):
        press()
        return api.answer(body, wait=noted)

    api.script = [api.answer, api.answer, interrupt]
    done = judge(many(project, 8), "--concurrency", "1")
    assert (done.code, len(api.requests), len(stored(project))) == (130, 3, 3)
    assert "in 3 requests" in done.err


def test_ctrl_c_while_a_reply_is_being_read_keeps_it(project, api, ctrl_c, monkeypatch):
    press, _ = ctrl_c
    read = asking.answers_in
    monkeypatch.setattr(asking, "answers_in", lambda *given: press() or read(*given))
    done = judge(many(project, 1))
    assert (done.code, len(stored(project))) == (130, 1)
