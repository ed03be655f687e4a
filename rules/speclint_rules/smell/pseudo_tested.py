import re
from collections.abc import Iterator

from speclint import (
    Assertion,
    Criteria,
    Fail,
    Pass,
    Related,
    Rule,
    Sample,
    Test,
    Unsure,
    Verdict,
    Verdicts,
)

from . import _idle as idle
from ._steps import CANNOT_FAIL, own_checks, plain, values_in
from ._words import claim_of, phrase, says

_NO_CHANGE = (
    r"not|no|non|never|nothing|cannot|keeps?|kept|preserv\w+|retain\w*|un(?:changed|touched|"
    r"modified|affected)|same|still|leaves?|remains?|stays?|ignor\w+|skips?|idempotent|noop|only|"
    r"without|already|intact|as is|maintain\w*|prevent\w*|reject\w*|invalid|fail\w*|pass\w*|alone|"
    r"round ?trip|identity|unauthori\w+|existing|original|"
    r"plain|normal|disabled|off|safe"
)
_TRANSFORMS = (
    r"normali[sz]e|saniti[sz]e|strip|trim|sort|reverse|escape|truncate|redact|remove|dedupe|"
    r"deduplicate|lowercase|downcase|upcase|uppercase|capitali[sz]e|slugif(?:y|ie)|clean"
)
_TRANSFORMING = rf"(?:{_TRANSFORMS})s?"
_CHANGES = (
    rf"(?:{_TRANSFORMS}|update|change|set|mark|increment|decrement|apply|applie|rename|reset|make|"
    r"activate|deactivate|enable|disable|assign|move|turn|switch|switche|toggle|close|clear)s?"
)
_PRODUCES = r"(?:should )?(?:load|parse|import|populate|calculate|compute)s?\b"
_BUILDING = r"init\w*|construct\w*|creat\w+|new|build\w*|instan\w+|laz\w+|until|default\w*"
_EMPTINESS = r"empty|zero|0|nil|none|blank|missing|raises|error|default\w*|false"
_START_ELSEWHERE = "Start from a different value, so that only the action can make the check pass"
_SAMPLE = """from shop import Account

def test_{}():
    account = Account(plan="free")
    account.{}()
    assert account.plan != "{}"
"""


