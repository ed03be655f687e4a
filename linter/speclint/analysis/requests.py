"""Request specs: which tests they are, which requests they make, and where those lead."""

import re
from functools import lru_cache

from speclint.analysis.constants import settled
from speclint.model.context import Frame, Written
from speclint.model.rails import UNKNOWN_PART, RailsApp, Route
from speclint.model.steps import Request
from speclint.model.tests import Test
from speclint.model.values import Call, Value

REQUEST_FOLDERS = ("spec/requests/", "spec/integration/", "spec/apis/")
_NO_APP = RailsApp()
_SIGN_IN = re.compile(
    r"(?:^|_)(?:(?:sign|log)(?:ed|ged)?_?in|authenticate|auth(?=_as))(?:_as|_with|_user|!|$)"
)
_SIGN_OUT = re.compile(r"(?:^|_)(?:sign|log)_?out(?:_user|!|$)")


def is_request_path(path: str) -> bool:
    return any(f"/{folder}" in f"/{path}" for folder in REQUEST_FOLDERS)


def is_request_spec(test: Test) -> bool:
    """An explicit `type:` wins over the folder."""
    if test.framework != "rspec":
        return False
    declared = test.metadata.get("type")
    return declared.strip(":\"'") == "request" if declared else is_request_path(test.file.path)


def signs_in(test: Test, name: str) -> bool:
    """Whether a helper's name says that it authenticates."""
    return name in test.file.vocabulary["sign-in-helpers"] or _is_named(name, _SIGN_IN)


def signs_out(test: Test, name: str) -> bool:
    return name in test.file.vocabulary["sign-out-helpers"] or _is_named(name, _SIGN_OUT)


@lru_cache(maxsize=4096)
def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(name))


def sign_in_around(test: Test, step: Written) -> Frame | None:
    """The outermost helper that signs in or out, if a step is inside one."""
    if step.frame.caller is None:
        return None
    helpers = (frame for frame in reversed(step.frame.chain()) if frame.kind == "helper")
    return next(
        (
            helper
            for helper in helpers
            if signs_in(test, helper.name) or signs_out(test, helper.name)
        ),
        None,
    )


def requests_under_test(test: Test) -> list[Request]:
    """The requests of a request spec, without those that only sign in for another."""
    if not is_request_spec(test):
        return []
    own = [request for request in test.requests if not sign_in_around(test, request)]
    return own or [request for request in test.requests if request.in_body]


def main_request(test: Test) -> Request | None:
    """The request that the test is about: the last one before its last check."""
    requests = requests_under_test(test)
    last_check = test.assertions[-1].order if test.assertions else len(test.steps)
    checked = [request for request in requests if request.order < last_check] or requests
    return checked[-1] if checked else None


def route_helper(value: Value | None) -> Call | None:
    """The value, if it is a call such as `user_path(user)` or `spree.orders_url`."""
    if not isinstance(value, Call) or not _helper_name(value, _NO_APP).endswith(("_path", "_url")):
        return None
    owner = value.receiver
    if owner is None or owner.name == "url_helpers":
        return value
    is_proxy = isinstance(owner, Call) and owner.receiver is None and not owner.args
    return value if is_proxy and owner.origin != "record" else None


def _helper_name(call: Call, app: RailsApp) -> str:
    is_sent = call.name in ("send", "public_send") and call.args
    return text_of(call.args[0], app) if is_sent else call.name


def named_route(app: RailsApp, helper: Call) -> Route | None:
    proxy = helper.receiver.name if helper.receiver else ""
    return app.named(
        _helper_name(helper, app).rpartition("_")[0], "" if proxy == "url_helpers" else proxy
    )


def route_of(test: Test, request: Request) -> Route | None:
    memo = test.file.memo
    if request not in memo:
        memo[request] = _route(test, request)
    route: Route | None = memo[request]
    return route


def _route(test: Test, request: Request) -> Route | None:
    if request.path is None or not request.verb:
        return None
    app = test.file.facts(RailsApp)
    if helper := route_helper(settled(request.path)):
        named = named_route(app, helper)
        return app.answering(request.verb, named) if named else None
    return app.recognize(request.verb, text_of(request.path, app))


def text_of(value: Value, app: RailsApp) -> str:
    """A value as a string, with `UNKNOWN_PART` for what only the run can tell."""
    value = settled(value)
    if value.form == "literal":
        return "" if value.literal is None else str(value.literal)
    if value.form == "template" or (value.form, value.name) == ("operator", "+"):
        return "".join(text_of(part, app) for part in value.args)
    if value.form == "call" and value.receiver and value.name in ("+", "to_s", "freeze", "dup"):
        return "".join(text_of(part, app) for part in (value.receiver, *value.args))
    if value.receiver and value.name in ("pluralize", "singularize") and not value.args:
        return app.inflect(text_of(value.receiver, app), value.name == "pluralize") or UNKNOWN_PART
    if (helper := route_helper(value)) and (named := named_route(app, helper)):
        return re.sub(r"[:*]\w+", UNKNOWN_PART, re.sub(r"\(.*\)", "", named.path))
    return UNKNOWN_PART
