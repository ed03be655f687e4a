"""Signs that a missing or hollow check is meant to be so."""

import re

from speclint import Assertion, Call, DeadCheck, Exit, Test, Value, same

_NOT_RAISING = re.compile(
    r"(not|n'?t|never|no longer|without|used to|would|no|formerly)( [a-z]+){0,2} "
    r"(rais|error|exception|crash|fail|throw|blow|explod|break|segfault|hang|complain)|smoke"
    r"|(not|n'?t) care (about|what)",
    re.IGNORECASE,
)
_GOT_HERE = re.compile(
    rf"{_NOT_RAISING.pattern}|(get|got|reach\w*) (here|this)|no assert|nothing to assert",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)#(?!\{)(.*)")
_OWN_DECORATOR = re.compile(r"@(?![\w.]*(mark|patch|param|skip|static|class))")
_RAISES_ON_FAILURE = re.compile(r"^click|^render|!$")
_ABILITY = re.compile(r"(?i)\b(can|able to|works?|regression|issue|noqa)\b")
_SILENCED = re.compile(r"#.*(noqa|rubocop:disable|pylint: ?disable)")
_PLACEHOLDER = re.compile(r"(?i)(test[_ ]?)?(dummy|trivial|no[-_]?op|set_?up)")
_FRAMEWORK_BASE = re.compile(r"(TestCase|::Test|IntegrationTest|object)$")


def says_not_raising(test: Test) -> bool:
    return _NOT_RAISING.search(f"{test.title.replace('_', ' ')} {_notes(test)}") is not None


def hints_at_smoke_test(test: Test) -> bool:
    return _ABILITY.search(_notes(test)) is not None


def may_raise_on_failure(test: Test) -> bool:
    """Whether what it runs is a check of sorts: a bang method, a factory, code that asserts."""
    calls = [call for call in test.calls if call.in_body]
    if calls and calls[-1].callee == "framework" and calls[-1].origin == "record":
        return True
    if any(isinstance(step, Exit) and step.kind == "raise" for step in test.steps):
        return True
    given = (arg.string or "" for call in calls for arg in call.args)
    return any(_RAISES_ON_FAILURE.search(call.name) for call in calls) or any(
        "assert " in text for text in given
    )


def is_about_constructing(test: Test) -> bool:
    words = f"{test.title.replace('_', ' ')} {_notes(test)}"
    return says_not_raising(test) or re.search(r"\bworks with|\bconstruct\b", words) is not None


def is_meant_to_be_dropped(test: Test, check: DeadCheck) -> bool:
    """Its author has told another linter so, or a helper returns it or has checked it already."""
    span, value = check.span, check.value
    if check.reason != "discarded":
        return False
    if _SILENCED.search(span.source.line_span(span.line, span.end_line).text):
        return True
    if value is None or is_loose_matcher(value):
        return False
    if value.frame is check.frame:
        return _is_returned(check)
    failures = (step for step in test.steps if isinstance(step, Assertion | Exit))
    return value.frame.kind == "helper" and any(value.frame in s.frame.chain() for s in failures)


def is_constructed(value: Value) -> bool:
    return isinstance(value, Call) and (value.name == "new" or value.name[0].isupper())


def ends_a_smoke_test(test: Test, check: Assertion) -> bool:
    """An `assert True` that stands for "it got here", if the test says so or can fail earlier."""
    if check.kind != "truthiness" or check.actual is None or check.actual.literal is not True:
        return False
    if not any(call.callee == "production" and call.in_body for call in test.calls):
        return False
    said = f"{_notes(test)} {check.message.string if check.message else ''}"
    can_fail = any(one.kind == "failure" for one in test.assertions)
    return can_fail or says_not_raising(test) or _GOT_HERE.search(said) is not None


def is_loose_matcher(value: Value) -> bool:
    return isinstance(value, Call) and value.order < 0


def _is_returned(check: DeadCheck) -> bool:
    source, start, _ = check.span
    return check.frame.kind == "helper" and source.data.endswith(b"return ", 0, start)


def why_empty(test: Test) -> str:
    """What an empty test may be for, or nothing."""
    if _OWN_DECORATOR.search(test.span._replace(end_byte=test.header.start_byte).text):
        return "to try its decorator"
    if _PLACEHOLDER.fullmatch(test.title):
        return "to run its setup or try the runner"
    header = test.group.header.first_line().text if test.group else ""
    bases = re.findall(r"[A-Za-z][\w.:]*\w", header)[2:] if header.startswith("class ") else []
    if "def " in test.header.text and not all(map(_FRAMEWORK_BASE.search, bases)):
        return "to switch off an inherited test"
    return ""


def _notes(test: Test) -> str:
    return " ".join((test.docstring, *_COMMENT.findall(test.span.text)))


def stands_in(test: Test) -> bool:
    """The test that a file defines in place of those that cannot run on this machine."""
    is_conditional = test.group is not None and test.group.header.text.startswith(("else", "elsif"))
    return is_conditional and not any(call.in_body for call in test.calls)


def marks_progress(test: Test, value: Value) -> bool:
    """A flag that is given another value elsewhere shows how far the test got."""
    flag = value.args[0] if (value.form, value.name) == ("operator", "not") else value
    names = {binding.name for binding in test.bindings if binding.value is flag}
    if any(one.name in names and one.value is not flag for one in test.bindings):
        return True
    # A callback that the reader has not followed may set it too.
    settings = (
        re.findall(rf"(?<![\w.]){re.escape(one)} [-+|]?= ", test.span.text) for one in names
    )
    return any(len(found) > 1 for found in settings)


def must_fail(check: Assertion) -> bool:
    """Two literals that differ are a way to fail on purpose."""
    sides = (check.actual, *check.expected)
    if check.kind not in ("equality", "identity") or any(s and s.form != "literal" for s in sides):
        return False
    return len(sides) == 2 and same(*sides) == check.negated


def guards_a_helper(test: Test, check: Assertion) -> bool:
    """A helper may check what it is given, for the sake of its other callers."""
    is_given = check.actual is not None and check.actual.frame is not check.frame
    does_more = any(call.callee == "production" and call.order > check.order for call in test.calls)
    return check.frame.kind == "helper" and is_given and (does_more or len(test.assertions) > 1)


def states_a_precondition(test: Test, check: Assertion) -> bool:
    """A check on the setup, before production code runs and is checked."""
    named = {binding.value for binding in test.bindings}
    if check.actual is None:
        return False
    if any(part.frame.kind == "definition" for one in check.expected for part in one.parts()):
        return len(test.assertions) > 1  # it ties the test's figures to a constant of the file
    if named.isdisjoint(check.actual.parts()):
        return False
    later = [one for one in test.assertions if one.order > check.order and one.actual]
    ran = any(c.callee == "production" and c.in_body and c.order < check.order for c in test.calls)
    is_about_input = not ran or check.actual.form == "operator"
    return is_about_input and any(
        one.kind == "interaction" or not _is_made_up(one) for one in later
    )


def _is_made_up(check: Assertion) -> bool:
    return check.actual is not None and check.actual.origin in ("literal", "double")
