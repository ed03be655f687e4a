"""What the rules of this pack know about an example."""

import re
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from speclint import (
    Assertion,
    Call,
    Model,
    NotApplicable,
    RailsApp,
    Request,
    Route,
    Rule,
    Test,
    Value,
    Verdicts,
    is_request_spec,
    main_request,
    requests_under_test,
    route_of,
    settled,
)

_NO_REQUEST = (NotApplicable("it makes no request"),)
_OTHER_KIND = (NotApplicable("it is not a request spec"),)
_NAME = attrgetter("name")
_SIGN_IN_PATH = re.compile(r"log_?in|sign_?in|session")
_REFUSALS = frozenset({401, 403, "unauthorized", "forbidden"})


class Record(NamedTuple):
    """A value that is known to be a record. Its model may still be unknown."""

    model: Model | None


class Example:
    """An example that makes a request."""

    def __init__(self, test: Test, requests: list[Request]) -> None:
        self.test = test
        self.requests = requests
        self.words = test.file.vocabulary
        self.records: dict[Value, Record | None] = {}  # as `record_of` finds them
        self.request = (requests[1:] and main_request(test)) or requests[-1]
        first = requests[0].order
        # Those that can see what a request did, and that the whole suite does not share.
        self.assertions = [
            check
            for check in test.assertions
            if check.order > first and not check.frame.root.everywhere
        ]

    @property
    def app(self) -> RailsApp:
        return self.test.file.facts(RailsApp)

    @cached_property
    def route(self) -> Route | None:
        return route_of(self.test, self.request)

    @cached_property
    def called(self) -> set[str]:
        """Returns the names of its calls."""
        return set(map(_NAME, self.test.calls))

    @property
    def expects_refusal(self) -> bool:
        checks = (
            check for check in self.assertions if is_status_check(check) and not check.negated
        )
        return any(
            check.matcher.removeprefix("be_") in _REFUSALS
            or any(value.literal in _REFUSALS for value in (*check.expected, check.actual) if value)
            for check in checks
        )


class RequestRule(Rule):
    """Every rule is n/a for an example that makes no request."""

    def check_test(self, test: Test) -> Verdicts:
        if example := example_of(test):
            return self.check_example(example)
        return _NO_REQUEST if is_request_spec(test) else _OTHER_KIND

    def check_example(self, example: Example) -> Verdicts:
        raise NotImplementedError


def example_of(test: Test) -> Example | None:
    memo = test.file.memo
    if Example not in memo:
        made = (
            (sibling, requests_under_test(sibling))
            for sibling in test.file.tests
            if sibling.state == "runs"
        )
        memo[Example] = {
            sibling: Example(sibling, requests) for sibling, requests in made if requests
        }
    example: Example | None = memo[Example].get(test)
    return example


def is_response(value: Value | None) -> bool:
    return (
        isinstance(value, Call)
        and value.receiver is None
        and value.name in ("response", "last_response")
    )


def is_status_check(assertion: Assertion) -> bool:
    actual = assertion.actual
    if assertion.kind == "status" or assertion.matcher == "assert_status" or is_response(actual):
        return True
    is_code = actual is not None and actual.name in ("status", "code", "response_code")
    return is_code and actual is not None and is_response(actual.receiver)


@lru_cache(maxsize=4096)
def words_in(name: str) -> list[str]:
    """Returns `total` and `distance` for both `totalDistance` and `total_distance`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def is_about_signing_in(value: Value | None) -> bool:
    """Returns whether a path, or the helper that gives it, names a sign-in page or a session."""
    names = (part.string or part.name for part in value.parts()) if value else ()
    return any(map(_SIGN_IN_PATH.search, names))


def each_of(value: Value) -> tuple[Value, ...]:
    """Returns what a value stands for in turn, in a loop over a written list."""
    value = settled(value)
    listed = settled(value.receiver) if value.form == "element" and value.receiver else value
    return (
        listed.args if listed is not value and listed.form == "list" and listed.args else (value,)
    )


def listing(names: list[str], most: int = 4) -> str:
    shown = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
