"""Checks that a library makes on the test's behalf: WebTest's statuses, cleanups and subtests."""

from bisect import bisect_left, bisect_right, insort
from operator import attrgetter

from speclint.languages.python.scopes import last_name
from speclint.model.steps import Assertion
from speclint.model.tests import Trace
from speclint.model.values import Call

_REQUESTS = frozenset(
    """get post put patch delete head options request submit follow post_json put_json patch_json
    delete_json""".split()
)
_STATUSES = range(100, 600)
_CLEANUPS = frozenset({"addCleanup", "addAsyncCleanup", "addfinalizer"})


def add_implicit_checks(trace: Trace) -> None:
    """Records each such check in a finished trace."""
    for call in trace.calls:
        if call.name == "subTest" and call.use == "entered":
            _defer_failures(trace, call)
        elif check := _status_check(call) or _cleanup_check(call):
            insort(trace.steps, check, key=attrgetter("order"))
            insort(trace.assertions, check, key=attrgetter("order"))


def _status_check(call: Call) -> Assertion | None:
    """Returns the check in `app.get(path, status=404)`, which raises on any other status."""
    status = call.keywords.get("status")
    if status is None or status.literal not in _STATUSES or call.name not in _REQUESTS:
        return None
    if call.callee != "production" or call.receiver is None or call.receiver.form == "constant":
        return None
    at, context, order = call.at, call.context, call.order
    return Assertion(at, context, order, "status", call.name, call, (status,), failure="error")


def _cleanup_check(call: Call) -> Assertion | None:
    """Returns the check in `addCleanup(mailer.send.assert_called_once)`."""
    given = call.args[0] if call.name in _CLEANUPS and call.args else None
    if given is None or given.form == "function" or not last_name(given).startswith("assert"):
        return None
    at, context, order = call.at, call.context, call.order
    return Assertion(at, context, order, "other", last_name(given), given, failure="deferred")


def _defer_failures(trace: Trace, subtest: Call) -> None:
    """Marks the checks in a subtest as deferred, since no handler outside it sees them fail."""
    started = bisect_right(trace.statements, subtest.order, key=attrgetter("start"))
    statements = (trace.statements[index] for index in reversed(range(started)))
    end = next((each.end for each in statements if subtest.order < each.end), 0)
    first, last = (
        bisect_left(trace.assertions, order, key=attrgetter("order"))
        for order in (subtest.order + 1, end)
    )
    for check in trace.assertions[first:last]:
        inner = check.guards[len(subtest.guards) :]
        if not any(guard.kind in ("try", "raises") for guard in inner):
            check.failure = "deferred"
