"""What speclint stores comes back unchanged, whatever text it holds."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from speclint.commands.skill import evidence
from speclint.engine import baseline
from speclint.fs.view import View

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
names = st.text(min_size=1) | st.sampled_from(["null", "1.0", "a: b", "a #b", "---", "\udcff"])
entries = st.builds(
    baseline.BaselineEntry, names, names, st.text(), names, st.lists(names).map(tuple)
)


@seeded
@given(st.lists(entries, max_size=3))
def test_a_baseline(tmp_path_factory, stored):
    file = str(tmp_path_factory.mktemp("root") / "baseline.json")
    baseline.save(file, stored)
    assert baseline.load(file) == sorted(stored)


@seeded
@given(names.filter(lambda name: name == name.strip() and name != "\udcff"), st.text())
@example("tag\U000e0041", "")
@example('\U0001f375\x07"\\', "")
@example("\U00020000" * 100, "")
def test_the_evidence_of_a_skill_test(tmp_path_factory, name, report):
    root = str(tmp_path_factory.mktemp("root"))
    record = evidence.EvidenceRecord("spec", name, name, "2025-01-31", "PASS")
    for draft in evidence.drafts(View(root), "", [(record, report.replace("\0", ""))]):
        evidence.write(draft)
    warnings = []
    assert (list(evidence.read(View(root), "", warnings)), warnings) == ([record], [])
