"""A short, seeded run of `scripts/fuzz.py`, and proof that it can fail."""

from importlib import import_module

import pytest

from support.scripts import REPOSITORY, run_script


@pytest.fixture
def measuring(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "scripts")
    return lambda name: import_module(f"measuring.{name}")


@pytest.mark.parametrize("folder", ["smell", "request", "skill", "rails/school"])
def test_cut_and_shuffled_source_breaks_nothing_and_spans_stay_inside_it(folder):
    done = run_script("scripts/fuzz.py", "projects", REPOSITORY / "fixtures" / folder, "--rounds=2")
    inputs, _, rest = done.stdout.partition(" ")
    assert rest == "inputs, 0 breaks\n", done.stdout
    assert int(inputs) > 0


def test_our_own_parsers_take_damaged_input():
    assert (
        run_script("scripts/fuzz.py", "parsers", "--rounds=60").stdout == "420 inputs, 0 breaks\n"
    )


def test_each_parser_reads_the_sample_that_fuzzing_starts_from(measuring, tmp_path):
    for name, parser in measuring("own_parsers").PARSERS.items():
        assert parser.read(parser.sample.encode(), tmp_path), name


def test_a_breakdown_and_a_stray_span_count_but_a_refusal_does_not(measuring, tmp_path):
    (tmp_path / "a.rb").write_bytes("é\r\nab".encode())

    def finding(line, column):
        place = {"line": 1, "column": 1, "end_line": line, "end_column": column}
        return {"rule": f"{line}:{column}", "path": "a.rb", **place}

    report = {
        "problems": [{"path": "a.rb", "message": text} for text in ("internal error", "binary")],
        "findings": [finding(1, 2), finding(1, 3), finding(2, 3)],
        "undecided": [finding(3, 1)],
    }
    causes = [cause for _, cause in measuring("soundness").breaches(report, tmp_path)]
    assert [cause.split()[0] for cause in causes] == ["internal", "1:3", "3:1"]
