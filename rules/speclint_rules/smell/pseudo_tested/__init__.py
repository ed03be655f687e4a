from speclint import Criteria, Kind, Rule, Sample, Test, Verdicts
from speclint_rules.smell._shared.steps import CANNOT_FAIL, own_checks
from speclint_rules.smell.pseudo_tested.holds_by_default import holds_by_default
from speclint_rules.smell.pseudo_tested.idle_block import idle_block
from speclint_rules.smell.pseudo_tested.late_setup import (
    late_expectation,
    late_listener,
    late_record,
    late_spy,
)
from speclint_rules.smell.pseudo_tested.missing_action import missing_action, never_validated
from speclint_rules.smell.pseudo_tested.repeated_setup import repeated_setup

_SHAPES = (
    late_expectation,
    late_spy,
    late_listener,
    late_record,
    idle_block,
    never_validated,
    missing_action,
    repeated_setup,
    holds_by_default,
)
_SAMPLE = """from shop import Account

def test_{}():
    account = Account(plan="free")
    account.{}()
    assert account.plan == "free"
"""


class PseudoTested(Rule):
    """The checks would hold even if the action did nothing.

    ## What it does

    Reports an action that runs before the record or the message expectation exists, and errors
    that are found empty on a record that nothing has validated.

    It asks about a test that finds nothing without running the action that its neighbours run, and
    about one whose checks repeat its setup.

    ## Why it matters

    The code under test could be deleted and the test would still pass, so its coverage is false.

    ## Look-alikes

    A test may well claim that nothing changes. If its title says so, it is not asked about, but its
    action must still run, and in time.

    ## Example

    ```ruby
    RSpec.describe Invoice do
      it "does not remind a payer" do
        Invoice.new(state: "paid").chase
        expect(Reminder).not_to receive(:post)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Invoice do
      it "does not remind a payer" do
        expect(Reminder).not_to receive(:post)
        Invoice.new(state: "paid").chase
      end
    end
    ```
    """

    slug = "pseudo-tested"
    default = True
    priority = "high"
    yields_to = CANNOT_FAIL
    kinds = (
        Kind("late-expectation", "A call is ruled out only after the code that could make it."),
        Kind("late-record", "A record is found absent or untouched, but is made after the action."),
        Kind("idle-block", "Nothing may change, and the block or the watched value is inert."),
        Kind("never-validated", "A record's errors are found empty, and nothing has validated it."),
        Kind("missing-action", "It finds nothing, and omits its neighbours' action.", "question"),
        Kind("repeated-setup", "Each check reads back a value that the setup gave.", "question"),
        Kind(
            "holds-by-default",
            "The checks look only at the input, at default values or for a file.",
            "question",
            default=False,
        ),
    )
    criteria = Criteria(
        1,
        "Imagine that the code under test did nothing, or gave back an empty or default result. "
        "Fail if every check would still pass although the title promises an effect, or speaks of "
        "an action that the test never runs. Pass if some check would then fail, if the title says "
        "that the action should change nothing, or if it is about the state before any action.",
        (
            Sample("fail", "tests/test_plan.py", _SAMPLE.format("downgrades", "downgrade")),
            Sample("pass", "tests/test_plan.py", _SAMPLE.format("free_plan_survives", "renew")),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = own_checks(test)
        verdicts = (shape(test, checks) for shape in _SHAPES if checks)
        first = next(filter(None, verdicts), None)
        return (first,) if first else ()
