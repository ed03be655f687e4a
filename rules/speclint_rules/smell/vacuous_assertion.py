import re

from speclint import (
    Assertion,
    Call,
    Criteria,
    Exit,
    Fail,
    Pass,
    Rule,
    Sample,
    Test,
    Unsure,
    Value,
    Verdict,
    Verdicts,
)

from ._intent import is_about_constructing, notes
from ._neighbours import is_refused_nearby
from ._steps import CANNOT_FAIL, is_entered, own_checks, plain, short_name
from ._strength import builds_its_own_type, excuse, is_boolean, matches_anything, weakness
from ._words import phrase, says

_BUILDS = (
    r"can (?:be )?(?:creat|buil|init|instantiat)\w+|(?:initiali[sz]|instantiat)\w+ (?:with|from)"
    r"|(?:initiali[sz]|instantiat)es .* (?:when|with|without|given)"
    r"|(?:creates|builds|makes) an? (?:\w+ )?instance"
)
_EXCUSED = r"#.*(?:noqa:.*(?:B017|PT011)|rubocop:disable.*UnspecifiedException)"
_LEFT_OPEN = (
    r"(?i)(platform|implementation|version|backend|driver)[- ](dependent|specific)"
    r"|(error|exception)[^.]{0,40} (depends|varies|vary|differs|unspecified)"
    r"|currently (raises|throws)"
    r"|different (error|exception)|(any|some|whichever) (kind|sort|type) of (error|exception)"
)
_ASKS_THE_CLASS = r"\b(?:instance_of|kind_of|is_a)\?|instancecheck"
_WARNING = r"(?i)warn|deprecated"  # an error fails such a check
_ANY_ERROR = "Name the error class, or match its message"
_EXACT = "Compare it with the value that you expect"


