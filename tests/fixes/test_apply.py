"""The loop that applies fixes, driven by a stand-in rule that replaces patterns."""

import codecs
import os
import re
import subprocess

import pytest

from speclint.fixes.apply import fix
from speclint.languages.registry import project_view
from speclint.model.results import Finding, ProposedFix, Report, Summary, TextEdit
from speclint.model.source import Span
from speclint.reports import Context
from speclint.reports.diff import patch


def run(root, path, replacements, *, safe=True, unsafe=False, write=True, meanwhile=None):
    def check(overlay):
        source = project_view(str(root), overlay).source(path)
        findings = []
        for pattern, text in replacements.items():
            for match in re.finditer(pattern.encode(), source.data):
                at = Span(source, *match.span()).location
                proposed = ProposedFix("Replace it", safe, (TextEdit(at, text),))
                findings.append(Finding("swap", "warning", at, "Old", "", pattern, fix=proposed))
        if meanwhile:
            meanwhile(overlay)
        return Report(tuple(findings), (), (), Summary(files=1))

    return fix(check({}), check, str(root), unsafe=unsafe, write=write)


SAVED_AS = {
    "plain": lambda text: text.encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "Latin-1": lambda text: f"# encoding: iso-8859-1\n{text}".encode("latin-1"),
    "two spellings": lambda text: b"# coding: cp932 \x87\x90\n" + text.encode("cp932", "ignore"),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_every_other_byte_and_the_mode_are_kept(tmp_path, saved):
    file = tmp_path / "a.rb"
    file.write_bytes(saved("a = 'é'\n\tb('é', old)  \nc\n"))
    file.chmod(0o751)
    fixed = run(tmp_path, "a.rb", {"old": "one,\n two"})
    assert file.read_bytes() == saved("a = 'é'\n\tb('é', one,\n two)  \nc\n")
    assert (fixed.findings, fixed.report.findings) == (1, ())
    assert file.stat().st_mode & 0o777 == 0o751
    assert os.listdir(tmp_path) == ["a.rb"]


def test_unsafe_fixes_wait_to_be_asked_for(tmp_path):
    (tmp_path / "a.rb").write_text("old\n")
    assert run(tmp_path, "a.rb", {"old": "new"}, safe=False).changes == ()
    assert run(tmp_path, "a.rb", {"old": "new"}, safe=False, unsafe=True).findings == 1


def test_overlapping_fixes_are_made_one_after_the_other(tmp_path):
    (tmp_path / "a.rb").write_text("f(old)\n")
    fixed = run(tmp_path, "a.rb", {r"f\(old\)": "g(old)", "old": "new"})
    assert ((tmp_path / "a.rb").read_text(), fixed.findings) == ("g(new)\n", 2)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rb", "f(bad)\ng(old)\n"),
        ("a.py", "f(bad)\ng(old)\n"),
        ("SKILL.md", "---\na: bad\nb: old\n---\n"),
    ],
)
def test_a_fix_that_breaks_the_file_is_left_out_and_the_others_made(tmp_path, path, text):
    (tmp_path / path).write_text(text)
    fixed = run(tmp_path, path, {"bad": "[(", "old": "new"})
    assert (tmp_path / path).read_text() == text.replace("old", "new")
    [warning] = fixed.warnings
    assert warning.endswith("could not fix swap: the result would not parse")
    assert [finding.fix for finding in fixed.report.findings] == [None]


def test_text_that_the_encoding_lacks_is_refused(tmp_path):
    (tmp_path / "a.rb").write_text("# coding: ascii\n'old'\n")
    fixed = run(tmp_path, "a.rb", {"old": "é"})
    assert fixed.changes == ()
    assert "cannot be saved as ascii" in fixed.warnings[0]


def test_fixes_that_never_settle_leave_the_file_alone(tmp_path):
    (tmp_path / "a.rb").write_text("old\n")
    fixed = run(tmp_path, "a.rb", {"old": "old.a"})
    assert (tmp_path / "a.rb").read_text() == "old\n"
    assert "keep changing it" in fixed.report.problems[0].message


def test_a_file_that_changes_meanwhile_is_not_rewritten(tmp_path):
    file = tmp_path / "a.rb"
    file.write_text("old\n")

    def save_in_an_editor(overlay):
        if overlay:
            file.write_text("old # mine\n")

    fixed = run(tmp_path, "a.rb", {"old": "new"}, meanwhile=save_in_an_editor)
    assert file.read_text() == "old # mine\n"
    assert (fixed.findings, len(fixed.report.findings)) == (0, 1)
    assert "changed while it was being checked" in fixed.report.problems[0].message
    assert os.listdir(tmp_path) == ["a.rb"]


def test_stale_positions_are_never_applied(tmp_path):
    file = tmp_path / "a.rb"
    file.write_text("old\n")

    def save_in_an_editor(overlay):
        if not overlay:
            file.write_text("mine\nold\n")

    run(tmp_path, "a.rb", {"old": "new"}, meanwhile=save_in_an_editor)
    assert file.read_text() == "mine\nnew\n"


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "real.rb").write_text("old\n")
    (tmp_path / "a.rb").symlink_to("real.rb")
    run(tmp_path, "a.rb", {"old": "new"})
    assert (tmp_path / "a.rb").is_symlink()
    assert (tmp_path / "real.rb").read_text() == "new\n"


@pytest.mark.parametrize("name", ["a.rb", "é a.rb", 'a\t"b.rb'])
@pytest.mark.parametrize("saved", ["CRLF", "no final newline", "Latin-1", "byte order mark"])
def test_git_applies_the_diff(tmp_path, name, saved):
    before = SAVED_AS[saved]("a = 'é'\nold\n")
    (tmp_path / name).write_bytes(before)
    [change] = run(tmp_path, name, {"old": "new"}, write=False).changes
    assert (tmp_path / name).read_bytes() == before
    text = patch([change[:3]], Context(str(tmp_path), str(tmp_path)), to_terminal=False)
    subprocess.run(["git", "apply"], input=text, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / name).read_bytes() == SAVED_AS[saved]("a = 'é'\nnew\n")


def test_a_diff_cannot_drive_the_terminal():
    text = patch([("a.rb", b"\x1b[2Jold\n", b"\x1b[2Jnew\n")], Context("/", "/"), to_terminal=True)
    assert b"+\\x1b[2Jnew\n" in text
    assert b"\x1b" not in text
