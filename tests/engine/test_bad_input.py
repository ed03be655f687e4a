import os
import signal
import subprocess
import sys

import pytest

from speclint.fs.view import View
from speclint.model import limits
from support.specs import HOLLOW, UNFINISHED, helper, plugin, spec

CLEAN = spec(f'note = "é"; {HOLLOW}')


def report(project, *arguments):
    done = project.run("check", "--output-format", "json", *arguments)
    problems = {problem["path"]: problem["message"] for problem in done.json["problems"]}
    return done.code, [finding["path"] for finding in done.json["findings"]], problems


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("    ", "\t\t\t\t").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace("Kettle do", "Kettle do # é").encode(),
    ],
)
def test_a_file_gives_the_same_findings_however_it_was_saved(project, saved):
    path, arguments = "spec/crème brûlée_spec.rb", ("check", "--output-format", "json")
    [expected] = project.write({path: CLEAN}).run(*arguments).json["findings"]
    assert (expected["path"], expected["column"]) == (path, 17)
    assert project.write({path: saved}).run(*arguments).json["findings"] == [expected]


def test_an_encoding_comment_is_obeyed(project):
    project.write({"a_spec.rb": f"# encoding: iso-8859-1\n{CLEAN}".encode("latin-1")})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert (finding["line"], finding["column"]) == (4, 17)


@pytest.mark.parametrize(
    "comment", ["# on transcoding: audio", "#\n# decoding: latin-1", "# coding: utf-16"]
)
def test_a_comment_that_declares_no_usable_encoding_is_prose(project, comment):
    project.write({"a_spec.rb": f"{comment}\n{CLEAN}"})
    [finding] = project.run("check", "--output-format", "json").json["findings"]
    assert finding["column"] == 17


def test_each_bad_file_costs_only_itself(project):
    project.write(
        {
            "spec/good_spec.rb": spec(HOLLOW),
            "spec/binary_spec.rb": b"\0\1\2",
            "spec/latin_spec.rb": b"\n\xe9",
            "spec/codec_spec.rb": b"# coding: rot13\n\xe9",
            "spec/huge_spec.rb": b"#" * (limits.MAX_FILE_BYTES + 1),
        }
    )
    os.symlink("loop_spec.rb", "spec/loop_spec.rb")
    os.mkfifo("spec/pipe_spec.rb")
    code, found, problems = report(project)
    assert (code, found) == (2, ["spec/good_spec.rb"])
    assert {path[5:-8]: message for path, message in problems.items()} == {
        "binary": "it is a binary file, or UTF-16 without a byte order mark",
        "codec": "it declares the unknown encoding `rot13`",
        "huge": "it is over the limit of 8 MiB",
        "latin": "line 2 is not valid UTF-8; save it as UTF-8",
        "loop": "Too many levels of symbolic links",
        "pipe": "it is not a regular file",
    }


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("1 / 0", "rule `no-kettles` raised ZeroDivisionError"),
        ("yield 'oops'", "must `yield` verdicts"),
        ("os.kill(os.getpid(), 11)", "crashed on it (SIGSEGV)"),
        ("os._exit(7)", "exit code 7"),
        ("bytearray(3 << 30)", "not enough memory"),
        ("(signal.setitimer(signal.ITIMER_PROF, 0.01), sum(range(10**12)))", "time limit"),
    ],
)
def test_a_rule_or_worker_that_fails_costs_only_that_file(project, jobs, statement, words):
    rule = plugin(f"if 'b_' in test.file.path: {statement}", imports="import os, signal")
    project.write({"speclint.toml": 'plugins = ["rules.py"]', "rules.py": rule})
    project.write({f"{name}_spec.rb": spec(HOLLOW) for name in "abc"})
    code, found, problems = report(project, "--allow-plugins", "--jobs", jobs)
    assert (code, found, list(problems)) == (2, ["a_spec.rb", "c_spec.rb"], ["b_spec.rb"])
    assert words in problems["b_spec.rb"]


def test_a_hang_in_native_code_is_stopped(project, monkeypatch):
    monkeypatch.setattr(limits, "FILE_CPU_SECONDS", 0.05)
    monkeypatch.setattr(View, "source", lambda *_: sum(range(10**12)))
    project.write({"a_spec.rb": spec(HOLLOW)})
    assert "time limit" in report(project)[2]["a_spec.rb"]


def test_a_helper_that_crashes_the_parser_costs_only_itself(project, monkeypatch):
    source = View.source

    def crashing(view, path):
        found = source(view, path)
        if path == "spec/support/a.rb":
            os.kill(os.getpid(), signal.SIGSEGV)
        return found

    monkeypatch.setattr(View, "source", crashing)
    project.write({"spec/support/a.rb": helper(UNFINISHED)})
    project.write({f"spec/{name}_spec.rb": spec(HOLLOW, "inspect_kettle") for name in "ab"})
    code, found, problems = report(project)
    assert (code, found) == (2, ["spec/a_spec.rb", "spec/b_spec.rb"])
    assert list(problems) == ["spec/support/a.rb"]


def test_a_closed_pipe_prints_no_traceback(project):
    project.write({"a_spec.rb": spec(HOLLOW)})
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "speclint", "check"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_prints_no_traceback_and_leaves_no_worker(project):
    rule = plugin("print(os.getpid(), flush=True); time.sleep(60)", imports="import os, time")
    project.write({"speclint.toml": 'plugins = ["r.py"]', "r.py": rule, "a_spec.rb": spec(HOLLOW)})
    command = [sys.executable, "-m", "speclint", "check", "--allow-plugins"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        worker = int(process.stderr.readline())
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("chek", "Did you mean `check`?"),
        ("check --select roten-green", "Did you mean `rotten-green`?"),
        ("rule roten-green", "Did you mean `rotten-green`?"),
        ("check --selct x", "--select"),
        ("check --output-format jsn", "'json'"),
        ("check --extra-output sarf=a", "Did you mean `sarif`?"),
        ("check -o a --extra-output sarif=./a", "same place"),
        ("check --config gone.toml", "gone.toml"),
        ("check -q -o .", "cannot write"),
        ("check -", "--stdin-filename"),
        ("check --write-baseline --since main", "cannot be used with"),
    ],
)
def test_bad_usage_is_one_line(project, arguments, words):
    done = project.run(*arguments.split())
    [line] = done.err.splitlines()
    assert done.code == 2
    assert words in line


def test_a_nul_in_a_ruby_string_is_read(project):
    example = 'it("knows a picture by its first bytes") { expect(Scan.picture?("\0JFIF")) }'
    project.write({"spec/scan_spec.rb": f"RSpec.describe Scan do\n  {example}\nend\n"})
    assert report(project) == (1, ["spec/scan_spec.rb"], {})
