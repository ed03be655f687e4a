SPEC = 'RSpec.describe(Loom) { it("counts") { expect(Loom.new.send(:count)).to eq(4) } }'
FINDING = [("implementation-coupled", "spec/loom_spec.rb", 1)]


def findings(project):
    return project.findings("--select", "implementation-coupled")


def test_the_cache_notices_a_method_that_becomes_private(project):
    project.write({"spec/loom_spec.rb": SPEC, "lib/loom.rb": "class Loom\n def count; end\nend\n"})
    assert findings(project) == []
    project.write({"lib/loom.rb": "class Loom\n private\n def count; end\nend\n"})
    assert findings(project) == FINDING


def test_the_described_class_wins_over_others_with_the_same_method(project):
    project.write(
        {
            "spec/loom_spec.rb": SPEC,
            "lib/abacus.rb": "class Abacus\n def count; end\nend\n",
            "lib/loom.rb": "class Loom\n protected\n if WOVEN\n  def count; end\n end\nend\n",
        }
    )
    assert findings(project) == FINDING
