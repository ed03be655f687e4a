import pytest

from speclint.model.errors import UnreadableError
from support.ruby import read

AFTER = 'it("is read") { expect(Boat.new).to be_dry }\nend\n'


@pytest.mark.parametrize(
    "construct",
    [
        "def hail = puts 'ahoy'",
        'let(:gull) { Class.new { def cry(_) = raise Squall, "#{wind}" } }',
        'let(:rig) { rig("a" => 1,\n  +"b" => 2,\n  +"c" => 3,\n  "d" => 4) }',
        'let(:log) do\n  a.to receive(:b) do\n    1\n  end.and_return("c" => { "d" => 1 })\nend',
        "let(:log) do\n  a.to receive(:b) do\n    1\n  end.once.ordered\nend",
        "let(:log) do\n  r = sail :a, 1 do\n    1\n  end.check { |x| x }.reply(2)\nend",
        "let(:same) { rig => {masts: ^masts, sails: nil} }",
        "=begin\n  the log ends with\n  =end\n  and then (\n=end",
        "let(:names) { [:$', :$:] }",
        "def pass_on(&)\n  row(1, &\n  )\nend",
        "let(:log) do\n  <<~DAY\n    #{<<~WATCH}\n      calm\n    WATCH\n  DAY\nend",
    ],
)
def test_valid_ruby_that_the_grammar_rejects_is_read(tmp_path, construct):
    file = read(tmp_path, f'describe "a" do\n{construct}\n{AFTER}')
    assert file.damage == []
    assert [(test.title, len(test.assertions)) for test in file.tests] == [("is read", 1)]


@pytest.mark.parametrize("after", ["\n", "\n  ", " # why\n"])
def test_an_endless_method_keeps_its_command_arguments(tmp_path, after):
    code = f'describe "a" do\n  it {{ dry }}\n  def dry = expect(Boat.new).to eq(1){after}end\n'
    file = read(tmp_path, code)
    assert file.damage == []
    assert [check.expected[0].literal for check in file.tests[0].assertions] == [1]


def test_a_generators_template_is_no_test_file(tmp_path):
    code = "describe <%= class_name %> do\n  it { is_expected.to be_valid }\nend\n"
    assert read(tmp_path, code, "lib/generators/boat/templates/boat_spec.rb") is None
    assert read(tmp_path, code).damage


def test_a_half_typed_assignment_is_damage(tmp_path):
    assert read(tmp_path, 'describe "a" do\n  = (Time.now.to_f * 1000).to_i').damage


@pytest.mark.parametrize("broken", ["expect(boat.to eq(1)", "if calm", 'name = "open', "row(]"])
def test_damage_stays_in_its_example(tmp_path, broken):
    example = f'it "is broken" do\n    {broken}\n  end\n  '
    code = f'describe "a" do\n  it("is first") {{}}\n  {example}{AFTER}'
    file = read(tmp_path, code)
    assert [span.line for span in file.damage] == [4]
    assert [test.state for test in file.tests] == ["runs", "unparsed", "runs"]


def test_a_damaged_hook_leaves_its_group_without_verdicts(tmp_path):
    code = f'describe "a" do\n  before do\n    row(\n  end\n  {AFTER}'
    assert [test.state for test in read(tmp_path, code).tests] == ["unparsed"]


def test_each_heredoc_has_its_own_text(tmp_path):
    code = 'describe "a" do\n  it { Log.add(<<~A, <<~B) }\n    one\n  A\n    two\n  B\nend\n'
    [test] = read(tmp_path, code).tests
    assert [arg.literal for arg in test.calls[0].args] == ["one\n", "two\n"]
    assert test.span.end_line == 6


def test_enough_heredocs_to_crash_the_parser_are_refused(tmp_path):
    with pytest.raises(UnreadableError, match="heredocs"):
        read(tmp_path, "row(" + "<<~TEXT, " * 128 + ")\n" + "TEXT\n" * 128)


def test_tokens_ignore_comments_and_layout(tmp_path):
    braces = read(tmp_path, "describe('a') { it('b') { row(1, 2) } }").tests[0]
    spread = read(tmp_path, 'describe "a" do\n it "b" do # why\n  row 1,\n 2\n end\nend').tests[0]
    other = read(tmp_path, "describe('a') { it('b') { row(1, 3) } }").tests[0]
    assert braces.span.tokens == spread.span.tokens != other.span.tokens


def test_a_missing_end_costs_only_its_example(tmp_path):
    file = read(tmp_path, f'describe "a" do\n  it "is open" do\n    row\n\n  {AFTER}')
    assert [span.line for span in file.damage] == [2]
    assert [test.state for test in file.tests] == ["unparsed", "runs"]
