"""The named Python rewrites. `»` marks where a rule's span starts."""

import pytest

from speclint.fixes.original import Original
from speclint.languages.python.rewrites import PythonFile
from speclint.model.errors import FixError
from speclint.model.source import Source, Span


def rewritten(name, marked):
    data = marked.replace("»", "").encode()
    start = len(marked.partition("»")[0].encode())
    source = Source("test_a.py", data)
    edits = PythonFile(source).rewrite(name, Span(source, start, start + 1).location)
    original = Original(source.path, data)
    return original.edited(map(original.splice, edits)).decode()


def in_test(body):
    return f"def test_a():\n    {body}\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("assert", "»a  ==  1  # why", "assert a  ==  1  # why"),
        ("assert", "»return a == 1", "assert a == 1"),
        ("assert", "return(»a == 1)", "assert (a == 1)"),
        ("assert", "é = '😀'; »é == 1; b()", "é = '😀'; assert é == 1; b()"),
        ("assert", "if x: »a == 1", "if x: assert a == 1"),
        ("assert", "»a == [\n        1,  # one\n    ]", "assert a == [\n        1,  # one\n    ]"),
        ("assert", "»a == \\\n  1", "assert a == \\\n  1"),
        ("assert", "»a == 1, 'why'", "assert a == 1, 'why'"),
        ("assert", "»a == 1,", "assert a == 1"),
        ("assert", "(»a ==\n     1, 'why')", "assert (a ==\n     1), 'why'"),
        ("assert", "»await a.ready()", "assert await a.ready()"),
        ("call", "»m.assert_called_once  # why", "m.assert_called_once()  # why"),
        ("call", "assert »m.assert_called", "m.assert_called()"),
        ("call", "(»m\n     .assert_called)", "(m\n     .assert_called())"),
        ("raise", "»AssertionError('no')", "raise AssertionError('no')"),
    ],
)
def test_a_statement_is_rewritten_and_its_layout_kept(name, before, after):
    assert rewritten(name, in_test(before)) == in_test(after)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("assert", "»a == 1, b == 2"),
        ("assert", "»a, b, c"),
        ("assert", "x = »a == 1"),
        ("assert", "»return"),
        ("call", "»m.assert_called()"),
        ("move-out-of-raises", "»assert a"),
        ("move-out-of-raises", "with raises(E):\n        »assert a"),
        ("move-out-of-raises", "with raises(E): f(); »assert a"),
        ("move-out-of-raises", "with raises(E):\n        f(); »assert a"),
        ("move-out-of-raises", "with raises(E):\n        if x:\n            f()\n            »g()"),
        (
            "move-out-of-raises",
            "with raises(E):\n        with a:\n            f()\n            »g()",
        ),
    ],
)
def test_a_shape_that_would_change_meaning_is_refused(name, code):
    with pytest.raises(FixError):
        rewritten(name, in_test(code))


def test_moving_out_takes_later_statements_and_comments_but_leaves_strings_alone():
    before = '''\
class TestA:
    def test_a(self):
        with pytest.raises(E) as caught:  # here
            f()

            # the text
            »assert str(caught.value) == """a
            b"""
            for x in y:
                assert x  # each
            # the end
        g()
'''
    after = '''\
class TestA:
    def test_a(self):
        with pytest.raises(E) as caught:  # here
            f()

        # the text
        assert str(caught.value) == """a
            b"""
        for x in y:
            assert x  # each
        # the end
        g()
'''
    assert rewritten("move-out-of-raises", before) == after


@pytest.mark.parametrize("unit", ["\t", "  "])
def test_moving_out_keeps_the_indentation_and_a_missing_final_newline(unit):
    start = "async def test_a():\n>async with self.assertRaises(E):\n>>await f()\n"
    before, after = f"{start}>>»if a:\n>>>assert b", f"{start}>if a:\n>>assert b"
    assert rewritten("move-out-of-raises", before.replace(">", unit)) == after.replace(">", unit)


def test_moving_out_works_at_the_top_level():
    moved = rewritten("move-out-of-raises", "with boom(E):\n    f()\n    »assert a\nb = 1\n")
    assert moved == "with boom(E):\n    f()\nassert a\nb = 1\n"


def test_half_typed_code_elsewhere_does_not_stop_a_rewrite():
    broken = "\n\ndef test_b(:\n    pass\n"
    assert rewritten("assert", in_test("»a == 1") + broken) == in_test("assert a == 1") + broken
