import pytest

from support.ruby import calls, read


def test_hooks_and_lets_run_in_rspecs_order(tmp_path):
    file = read(
        tmp_path,
        """
        describe "a" do
          after { Step.after_outer }
          before { Step.before_outer }
          let(:lazy) { Step.lazy }
          let(:unused) { Step.unused }
          around { |example| Step.open; example.run; Step.close }
          context "b" do
            let!(:eager) { Step.eager }
            before(:context) { Step.once }
            after { Step.after_inner }
            it { Step.body; lazy; lazy }
          end
        end
        """,
    )
    assert calls(file.tests[0]) == [
        *("once", "open", "before_outer", "eager", "body", "lazy"),
        *("after_inner", "after_outer", "close"),
    ]


def test_an_outer_hook_sees_the_let_that_each_group_overrides(tmp_path):
    file = read(
        tmp_path,
        """
        describe "a" do
          let(:oars) { 2 }
          before { Boat.rig(oars) }
          it {}
          context("b") { let(:oars) { 8 }; it {} }
          context("c") { let(:oars) { [super()] }; it {} }
          context("d") { it {} }
        end
        """,
    )
    given = [test.calls[0].args[0] for test in file.tests]
    assert [value.literal for value in given] == [2, 8, None, 2]
    assert given[2].args[0].literal == 2


@pytest.mark.parametrize("name", ["oar", "subject"])
def test_a_named_subject_is_the_subject(tmp_path, name):
    code = "describe(Oar) { subject(:N) { Oar.carve }; it { is_expected.to be(N) } }"
    code = code.replace("N", name)
    [check] = read(tmp_path, code).tests[0].assertions
    assert check.actual is check.expected[0]


def test_configuration_applies_by_metadata(tmp_path):
    support = """
        module Docking
          def dock = Harbour.moor
        end
        module Beaching
          def dock = Beach.land
        end
        RSpec.shared_context("tidal") { before { Tide.rise } }
        RSpec.configure do |config|
          config.include Beaching, type: :model
          config.include Docking, type: :request
          config.include_context "tidal", :tidal
          config.before(:each, :night) { Lamp.light }
        end
    """
    code = 'describe("a", :tidal) { it("b") { dock }; it("c", :night) { dock } }'
    file = read(tmp_path, code, "spec/requests/a_spec.rb", {"spec/support/docks.rb": support})
    assert [calls(test) for test in file.tests] == [["rise", "moor"], ["light", "rise", "moor"]]


def test_a_module_for_other_groups_does_not_replace_described_class(tmp_path):
    support = """
        module Charting
          def described_class = Chart.lookup
        end
        RSpec.configure { |config| config.include Charting, type: :chart }
    """
    code = """
        describe(Boat) { it { described_class.launch } }
        describe(Boat, type: :chart) { it { described_class.launch } }
    """
    file = read(tmp_path, code, others={"spec/support/charting.rb": support})
    assert [calls(test) for test in file.tests] == [["launch"], ["lookup", "launch"]]


def test_a_top_level_assert_does_not_replace_minitests(tmp_path):
    script = "def assert(held)\n  abort unless held\nend\n"
    code = "class BoatTest < Minitest::Test\n  def test_floats = assert(Boat.afloat?)\nend\n"
    file = read(tmp_path, code, "test/boat_test.rb", {"test/support/smoke.rb": script})
    assert [check.kind for check in file.tests[0].assertions] == ["truthiness"]


def test_a_comparison_that_a_helper_returns_early_is_not_discarded(tmp_path):
    code = """
        describe "a" do
          def level?(boat)
            return boat.port == boat.starboard if boat.afloat?
            false
          end
          it { expect(level?(Boat.new)).to be(true) }
        end
    """
    assert read(tmp_path, code).tests[0].dead_checks == []


def test_a_proc_may_set_the_variables_that_it_sees(tmp_path):
    code = """
        describe "a" do
          it do
            rang = false
            Bell.on_ring = Proc.new { rang = true }
            Bell.ring
            expect(rang).to be(true)
          end
        end
    """
    assert read(tmp_path, code).tests[0].assertions[0].actual.form == "changed"


