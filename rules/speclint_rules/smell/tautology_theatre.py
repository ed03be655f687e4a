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
    same,
)
from speclint_rules.smell._constants import always_true, is_fixed, may_have_changed

# Other kinds of matcher may run production code of their own on the value.
_COMPARES = frozenset(
    "equality identity truthiness presence type shape containment pattern ordering".split()
)
_ABOUT_IDENTITY = re.compile(
    r"eq(ual|l|\b|_)|hash|compar|ident|same|self|reflex|memo|cach|[=<]=|order", re.I
)
_RUN_THE_REAL_CODE = "Stub only collaborators, and assert on what the real code returns."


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
    that a custom matcher or production code is given first.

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

    def check_test(self, test: Test) -> Verdicts:
        checks = test.assertions
        if not checks:
            yield NotApplicable("it has no assertion")
            return
        faults = {check.span: fault for check in checks if (fault := _fault(test, check))}
        if faults:
            yield from faults.values()
        elif test.doubles and (fault := _stubbed_action(test)):
            yield fault
        else:
            yield Pass("its checks depend on production code")


def _fault(test: Test, check: Assertion) -> Fail | None:
    actual = check.actual
    if actual is None or check.kind not in _COMPARES or check.alternative:
        return None
    if why := always_true(check):
        message = f"This check cannot fail: {why}."
        return Fail(check.span.first_line(), message, "Assert the value that you expect.")
    expected = check.expected
    if expected and actual is expected[0] and check.kind in ("equality", "identity"):
        if check.negated or check.frame.kind == "helper" or _ABOUT_IDENTITY.search(test.name):
            return None
        # Beside other checks, it states a precondition or exercises the class's own `==`.
        is_object = isinstance(actual, Call) and (actual.name == "new" or actual.name[0].isupper())
        if len(test.assertions) > 1 and (is_object or _has_two_names(test, actual)):
            return None
        message = f"`{check.actual_span.brief(40)}` is compared with itself."
        return Fail(
            check.span.first_line(), message, "Compare it with a value that the test states."
        )
    if actual.origin not in ("literal", "double"):
        return None
    if isinstance(actual, Call) and actual.stub:
        echoes = any(same(one, other) for one in actual.stub.returns for other in expected)
        if not (echoes or (is_fixed(actual) and all(map(is_fixed, expected)))):
            return None
        message = f"This checks only what the test's own stub of `{actual.name}` returns."
        stubbed = Related(actual.stub.span.first_line(), "stubbed here")
        return Fail(check.span.first_line(), message, _RUN_THE_REAL_CODE, related=[stubbed])
    sides = (actual, *expected)
    # A helper's check on its arguments guards its other callers; a guarded one marks a path.
    if check.frame.kind == "helper" or any(guard.kind != "loop" for guard in check.guards):
        return None
    if not all(map(is_fixed, sides)) or may_have_changed(test, sides):
        return None
    if _states_a_precondition(test, check):
        return None
    message = "This check involves only values that the test made up."
    return Fail(
        check.span.first_line(), message, "Assert on what production code returns or changes."
    )


def _states_a_precondition(test: Test, check: Assertion) -> bool:
    """A check on a named constant, before production code runs and is checked."""
    named = {binding.value for binding in test.bindings}
    if check.actual is None or named.isdisjoint(check.actual.parts()):
        return False
    later = [one for one in test.assertions if one.order > check.order and one.actual]
    ran = any(c.callee == "production" and c.in_body and c.order < check.order for c in test.calls)
    return not ran and any(one.actual and one.actual.origin != "literal" for one in later)


def _has_two_names(test: Test, value: Value) -> bool:
    """Then comparing them, beside other checks, states what the setup has to be."""
    return len({binding.name for binding in test.bindings if binding.value is value}) > 1


def _stubbed_action(test: Test) -> Fail | None:
    """The test calls a stub itself, and the code that it is about never runs."""
    for call in test.calls:
        stub = call.stub
        if stub is None or not call.in_body or call.guards and call.guards[-1].kind == "callback":
            continue
        later = [one for one in test.calls if one.order > stub.order and one.in_body]
        real = [
            one
            for one in later
            if one.callee in ("production", "unresolved") or one.origin == "response"
        ]
        if _is_subject(test, call.receiver):
            real = [one for one in real if one.name != "new" and _may_reach_subject(test, one)]
        elif stub.kind != "expectation":
            continue
        if not real and not any(call in one.args for one in later):
            message = (
                f"The test calls `{call.name}`, but has stubbed it, so the real one never runs."
            )
            stubbed = Related(stub.span.first_line(), "stubbed here")
            return Fail(call.span.first_line(), message, _RUN_THE_REAL_CODE, related=[stubbed])
    return None


def _is_subject(test: Test, value: Value | None) -> bool:
    return value is not None and bool(test.subject) and value.root.name == test.subject


def _may_reach_subject(test: Test, call: Call) -> bool:
    """Reading a record, to check it, runs nothing of the subject's."""
    return bool(call.args) or call.receiver is None or call.root.origin != "record"
