"""A test that any error passes."""

from speclint import Assertion, Fail, Pass, Test, Unsure
from speclint_rules.smell._shared.steps import inputs_of, short_name

from .any_text import matches_anything

_QUESTION = "Any error passes this test. Which bug gets through?"


def accepts_any_error(test: Test, check: Assertion) -> bool:
    if check.kind != "raises" or check.negated or any(link.block for link in check.chain):
        return False
    given = [*check.expected, *(value for link in check.chain[1:] for value in inputs_of(link))]
    classes = [value for value in given if value.form == "constant"]
    broad = test.file.vocabulary["broad-errors"]
    is_broad = any(value.origin != "production" and short_name(value) in broad for value in classes)
    messages = (value for value in given if value not in classes)
    return (is_broad or not classes) and all(map(matches_anything, messages))


def any_error(test: Test, check: Assertion) -> Unsure | Pass:
    if any(comment.is_suppression for comment in check.span.first_line().comments):
        return Pass("its author has told another linter that any error will do", near_miss=True)
    message = "Any error passes this test, even one from a typing mistake"
    help = "Name the error class, or match its message"
    fault = Fail(check.span.first_line(), message, help, kind="any-error")
    return Unsure(_QUESTION, fault, fault.kind)
