"""A rule that only a reader can decide is never called clean without one."""

from support.specs import SOUND, spec


def test_check_counts_the_tests_that_were_not_assessed(project):
    done = project.write({"spec/a_spec.rb": spec(SOUND)}).run("check", "--select", "naming-lies")
    assert done.code == 0
    assert "1 test for `naming-lies` not assessed" in done.out
    assert "no findings" not in done.out


def test_an_audit_does_not_count_the_smell_as_covered(project):
    project.write({"spec/a_spec.rb": spec(SOUND)})
    audit = project.run("audit", "spec", "--output-format", "json").json["audit"]
    assert sorted(audit["smells_not_assessed"]) == ["deliverable-fossils", "naming-lies"]
    assert "naming-lies" not in audit["smells"]
    report = project.read(audit["report"])
    assert "Scope `naming-lies`: not assessed, since it takes a reader" in report
    assert "## Undecided\n\nNone." in report
