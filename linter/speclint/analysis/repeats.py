"""Code that one test holds twice in a row."""

from itertools import pairwise

from speclint.model.source import Span
from speclint.model.steps import Statement
from speclint.model.tests import Test


def repeated_case(test: Test) -> tuple[Span, Span] | None:
    """Returns the checks of two cases in a row that have the same code, and no comment.

    A case is some statements that name a new value, then the checks that follow them. An action
    on an object that the cases share is left out, since doing it again may be the point.
    """
    if len(test.assertions) < 2:
        return None
    for first, second in pairwise(_cases(test)):
        if len(first) == len(second) > 1 and all(map(_is_spelt_alike, first, second)):
            both = Span(first[0].span.source, first[0].at.start_byte, second[-1].at.end_byte)
            if _starts_afresh(test, second) and not both.comments:
                return first[-1].span, second[-1].span
    return None


def _cases(test: Test) -> list[list[Statement]]:
    """Returns the body's statements, cut after each run of checks."""
    cases: list[list[Statement]] = []
    follows_a_check = True
    for statement in test.statements:
        if statement.parent is None and statement.frame.kind == "body":
            is_check = any(_holds(statement, check.order) for check in test.assertions)
            if not cases or (follows_a_check and not is_check):
                cases.append([])
            cases[-1].append(statement)
            follows_a_check = is_check
    return cases


def _is_spelt_alike(first: Statement, second: Statement) -> bool:
    return first.span.text == second.span.text


def _starts_afresh(test: Test, case: list[Statement]) -> bool:
    """Returns whether its first statement names a class's or a function's result."""
    named = (binding.value for binding in test.bindings if _holds(case[0], binding.order))
    return any(
        all(link.form == "constant" or case[0].span.contains(link.span) for link in value.chain())
        for value in named
        if value.form == "call"
    )


def _holds(statement: Statement, order: int) -> bool:
    return statement.start <= order < statement.end