class VacuousAssertion(Rule):
    """Most wrong answers would pass the test's checks.

    ## What it does

    Reports a test whose only check is that some error is raised, of any class and with any
    message, or that a constructor gives its own class. It also reports a pattern with an
    alternative that matches anything, and a comparison that lost its operator, as in
    `assert total, 42` or `assert approx(a, b)`.

    If a test checks only that a value is truthy, present or of some type, the rule asks whether
    the value could be stated exactly.

    ## Why it matters

    The test stays green when the code is wrong. A typing mistake raises an error too, and the
    wrong number is still a number.

    ## Look-alikes

    A weak check is fine beside a strong one, on a predicate or a generated value, when presence or
    type is what the title claims, or when a comment says that the error's class varies. A test is
    reported only when none of these holds.

    ## Example

    ```python
    import pytest
    from ledger import transfer

    def test_refuses_an_overdraft():
        with pytest.raises(Exception):
            transfer(balance=10, amount=50)
    ```

    ## Better

    ```python
    import pytest
    from ledger import Overdrawn, transfer

    def test_refuses_an_overdraft():
        with pytest.raises(Overdrawn):
            transfer(balance=10, amount=50)
    ```
    """

    slug = "vacuous-assertion"
    default = True
    priority = "high"
    yields_to = (*CANNOT_FAIL, "pseudo-tested")
    criteria = Criteria(
        1,
        "The test checks only that a value is truthy, present, not empty or of some type. Fail if "
        "the test's own inputs fix the value, so that it could be stated exactly, and a wrong "
        "value would break what the title promises. Pass if the value is a boolean, is generated "
        "or depends on the clock or the machine, or if presence or type is itself the behaviour.",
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
        weak, strong, nested = [], False, False
        for check in own_checks(test):
            if slip := _slip(check):
                return (slip,)
            if _is_in_own_callback(test, check):
                nested = True
            elif _accepts_any_error(test, check) if check.kind == "raises" else weakness(check):
                weak.append(check)
            else:
                strong = True
        if not weak:
            return ()
        # A failure inside a callback is an error too, so it satisfies a check for any error.
        if strong or (nested and not all(check.kind == "raises" for check in weak)):
            return (Pass("its weak check stands beside a strong one", near_miss=True),)
        return (_only_weak(test, weak),)


def _only_weak(test: Test, weak: list[Assertion]) -> Verdict:
    first, span = weak[0], weak[0].span.first_line()
    fault = None
    if all(check.kind == "raises" for check in weak):
        if re.search(_EXCUSED, span.source.line_span(span.line, span.line).text):
            return Pass("its author has told another linter that any error will do", near_miss=True)
        if _raises_its_own(test):
            return Pass("it raises the error itself, to have one to work with", near_miss=True)
        if re.search(_LEFT_OPEN, notes(test)):
            return Pass("a comment says why the error's class is left open", near_miss=True)
        fault = Fail(span, "Any error passes this test, even one from a typing mistake", _ANY_ERROR)
    elif all(map(builds_its_own_type, weak)):
        if is_entered(test, first.actual):
            return Pass("it checks what entering the object gives", near_miss=True)
        if is_about_constructing(test) or says(phrase(test.title), _BUILDS):
            return Pass("it says that building the object is the point", near_miss=True)
        if _tries_its_arguments(first) or re.search(_ASKS_THE_CLASS, test.name):
            return Pass("the constructor or the type check is what it tries", near_miss=True)
        if is_refused_nearby(test, first):
            return Pass(
                "it is the case that a constructor accepts, beside one that it refuses",
                near_miss=True,
            )
        message = f"The only check is that `{short_name(first.expected[0])}` builds its own class"
        fault = Fail(span, message, "Check what the new object holds or does")
    if fault:
        later = [call for call in test.calls if call.order > first.order and not call.guards]
        helper = next((c for c in later if c.callee == "unresolved" and c.in_body), None)
        if helper is None or helper.frame.source is not test.file.source:
            return fault
        return Unsure(f"Is this the only check, or does `{helper.name}` make another?", fault)
    excuses = [excuse(test, check) for check in weak if check.kind != "raises"]
    if reason := next(filter(None, excuses), ""):
        return Pass(reason, near_miss=True)
    first = next(check for check in weak if check.kind != "raises")
    what = f"`{first.actual_span.brief(40)}` {weakness(first)}"
    fault = Fail(first.span.first_line(), f"The test checks no more than that {what}", _EXACT)
    return Unsure(f"The test checks only that {what}. Could it state the value exactly?", fault)


def _tries_its_arguments(check: Assertion) -> bool:
    """A helper that builds an object from what it is given says that those are accepted."""
    given = check.actual.parts() if check.actual else ()
    return check.frame.kind == "helper" and any(one.frame.kind == "body" for one in given)


def _raises_its_own(test: Test) -> bool:
    inside = [step for step in test.steps if any(one.kind == "raises" for one in step.guards)]
    exits = [step.span for step in inside if isinstance(step, Exit)]
    calls = (step for step in inside if isinstance(step, Call) and step.callee != "builtin")
    return bool(exits) and all(exits[0].contains(call.span) for call in calls)


def _is_in_own_callback(test: Test, check: Assertion) -> bool:
    """Whether it is in a function that the test defines for the code under test to call."""
    frame = check.context.frame
    if frame.kind != "helper" or not any(guard.kind == "callback" for guard in check.guards):
        return False
    return test.span.contains(frame.span)


def _accepts_any_error(test: Test, check: Assertion) -> bool:
    if check.negated or re.search(_WARNING, check.matcher):
        return False
    if any(call.keywords or call.block for call in check.chain[1:]):
        return False
    broad = test.file.vocabulary["broad-errors"]
    given = [*check.expected, *(one for call in check.chain[1:] for one in call.args)]
    given += [one for call in check.chain[:1] for one in call.keywords.values()]
    return all(
        (one.form == "constant" and one.name.removeprefix("builtins.").lstrip(":") in broad)
        or (one.form == "pattern" and one.literal in ("", ".*") and not one.args)
        for one in given
    )


def _slip(check: Assertion) -> Fail | None:
    """A check that was meant to be strong. It is a fault even beside others."""
    if check.negated or (check.guards and check.guards[-1].kind == "raises"):
        return None
    if check.kind == "truthiness" and check.actual is not None:
        actual, note = check.actual, check.message
        if actual.name == "approx" and actual.form == "call":
            message = "`approx` compares nothing until it stands beside `==`"
            return Fail(check.span.first_line(), message, "Write `actual == approx(expected)`")
        if note is not None and _is_meant_as_expected(note, plain(actual), check):
            message = (
                f"`{note.span.brief(30)}` is only the failure message, so any true value passes"
            )
            return Fail(check.span.first_line(), message, "Compare the two for equality")
    elif check.kind in ("pattern", "raises"):
        for one in check.expected:
            if one.form == "pattern" and not one.args and matches_anything(str(one.literal)):
                message = f"An alternative of `{one.span.brief(40)}` matches any text"
                help = "Escape the `|`, or remove the alternative that matches anything"
                return Fail(check.span.first_line(), message, help)
    return None


def _is_meant_as_expected(note: Value, actual: Value, check: Assertion) -> bool:
    if actual.form in ("call", "attribute", "operator") and is_boolean(actual):
        return False
    is_data = note.form in ("list", "mapping") or note.name in ("integer", "float")
    is_written_out = all(check.span.contains(one.span) for one in (note, *note.args))
    return is_data and note.origin == "literal" and is_written_out
