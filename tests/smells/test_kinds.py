"""Each kind of these smells is shown by a fixture in each language."""

from pathlib import Path

import pytest

from speclint.config.catalog import Catalog
from speclint.testing import assert_fixture

FIXTURES = Path(__file__).parents[2] / "fixtures" / "smell"
SLUGS = """shared-state semantic-redundancy naming-lies deliverable-fossils implementation-coupled
loose-text-oracle monolithic-test-file mystery-guest over-specified-mock presentation-coupled
prose-pin wrong-level tautology-theatre vacuous-assertion conditional-logic""".split()
SUITE_WIDE = {"subset", "near-copy", "work-layout", "io-outside-tier"}  # see tests/audit
PROVED_IN_JS = {"callback"}  # a question where there is no event loop
# What the other language has no way to write.
ONLY_IN = {
    "private-member": ".py",
    "argument-position": ".py",
    "unevaluated": ".py",
    "bare-matcher": ".py",
    "private-method": ".rb",
    "instance-variable": ".rb",
}


@pytest.mark.parametrize("slug", SLUGS)
def test_each_kind_is_shown_in_each_language_and_a_question_never_fails(slug):
    rule = Catalog().load(slug)
    said = [verdict for verdict in assert_fixture(rule, FIXTURES / slug) if verdict.kind]
    assert {(verdict.kind, Path(verdict.path).suffix) for verdict in said} == {
        (kind.name, ONLY_IN.get(kind.name, suffix))
        for kind in rule.kinds
        for suffix in (".py", ".rb")
        if kind.name not in SUITE_WIDE
    }
    findings = {kind.name for kind in rule.kinds if kind.verdict == "finding"}
    assert {verdict.kind for verdict in said if verdict.status == "fail"} == findings - PROVED_IN_JS
