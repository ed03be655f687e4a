"""Signs that a missing or dead check is meant to be so."""

import re
from collections.abc import Sequence

from speclint import Assertion, Binding, DeadCheck, Exit, Matcher, Test, Value
from speclint_rules.smell._lineage import is_constructor

NOT_RAISING = (
    r"(?i)(n['’ ]t|\b((does|do|did|wo|would|should|must|is|ca)nt|(can)?not|never|no longer|without"
    r"|used to|would|no|formerly))( [a-z]+){0,2} "
    r"(rais|error|exception|crash|fail|throw|blow|explod|break|segfault|hang|complain|warn|deadlock)"
    r"|smoke"
    r"|(not|n'?t) care (about|what)"
)
_COMMENT = r"(?:^|\s)#(?!\{)(.*)"
_OWN_DECORATOR = r"@(?![\w.]*(mark|patch|param|skip|static|class))"
_RAISES_ON_FAILURE = r"^click|^render|!$|^(validate|verify|ensure)(_|$)"
_ABILITY = r"(?i)\b(can|able to|works?|regression|issue|noqa|gh-\d+)\b"
_SILENCED = r"#.*(noqa|rubocop:disable|pylint: ?disable)"
_TRIPWIRE = r"(?i)# .*\b(fails? if|unreachable|(not|never|n't) (be )?(reach\w*|get here))\b"
_ABOUT_CONSTRUCTING = r"\bworks with|\bconstruct(ed|ion)?\b|\bno (restriction|argument)"
_PLACEHOLDER = r"(?i)(test[_ ]?)?(dummy|trivial|no[-_]?op|set_?up)"
_FOR_THE_RUNNER = (
    r"(?i)(missing|no) tests?\b (error|ran|run|collected)|exit.code|work.?around"
    r"|(intentionally|deliberately|purposely) (left )?(empty|blank)|empty on purpose"
)
_SAMPLE_FOLDER = (
    r"\b(tests?|testing|spec)/(.*/)?"
    r"((example|sample|fixture)s?(_\w+)?|(apps|projects|dummy)/(.*/)?(tests?|spec))/"
)
_A_FAILURE = r"Assertion|failureException"
_REMARKS = r"(?i)\s*(?:#|\w*log\w*\.warn|warn)"
_COMMON_ASSERTION = r"^assert\b|\bexpect\b|\.assert_|assert_?(?i:not|equal|true|false|is|in|nil)"
_TRANSCRIPT = r">>> |In \[\d+\]:"
_FRAMEWORK_BASE = re.compile(r"(TestCase|::Test|IntegrationTest|object)$")


def says_not_raising(test: Test) -> bool:
    return re.search(NOT_RAISING, f"{test.title.replace('_', ' ')} {notes(test)}") is not None


def is_smoke_test(test: Test) -> bool:
    """Whether its title itself claims no more than that nothing goes wrong."""
    return re.search(NOT_RAISING, test.title.replace("_", " ")) is not None


def hints_at_smoke_test(test: Test) -> bool:
    return re.search(_ABILITY, notes(test)) is not None


def may_raise_on_failure(test: Test) -> bool:
    """Whether what it runs is a check of sorts: a bang method, a factory, code that asserts."""
    calls = [call for call in test.calls if call.in_body]
    if calls and calls[-1].callee == "framework" and calls[-1].origin == "record":
        return True
    if any(isinstance(step, Exit) and step.kind == "raise" for step in test.steps):
        return True
    if calls and calls[-1].args and any(calls[-1].receiver in one.args for one in calls):
        return True  # it ends by using what it handed over, which fails if nothing was done to it
    given = (arg.string or "" for call in calls for arg in call.args)
    return any(re.search(_RAISES_ON_FAILURE, call.name) for call in calls) or any(
        "assert " in text for text in given
    )


def is_about_constructing(test: Test) -> bool:
    words = f"{test.title.replace('_', ' ')} {notes(test)}"
    return says_not_raising(test) or re.search(_ABOUT_CONSTRUCTING, words) is not None


def is_meant_to_be_dropped(test: Test, check: DeadCheck) -> bool:
    """Its author says so, or a helper returns it or has checked it already."""
    span, value = check.span, check.value
    written = span.source.line_span(span.line, span.end_line).text
    if check.reason == "after-raise":
        return re.search(_TRIPWIRE, written) is not None
    if check.reason == "swallowed":
        return check.frame.root.kind == "before" or _may_fail_on_purpose(test, check)
    if check.reason != "discarded":
        return False
    if test.purpose == "benchmark" or re.search(_SILENCED, written):
        return True
    if value is None or is_loose_matcher(value) or value.frame is check.frame:
        return False
    failures = (step for step in test.steps if isinstance(step, Assertion | Exit))
    helpers = set(value.frame.chain()) - set(check.frame.chain())
    return any(not helpers.isdisjoint(step.frame.chain()) for step in failures)


def _may_fail_on_purpose(test: Test, check: DeadCheck) -> bool:
    """The test fails if the check passes, or it makes other checks and lets just this one go."""
    tried = next((guard for guard in reversed(check.guards) if guard.kind == "try"), None)
    later = [one for one in test.assertions if one.order > check.order]
    if any(one.kind == "failure" and one.guards[-1:] == (tried,) for one in later):
        return True
    handler = check.cause
    if handler is None or not re.search(_A_FAILURE, handler.text) or not test.assertions:
        return False
    if re.match(_REMARKS, handler.source.line_span(handler.line + 1).text):
        return True
    is_projects = not re.search(_COMMON_ASSERTION, check.span.text)  # it is run for its effects
    return is_projects and bool(later) and later[0].kind == "interaction"


def is_scratch(unread: Sequence[Binding]) -> bool:
    """Whether results are named out of habit: a run of calls, a bare letter, or a new object."""
    return len(unread) > 1 or len(unread[0].name) < 3 or is_constructor(unread[0].value)


def is_loose_matcher(value: Value) -> bool:
    return isinstance(value, Matcher)


def is_a_sample(test: Test) -> bool:
    """Whether it lies among the data of other tests."""
    return re.search(_SAMPLE_FOLDER, test.file.path) is not None


def why_empty(test: Test) -> str:
    """What an empty test may be for, or nothing."""
    if re.search(_OWN_DECORATOR, test.span._replace(end_byte=test.header.start_byte).text):
        return "to try its decorator"
    said = f"{test.span.line_above} {notes(test)}"
    if re.fullmatch(_PLACEHOLDER, test.title) or re.search(_FOR_THE_RUNNER, said):
        return "to run its setup or try the runner"
    if is_a_sample(test):
        return "as input for another test"
    if re.search(_TRANSCRIPT, test.docstring):
        return "to have its docstring run"
    header = test.group.header.first_line().text if test.group else ""
    bases = re.findall(r"[A-Za-z][\w.:]*\w", header)[2:] if header.startswith("class ") else []
    if "def " not in test.header.text:
        return ""
    has_mixin = test.group and any(one.text.startswith("include ") for one in test.group.opaque)
    if not all(map(_FRAMEWORK_BASE.search, bases)) or (has_mixin and notes(test).strip()):
        return "to switch off an inherited test"
    if re.search(rf"[(,=] ?{re.escape(test.title)}[,)]", test.file.source.text):
        return "as a function for other tests to hand over"
    return ""


def notes(test: Test) -> str:
    return " ".join((test.docstring, *re.findall(_COMMENT, test.span.text)))
