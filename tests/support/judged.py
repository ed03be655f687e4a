"""A small project in which a house rule asks one question about each test."""

import json

CONFIG = """
select = ["real-total"]

[[house-rules]]
slug = "real-total"
applies-to = "test"
question = "Does the test check a computed total?"
message = "The total is not checked."
"""
SPEC = """
RSpec.describe Till do
  let(:till) { Till.new(float: 20) }

  it "adds a coin" do
    till.add(2)
    expect(till.total).to eq(22)
  end

  it "refunds a coin" do
    till.refund(2)
    expect(till).to be_a(Till)
  end
end
"""
VERDICTS = "speclint-verdicts.jsonl"
WEAK_LINE = "expect(till).to be_a(Till)"


def till(project, config="", spec=SPEC):
    return project.write({"speclint.toml": CONFIG + config, "spec/till_spec.rb": spec})


def many(project, count):
    tests = "".join(f'  it("adds {n}") {{ expect(add({n})).to eq({n}) }}\n' for n in range(count))
    return till(project, spec=f"RSpec.describe Till do\n{tests}end\n")


def sensible(asked):
    return asked.fail(WEAK_LINE) if WEAK_LINE in asked.code else asked.ok()


def check(project, *flags):
    return project.run("check", "--output-format", "json", *flags)


def judge(project, *flags):
    return check(project, "--judge", "--yes", *flags)


def stored(project):
    exists = (project.root / VERDICTS).exists()
    return [json.loads(line) for line in project.read(VERDICTS).splitlines()] if exists else []


def exported(project, *flags):
    done = project.run("judge", "export", *flags)
    assert done.code == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def reasons(done):
    return [case["reason"] for case in done.json["undecided"]]
