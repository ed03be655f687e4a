"""Tests whose body runs no code."""

from speclint import Binding, Fail, Test, Unsure, Verdict
from speclint_rules.smell._shared.steps import has_own_base


def is_empty(test: Test) -> bool:
    """Returns whether the body does no more than name some literals."""
    steps = (step for step in test.steps if step.in_body)
    return test.empty or all(
        isinstance(step, Binding) and step.scope == "local" and step.value.origin == "literal"
        for step in steps
    )


def empty_test(test: Test) -> Verdict:
    """Returns a finding, or a question if the code shows what an empty test may be for."""
    message = "This test is empty" if test.empty else "This test asserts nothing and runs no code"
    fault = Fail(test.header, message, "Write it, or mark it as pending", kind="empty-test")
    if purpose := _possible_purpose(test):
        return Unsure(f"Is this test empty on purpose, {purpose}?", fault)
    return fault


def _possible_purpose(test: Test) -> str:
    if test.is_method and has_own_base(test):
        return "to switch off an inherited test"
    if test.docstring or not all(comment.is_suppression for comment in test.comments):
        return "with no behaviour left untested"
    if test.decorators or any(name.scope != "local" and name.in_body for name in test.bindings):
        return "to try its decorators or its fixtures"
    if test.assertions or any(call.callee == "unresolved" for call in test.calls):
        return "to run the checks of its hooks"
    setup = (
        call for call in test.calls if call.phase == "setup" and not call.frame.root.everywhere
    )
    if test.empty and test.is_method and any(call.callee == "production" for call in setup):
        return "to run its class's setup"
    siblings = [other for other in test.file.tests if other.groups[:1] == test.groups[:1]]
    if (test.is_method or len(siblings) > 1) and all(other.empty for other in siblings):
        return "as a sample or a placeholder for the runner"
    return ""
