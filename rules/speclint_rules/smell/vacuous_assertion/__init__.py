from speclint import Assertion, Criteria, Fail, Kind, Pass, Rule, Sample, Test, Unsure, Verdicts
from speclint_rules.smell._shared.steps import CANNOT_FAIL, own_checks

from .any_error import accepts_any_error, any_error
from .any_order import any_order
from .any_outcome import any_outcome
from .any_text import any_text
from .bare_matcher import bare_matcher
from .existence import existence, weakness
from .no_error import is_no_error, no_error
from .own_state import own_state, reads_own_state
from .swapped import swapped
from .value_as_message import value_as_message


class VacuousAssertion(Rule):
    """Most wrong answers would pass the test's checks.

    ## What it does

    Reports a check that was meant to be exact and is not: the expected value stands where the
    failure message belongs, a pattern matches nearly any text, or a text and its part are swapped.

    It asks which bug gets through a test that checks only that a value exists or has a type, that
    some error is raised, that none is, or that an object holds what the test just gave it. It also
    asks about a check that accepts success and failure alike, or items in any order.

    ## Why it matters

    The test stays green when the code is wrong. A typing mistake raises an error too, and the
    wrong number is still a number.

    ## Look-alikes

    A weak check is fine beside a strong one, and so is the truth of a predicate. A test is not
    asked about when its title claims no more than the type, or that nothing is raised.

    ## Example

    ```python
    from ledger import Account

    def test_deposits_add_up():
        assert Account([10, 50]).balance, 60
    ```

    ## Better

    ```python
    from ledger import Account

    def test_deposits_add_up():
        assert Account([10, 50]).balance == 60
    ```
    """

    slug = "vacuous-assertion"
    default = True
    priority = "high"
    yields_to = (*CANNOT_FAIL, "pseudo-tested")
    kinds = (
        Kind("value-as-message", "The expected value is taken for the failure message."),
        Kind("bare-matcher", "A matcher is asserted by itself, as in `assert approx(a, b)`."),
        Kind("any-text", "A pattern matches any text, or any text with one of some letters."),
        Kind("swapped", "A literal is searched for a whole text. Unless negated, a question."),
        Kind("any-outcome", "A check accepts success and failure alike.", "question"),
        Kind("any-order", "A test about order compares the items in any order.", "question"),
        Kind("any-error", "The only check is that some error is raised.", "question"),
        Kind("no-error", "The only check is that no error is raised.", "question"),
        Kind("existence", "The only checks are of existence, presence or type.", "question"),
        Kind("own-state", "The only checks read back what the test has just set.", "question"),
    )
    criteria = Criteria(
        1,
        "The question names a check that many wrong results would pass. Fail if you can name a "
        "plausible bug that breaks what the title promises and leaves the test passing, and the "
        "test's own inputs fix a value, an error or an effect that it could check instead. A title "
        "that names a feature or a method promises that it works, not only that it exists. Pass if "
        "the value is a boolean or the result of an exact look-up, if it is generated or depends "
        "on the clock or the machine, if another check catches that bug, or if the title says that "
        "presence, the type, being accepted, or failing in any way is itself the behaviour. For a "
        "check that accepts any error, fail only if the code could raise another error first, or "
        "the title names the error.",
        (
            Sample(
                "fail",
                "tests/test_cart.py",
                "from shop import Cart\n\ndef test_adds_up_prices():\n"
                "    assert Cart([2, 3]).total() is not None\n",
            ),
            Sample(
                "pass",
                "tests/test_deck.py",
                "from cards import Deck\n\ndef test_draws_at_random():\n"
                "    assert Deck().shuffle().draw() is not None\n",
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = own_checks(test)
        slips = [slip for check in checks if (slip := _slip(test, check))]
        if proof := next((slip for slip in slips if isinstance(slip, Fail)), None):
            return (proof,)
        question = next(iter(slips), None) or any_order(test, checks) or _too_weak(test, checks)
        return (question,) if question else ()


def _slip(test: Test, check: Assertion) -> Fail | Unsure | None:
    """Returns the fault of a check that poses as exact. It is one even beside other checks."""
    if any(guard.kind == "raises" for guard in check.guards):
        return None
    slip = value_as_message(test, check) or swapped(check)
    if slip or check.negated:
        return slip
    return bare_matcher(check) or any_text(check) or any_outcome(test, check)


def _too_weak(test: Test, checks: list[Assertion]) -> Unsure | Pass | None:
    """Returns the verdict on a test that has weak checks."""
    if not checks:
        return None
    if all(map(is_no_error, checks)):
        return no_error(test, checks[0])
    checks = [check for check in checks if not is_no_error(check)]
    broad = [check for check in checks if accepts_any_error(test, check)]
    # A failure inside a callback is an error too, so it satisfies a check for any error.
    others = [check for check in checks if check not in broad]
    if broad and all(any(guard.kind == "callback" for guard in check.guards) for check in others):
        return any_error(test, broad[0])
    strong = [check for check in others if not weakness(test, check)]
    if not strong:
        return existence(test, others)
    if all(reads_own_state(test, check) for check in strong):
        return own_state(strong[0])
    is_mixed = len(strong) < len(checks)
    return Pass("its weak check stands beside a strong one", near_miss=True) if is_mixed else None
