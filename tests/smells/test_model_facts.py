"""The facts that rules read in place of source text."""

import pytest

from speclint import has_role, operand_of
from speclint_rules.smell._shared.intent import states_intent
from support.ruby import read


def python_test(root, code):
    return read(root, f"import json, pytest, unittest, shop\n{code}", "tests/test_shop.py").tests[
        -1
    ]


def ruby_test(root, code):
    return read(root, code, "test/shop_test.rb").tests[-1]


@pytest.mark.parametrize(
    ("python", "ruby", "role"),
    [
        ("len(shop.stock())", "Shop.stock.size", "size"),
        ("sorted(shop.stock())", "Shop.stock.sort", "view"),
        ("json.loads(shop.stock())", "JSON.parse(Shop.stock)", "parser"),
        ("shop.stock().append(1)", "Shop.stock.push(1)", "adder"),
        ("shop.stock().startswith('a')", "Shop.stock.empty?", "predicate"),
    ],
)
def test_a_call_has_the_same_role_in_each_language(tmp_path, python, ruby, role):
    calls = [
        python_test(tmp_path, f"def test_a(): x = {python}").calls[-1],
        ruby_test(
            tmp_path, f"class ShopTest < Minitest::Test\ndef test_a\nx = {ruby}\nend\nend"
        ).calls[-1],
    ]
    assert [has_role(call, role) for call in calls] == [True, True]
    assert [has_role(call, "constructor") for call in calls] == [False, False]
    assert [operand_of(call).name for call in calls] == ["stock", "stock"]


def test_comments_are_those_in_a_test_and_directly_above_it(tmp_path):
    test = python_test(
        tmp_path, "# far\n\n# near\ndef test_a():\n  shop.go('# no')  # noqa: B018\n"
    )
    found = [(comment.text, comment.is_suppression) for comment in test.comments]
    assert found == [("near", False), ("noqa: B018", True)]


def test_decorators_and_bases_say_whether_they_are_the_frameworks(tmp_path):
    test = python_test(
        tmp_path,
        "class TestA(shop.Contract, unittest.TestCase):\n"
        "  @pytest.mark.slow\n  @shop.traced\n  def test_a(self): pass\n",
    )
    assert {(d.name, d.from_framework) for d in test.decorators} == {
        ("pytest.mark.slow", True),
        ("shop.traced", False),
    }
    assert test.group.bases == [("shop.Contract", False), ("unittest.TestCase", True)]


def test_a_ruby_class_has_its_superclass_and_its_mixins_as_bases(tmp_path):
    test = ruby_test(tmp_path, "class ATest < Minitest::Test\ninclude Lint\ndef test_a\nend\nend")
    assert test.group.bases == [("Minitest::Test", True), ("Lint", False)]
    assert test.is_method


@pytest.mark.parametrize(
    ("code", "stated"),
    [
        ("def test_does_not_raise(): shop.go()", True),
        ("def test_go():\n  shop.go()  # mustn't ever crash", True),
        ("def test_raises(): shop.go()", False),
    ],
)
def test_intent_is_read_from_the_title_and_the_comments(tmp_path, code, stated):
    assert states_intent(python_test(tmp_path, code), "no-error") is stated
