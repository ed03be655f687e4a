"""Whether checks in an exception handler wait for an error that the test means to see."""

import re
from collections.abc import Sequence

from speclint import Assertion, Call, Gap, Guard, Span, Test

from ._neighbours import is_raised_nearby
from ._words import phrase, says

_NAMES_THE_ERROR = r"(?:\bas|=>) \w+"
_RAISES_AGAIN = r"(?m)^\s*raise\b"
_RETURNS = r"(?m)^\s*return$"
# Such a `try` only finds out what is installed.
_ONLY_IMPORTS = r"(?:try:)?(?:\s*+(?:import|from|require|#)[^\n]*+)+\s*"
_CATCHES_ALL = r"\b(?:(?:Base)?Exception|StandardError)\b|rescue\s*=>"
_CHECKS = r"verify|check|ensure|should|must|wont|refute|fail\w*|flunk"
_PROMISES_AN_ERROR = r"rais\w+|throws?|errors?|exceptions?|fail\w*|invalid|reject\w*|refus\w+"
_PROMISES_NONE = (
    r"(?:not|no|never|without) (?:\w+ )?(?:rais|crash|throw|error|exception|fail)\w*|graceful\w*"
)
_ALLOWS_EITHER = (
    r"(?i)#.*\b(?:may|might|either|ok|okay|fine|acceptable|no cover|if (?:it|an?|this|so))\b"
)
_LONGEST_COMMENT = 4  # lines


def raises_by_itself(test: Test, gap: Gap) -> bool:
    """Whether a handler's `try` runs only the test's own code, which is there to raise."""
    if gap.kind != "handler" or gap.guard is None:
        return False
    tried = gap.guard.arms[0]
    callees = {call.callee for call in test.calls if tried in call.guards} - {"builtin"}
    if callees:
        return callees == {"double"}
    # Reading a property, or an operator, runs production code without a call.
    code = _tried_code(gap.guard)
    return (
        re.search(r"[\w)][.\[]|\]", code) is None or re.search(r"/ ?0|\braise\b", code) is not None
    )


def _tried_code(handler: Guard) -> str:
    whole, first_handler = (arm.span for arm in handler.arms[:2])
    return whole.source.data[whole.start_byte : first_handler.start_byte].decode(errors="replace")


def expects_the_error(test: Test, gap: Gap, checks: Sequence[Assertion]) -> bool:
    """As against a test that should get through, and only limits the ways in which it may not."""
    if gap.guard is None:
        return False
    tried = gap.guard.arms[0]
    calls = [call for call in test.calls if tried in call.guards]
    if any(map(_sounds_like_a_check, calls)) or re.search(_RAISES_AGAIN, gap.guard.span.text):
        return False
    code = _tried_code(gap.guard)
    if re.search(_RETURNS, code):
        return False  # it leaves on purpose if nothing is raised
    if re.fullmatch(_ONLY_IMPORTS, code):
        return False
    clause = gap.guard.span.first_line().text
    if not re.search(_NAMES_THE_ERROR, clause):  # it steps past the error, to check what is left
        return not is_raised_nearby(test, tried)
    title = phrase(f"{test.title} {test.docstring}")
    if says(title, _PROMISES_NONE) or re.search(_ALLOWS_EITHER, _with_comment_above(tried.span)):
        return False
    runs_no_code = bool(calls) and all(call.callee == "builtin" for call in calls)
    if runs_no_code or all(check.negated for check in checks):
        return False
    return not re.search(_CATCHES_ALL, clause) or says(title, _PROMISES_AN_ERROR)


def _with_comment_above(code: Span) -> str:
    above = code.source.line_span(max(code.line - _LONGEST_COMMENT, 1), code.line).text
    comment = re.search(r"(?m)(?:^\s*#.*\n)+(?=\s*(?:try:|begin)$)", above)
    return f"{comment[0] if comment else ''}{code.text}"


def _sounds_like_a_check(call: Call) -> bool:
    if call.name.startswith(("expect", "assert")):
        return True
    return call.callee == "unresolved" and says(phrase(call.name), _CHECKS)
