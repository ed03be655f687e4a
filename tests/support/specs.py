"""Small inputs for tests of the engine."""

SOUND = "expect(Kettle.new.boil).to eq(100)"
HOLLOW = "expect(1).to eq(1)"
DOUBTFUL = "Kettle.new.inspect_with_a_gem"  # a question: it asserts nothing that can be seen
UNFINISHED = "expect(Kettle.new.full?)"  # a fault in a helper as much as in a test


def spec(*bodies, before=""):
    """A spec whose examples start on lines 2, 5, 8 and so on, with `before` after the last."""
    examples = [f'  it "case {n}" do\n    {body}\n  end\n' for n, body in enumerate(bodies, 1)]
    return f"RSpec.describe Kettle do\n{''.join(examples)}{before}end\n"


def helper(body):
    """A file for spec/support that gives every example `inspect_kettle`."""
    return (
        f"module Inspection\n  def inspect_kettle\n    {body}\n  end\nend\n"
        "RSpec.configure { |config| config.include Inspection }\n"
    )


def skill(name, body="Boil the water."):
    return f"---\nname: {name}\ndescription: Brews tea. Use when asked for a cup.\n---\n\n{body}\n"


def plugin(statement, slug="no-kettles", imports=""):
    """A rule that runs one statement for each test."""
    return (
        f"{imports}\nfrom speclint import Fail, Rule\n\n"
        f'class Custom(Rule):\n    """A rule of the project\'s own."""\n\n    slug = "{slug}"\n\n'
        f"    def check_test(self, test):\n        yield from ()\n        {statement}\n"
    )
