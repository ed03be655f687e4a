import pytest

from speclint.evals import checks
from speclint.evals.execution import CaseError, Execution
from speclint.model.evals import CodedCheck
from speclint.reports.evals.phrases import percent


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
