"""A real server process, driven over the protocol. Starting one is slow, so most tests share it."""

import json
import signal
import subprocess
import sys

import pytest

from support.editor import Editor

HOLLOW = "from shop import total\n\n\ndef test_total():\n    total('😀') == 3\n"
STUBBED = """\
RSpec.describe Meter do
  it "reads the dial" do
    meter = double(read: 3)
    expect(meter.read).to eq(3)
  end
end
"""
PLUGIN = """\
from pathlib import Path
from speclint import Fail, Rule

print("a stray line", flush=True)
Path(__file__).with_name("loaded").touch()

class Never(Rule):
    "No test will do."
    slug = "never"

    def check_test(self, test):
        yield Fail(test.header, "No.", "Delete it.")
"""


@pytest.fixture(scope="module")
def shared_editor(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("workspace").resolve()) as editor:
        yield editor
    assert editor.process.returncode == 0


@pytest.fixture
def editor(shared_editor, tmp_path):
    """With a project of its own."""
    shared_editor.root = tmp_path.resolve()
    for folder in (".git", "spec/support", "tests"):
        (tmp_path / folder).mkdir(parents=True)
    yield shared_editor
    for path in list(shared_editor.texts):
        shared_editor.close(path)


def codes(diagnostics):
    return [diagnostic.get("code") for diagnostic in diagnostics]


