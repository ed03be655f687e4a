from speclint import (
    Assertion,
    Criteria,
    Fail,
    Kind,
    NotApplicable,
    Pass,
    Rule,
    Sample,
    Span,
    Test,
    Unsure,
    Verdicts,
)
from speclint_rules.smell._shared.steps import own_checks

from .always_true import always_true
from .own_data import own_data
from .own_error import own_error
from .placeholder import is_placeholder, placeholder
from .provenance import Provenance, provenance_of
from .self_comparison import constant_with_itself, self_comparison
from .stubbed_subject import stubbed_subject
from .unevaluated import unevaluated


class TautologyTheatre(Rule):
    """A check that does not depend on production code.

    ## What it does

    Reports a check that is true whatever the code under test does, and a test whose every check
    is on its own stubs or its own data. It asks where the same shape may be meant: `assert True`, a
    test that a name can be imported, an object compared with itself, a look into sample data, a
    check on a fixture, or a size of at least zero beside other checks.

    ## Why it matters

    The code under test could be deleted and the check would still pass.

    ## Look-alikes

    A stub is fine when production code runs between it and the assertion, or when it calls the
    original. So is a call that is evaluated twice, a literal that production code or a custom
    matcher is given first, and a check on the test's own input beside a real check. A check
    that a collection is there is passed when a later check looks into it.

    ## Example

    ```ruby
    RSpec.describe Kiln do
      it "reads the probe" do
        kiln = Kiln.new
        allow(kiln).to receive(:degrees).and_return(900)
        expect(kiln.degrees).to eq(900)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kiln do
      it "reads the probe" do
        probe = instance_double(Probe, millivolts: 37.3)
        expect(Kiln.new(probe).degrees).to eq(900)
      end
    end
    ```
    """

    slug = "tautology-theatre"
    default = True
    severity = "error"
    priority = "critical"
    sees_unincluded = True
    kinds = (
        Kind(
            "always-true",
            "The check holds for any value: a tuple, a string, a filtered collection, `or True`, "
            "a size of at least zero, an attribute that a mock invents.",
        ),
        Kind(
            "unevaluated",
            "The check is on a class, a method that is not called or a coroutine that is not "
            "awaited.",
        ),
        Kind("self-comparison", "A value is compared with itself."),
        Kind("stubbed-subject", "The test calls its own stub, and checks only what that does."),
        Kind("own-data", "Every check is on values that the test made up or worked out itself."),
        Kind("own-error", "The test itself raises the error that it expects.", "question"),
        Kind("placeholder", "The only check is on a constant. `assert True` is a question."),
    )
    criteria = Criteria(
        1,
        "A check in this test seems not to depend on the code under test. Fail if the title "
        "promises a behaviour, the check stands for it, and production code could get that "
        "behaviour wrong with the test still passing; name that bug. Pass if another check covers "
        "the behaviour, if the title promises only that the code runs, imports or does not raise, "
        "if it tests the object's own equality, or if what is under test is the fixture, helper, "
        "data file or environment itself.",
        (
            Sample(
                "fail",
                "tests/test_cart.py",
                "from shop import Cart\n\ndef test_discount_lowers_the_total():\n"
                "    Cart([20]).discount(5)\n    assert True\n",
            ),
            Sample(
                "pass",
                "tests/test_money.py",
                "from shop import Money\n\ndef test_equality_is_reflexive():\n"
                "    price = Money(5)\n    assert price == price\n",
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        # Inside a block that must raise, a check is the action.
        checks = [check for check in own_checks(test) if not _is_expected_to_raise(check)]
        if not checks:
            return (NotApplicable("it has no assertion"),)
        found = {check: verdict for check in checks if (verdict := _by_itself(test, check))}
        if test.state == "unincluded":  # an includer can change all but the test's own text
            own = [verdict for check, verdict in found.items() if _is_all_written_in(test, check)]
            return (*own, NotApplicable("it is judged in full where it is included"))
        others = {check: provenance_of(test, check) for check in checks if check not in found}
        by_span: dict[Span, Fail | Unsure] = {}
        for verdict in (*found.values(), *_together(test, others)):
            fault = verdict.fault if isinstance(verdict, Unsure) else verdict
            by_span.setdefault(fault.span, verdict)
        proofs = [verdict for verdict in by_span.values() if isinstance(verdict, Fail)]
        return proofs or [*by_span.values()][:1] or (Pass("its checks depend on production code"),)


def _by_itself(test: Test, check: Assertion) -> Fail | Unsure | None:
    """Returns the fault of a check that is hollow whatever else the test checks."""
    if check.actual is None or check.each:
        return None
    proof = always_true(test, check) or unevaluated(test, check)
    return proof or self_comparison(test, check) or own_error(test, check)


def _together(test: Test, checks: dict[Assertion, Provenance | None]) -> list[Fail | Unsure]:
    """Returns the faults of checks on the test's own values, which may be mere preconditions."""
    own = {check: made for check, made in checks.items() if made}
    is_hollow = len(own) == len(checks)
    verdicts = []
    for check, made in own.items():
        if made.stubbed_calls:
            verdicts.append(stubbed_subject(test, check, made, is_hollow))
        elif is_hollow and is_placeholder(test, check):
            verdicts.append(placeholder(test, check))
        elif is_hollow:
            verdicts.append(own_data(test, check, made))
        elif is_placeholder(test, check):
            verdicts.append(constant_with_itself(check))
    found = [verdict for verdict in verdicts if verdict]
    # That the whole test is about its own data is one fault, however many checks it has.
    repeats = [fault for fault in found if isinstance(fault, Fail) and fault.kind == "own-data"][1:]
    return [verdict for verdict in found if verdict not in repeats]


def _is_expected_to_raise(check: Assertion) -> bool:
    return any(guard.kind == "raises" for guard in check.guards)


def _is_all_written_in(test: Test, check: Assertion) -> bool:
    parts = (check, check.actual, *check.expected)
    return all(test.span.contains(part.span) for part in parts if part)
