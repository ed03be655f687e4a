from support.scripts import run_script

SUITES = {
    "spec/kettle_spec.rb": """
        RSpec.describe Kettle do
          it "boils" do
            kettle = Kettle.new
            expect(kettle.boil(2)).to eq(100)
          end
        end
    """,
    "test/kettle_test.rb": """
        class KettleTest < Minitest::Test
          def test_boils
            kettle = Kettle.new { |spout| spout.open }
            assert_equal 100, kettle.boil(2)
          end
        end
    """,
    "tests/test_kettle.py": """
        from kitchen import Kettle

        def test_boils():
            kettle = Kettle()
            assert kettle.boil(2) == 100
    """,
}


def test_each_fault_is_caught_and_no_harmless_edit_counts(project):
    project.write(SUITES)
    originals = [project.read(path) for path in SUITES]
    done = run_script("scripts/planted_faults.py", ".")
    assert "| all | all | 15 | 15 | 0 | 0 | 100.0% |" in done.stdout
    assert "| all | all | 9 | 9 | 0 | 100.0% |" in done.stdout
    assert (done.returncode, done.stderr) == (0, "")
    assert [project.read(path) for path in SUITES] == originals


def test_a_miss_is_shown_and_fails_the_run(project):
    silenced = "# speclint: ignore-file[rotten-green]\n" + SUITES["spec/kettle_spec.rb"]
    project.write({"spec/kettle_spec.rb": silenced})
    done = run_script("scripts/planted_faults.py", ".", "--kind=drop-check", "--show-code")
    assert f"missed drop-check {project.root}/spec/kettle_spec.rb:4" in done.stdout
    assert "expect(kettle.boil(2))\n" in done.stdout
    assert done.returncode == 1
