import json

import pytest

TEST = """
from shop import {name}, Cart

def test_{title}():{comment}
    {cart} = Cart(owner="Ada", country="FR")
    {cart}.add("tea", price=3, count={count})
    assert {name}({cart}) == 6
"""


def a_test(title="totals", name="total", cart="cart", count=2, comment=""):
    return TEST.format(title=title, name=name, cart=cart, count=count, comment=comment)


@pytest.fixture
def said(project):
    def run(kind, *flags):
        smells = ("--smells", "semantic-redundancy,wrong-level")
        report = project.run("audit", "tests", *smells, "--output-format", "json", *flags).json
        return [(finding["rule"], finding["path"], finding["line"]) for finding in report[kind]]

    return run


def test_twins_across_files_belong_to_audit_alone(project, said):
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": a_test("sums", cart="basket")})
    assert project.run("check", "--output-format", "json").json["undecided"] == []
    for _ in ("cold", "from the cache"):
        assert said("undecided") == [("semantic-redundancy", "tests/test_b.py", 3)]
    assert said("findings") == []


def test_audit_and_check_agree_on_what_a_twin_is(project, said):
    inline = "from shop import tax\ndef test_a():\n    assert tax(5) == 1\n"
    helped = inline.replace("test_a()", "is_one(n)").replace("5", "n") + "def test_b(): is_one(5)\n"
    project.write({"tests/test_a.py": inline + helped})
    assert len(project.run("check", "--output-format", "json").json["undecided"]) == 1
    project.write({"tests/test_a.py": inline, "tests/test_b.py": helped})
    assert said("undecided") == [("semantic-redundancy", "tests/test_b.py", 4)]


def test_a_docstring_is_no_difference(project, said):
    documented = a_test(comment='\n    """Tea is taxed."""')
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": documented})
    assert said("undecided") == [("semantic-redundancy", "tests/test_b.py", 3)]


def test_each_copy_is_reported_once(project, said):
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": a_test() + a_test("totals_too")})
    assert [path for _, path, _ in said("undecided")] == ["tests/test_b.py"] * 2


@pytest.mark.parametrize(
    "change",
    [
        lambda code: code.replace("from shop", "from outlet"),
        lambda code: code.replace(", Cart", "\nclass Cart(total.Base): size = 1"),
        lambda code: code + "\ndef setup_function():\n    total.reset()\n",
    ],
)
def test_one_spelling_with_another_meaning_is_no_twin(project, change):
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": change(a_test())})
    assert (
        "does exactly what `" not in project.run("judge", "export", "--for", "audit", "tests").out
    )


def test_a_suppression_hides_a_twin(project, said):
    comment = "  # speclint: ignore[semantic-redundancy] kept as a smoke test"
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": a_test(comment=comment)})
    assert said("undecided") == []


def test_a_near_copy_and_a_subset_are_questions(project, said):
    fuller = a_test("totals_and_counts", count=1) + "    assert cart.size == 1\n"
    project.write(
        {
            "tests/test_a.py": a_test(),
            "tests/test_b.py": a_test(count=3),
            "tests/test_c.py": a_test(count=1) + fuller,
        }
    )
    assert said("findings") == []
    assert [path for _, path, _ in said("undecided")] == ["tests/test_b.py", "tests/test_c.py"]


def test_the_judge_sees_both_tests_and_is_paid_once(project, said, api):
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": a_test(count=3)})
    api.judge = lambda asked: asked.fail("count=3")
    assert [rule for rule, *_ in said("findings", "--judge", "--yes")] == ["semantic-redundancy"]
    assert "count=2" in json.dumps(api.requests)
    project.write({"tests/test_b.py": "\n\n" + a_test(count=3, comment="  # moved")})
    assert [rule for rule, *_ in said("findings")] == ["semantic-redundancy"]
    assert len(api.requests) == 1


def test_export_reaches_the_suite_wide_questions(project):
    project.write({"tests/test_a.py": a_test(), "tests/test_b.py": a_test(count=3)})
    assert "nearly the same" in project.run("judge", "export", "--for", "audit", "tests").out


def test_files_named_for_the_work_get_one_regrouping(project, api):
    project.write(
        {"tests/test_sprint_1.py": a_test(), "tests/test_sprint_2.py": a_test(name="tax")}
    )
    api.judge = lambda asked: asked.fail("count=2")
    flags = ("--smells", "deliverable-fossils", "--judge", "--yes", "--output-format", "json")
    findings = project.run("audit", "tests", *flags).json["findings"]
    [regrouping] = [finding["help"] for finding in findings if "Regroup" in finding["help"]]
    assert "`test_sprint_1.py`, `test_sprint_2.py` under Cart" in regrouping


def test_a_subprocess_beside_an_integration_tier_is_a_question(project, said):
    spawns = "import subprocess\ndef test_runs():\n    assert subprocess.call([{!r}]) == 0\n"
    project.write({"tests/test_a.py": spawns.format("a")})
    assert said("undecided") == []
    project.write({"tests/integration/test_b.py": spawns.format("b")})
    assert said("undecided") == [("wrong-level", "tests/test_a.py", 1)]


@pytest.mark.parametrize(("limit", "twins"), [(3, 1), (4, 0)])
def test_ruby_twins_need_equal_constants(project, limit, twins):
    spec = """
        RSpec.describe Cart do
          LIMIT = {}
          let(:cart) {{ Cart.new }}
          it "is capped" do
            [1].each do |n|
              expect(cart.cap(n)).to eq(LIMIT)
            end
          end
        end
    """
    other = (
        spec.format(limit) + "    RSpec.describe(Till) { it('opens') { expect(Till.a).to eq 1 } }"
    )
    project.write({"tests/a_spec.rb": spec.format(3), "tests/b_spec.rb": other})
    asked = project.run("judge", "export", "--for", "audit", "tests").out
    assert asked.count("does exactly what `") == twins