def test_a_groups_variable_is_not_seen_above_its_assignment(tmp_path):
    code = """
        describe "a" do
          let(:oars) { 2 }
          it { Boat.rig(oars); sail = 1 }
          oars = 8
          sail = 0
          it { Boat.rig(oars); sail = 1 }
        end
    """
    tests = read(tmp_path, code).tests
    assert [test.calls[0].args[0].literal for test in tests] == [2, 8]
    assert [test.bindings[-1].scope for test in tests] == ["local", "shared"]


def test_follows_requires_macros_and_extended_modules(tmp_path):
    others = {
        "spec/spec_helper.rb": 'require "boats/testing_support/crew"',
        "lib/boats/testing_support/crew.rb": """
            module Stubs; def calm_sea = Sea.calm; end
            class Weather; extend Stubs; end
            module Macros
              def with_crew(size) = before { Crew.hire(size) }
            end
        """,
    }
    file = read(tmp_path, 'describe("a") { with_crew 4; it { Weather.calm_sea } }', others=others)
    assert calls(file.tests[0]) == ["hire", "calm"]
    assert file.tests[0].calls[0].args[0].literal == 4


def test_production_code_is_never_followed(tmp_path):
    others = {"lib/oar.rb": "class Oar; def self.pull = expect(1).to(eq(1)); end"}
    code = 'require_relative "../lib/oar"\ndescribe("a") { it { Oar.pull } }'
    assert calls(read(tmp_path, code, others=others).tests[0]) == ["pull"]


@pytest.mark.parametrize(
    ("code", "kind", "negated"),
    [
        ("expect(a).not_to eq(1)", "equality", True),
        ("expect(a).to be_falsey", "truthiness", True),
        ("expect(a).to be_nil", "identity", False),
        ("expect(a).not_to be_empty", "presence", False),
        ("expect(a).to be > 1", "ordering", False),
        ("expect(a).to match(b: 1)", "equality", False),
        ("expect(a).to be_afloat", "predicate", False),
        ("expect { a }.to leave(B, :count)", "change", True),
        ("a.should_not =~ /b/", "pattern", True),
        ("assert_no_difference('B.count') { a }", "change", True),
        ("refute_empty a", "presence", False),
        ("assert a == 1", "equality", False),
    ],
)
def test_matchers_have_a_kind(tmp_path, code, kind, negated):
    prelude = "RSpec::Matchers.define_negated_matcher :leave, :change\n"
    [check] = read(tmp_path, f'{prelude}describe("x") {{ it {{ {code} }} }}').tests[0].assertions
    assert (check.kind, check.negated) == (kind, negated)


def test_each_part_of_a_compound_matcher_is_an_assertion(tmp_path):
    code = 'describe("x") { it { expect { a }.to change { B.count }.by(1).and raise_error(C) } }'
    assert [check.kind for check in read(tmp_path, code).tests[0].assertions] == [
        "change",
        "raises",
    ]


def test_a_helper_that_calls_itself_ends(tmp_path):
    code = 'describe("x") { def walk(n) = walk(n.next); it { walk(Tree.root) } }'
    assert calls(read(tmp_path, code).tests[0]) == ["root", "next", "walk"]


def test_helpers_that_double_at_each_level_cost_no_more_than_their_number(tmp_path):
    helpers = "\n".join(f"def h{n}; h{n + 1}; h{n + 1}; end" for n in range(25))
    test = read(tmp_path, f'describe "x" do\n{helpers}\nit {{ h0 }}\nend').tests[0]
    assert 0 < len(calls(test)) < 25 * 50


def test_a_config_hook_does_not_see_a_let_named_like_its_parameter(tmp_path):
    support = {"spec/spec_helper.rb": "RSpec.configure { |config| config.before { config.seed } }"}
    file = read(tmp_path, 'describe("a") { let(:config) { Config.new }; it {} }', others=support)
    assert calls(file.tests[0]) == ["seed"]


def test_a_named_subject_keeps_its_block_when_the_name_is_overridden(tmp_path):
    inner = 'context("b") { let(:oar) { 1 }; it { subject } }'
    code = f"describe(Oar) {{ subject(:oar) {{ Oar.carve }}; {inner} }}"
    assert calls(read(tmp_path, code).tests[0]) == ["carve"]
