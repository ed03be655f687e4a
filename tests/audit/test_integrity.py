import os

import pytest

from speclint.config.catalog import Catalog

BROKEN = "def test_one(:\n    ]]\ndef test_two(:\n    ]]\n"


def suite(size):
    tests = (f"def test_case_{n}():\n    assert total({n}) == {n}\n" for n in range(size))
    return "from shop import total\n" + "".join(tests)


@pytest.fixture
def crashing(monkeypatch, tmp_path):
    """Makes a rule raise on `test_bad.py` some times. Workers are forked, so a file counts."""

    def install(times):
        tries = tmp_path / "tries"

        def check_test(self, test):
            if test.file.path.endswith("test_bad.py"):
                with tries.open("a") as file:
                    file.write("x")
                if tries.stat().st_size <= times:
                    raise ValueError("no luck")
            return ()

        monkeypatch.setattr(Catalog().load("prose-pin"), "check_test", check_test)
        return tries

    return install


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere: no such folder"),
        (["tests/test_a.py"], "is not a folder"),
        (["lib"], "lib: no tests found"),
        (["tests", "--workdir", "lib/shop.py/work"], "cannot write to the work folder"),
        (["tests", "--output-file", "lib"], "it is a folder"),
    ],
)
def test_bad_input_is_one_line(project, arguments, cause):
    project.write({"tests/test_a.py": suite(1), "lib/shop.py": "total = sum"})
    done = project.run("audit", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_the_folder_is_required(project):
    assert project.write({"tests/test_a.py": suite(1)}).run("audit").code == 2


def test_a_link_cannot_move_the_work_folder_out_of_the_project(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    os.symlink(tmp_path / "elsewhere", project.root / ".speclint")
    assert project.write({"tests/test_a.py": suite(1)}).run("audit", "tests").code == 2
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_a_file_that_does_not_parse_is_named_and_the_audit_goes_on(project, audit):
    project.write({"tests/test_a.py": suite(38), "tests/test_broken.py": BROKEN})
    done, report = audit()
    assert done.code == 1
    assert "passed: 38 of 40 tests summarised (95%)" in report
    assert "`tests/test_broken.py`: not assessed, since speclint could not parse it" in report
    assert "audit incomplete" not in report


def test_under_the_gate_the_suite_wide_rules_are_skipped(project, audit):
    project.write({f"tests/test_{name}.py": suite(18) for name in "ab"})
    project.write({"tests/test_broken.py": BROKEN})
    done, report = audit()
    assert done.code == 2
    assert "audit incomplete" in done.err
    assert "audit incomplete" in report
    assert "Scope `semantic-redundancy`: not assessed" in report
    assert "### " not in report
    details = project.run("audit", "tests", "--output-format", "json").json["audit"]
    assert (details["complete"], details["gate"]["passed"]) == (False, False)


def test_a_batch_that_fails_once_is_retried(project, audit, crashing):
    crashing(times=1)
    project.write({"tests/test_bad.py": suite(1)})
    done, report = audit()
    assert done.code == 0
    assert "**Batches:** 1; 1 retried, 0 failed." in report


def test_a_batch_that_fails_twice_is_not_assessed(project, audit, crashing):
    tries = crashing(times=9)
    project.write({"tests/test_a.py": suite(40), "tests/test_bad.py": suite(1)})
    done, report = audit()
    assert (done.code, tries.read_text()) == (2, "xx")
    assert "`tests/test_bad.py`: not assessed, since it failed twice" in report
    assert "passed: 40 of 41 tests" in report
    assert "audit incomplete" in report


def test_a_declared_encoding_and_new_syntax_are_read(project, audit):
    code = "# coding: latin-1\nfrom a import f\ntype Id = int\ndef test_é[T]():\n assert f() == 1"
    project.write({"tests/test_a.py": code.encode("latin-1")})
    done, report = audit()
    assert (done.code, "1 of 1 test summarised" in report) == (0, True)
