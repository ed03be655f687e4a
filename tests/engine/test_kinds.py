"""Kinds of fault within a rule, and how they are selected."""

import pytest

PLUGIN = """
from speclint import Fail, Kind, Rule

class Titles(Rule):
    slug = "titles"
    kinds = (Kind("short", "Too short."), Kind("lower", "Not capitalised.", default=False))

    def check_test(self, test):
        yield Fail(test.header, "It is short", "Lengthen it", kind="short")
        yield Fail(test.header, "It is in lower case", "Capitalise it", kind="lower")
"""


@pytest.fixture
def check(project):
    test = "from shop import total\ndef test_a():\n    assert total(1) == 2\n"
    project.write({"speclint.toml": 'plugins = ["lint.py"]', "lint.py": PLUGIN, "test_a.py": test})
    return lambda *flags: project.run("check", "--allow-plugins", "--output-format", "json", *flags)


@pytest.mark.parametrize(
    ("flags", "kinds"),
    [
        ("", {"short"}),
        ("--select titles", {"short", "lower"}),
        ("--select titles:lower", {"lower"}),
        ("--extend-select titles:lower", {"short", "lower"}),
        ("--ignore titles:short", set()),
        ("--select titles --ignore titles:short", {"lower"}),
        ("--ignore titles --extend-select titles:short", {"short"}),
    ],
)
def test_the_most_specific_selector_chooses_the_kinds(check, flags, kinds):
    assert {finding["kind"] for finding in check(*flags.split()).json["findings"]} == kinds


def test_a_misspelt_kind_is_refused_with_the_nearest(check):
    done = check("--ignore", "titles:shrot")
    assert done.code == 2
    assert "`titles:short`" in done.err


def test_a_kind_that_the_rule_does_not_declare_is_its_authors_error(project, check):
    project.write({"lint.py": PLUGIN.replace('kind="lower"', 'kind="upper"')})
    [problem] = check().json["problems"]
    assert "'upper'" in problem["message"]


def test_a_rules_page_lists_its_kinds(project, check):
    page = project.run("rule", "titles", "--allow-plugins").out
    assert "- `lower` (finding, only when selected): Not capitalised." in page
