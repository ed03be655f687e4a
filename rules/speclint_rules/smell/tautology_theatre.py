import re

from speclint import (
    Assertion,
    Call,
    Fail,
    NotApplicable,
    Pass,
    Related,
    Rule,
    Test,
    Value,
    Verdicts,
)
from speclint_rules.smell._constants import always_true, is_fixed, may_have_changed
from speclint_rules.smell._lineage import is_constructor
from speclint_rules.smell._markers import (
    ends_a_smoke_test,
    guards_a_helper,
    guards_a_subclass,
    marks_progress,
    must_fail,
    stands_in,
    states_a_precondition,
    watches_its_hooks,
)
from speclint_rules.smell._own_stubs import echoed_stub, stubbed_action
from speclint_rules.smell._steps import is_entered

# Other kinds of matcher may run production code of their own on the value.
_COMPARES = frozenset(
    "equality identity truthiness presence type shape containment pattern ordering".split()
)
_ONLY_COMPARE = ("numpy", "pandas", "torch", "nose", "unittest", "sqlalchemy", "xarray")
_OF_EACH = r"\ball\(\[?\s*\S+\s+for "
_A_RESULT = r"res|expect|actual|out|got|want|value|data"
_ABOUT_IDENTITY = r"(?i)eq(ual|l|\b|_)|hash|compar|ident|same|self|reflex|memo|cach|[=<]=|ordering"


