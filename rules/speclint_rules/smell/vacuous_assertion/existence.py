"""A test that checks only that values are there, or have a type."""

from speclint import Assertion, Fail, Pass, Test, TestFile, Unsure, Value, has_role, memoised
from speclint_rules.smell._shared.intent import states_intent
from speclint_rules.smell._shared.steps import plain, rules_out_nil, short_name
from speclint_rules.smell._shared.words import words

_CLAIMS = {"presence": "is not empty", "type": "has a type", "shape": "has some members"}
_NOT_EMPTY = {(">", 0), (">=", 1)}


def weakness(test: Test, check: Assertion) -> str:
    """Returns the little that a check says of its value, or nothing if it says more."""
    if check.actual is None:
        return ""
    actual, kind = plain(check.actual), check.kind
    if rules_out_nil(check):
        is_exact = _is_search(test, actual) and not has_role(actual, "filter")
        return "" if is_exact else "is there"
    if any(
        short_name(value) in test.file.vocabulary["wildcard-matchers"]
        for value in check.expected[:1]
    ):
        return "is there" if kind in ("equality", "pattern") else ""
    if kind != "type" and _is_search(test, actual):
        return ""
    if check.negated:
        return ""
    if kind == "ordering" and has_role(actual, "size"):
        is_bound = any((check.matcher, value.literal) in _NOT_EMPTY for value in check.expected)
        return "is not empty" if is_bound else ""
    if kind == "truthiness":
        return "is truthy" if _may_be_more_than_a_boolean(test, actual) else ""
    if kind == "type" and any(value.form in ("parameter", "element") for value in check.expected):
        return ""  # which class is chosen varies with the input, so that is the behaviour
    return _CLAIMS.get(kind, "")


def existence(test: Test, checks: list[Assertion]) -> Unsure | Pass:
    """Returns the question, unless the test claims no more than it checks."""
    if not test.title or states_intent(test, "no-error"):
        return Pass("it claims no more than it checks", near_miss=True)
    if _claims_the_type(test, checks):
        return Pass("the type is what the title claims", near_miss=True)
    first = checks[0]
    claim = f"`{first.actual_span.brief(40)}` {weakness(test, first)}"
    message = f"The test checks no more than that {claim}"
    help = "Compare it with the value that you expect"
    fault = Fail(first.span.first_line(), message, help, kind="existence")
    return Unsure(f"The test checks only that {claim}. Which bug gets through?", fault)


def _claims_the_type(test: Test, checks: list[Assertion]) -> bool:
    """Returns whether it checks the type of a result, and says that the type is the point."""
    typed = [check for check in checks if check.kind == "type"]
    if not typed or any(has_role(check.actual, "constructor") for check in typed):
        return False
    names = (words(short_name(value))[-1:] for check in typed for value in check.expected)
    return all(map(set(words(test.title)).issuperset, names)) or states_intent(test, "type")


def _is_search(test: Test, value: Value) -> bool:
    """Returns whether it is there only if something matches what the test looks for."""
    links = (*value.chain(), *(value.args[:1] if has_role(value, "size", "lookup") else ()))
    finders = test.file.vocabulary["exact-finders"]
    return any(link.name in finders or link.form == "comprehension" for link in links)


def _may_be_more_than_a_boolean(test: Test, value: Value) -> bool:
    if value.form not in ("call", "attribute") or has_role(value, "predicate"):
        return False
    if (
        has_role(value, "constructor", "collection", "size", "parser")
        or value.root.form == "double"
    ):
        return True
    is_kept = any(binding.value is value and binding.in_body for binding in test.bindings)
    return is_kept and value.name not in _predicates_in(test.file)


@memoised
def _predicates_in(file: TestFile) -> set[str]:
    """Returns the names whose result some test of the file expects to be false."""
    checks = (check for test in file.tests if test.state == "runs" for check in test.assertions)
    denials = (check for check in checks if check.kind == "truthiness" and check.negated)
    return {check.actual.name for check in denials if check.actual}
