"""An example's HTTP stubs, and the checks that they were used."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from speclint import UNKNOWN_PART, Assertion, Call, Value, same, settled, text_of
from speclint_rules.request._shared.example import Example, words_in

_HTTP_WORDS = frozenset(
    {"api", "request", "requests", "http", "endpoint", "webhook", "service", "url", "get", "post"}
)
_VERIFIERS = frozenset(
    {"have_requested", "have_been_requested", "have_been_made", "have_not_been_made"}
    | {"have_not_requested", "assert_requested", "assert_not_requested", "refute_requested"}
)
_PATTERN_MAKERS = ("stub_request", "stub_http_request", "a_request", "have_requested")


class HttpStub(NamedTuple):
    """`stub_request`, or a gem's helper, whose verb and address are unknown."""

    call: Call
    verb: Value | None = None
    address: Value | None = None


def http_stubs(example: Example) -> list[HttpStub]:
    test = example.test
    helpers = example.words["http-stub-helpers"]
    if "stub" not in " ".join(example.called) and helpers.isdisjoint(example.called):
        return []
    made = (double.target for double in test.doubles if double.kind == "http")
    stubs = [HttpStub(call, *call.args[:2]) for call in made if isinstance(call, Call)]
    named = [call for call in test.calls if "stub" in call.name or call.name in helpers]
    direct = (call for call in named if call.name == "stub_request" and call.receiver)
    stubs += [HttpStub(call, *call.args[:2]) for call in direct]
    stubs += [HttpStub(call) for call in named if _is_gem_stub(example, call)]
    return [stub for stub in stubs if stub.call.order < example.requests[-1].order]


def is_verified(example: Example, stub: HttpStub) -> bool:
    for assertion in example.test.assertions:
        if assertion.matcher in _VERIFIERS:
            if any(_covers(example, verified, stub) for verified in _verified(example, assertion)):
                return True
        elif stub.address is None and assertion.matcher.startswith("assert_"):
            return True  # the gem's own counterpart of its stub
    return False


def may_answer(example: Example, stub: HttpStub, host: str) -> bool:
    """Returns whether a stub may be for a call to a host, which is empty if it is unknown."""
    address = text_of(stub.address, example.app) if stub.address else UNKNOWN_PART
    if not re.match(r"https?://[\w.-]+([/:?]|$)", address):
        return True
    # The example wrote its own stubs for this call, but the suite's are for particular hosts.
    return host in address if host else not stub.call.frame.root.everywhere


def _is_gem_stub(example: Example, call: Call) -> bool:
    if call.name in example.words["http-stub-helpers"]:
        return True
    if "stub" not in call.name or call.name == "stub_request":
        return False
    owner = call.receiver.name if call.receiver and call.receiver.form == "constant" else ""
    is_unread = call.callee == "unresolved" and call.name.startswith("stub_")
    return bool(is_unread or owner) and (
        "WebMock" in owner or bool(_HTTP_WORDS.intersection(words_in(f"{owner} {call.name}")))
    )


def _verified(example: Example, assertion: Assertion) -> Iterator[HttpStub | None]:
    """Yields what a check names. None is something that cannot be told, and may be any stub."""
    values = [*assertion.expected, *filter(None, [assertion.actual])]
    if assertion.matcher.startswith(("assert", "refute")):
        values.sort(key=lambda value: value.span.start_byte)
    if values and values[0].name == "symbol" and len(values) > 1:
        yield HttpStub(assertion.chain[0] if assertion.chain else example.request.call, *values[:2])
        return
    for value in values:
        while value.form == "element" and value.receiver:
            value = value.receiver
        for item in value.args if value.form in ("list", "choice") else (value,):
            calls = [link for link in item.chain() if isinstance(link, Call)]
            maker = next((call for call in calls if call.name in _PATTERN_MAKERS), None)
            if maker or (calls and _is_gem_stub(example, calls[-1])):
                yield HttpStub(maker, *maker.args[:2]) if maker else HttpStub(calls[-1])
            elif item.form not in ("mapping", "literal"):
                yield None


def _covers(example: Example, check: HttpStub | None, stub: HttpStub) -> bool:
    if check is None or check.call is stub.call:
        return True
    if "stub" in check.call.name:
        # WebMock counts requests by pattern, so a stub's twin verifies it too.
        return (
            check.address is not None
            and same(check.verb, stub.verb)
            and same(check.address, stub.address)
        )
    if check.address is None or stub.address is None:
        return True
    verbs = {verb.string for verb in (check.verb, stub.verb) if verb} - {None, "any"}
    return len(verbs) < 2 and _may_overlap(example, check.address, stub.address)


def _may_overlap(example: Example, address: Value, other: Value) -> bool:
    address, other = sorted(
        (settled(address), settled(other)), key=lambda value: value.form != "pattern"
    )
    text = text_of(other, example.app)
    if address.form == "pattern":
        with suppress(re.error):
            unsure = UNKNOWN_PART in text or bool(address.args)
            return unsure or bool(re.search(str(address.literal), text))
        return True
    first, second = map(_bare, (text_of(address, example.app), text))
    return any(
        re.fullmatch(".*".join(map(re.escape, pattern.split(UNKNOWN_PART))), url)
        for pattern, url in ((first, second), (second, first))
    )


def _bare(address: str) -> str:
    return re.sub(r"^https?://|\?.*", "", address).rstrip("/")
