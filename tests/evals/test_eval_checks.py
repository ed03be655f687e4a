import pytest

from speclint.evals import checks
from speclint.evals import keywords as proxy
from speclint.model.eval_runs import CaseError, Execution
from speclint.model.evals import CodedCheck
from speclint.reports.evals.phrases import percent
from support.skill_evals import SKILL


@pytest.mark.parametrize(
    ("request_", "fires"),
    [
        ("TIDE times?", True),
        ("the tide for us", False),  # one long word; short ones do not count
        ("tides timing", False),  # no stemming
        ("run tidetable now", True),
        ("/tidetable", False),
        (" ", False),
    ],
)
def test_the_proxy_needs_two_long_words_or_the_bare_name(request_, fires):
    assert proxy.guess(proxy.keywords_of(SKILL), request_).fires is fires


def test_the_proxy_says_when_it_cannot_see_the_description():
    keywords = proxy.keywords_of("---\nname: x\ndescription: >\n  tide times\n---\n")
    fires, reason = proxy.guess(keywords, "tide times")
    assert not fires
    assert "no keyword on the `description:` line" in reason


@pytest.mark.parametrize(
    ("kind", "operand", "grade"),
    [
        ("contains", "3 rows", "pass"),
        ("contains", "3 ROWS", "fail"),
        ("matches", r"^\d+ rows$", "pass"),
        ("matches", r"^rows", "fail"),
        ("equals", "Done\n3 rows", "pass"),
        ("equals", "Done", "fail"),
        ("expected_error", "no-port (x", "pass"),
        ("expected_error", "no-(port|quay)", "pass"),
        ("expected_error", "no-quay (", "fail"),
        ("file_created", "*.csv", "pass"),
        ("file_created", "./out/**/*.csv", "pass"),
        ("file_created", "out/", "pass"),
        ("file_created", "out/*.csv", "fail"),
        ("file_created", "*.md", "fail"),
    ],
)
def test_coded_checks(kind, operand, grade):
    execution = Execution("Done\n3 rows\n", {"out/a/b.csv": b""}, diagnostics="no-port (x)")
    assert checks.check(CodedCheck(kind, operand, None), execution).grade == grade


def test_a_runaway_regex_times_out(monkeypatch):
    monkeypatch.setattr(checks, "REGEX_TIMEOUT_SECONDS", 0.2)
    with pytest.raises(CaseError, match="timed out"):
        checks.check(CodedCheck("matches", "(a+)+$", None), Execution("a" * 80 + "!", {}))


def test_a_rate_is_never_rounded_to_all_or_nothing():
    assert [percent(rate) for rate in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]
