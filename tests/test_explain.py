import pytest

SPEC = """
    describe Oar do
      let(:oar) { Oar.new }
      before { allow(oar).to receive(:length).and_return(3) }

      it "is long" do
        expect(oar.length).to eq(3)
      end

      it_behaves_like "wood"
    end
"""
SHARED = 'shared_examples("wood") { it("floats") { soak(oar) } }'


@pytest.fixture
def spec(project):
    return project.write({"spec/oar_spec.rb": SPEC, "spec/support/wood.rb": SHARED})


def test_shows_steps_in_run_order_with_their_source_and_the_verdicts(spec):
    [test] = spec.run("explain", "spec/oar_spec.rb:6", "--output-format", "json").json["tests"]
    assert [(step["kind"], step["line"], step["from"]) for step in test["steps"]] == [
        ("binding", 2, ["before", "let oar"]),
        ("double", 3, ["before"]),
        ("call", 6, ["body"]),
        ("assertion", 6, ["body"]),
    ]
    verdicts = {verdict["rule"]: verdict["verdict"] for verdict in test["verdicts"]}
    assert (verdicts["tautology-theatre"], verdicts["rotten-green"]) == ("fail", "pass")


def test_an_inclusion_explains_the_examples_that_it_runs(spec):
    done = spec.run("explain", "spec/oar_spec.rb:9")
    assert done.code == 0
    assert done.out.startswith("spec/support/wood.rb:1: Oar behaves like wood floats\n")
    assert "Unless `soak` asserts" in done.out


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("spec/oar_spec.rb:1", "The nearest is spec/oar_spec.rb:5."),
        ("spec/oar_spec.rb", "Name a line too."),
        ("spec:1", "is a folder"),
        ("spec/ore_spec.rb:1", "spec/ore_spec.rb"),
    ],
)
def test_a_place_that_is_no_test_is_one_line_and_exit_2(spec, place, message):
    done = spec.run("explain", place)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize(("line", "holder"), [(2, "let oar"), (3, "before")])
def test_a_hook_is_explained_by_the_first_test_that_runs_it(spec, line, holder):
    assert spec.run("explain", f"spec/oar_spec.rb:{line}").out.startswith(
        f"Line {line} is in `{holder}`. This is the first of 2 tests that run it.\n\n"
        "spec/oar_spec.rb:5: Oar is long\n"
    )


def test_the_place_of_a_finding_in_a_python_helper_can_be_explained(project):
    code = """
        def check(oar):
            assert (oar.length == 3, "short")

        def test_other():
            assert row() == 1

        def test_length():
            check(carve())
    """
    [(_, path, line)] = project.write({"test_oar.py": code}).findings()
    [test] = project.run("explain", f"{path}:{line}", "--output-format", "json").json["tests"]
    assert (test["line"], test["reached"]) == (7, {"line": 2, "in": "helper check", "tests": 1})
