"""WebTest's requests, which raise unless the response has the status that they are given."""

from bisect import insort
from operator import attrgetter

from speclint.model.steps import Assertion
from speclint.model.tests import Trace

_REQUESTS = frozenset(
    """get post put patch delete head options request submit follow post_json put_json patch_json
    delete_json""".split()
)
_STATUSES = range(100, 600)


def add_status_checks(trace: Trace) -> None:
    """Records the check in each call such as `app.get(path, status=404)`."""
    for call in trace.calls:
        status = call.keywords.get("status")
        if status is None or status.literal not in _STATUSES or call.name not in _REQUESTS:
            continue
        if call.callee == "production" and call.receiver and call.receiver.form != "constant":
            check = Assertion(
                call.at, call.context, call.order, "status", call.name, call, (status,)
            )
            check.failure = "error"
            insort(trace.steps, check, key=attrgetter("order"))
            insort(trace.assertions, check, key=attrgetter("order"))
