"""Checks on a piece of production code itself, where its result was meant."""

from speclint import Assertion, Fail, Test, Unsure


def unevaluated(test: Test, check: Assertion) -> Fail | Unsure | None:
    return None
