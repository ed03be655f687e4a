"""Every built-in rule, against its fixtures, its manual page and its calibration samples."""

import inspect
from pathlib import Path

import pytest

from speclint import SuiteRule
from speclint.config.catalog import Catalog
from speclint.testing import assert_fixture, assert_manual, check_code

FIXTURES = Path(__file__).parent.parent / "fixtures"
CATALOG = Catalog()
SECTIONS = ["## What it does", "## Why it matters", "## Example", "## Better"]

each_rule = pytest.mark.parametrize("slug", CATALOG.packs)


def fixture_projects():
    """`fixtures/<pack>/<slug>/` is one project, and so is each `<slug>.<variant>/` beside it."""
    for slug, pack in CATALOG.packs.items():
        for folder in [FIXTURES / pack / slug, *sorted(FIXTURES.glob(f"{pack}/{slug}.*"))]:
            yield pytest.param(slug, folder, id=folder.name)


@pytest.mark.parametrize(("slug", "folder"), list(fixture_projects()))
def test_fixtures_get_the_marked_verdicts(slug, folder):
    assert_fixture(CATALOG.load(slug), folder)


@each_rule
def test_manual_examples_hold(slug):
    assert_manual(CATALOG.load(slug))


@each_rule
def test_rule_is_named_for_its_file_and_has_a_whole_manual_page(slug):
    rule = CATALOG.load(slug)
    lines = inspect.getdoc(rule).splitlines()
    assert rule.slug == slug
    assert [line for line in lines if line in SECTIONS] == SECTIONS
    assert set(rule.yields_to) <= set(CATALOG.packs)


def asks_about_one_file(rule):
    return rule.criteria and (rule.criteria.samples or not issubclass(rule, SuiteRule))


@pytest.mark.parametrize("slug", [s for s in CATALOG.packs if asks_about_one_file(CATALOG.load(s))])
def test_calibration_samples_are_questions_with_both_answers(slug):
    rule = CATALOG.load(slug)
    assert {sample.answer for sample in rule.criteria.samples} == {"pass", "fail"}
    for sample in rule.criteria.samples:
        statuses = [said.status for said in check_code(rule, {sample.path: sample.code})]
        assert statuses.count("unsure") == 1, sample.code