def after_a_change_on_disk(editor, path):
    editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
    return editor.diagnostics(path)


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 16), ("utf-16", 14)])
def test_columns_after_an_emoji_are_in_the_editors_unit(tmp_path, encoding, column):
    text = "from shop import total\n\n\ndef test_total():\n    a = '😀'; total(a) == 3\n"
    with Editor(tmp_path.resolve(), encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        [diagnostic] = editor.type("test_é a.py", text)
        assert diagnostic["range"] == {
            "start": {"line": 4, "character": column},
            "end": {"line": 4, "character": column + 13},
        }
        fixed = editor.applied("test_é a.py", editor.actions("test_é a.py", diagnostic)[0])
        assert fixed == text.replace("; total", "; assert total")
        assert editor.type("test_é a.py", fixed) == []


def test_a_finding_has_its_related_places_and_its_page(editor):
    path = "spec/meter_spec.rb"
    [diagnostic] = editor.type(path, STUBBED)
    assert (diagnostic["code"], diagnostic["severity"]) == ("tautology-theatre", 1)
    related = diagnostic["relatedInformation"][0]["location"]
    assert (related["uri"], related["range"]["start"]["line"]) == (editor.uri(path), 2)
    at = {"textDocument": {"uri": editor.uri(path)}, "position": diagnostic["range"]["start"]}
    assert "## Why it matters" in editor.request("textDocument/hover", at)["contents"]["value"]
    elsewhere = {**at, "position": {"line": 0, "character": 0}}
    assert editor.request("textDocument/hover", elsewhere) is None


SKILL = "---\nname: tides\ndescription: Reads tide tables. Use when asked for tides.\n---\n"


@pytest.mark.parametrize(
    ("path", "text", "comment"),
    [
        ("spec/a_spec.rb", STUBBED, "\n    # speclint: ignore[tautology-theatre]\n    expect"),
        ("spec/a_spec.rb", STUBBED.replace("\n", "\r\n"), "theatre]\r\n    expect"),
        ("tests/test_a.py", HOLLOW.replace("    total", "    a = 1; \\\n total"), "green]\ndef"),
        ("tides/SKILL.md", f"{SKILL}\nSee [it](gone.md).\n", "). <!-- speclint: ignore[skill-"),
        ("tides/SKILL.md", SKILL.replace("name: tides", "name: Tides") + "Read.\n", "[skill-name]"),
        ("tides/SKILL.md", f"{SKILL}\n```sh\nls\n\n## Next\n\nText.\n", "---\n<!-- speclint: "),
    ],
    ids=["ruby", "crlf", "continued line", "markdown", "front matter", "fence"],
)
def test_suppress_here_puts_a_comment_where_it_works(editor, path, text, comment):
    diagnostic = editor.type(path, text)[0]
    suppressed = editor.applied(path, editor.actions(path, diagnostic)[-1])
    assert comment in suppressed
    assert editor.type(path, suppressed) == []


def test_fix_all_makes_only_the_safe_fixes(editor):
    text = f"# speclint: ignore-file[tautology-theatre] old\n{HOLLOW}"
    diagnostics = editor.type("tests/test_a.py", text)
    [action] = editor.actions("tests/test_a.py", diagnostics[0], only=["source.fixAll"])
    assert editor.applied("tests/test_a.py", action) == HOLLOW


def test_half_typed_code_adds_one_diagnostic_at_most(editor):
    path = "spec/meter_spec.rb"
    editor.type(path, STUBBED)
    for typed in ('it "a" do\nend\nit "', "it('a') {\nexpect(", "it do\nend\n)\n]\ndef (\n"):
        found = codes(editor.type(path, STUBBED.replace("  end\n", f"  end\n{typed}\n")))
        assert found in (["syntax-error"], ["syntax-error", "tautology-theatre"])
    assert codes(editor.type(path, STUBBED)) == ["tautology-theatre"]


def test_a_file_that_crashes_the_parser_does_not_stop_the_server(editor):
    crash = f"it {{ f({', '.join(['<<~HEREDOC'] * 200)}) }}\n" + "HEREDOC\n" * 200
    assert len(editor.type("spec/a_spec.rb", f"describe A do\n{crash}end\n")) == 1
    assert codes(editor.type("spec/a_spec.rb", STUBBED)) == ["tautology-theatre"]


def test_an_encoding_comment_does_not_garble_the_editors_text(editor):
    [diagnostic] = editor.type("tests/test_a.py", f"# coding: latin-1\n{HOLLOW}")
    assert diagnostic["range"]["end"] == {"line": 5, "character": 20}


def test_other_and_excluded_files_are_left_alone(editor):
    (editor.root / "speclint.toml").write_text('exclude = ["tests"]\n')
    assert editor.type("tests/test_a.py", HOLLOW) == []
    assert editor.type("notes.txt", HOLLOW) == []


def test_a_changed_config_is_noticed_without_any_event(editor):
    assert codes(editor.type("tests/test_a.py", HOLLOW)) == ["rotten-green"]
    (editor.root / "speclint.toml").write_text('ignore = ["rotten-green"]\n')
    assert editor.diagnostics("tests/test_a.py") == []


def test_a_bad_config_is_said_once_and_recovered_from(editor):
    (editor.root / "speclint.toml").write_text("ignor = []\n")
    editor.messages.clear()
    for _ in range(3):
        assert editor.type("tests/test_a.py", HOLLOW) == []
    [message] = editor.messages
    assert "`ignore`" in message
    (editor.root / "speclint.toml").unlink()
    assert codes(editor.type("tests/test_a.py", HOLLOW)) == ["rotten-green"]


def test_a_new_baseline_hides_what_it_holds(editor):
    (editor.root / "tests/test_a.py").write_text(HOLLOW, encoding="utf-8")
    assert codes(editor.type("tests/test_a.py", HOLLOW)) == ["rotten-green"]
    command = [sys.executable, "-m", "speclint", "check", "--write-baseline", "--no-cache"]
    subprocess.run(command, cwd=editor.root, check=True, capture_output=True)
    assert after_a_change_on_disk(editor, "tests/test_a.py") == []


def test_a_fault_in_a_helper_is_shown_there_until_it_is_mended(editor):
    helper = "from shop import total\n\n\ndef check():\n    assert total() == 3 or True\n"
    (editor.root / "tests/helpers.py").write_text(helper)
    (editor.root / "tests/__init__.py").touch()
    test = "from tests.helpers import check\n\n\ndef test_total():\n    check()\n"
    editor.type("tests/test_a.py", test)
    assert codes(editor.diagnostics("tests/helpers.py")) == ["tautology-theatre"]
    (editor.root / "tests/helpers.py").write_text(helper.replace(" or True", ""))
    assert after_a_change_on_disk(editor, "tests/helpers.py") == []


def test_closing_a_file_clears_its_diagnostics(editor):
    assert codes(editor.type("tests/test_a.py", HOLLOW)) == ["rotten-green"]
    editor.close("tests/test_a.py")
    assert editor.diagnostics("tests/test_a.py") == []


def test_a_stored_answer_settles_an_undecided_case(editor):
    test = "from shop import total\n\n\ndef test_total():\n    total()\n"
    (editor.root / "tests/test_a.py").write_text(test)
    assert editor.type("tests/test_a.py", test) == []
    command = [sys.executable, "-m", "speclint", "judge", "export", "--no-cache"]
    exported = subprocess.run(command, cwd=editor.root, check=True, capture_output=True).stdout
    key = json.loads(exported.splitlines()[0])["key"]
    answer = {"version": 1, "key": key, "rule": "rotten-green", "verdict": "fail"}
    answer |= {"reason": "It checks nothing.", "evidence": "total()", "by": "a test"}
    (editor.root / "speclint-verdicts.jsonl").write_text(json.dumps(answer) + "\n")
    assert codes(after_a_change_on_disk(editor, "tests/test_a.py")) == ["rotten-green"]


def test_settings_turn_on_plugins_and_undecided_cases(editor):
    (editor.root / "speclint.toml").write_text('plugins = ["house.py"]\n')
    (editor.root / "house.py").write_text(PLUGIN)
    test = "from shop import total\n\n\ndef test_total():\n    total()\n"
    assert editor.type("tests/test_a.py", test) == []
    assert not (editor.root / "loaded").exists()
    with Editor(editor.root, allowPlugins=True, showUndecided=True) as trusting:
        found = trusting.type("tests/test_a.py", test)
    assert [(diagnostic["code"], diagnostic["severity"]) for diagnostic in found] == [
        ("never", 2),
        ("rotten-green", 4),
    ]


def test_ctrl_c_stops_the_server_without_a_traceback(tmp_path, capfd):
    process = Editor(tmp_path).process
    with process:
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
    assert capfd.readouterr().err == ""
