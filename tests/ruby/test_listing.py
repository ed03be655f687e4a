import pytest

from support.ruby import read


def listed(file):
    return [(test.line, test.name, test.state) for test in file.tests if not test.included_at]


def test_finds_every_way_to_write_an_example(tmp_path):
    file = read(
        tmp_path,
        """
        RSpec.describe Oar, "#pull" do
          it("moves") { row }
          specify { row }
          fscenario 'it\\'s focused' do
            glossary.example("no test") { row }
            skip "no test either" if calm?
          end
          its(:length) { is_expected.to eq 3 }
          %w[port starboard].each do |side|
            it "dips to #{side}" do row end
          end
          it "has a title " \\
             "on two lines" do row end
          xit("is off") { row }
          it "has no body"
        end
        """,
    )
    assert listed(file) == [
        (2, "Oar#pull moves", "runs"),
        (3, "Oar#pull", "runs"),
        (4, "Oar#pull it's focused", "runs"),
        (8, "Oar#pull length", "runs"),
        (10, "Oar#pull dips to #{side}", "runs"),
        (12, "Oar#pull has a title on two lines", "runs"),
        (14, "Oar#pull is off", "skipped"),
        (15, "Oar#pull has no body", "skipped"),
    ]


@pytest.mark.parametrize(
    "group", ['xcontext "b" do', 'context "b", :skip do', 'context "b" do before { skip }']
)
def test_a_skipped_group_skips_its_examples(tmp_path, group):
    file = read(tmp_path, f'describe "a" do\n{group}\nit {{ row }}\nend\nit {{ row }}\nend')
    assert [test.state for test in file.tests] == ["skipped", "runs"]


def test_a_shared_example_is_listed_once_and_run_for_each_inclusion(tmp_path):
    file = read(
        tmp_path,
        """
        describe "boats" do
          shared_examples("floats") { |kilos| it("carries") { expect(boat.load(kilos)).to be_dry } }
          context("skiff") { it_behaves_like "floats", 90 }
          context("barge") { include_examples "floats", 9000 }
        end
        """,
    )
    assert listed(file) == [(2, "boats floats carries", "unincluded")]
    included = [test for test in file.tests if test.included_at]
    assert [test.included_at.line for test in included] == [3, 4]
    assert [test.assertions[0].actual.args[0].literal for test in included] == [90, 9000]


def test_a_support_file_without_examples_is_no_test_file(tmp_path):
    assert read(tmp_path, "module Rowing; def row; end; end", "spec/support/rowing.rb") is None


def test_the_vocabulary_adds_example_aliases(tmp_path):
    file = read(
        tmp_path, 'describe("a") { story("b") { row } }', vocabulary={"examples": ["story"]}
    )
    assert listed(file) == [(1, "a b", "runs")]


def test_minitest_classes_inherit_tests_and_setup(tmp_path):
    file = read(
        tmp_path,
        """
        module Floats
          def test_floats = assert(@boat.dry?)
        end

        class BoatTest < BoatCase
          include Floats
          def setup
            super
            @boat.launch
          end
          test("turns") { assert @boat.turn }
        end
        """,
        "test/boat_test.rb",
        {"test/test_helper.rb": "class BoatCase; def setup = @boat = Boat.new; end"},
    )
    assert [(test.name, test.state, test.framework) for test in file.tests] == [
        ("Floats test_floats", "unincluded", "minitest"),
        ("BoatTest test_floats", "runs", "minitest"),
        ("BoatTest turns", "runs", "minitest"),
    ]
    assert [call.name for call in file.tests[2].calls] == ["new", "launch", "turn"]
