"""Compares what a title promises with what the assertions demand."""

import re
from collections.abc import Iterator
from http import HTTPStatus

from speclint import Assertion, Test

from ._steps import code_of, is_literal, label, plain
from ._words import claim_of, phrase, says

_NEGATION = r"not|never|no|without|cannot|nor|nothing|instead|rather|avoids?|prevents?"
_STATUSES = {status.name.lower(): status.value for status in HTTPStatus}
_STATUSES |= {"unprocessable_entity": 422, "unprocessable_content": 422}
_STATUSES |= {"success": 200, "successful": 200, "redirect": 302, "missing": 404}
_TITLED_CODE = (
    r"(?:returns?|responds?(?: with)?|gives?|renders?|is|gets?|status(?: code)?|http) (?:an? )?"
    r"(?:http |status )?([2-5]\d\d)\b(?! [a-z]+s\b)"
)
_SUCCESS = r"successful (?:response|status)|(?:returns?|is) (?:http )?success(?:ful)?$"
_REFUSAL = r"^(?:should )?returns? (?:an? |http )?(not found|forbidden|unauthori[sz]ed)"
_BOOLEAN = r"(?:^|\b(?:returns?|is|be|are) )(true|truthy|false|falsey|falsy)$"
_RAISES = r"(?:^|\b(?:should|it|and) )(?:raises?|throws?)\b|\b(?:raises|throws)\b"
_FAILURE_SIGNS = (
    r"(?i)err|exc|rais|throw|fail|invalid|warn|status|flash|alert|rescue|reject|exit|response"
)
_EFFECTS = r"create|send|enqueue|delete|destroy|add|remove|change|update|call|include"

Contradiction = tuple[Assertion, str, str]  # the check, what is promised, and what it demands


def contradictions(test: Test, checks: list[Assertion]) -> Iterator[Contradiction]:
    claim = claim_of(test)
    denies = says(claim, _NEGATION)
    yield from _status(test, checks, denies)
    yield from _raising(test, checks, claim, denies)
    if found := re.search(_BOOLEAN, claim):
        is_denied = re.search(r"\b(?:not|never) (?:return |be )?\w+$", claim) is not None
        promised = found[1].startswith("t") != is_denied
        if all(_demands(check) is (not promised) for check in checks):
            yield checks[0], str(promised).lower(), str(not promised).lower()
    elif found := re.fullmatch(r"(?:is|should|should be|be) (not )?(?:be )?(in)?valid", claim):
        promised = bool(found[1]) == bool(found[2])
        if all(_validity(check) is (not promised) for check in checks):
            yield checks[0], *(("valid", "invalid") if promised else ("invalid", "valid"))
    elif re.match(r"(?:should )?(?:rejects?|accepts?) ", claim) and not denies:
        promised = not claim.removeprefix("should ").startswith("reject")
        if all(_validity(check) is (not promised) for check in checks):
            yield checks[0], *(("valid", "invalid") if promised else ("invalid", "valid"))
    elif found := re.fullmatch(r"(?:is|should be|should (?=not be)) ?(not )?(?:be )?(\w+)", claim):
        if len(checks) == 1 and _holds(checks[0], found[2]) is bool(found[1]):
            words = (f"not {found[2]}", found[2])
            promise, demand = words if found[1] else words[::-1]
            yield checks[0], f"`{promise}`", f"`{demand}`"
    elif re.search(r"\breturns? (?:nil|none)$", claim) and not denies and len(checks) == 1:
        check = checks[0]
        if check.negated and check.expected and is_literal(check.expected[0], None):
            yield check, "nothing", "a value"
    elif found := re.match(rf"(?:does |should )?(not )?({_EFFECTS})s?\b(?! no)(.*)", claim):
        yield from _effect(checks, bool(found[1]), found[2], found[3])


def promises_an_error(test: Test) -> bool:
    claim = claim_of(test)
    return bool(re.search(_RAISES, claim)) and not says(claim, _NEGATION)


