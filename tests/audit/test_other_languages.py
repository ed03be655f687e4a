import pytest

PYTHON = "from shop import total\ndef test_adds():\n    assert total(1) == 1\n"
DART = """
    group("cart", () {
      test("adds", () {
        expect(true, isTrue);
      });
    });
"""
GO = "package cart\n\nfunc TestAdds(t *testing.T) {\n\tTotal(1)\n}\n"
SEND = ("--judge-whole-files", "--yes")


@pytest.fixture(autouse=True)
def mixed_suite(project):
    files = {"tests/test_a.py": PYTHON, "tests/cart_test.dart": DART, "tests/cart_test.go": GO}
    project.write(
        {**files, "tests/helper.dart": "const x = 1;", "tests/node_modules/a_test.dart": ""}
    )


def finds(quote):
    finding = {"kind": "tautology-theatre", "evidence": quote, "reason": "It compares literals."}
    return lambda asked: (
        asked.say("fail", findings=[finding]) if asked.about.endswith(".dart") else asked.ok()
    )


def test_they_are_named_and_stay_outside_the_gate(audit, api):
    done, report = audit("--judge", "--yes")
    assert (done.code, "cart" in str(api.requests)) == (0, False)
    assert "passed: 1 of 1 test summarised" in report
    assert "2 test files in other languages, with about 2 tests" in report
    assert "`tests/cart_test.go`: not assessed, since speclint has no reader for Go" in report
    assert "--judge-whole-files" in report


def test_a_suite_with_only_those_is_not_clean(project, audit):
    (project.root / "tests/test_a.py").unlink()
    done, report = audit()
    assert done.code == 2
    assert "No findings for scope" not in report


def test_whole_files_are_sent_together_and_paid_for_once(audit, api):
    api.judge = finds("expect(true, isTrue)")
    for _ in range(2):
        done, report = audit(*SEND)
        assert (done.code, len(api.requests)) == (1, 1)
        assert "`tests/cart_test.dart:3`, “adds”" in report
        assert "decided by the judge, from the whole file" in report
        assert "bound by the output budget" in report


def test_nothing_is_sent_without_consent(audit, api):
    done, report = audit("--judge-whole-files")
    assert (done.code, api.requests) == (2, [])
    assert "`tests/cart_test.dart`: not assessed" in report


def test_invented_evidence_is_no_finding(audit, api):
    api.judge = finds("expect(1, 1)")
    done, report = audit(*SEND)
    assert (done.code, "### " in report) == (2, False)
    assert "its evidence is not in the excerpts" in report


def test_a_comment_suppresses_a_finding(project, audit, api):
    comment = "// speclint: ignore[tautology-theatre] a canary\n      test("
    project.write({"tests/cart_test.dart": DART.replace("test(", comment)})
    api.judge = finds("expect(true, isTrue)")
    assert audit(*SEND)[0].code == 0


def test_the_context_window_bounds_the_batches(project, audit, api):
    project.write({"tests/big_test.dart": DART * 9})
    api.judge = lambda asked: asked.ok()
    _, report = audit(*SEND, "--context-window", "60")
    assert len(api.requests) == 2
    assert "bound by the input budget of 36 tokens" in report
    assert "`tests/big_test.dart`: not assessed, since it is too large to send whole" in report


def test_no_reply_covers_more_tests_than_it_has_room_for(project, audit, api):
    tests = "".join(f'test("case {n}", () {{}});\n' for n in range(250))
    project.write({"tests/many/cases_test.dart": tests})
    api.judge = lambda asked: asked.ok()
    audit(*SEND)
    assert len(api.requests) == 4