class PseudoTested(Rule):
    """The checks would hold even if the action did nothing.

    ## What it does

    Reports a test whose checks repeat its setup, or compare a result with the unchanged input,
    while its title promises a change. Also reports an action that never runs, or that runs before
    the data or the message expectation exists.

    It asks about a test that drops its result, checks only defaults or that a file exists, or
    rules out a value that it never sent.

    ## Why it matters

    The code under test could be deleted and the test would still pass, so its coverage is false.

    ## Look-alikes

    A test whose title says that nothing changes is fine, as long as its action runs. Here the title
    promises a change, or the action does not run in time.

    ## Example

    ```ruby
    RSpec.describe Invoice do
      it "marks the invoice as paid" do
        invoice = Invoice.new(state: "paid")
        invoice.settle
        expect(invoice.state).to eq("paid")
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Invoice do
      it "marks the invoice as paid" do
        invoice = Invoice.new(state: "open")
        invoice.settle
        expect(invoice.state).to eq("paid")
      end
    end
    ```
    """

    slug = "pseudo-tested"
    priority = "high"
    yields_to = CANNOT_FAIL
    criteria = Criteria(
        1,
        "Imagine that the code under test did nothing, or gave back an empty or default result. "
        "Fail if every check would still pass although the title promises an effect. Pass if some "
        "check would then fail, or if the title says that nothing should happen.",
        (
            Sample("fail", "tests/test_plan.py", _SAMPLE.format("upgrades", "upgrade", "trial")),
            Sample(
                "pass",
                "tests/test_plan.py",
                _SAMPLE.format("renewal_stops_short_of_gold", "renew", "gold"),
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = own_checks(test)
        if not checks:
            return ()
        verdict = next(_untimely(test, checks), None) or next(_inert(test, checks), None)
        return (verdict,) if verdict else ()


def _untimely(test: Test, checks: list[Assertion]) -> Iterator[Fail]:
    for check in checks:
        span = check.span.first_line()
        if late := idle.made_too_late(test, check):
            message = f"`{test.name_of(late[0])}` is created after the request, so it cannot show"
            related = [Related(late[1].span.first_line(), "the request")]
            yield Fail(span, message, "Create the record before the request", related=related)
        elif idle.forbids_a_message(check) and check.frame.kind == "body":
            expects = any(d.kind == "expectation" and d.at is check.at for d in test.doubles)
            if expects and not idle.acts_after(test, check.order):
                message = "Nothing runs after this expectation, so the message cannot arrive"
                yield Fail(span, message, "Run the action after setting the expectation")
    if early := idle.acts_before_the_data(test, checks):
        message = f"`{early.span.brief(40)}` runs before the record that is checked exists"
        yield Fail(early.span.first_line(), message, "Create the record before the action")
    if all(idle.never_validated(test, check) for check in checks):
        message = "Validation never runs, so `errors` is always empty"
        yield Fail(checks[0].span.first_line(), message, "Validate the record before the check")


def _inert(test: Test, checks: list[Assertion]) -> Iterator[Verdict]:
    first = checks[0]
    if (found := idle.restated(test, first)) and all(idle.restated(test, c) for c in checks[1:]):
        setup, action = found
        message = f"`{first.actual_span.brief(40)}` had this value before `{action.span.brief(30)}`"
        if _keeps(test):
            yield Pass("it repeats the setup, but claims that nothing changes", near_miss=True)
        elif says(claim_of(test), _CHANGES):
            related = [Related(setup.span.first_line(), "set here")]
            yield Fail(first.span.first_line(), message, _START_ELSEWHERE, related=related)
        else:
            yield _ask(first, message)
    elif says(claim_of(test), _TRANSFORMING) and all(map(idle.unchanged_input, checks)):
        if _keeps(test):
            yield Pass("it expects its input back, and says so", near_miss=True)
        else:
            message = "The result is compared with its own input"
            yield Fail(first.span.first_line(), message, "Give it an input that must change")
    elif len(checks) == 1 and (verdict := _ruled_out(test, first)):
        yield verdict
    elif (doubt := _doubt(test, checks)) and (idle.only_builds(test) or not _keeps(test)):
        yield _ask(first, doubt)


def _doubt(test: Test, checks: list[Assertion]) -> str:
    if binding := idle.dropped_result(test, checks):
        return f"the result in `{binding.name}` is never checked"
    if all(map(idle.forbids_a_message, checks)) and idle.only_builds(test):
        return "" if says(phrase(test.name), _BUILDING) else "it only builds objects"
    if re.match(_PRODUCES, claim_of(test)) and all(map(idle.expects_a_default, checks)):
        return "" if says(phrase(test.name), _EMPTINESS) else "it checks only for default values"
    if all(map(idle.only_exists, checks)) and not says(claim_of(test), r"exists?|folder|dir\w*"):
        return "it checks only that a file exists"
    return ""


def _keeps(test: Test) -> bool:
    """Whether the title claims that nothing changes."""
    return says(phrase(f"{test.title} {test.docstring}"), _NO_CHANGE) or says(
        phrase(test.name), "not|no|invalid|already"
    )


def _ruled_out(test: Test, check: Assertion) -> Verdict | None:
    if check.kind != "equality" or not check.negated or check.actual is None or not check.expected:
        return None
    text = plain(check.expected[0]).string
    others = (step for step in test.steps if step is not check)
    if not text or any(value.string == text for value in values_in(others)):
        return None
    given, setup = idle.last_set(test, plain(check.actual), check.order) or (None, None)
    if given and setup and phrase(given.string or "") == phrase(text):
        message = f"The test sets `{given.string}` but rules out `{text}`, so it cannot fail"
        related = [Related(setup.span.first_line(), "set here")]
        return Fail(check.span.first_line(), message, "Rule out the value set", related=related)
    return None if _keeps(test) else _ask(check, f"it rules out `{text[:40]}`, which it never sent")


def _ask(check: Assertion, doubt: str) -> Unsure:
    message = f"The test would pass if its action did nothing: {doubt}"
    fault = Fail(check.span.first_line(), message, "Check something that only the action can cause")
    return Unsure(f"Would the test pass if its action did nothing, given that {doubt}?", fault)
