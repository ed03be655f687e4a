import pytest


def summary(check):
    actual = check.actual and check.actual.span.text
    expected = [value.span.text for value in check.expected]
    return ("not " if check.negated else "") + check.kind, actual, *expected


@pytest.fixture
def checks(traced):
    def checks(statement):
        code = f"class Case(unittest.TestCase):\n  def test_a(self):\n    {statement}\n"
        return traced("import re, numpy as np\n" + code).assertions

    return checks


@pytest.mark.parametrize(
    ("statement", "wanted"),
    [
        ("assert weigh() == 3", ("equality", "weigh()", "3")),
        ("assert 3 != weigh()", ("not equality", "weigh()", "3")),
        ("assert not (weigh() is None)", ("not identity", "weigh()", "None")),
        ("assert 'a' not in weigh()", ("not containment", "weigh()", "'a'")),
        ("assert weigh() > 3", ("ordering", "weigh()", "3")),
        ("assert len(weigh()) > 0", ("presence", "weigh()")),
        ("assert not weigh()", ("not truthiness", "weigh()")),
        ("assert weigh() or Press()", ("truthiness", "weigh() or Press()")),
        ("assert isinstance(weigh(), int)", ("type", "weigh()", "int")),
        ("assert type(weigh()) is int", ("type", "weigh()", "int")),
        ("assert hasattr(weigh(), 'a')", ("shape", "weigh()", "'a'")),
        ("assert weigh().startswith('a')", ("containment", "weigh()", "'a'")),
        ("assert re.search('a+', weigh())", ("pattern", "weigh()", "'a+'")),
        ("assert False, 'no'", ("failure", None)),
        ("pytest.fail('no')", ("failure", None)),
        ("self.fail()", ("failure", None)),
        ("self.assertEqual(3, weigh())", ("equality", "weigh()", "3")),
        ("self.assertNotIn('a', weigh())", ("not containment", "weigh()", "'a'")),
        ("self.assertFalse(weigh() == 3)", ("not equality", "weigh()", "3")),
        ("self.assertNotIsInstance(weigh(), int)", ("not type", "weigh()", "int")),
        ("self.assertRegex(weigh(), 'a+')", ("pattern", "weigh()", "'a+'")),
        ("self.assertEqual(first=weigh(), second=3)", ("other", "weigh()", "3")),
        ("self.assertRedirects(weigh(), '/')", ("other", "weigh()", "'/'")),
        ("same = self.assertEqual; same(weigh(), 3)", ("equality", "weigh()", "3")),
        ("np.testing.assert_allclose(weigh(), 3)", ("equality", "weigh()", "3")),
        ("mock.Mock().assert_not_called()", ("not interaction", "mock.Mock()")),
        ("m = mock.Mock(); assert m.call_count == 2", ("interaction", "m.call_count", "2")),
        ("with self.assertLogs('a'): weigh()", ("other", "weigh()", "'a'")),
        ("with pytest.warns(UserWarning): weigh()", ("other", "weigh()", "UserWarning")),
        (
            "with pytest.raises((KeyError, OSError), match='a'): weigh()",
            ("raises", "weigh()", "KeyError", "OSError", "'a'"),
        ),
        (
            "with self.assertRaisesRegex(KeyError, 'a'): weigh()",
            ("raises", "weigh()", "KeyError", "'a'"),
        ),
    ],
)
def test_each_spelling_of_a_check(checks, statement, wanted):
    assert [summary(check) for check in checks(statement)] == [wanted]


def test_and_makes_two_checks(checks):
    made = checks("assert weigh() == 1 and not Press(), 'why'")
    assert [summary(check) for check in made] == [
        ("equality", "weigh()", "1"),
        ("not truthiness", "Press()"),
    ]
    assert [check.message.literal for check in made] == ["why", "why"]


def test_a_mirrored_ordering_keeps_its_meaning(checks):
    [check] = checks("self.assertLess(3, weigh())")
    assert (check.matcher, check.actual.name) == (">", "weigh")


def test_all_holds_for_each_item(checks):
    [check] = checks("assert all(kilos > 3 for kilos in weigh())")
    assert (check.each, *summary(check)) == (True, "ordering", "weigh()", "3")


def test_match_is_a_pattern_in_the_chain(checks):
    [check] = checks("with pytest.raises(KeyError, match='a|b'): weigh()")
    match = check.chain[0].keywords["match"]
    assert (match.form, match.literal) == ("pattern", "a|b")


def test_a_message_takes_no_steps(traced):
    test = traced("def test_a():\n    assert weigh(), Press().report()\n")
    assert [call.name for call in test.calls] == ["weigh"]


@pytest.mark.parametrize(
    "body",
    [
        "with pytest.raises(KeyError):\n        return weigh()\n    assert Press()",
        "with pytest.raises(OSError):\n        Press()\n        for x in weigh(): assert x == 1",
        "with pytest.raises(OSError):\n        next(it := weigh())\n        assert next(it) == 1",
        "with pytest.raises(KeyError):\n        (p := Press()).clear()\n        assert p[0] == 1",
        "class Odd:\n        def __eq__(self, other): weigh()\n    Odd() == 1",
        "with expect_a_warning():\n        Press() == 1",
        "weigh() == 1 or pytest.fail('no')",
        "@weigh\n    def module():\n        def inner(): assert Press()\n    module.inner()",
    ],
)
def test_look_alikes_of_dead_checks(traced, body):
    assert traced(f"def test_a():\n    {body}\n").dead_checks == []


@pytest.mark.parametrize(
    ("body", "rewrite"),
    [
        ("weigh() == 1", "assert"),
        ("AssertionError('no')", "raise"),
        ("mock.Mock().assert_called", "call"),
        (
            "with pytest.raises(KeyError) as e:\n        weigh()\n        assert e.value",
            "move-out-of-raises",
        ),
    ],
)
def test_dead_checks_offer_an_unsafe_fix(traced, body, rewrite):
    [check] = traced(f"def test_a():\n    {body}\n").dead_checks
    assert (check.fix.rewrite.name, check.fix.safe) == (rewrite, False)