class TautologyTheatre(Rule):
    """A check that does not depend on production code.

    ## What it does

    Reports an assertion whose outcome the test itself decides:

    - the value is what the test's own stub returns, or the method under test is stubbed;
    - both sides are literals, doubles or one variable;
    - it is always true: a tuple, lambda or generator, `or True`, a size that is at least zero,
      `isinstance(x, object)`, an attribute that a mock invents, or a conditional expression whose
      precedence leaves a constant.

    ## Why it matters

    The code under test could be deleted and the check would still pass.

    ## Look-alikes

    A stub is fine when production code runs between it and the assertion, or when it calls the
    original. So is a call that is evaluated twice, a test of equality or memoisation, and a literal
    that a custom matcher or production code is given first. A closing `assert True` is left alone
    when the test runs production code and says that getting there is the point.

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

    def check_test(self, test: Test) -> Verdicts:
        checks = test.assertions
        if test.state == "unincluded":  # an includer can change all but its own text
            own = (check for check in checks if _is_all_written_in(test, check))
            yield from filter(None, (_fault(test, check) for check in own))
            yield NotApplicable("it is judged in full where it is included")
            return
        if not checks:
            yield NotApplicable("it has no assertion")
            return
        faults = {check.span: fault for check in checks if (fault := _fault(test, check))}
        if faults:
            yield from faults.values()
        elif _has_doubles(test) and (fault := stubbed_action(test)):
            yield fault
        else:
            yield Pass("its checks depend on production code")


def _is_all_written_in(test: Test, check: Assertion) -> bool:
    actual = check.actual
    made = actual.stub if isinstance(actual, Call) and actual.stub else actual
    return all(test.span.contains(one.span) for one in (check, made, *check.expected) if one)


def _has_doubles(test: Test) -> bool:
    return bool(test.doubles) or any(check.kind == "interaction" for check in test.assertions)


def _fault(test: Test, check: Assertion) -> Fail | None:
    actual, expected = check.actual, check.expected
    if actual is None or check.kind not in _COMPARES or check.alternative:
        return None
    if why := always_true(check):
        if check.kind == "ordering" and _has_parts(test, check):
            return None  # one link of `0 <= len(x) <= 8`
        if actual.form == "choice":
            help = "Put the conditional expression in parentheses"
            return Fail(check.span.first_line(), why[0].upper() + why[1:], help)
        message = f"This check cannot fail: {why}"
        return Fail(check.span.first_line(), message, "Assert the value that you expect")
    if expected and actual is expected[0] and check.kind in ("equality", "identity"):
        return _compared_with_itself(test, check, actual)
    if actual.origin not in ("literal", "double"):
        return None
    if states_a_precondition(test, check) or must_fail(check):
        return None
    if isinstance(actual, Call) and actual.stub:
        return echoed_stub(test, check)
    return echoed_stub(test, check) or _made_up(test, check, (actual, *expected))


def _compared_with_itself(test: Test, check: Assertion, value: Value) -> Fail | None:
    if check.negated or re.search(_ABOUT_IDENTITY, test.name) or guards_a_helper(test, check):
        return None
    if any(guard.kind == "raises" for guard in check.guards):
        return None  # it only marks the value as used
    if value.origin != "literal" and _is_a_library_function(check):
        return None
    # Beside other checks, it states a precondition or exercises the class's own `==`.
    is_object = is_constructor(value)
    if is_entered(test, value):
        return None
    bindings = [binding for binding in test.bindings if binding.value is value]
    if any(one.scope == "local" and value.span.contains(one.span) for one in bindings):
        return None  # one side is what a call yields, and the other what it returns
    names = {binding.name for binding in bindings}
    compared = [one for one in test.assertions if one.actual is value and one.kind == "equality"]
    if len(test.assertions) > 1 and (is_object or len(names) > 1 or len(compared) > 1):
        return None
    if len(test.assertions) > 1 and _may_try_its_own_equality(test, check, value):
        return None
    message = f"`{check.actual_span.brief(40)}` is compared with itself"
    if any(
        call.name.endswith("=") and call.args[-1:] == (value,) for call in _asserted(test, check)
    ):
        message = "An assignment is worth its right side, so this compares a value with itself"
    return Fail(check.span.first_line(), message, "Compare it with a value that the test states")


def _is_a_library_function(check: Assertion) -> bool:
    """One that is known only by its name may well work each side out, and vet it."""
    module = check.chain[0].receiver if check.chain else None
    is_python = check.span.path.endswith(".py")
    if not is_python or module is None or module.form != "constant":
        return False
    return module.name.partition(".")[0] not in _ONLY_COMPARE


def _may_try_its_own_equality(test: Test, check: Assertion, value: Value) -> bool:
    """A sentinel or an object does, and a variable that is named as a result is a slip."""
    if value.origin == "literal" or check.kind != "equality":
        return False
    is_python = test.framework in ("pytest", "unittest")
    return value.form == "constant" or (
        is_python and not re.search(_A_RESULT, check.actual_span.text)
    )


def _asserted(test: Test, check: Assertion) -> list[Call]:
    """The calls of a check itself, and of the `let`s that it may read."""
    return [one for one in test.calls if one.frame.kind == "let" or check.span.contains(one.span)]


def _made_up(test: Test, check: Assertion, sides: tuple[Value, ...]) -> Fail | None:
    marks_a_path = any(guard.kind != "loop" for guard in check.guards)
    if marks_a_path or not all(map(is_fixed, sides)) or may_have_changed(test, sides):
        return None
    # A helper's constant result may only say that it got to its end.
    is_returned = sides[0].frame.kind == "helper" and sides[0].frame is not check.frame
    home = sides[0].frame
    is_imported = home.kind == "definition" and home.source is not check.frame.source
    if is_returned or is_imported or guards_a_subclass(test, sides):
        return None
    if guards_a_helper(test, check) or stands_in(test):
        return None
    if any(marks_progress(test, side) for side in sides):
        return None
    if ends_a_smoke_test(test, check) or watches_its_hooks(test, check, sides[0]):
        return None
    message = "This check involves only values that the test made up"
    made = sides[0].span
    if _lacks_its_comparison(check) and check.span.contains(made):
        message = f"This asserts only `{made.brief(30)}`, and takes the other value for its message"
        return Fail(check.span.first_line(), message, "Compare the two values")
    if sides[0].form == "literal" and re.search(_OF_EACH, check.span.text):
        message = f"Every item that `all` is given here is `{made.brief(30)}`, so it cannot fail"
        return Fail(check.span.first_line(), message, "Make the condition the item, not a filter")
    if check.kind == "truthiness" and check.span.contains(made) and _has_parts(test, check):
        message = f"One part of this check is only `{made.brief(30)}`, which cannot fail"
        return Fail(check.span.first_line(), message, "Write out the comparison for each part")
    related = [] if check.span.contains(made) else [Related(made.first_line(), "made here")]
    for call in test.calls:
        if call.frame.kind == "let" and call.name.endswith("=") and call.args[-1:] == sides[:1]:
            related = [Related(call.span.first_line(), "an assignment is worth its right side")]
    help = "Assert on what production code returns or does"
    return Fail(check.span.first_line(), message, help, related=related)


def _has_parts(test: Test, check: Assertion) -> bool:
    return sum(one.at == check.at and one.frame is check.frame for one in test.assertions) > 1


def _lacks_its_comparison(check: Assertion) -> bool:
    """`assert 200, response.status`."""
    other = check.message
    is_computed = other is not None and other.form not in ("literal", "template")
    return check.kind == "truthiness" and is_computed
