"""Consent, the cap, concurrency and providers."""

import io
import sys
import threading

import pytest

from speclint.commands.judge import prompts
from speclint.judge.prices import Usage, price_of
from support.judged import VERDICTS, check, judge, many, reasons, stored, till


@pytest.fixture
def typing(monkeypatch):
    """Gives the run a terminal, on which the user types these lines."""

    class Terminal(io.StringIO):
        def isatty(self):
            return True

    class System:
        stdin = None
        stderr = property(lambda self: sys.stderr)

    monkeypatch.setattr(prompts, "sys", System())
    return lambda text: setattr(System, "stdin", Terminal(text))


@pytest.mark.parametrize("typed", ["n\n", "\n", ""])
def test_declining_sends_and_writes_nothing(project, api, typing, typed):
    typing(typed)
    done = check(till(project), "--judge")
    assert done.err.endswith("Cancelled. Nothing sent.\n")
    assert (done.code, done.out, api.calls) == (0, check(project).out, [])
    assert sorted(path.name for path in project.root.iterdir()) == ["spec", "speclint.toml"]


def test_consent_shows_the_estimate_and_the_end_shows_the_bill(project, api, typing):
    typing("y\n")
    api.respond = lambda body: api.answer(body, cache_read_input_tokens=10_000)
    lines = check(till(project), "--judge").err.splitlines()
    assert "2 questions about 2 tests" in lines[0]
    assert lines[0].count("≈") == 2
    assert lines[-1] == (
        "Used 22,000 input tokens (20,000 from cache) and 200 output tokens in 2 requests: $0.0080."
    )


def test_without_a_terminal_it_needs_yes(project, api):
    done = check(till(project), "--judge")
    assert (done.code, api.calls, len(reasons(done))) == (2, [], 2)
    assert "--yes" in done.err


def test_the_cap_holds_even_if_every_reply_is_as_long_as_it_may_be(project, api):
    api.respond = lambda body: api.answer(body, output_tokens=body["max_tokens"])
    done = judge(many(project, 30), "--max-cost", "1")
    price = price_of("claude-sonnet-5-5", None)
    spent = sum(price.of(Usage(1000, body["max_tokens"])) for body in api.requests)
    assert 0.8 < spent <= 1
    assert (done.code, len(stored(project))) == (2, len(api.requests))
    assert "--max-cost" in reasons(done)[0]


def test_replies_that_cost_more_than_was_foreseen_tighten_the_cap(project, api):
    api.respond = lambda body: api.answer(body, input_tokens=200_000, output_tokens=0)
    judge(many(project, 12), "--max-cost", "1")
    assert len(api.requests) == 2


def test_a_cap_of_nothing_sends_nothing(project, api):
    assert (judge(till(project), "--max-cost", "0").code, api.calls) == (2, [])


def test_a_repository_can_lower_the_cap_but_not_raise_it(project, api):
    assert (judge(till(project, "[judge]\nmax-cost = 500\n")).code, api.calls) == (2, [])
    assert "(cap $0.50)" in judge(till(project, "[judge]\nmax-cost = 0.5\n")).err


@pytest.mark.parametrize(
    "flags",
    [("--max-cost", "nan"), ("--max-cost", "-1"), ("--price", "cheap"), ("--deadline", "0")],
)
def test_bad_amounts_are_refused(project, api, flags):
    done = judge(till(project), *flags)
    assert (done.code, api.calls) == (2, [])
    assert flags[0] in done.err


def test_an_unknown_model_needs_a_price(project, api, typing):
    done = judge(till(project), "--model", "homemade")
    assert (done.code, api.calls) == (2, [])
    assert "no price is known for the model `homemade`" in done.err
    assert "$0.0030." in judge(project, "--model", "homemade", "--price", "1,5").err
    typing("2,10\ny\n")
    assert "$0.0060." in check(project, "--judge", "--no-verdicts", "--model", "homemade").err
    assert {line["by"] for line in stored(project)} == {"homemade"}


@pytest.mark.parametrize(
    "model",
    [
        "claude-haiku-4-5-20251001",
        "us.anthropic.claude-haiku-4-5-20251001-v1:0",
        "claude-haiku-4-5@20251001",
    ],
)
def test_dated_and_cloud_names_have_the_list_price(model):
    assert price_of(model, None).output == 5


def test_one_request_goes_first_and_then_ten_at_once(project, api):
    together = threading.Barrier(10, timeout=20)
    alone = []

    def first(body):
        alone.append(len(api.requests))
        return api.answer(body)

    def later(body):
        together.wait()
        return api.answer(body)

    api.script, api.respond = [first], later
    assert judge(many(project, 21)).code == 0
    assert (alone, api.most_at_once) == ([1], 10)


@pytest.mark.parametrize(
    ("provider", "environment", "path"),
    [
        (
            "bedrock",
            {"AWS_BEARER_TOKEN_BEDROCK": "x", "AWS_REGION": "r"},
            "/model/claude-sonnet-5-5/invoke",
        ),
        (
            "vertex",
            {
                "CLOUD_ML_REGION": "r",
                "ANTHROPIC_VERTEX_PROJECT_ID": "p",
                "ANTHROPIC_CUSTOM_HEADERS": "Authorization: Bearer x",
            },
            "/projects/p/locations/r/publishers/anthropic/models/claude-sonnet-5-5:rawPredict",
        ),
    ],
)
def test_a_cloud_provider_gets_the_request(project, api, monkeypatch, provider, environment, path):
    for name, value in {**environment, f"ANTHROPIC_{provider.upper()}_BASE_URL": api.url}.items():
        monkeypatch.setenv(name, value)
    done = judge(till(project), "--provider", provider)
    assert (done.code, api.calls[0][1]) == (0, path)


def test_a_cloud_that_is_not_set_up_says_what_is_missing(project, api):
    done = judge(till(project), "--provider", "vertex")
    assert (done.code, api.calls) == (2, [])
    assert "CLOUD_ML_REGION" in done.err


def test_a_verdict_file_that_cannot_be_written_is_found_before_paying(project, api):
    (till(project).root / VERDICTS).mkdir()
    done = judge(project, "--no-verdicts")
    assert (done.code, api.calls) == (2, [])
    assert "not a regular file" in done.err