def _status(test: Test, checks: list[Assertion], denies: bool) -> Iterator[Contradiction]:
    title = re.split(r" (?:when|if|unless|after|given|on|for) ", phrase(test.title))[0]
    coded = [(check, code) for check in checks if (code := _status_code(check))]
    if not coded or (denies and not says(title, "not found")):
        return
    check, codes = coded[-1][0], {code for _, code in coded}
    claim = claim_of(test)
    if found := re.search(_TITLED_CODE, title):
        exact = check.matcher != "be_successful" and not any(
            plain(one).string in ("success", "redirect") for one in check.expected
        )
        named = {int(one) for one in re.findall(r"\b[2-5]\d\d\b", title)}
        if not named & codes and (exact or int(found[1]) // 100 != coded[-1][1] // 100):
            yield check, f"status {found[1]}", f"status {coded[-1][1]}"
    elif re.search(_SUCCESS, claim) and min(codes) >= 400:
        yield check, "success", f"status {coded[-1][1]}"
    elif (found := re.search(_REFUSAL, claim)) and max(codes) < 300:
        yield check, f"`{found[1]}`", f"status {coded[-1][1]}"


def _status_code(check: Assertion) -> int:
    if check.negated or check.actual is None:
        return 0
    actual = plain(check.actual)
    if check.kind == "predicate" and actual.origin == "response":
        return _STATUSES.get(check.matcher.removeprefix("be_"), 0)
    is_status = check.kind == "equality" and label(actual) in ("status", "status_code")
    if not (check.kind == "status" or is_status) or len(check.expected) != 1:
        return 0
    given = plain(check.expected[0]).literal
    if isinstance(given, str):
        return _STATUSES.get(given, 0) if check.kind == "status" else 0
    return given if isinstance(given, int) and 100 <= given < 600 else 0


def _raising(
    test: Test, checks: list[Assertion], claim: str, denies: bool
) -> Iterator[Contradiction]:
    raising = [check for check in checks if check.kind == "raises"]
    if denies and re.search(
        r"\b(?:not|never) (?:raises?|throws?)(?: an?| any)?(?: errors?| exceptions?)?$", claim
    ):
        if len(raising) == len(checks) and not any(check.negated for check in raising):
            yield raising[0], "no error", "an error"
    elif promises_an_error(test) and not any(not check.negated for check in raising):
        names_one = says(claim, r"errors?|exceptions?") or claim.endswith(("raises", "raise"))
        if names_one and len(raising) == len(checks):
            yield raising[0], "an error", "that there is none"
        elif names_one and not raising and not _may_expect_failure(test, checks):
            yield checks[0], "an error", "an ordinary result"


def _may_expect_failure(test: Test, checks: list[Assertion]) -> bool:
    if any(one.kind in ("other", "failure") or _status_code(one) >= 300 for one in checks):
        return True
    body = code_of(test) + " ".join(test.metadata.values())
    return bool(re.search(_FAILURE_SIGNS, body)) or any(
        c.callee == "unresolved" for c in test.calls
    )


def _demands(check: Assertion) -> bool | None:
    """The boolean that a check demands of the one thing that it looks at."""
    actual = plain(check.actual) if check.actual else None
    if actual is None:
        return None
    if check.kind == "truthiness":
        return not check.negated
    if check.kind in ("equality", "identity") and len(check.expected) == 1:
        expected = plain(check.expected[0])
        if is_literal(expected, True, False):
            return bool(expected.literal) != check.negated
    return None


def _holds(check: Assertion, quality: str) -> bool | None:
    """Whether a check demands a quality that it names, or its opposite."""
    if check.matcher == f"be_{quality}":  # the model turns `be_empty` into "not present"
        return check.negated == (check.kind == "presence" and quality in ("empty", "blank"))
    asks = check.actual is not None and plain(check.actual).name in (f"{quality}?", f"is_{quality}")
    return _demands(check) if asks else None


def _validity(check: Assertion) -> bool | None:
    if check.matcher in ("be_valid", "be_invalid"):
        return (check.matcher == "be_valid") != check.negated
    asks = check.actual is not None and plain(check.actual).name in ("valid?", "is_valid")
    return _demands(check) if asks else None


def _effect(checks: list[Assertion], denied: bool, verb: str, rest: str) -> Iterator[Contradiction]:
    """A promise to create or change something, against the one check of that very thing."""
    if len(checks) > 1 or checks[0].actual is None:
        return
    check = checks[0]
    things = {word.removesuffix("s") for word in rest.split()} - {"a", "an", "the", "new", "any"}
    watched = {word.removesuffix("s") for word in phrase(check.actual_span.text).split()}
    if not things or says(
        rest, r"duplicate\w*|only|more|second|another|extra|other|twice|again|or"
    ):
        return
    if check.kind == "change" and things <= watched:
        if (not check.negated and not _has_zero(check, "by")) == denied:
            yield check, *(("no change", "one") if denied else ("a change", "none"))
    elif check.kind == "containment" and verb == "include" and len(check.expected) == 1:
        sought = {word.removesuffix("s") for word in phrase(check.expected[0].span.text).split()}
        if things == sought and check.negated != denied:
            yield check, *(("its absence", "it") if denied else ("it", "its absence"))
    elif check.kind == "interaction" and verb == "call" and check.expected:
        message = set(phrase(check.expected[0].string or "").split())
        never = check.negated or _has_zero(check, "exactly", "times", "at_most")
        named = {word.removesuffix("s") for word in message}
        is_plain = not any(link.name == "with" for link in check.chain)
        if is_plain and named and named <= things <= named | watched and never != denied:
            yield check, *(("no call", "one") if denied else ("a call", "none"))


def _has_zero(check: Assertion, *links: str) -> bool:
    return any(one.name in links and one.args and is_literal(one.args[0], 0) for one in check.chain)
