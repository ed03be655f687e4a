import json
import multiprocessing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speclint.judge import verdict_file
from speclint.judge.verdict_file import Answer, Item
from speclint.model.errors import SpeclintError
from support.judged import VERDICTS, check, judge, reasons, sensible, stored, till


def answer(key, verdict="pass"):
    return Answer(key, "real-total", verdict, "Because.", "", "ana")


def test_lines_are_sorted_versioned_and_say_who_answered(tmp_path):
    verdict_file.store(tmp_path, [answer("b")])
    verdict_file.store(tmp_path, [answer("a")])
    assert (tmp_path / VERDICTS).read_text().splitlines() == [
        f'{{"key": "{key}", "rule": "real-total", "verdict": "pass", "reason": "Because.",'
        ' "evidence": "", "by": "ana", "version": 1}'
        for key in "ab"
    ]
    assert [path.name for path in tmp_path.iterdir()] == [VERDICTS]


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.text(), st.lists(st.builds(Item, st.text(), st.text(), st.text()), max_size=2))
def test_any_answer_comes_back_as_it_was_stored(tmp_path_factory, text, items):
    root = tmp_path_factory.mktemp("root")
    original = Answer("k", "rule", "fail", text, text, text, tuple(items))
    verdict_file.store(root, [original])
    assert verdict_file.load(root).answers == {"k": original}


def _store_many(root, prefix):
    for number in range(25):
        verdict_file.store(root, [answer(f"{prefix}{number}")])


def test_two_processes_lose_nothing(tmp_path):
    fork = multiprocessing.get_context("fork")
    writers = [fork.Process(target=_store_many, args=(tmp_path, name)) for name in "abc"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(verdict_file.load(tmp_path).answers) == 75


def test_damage_is_named_by_line_and_the_rest_still_counts(project, api):
    api.judge = sensible
    clean = judge(till(project))
    first, two = project.read(VERDICTS).splitlines()
    newer = '{"version": 2, "key": "k"}'
    lines = ["<<<<<<< ours", first, "=======", two, ">>>>>>> theirs", '{"key": ', newer]
    project.write({VERDICTS: b"\xef\xbb\xbf" + "\r\n".join(lines).encode()})
    done = check(project)
    assert (done.code, done.out) == (1, clean.out)
    warnings = done.err.splitlines()
    assert [line.split(":")[2] for line in warnings] == ["1", "3", "5", "6", "7"]
    assert "conflict" in warnings[0]
    assert "upgrade speclint" in warnings[-1]
    verdict_file.store(project.root, [answer("z")])
    assert project.read(VERDICTS).splitlines()[3:] == ['{"key":', newer]


@pytest.mark.parametrize("line", [b"[]", b"null", b"\xff", b'{"version": 1}', b'{"version": "1"}'])
def test_a_line_of_the_wrong_shape_is_only_a_warning(tmp_path, line):
    (tmp_path / VERDICTS).write_bytes(line)
    assert verdict_file.load(tmp_path).warnings == (
        f"{VERDICTS}:1: ignored, as it is not a valid answer",
    )


@pytest.mark.parametrize(("verdict", "open_"), [("fail", 1), ("pass", 0), ("cannot tell", 0)])
def test_lines_that_disagree_leave_the_question_undecided(project, api, verdict, open_):
    judge(till(project))
    rival = json.dumps({**stored(project)[0], "verdict": verdict, "by": "bo"})
    project.write({VERDICTS: f"{project.read(VERDICTS)}{rival}\n"})
    expected = [f"the answers on lines 1 and 3 of {VERDICTS} disagree"] * open_
    assert reasons(check(project)) == expected
    assert (reasons(judge(project)), len(api.requests)) == ([], 2 + open_)


def test_a_verdict_may_be_overruled_by_editing_it(project, api):
    judge(till(project))
    edited = project.read(VERDICTS).replace('"pass"', '"Fail "', 1).replace('"pass"', '"yes"')
    done = check(project.write({VERDICTS: edited}))
    assert len(done.json["findings"]) == 1
    assert reasons(done) == ["the stored verdict `yes` is not one of the question's choices"]
    assert "no valid verdict" in done.err


def test_a_linked_verdict_file_is_neither_read_nor_written(tmp_path):
    (tmp_path / "elsewhere").write_text("precious")
    (tmp_path / VERDICTS).symlink_to("elsewhere")
    with pytest.raises(SpeclintError, match="not a regular file"):
        verdict_file.store(tmp_path, [answer("a")])
    assert (tmp_path / "elsewhere").read_text() == "precious"
