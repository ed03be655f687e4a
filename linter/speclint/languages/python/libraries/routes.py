"""Views that a test adds to a web application, and then never requests."""

import re

from tree_sitter import Node

from speclint.interpret.dead_checks.marking import dead_assertion, mark
from speclint.languages.python.scopes import Function
from speclint.languages.python.tracer import PythonTracer
from speclint.model.values import Value

ROUTE_MAKERS = frozenset({"route", "get", "post", "put", "patch", "delete"})
_REQUESTS = ROUTE_MAKERS - {"route"} | {"open", "head", "options"}
_FIXED_PATH = r"(?:/[\w-]+)+/?"


def kill_unrequested_routes(t: PythonTracer, test: Node) -> None:
    unrequested: dict[Value, bool] = {}
    for assertion in t.trace.assertions[:]:
        guard = assertion.guards[0] if assertion.guards else None
        applied = guard.subject if guard and guard.kind == "callback" else None
        if applied is None or applied.name != "__call__" or applied.frame.kind != "body":
            continue
        route, view = applied.receiver, applied.args[0] if applied.args else None
        if route is None or route.name not in ROUTE_MAKERS or not isinstance(view, Function):
            continue
        if view not in unrequested:
            unrequested[view] = _is_never_requested(t, test, route, view)
        # A view that only fails is there to show that it is not reached.
        if unrequested[view] and assertion.kind != "failure":
            cause = view.span.first_line()
            mark(t.trace, dead_assertion(assertion, "never-called", cause, t.context.frame))


def _is_never_requested(t: PythonTracer, test: Node, route: Value, view: Function) -> bool:
    path = route.args[0].string if route.args else None
    if path is None or not re.fullmatch(_FIXED_PATH, path) or len(view.decorators) > 1:
        return False
    paths = [
        call.args[0].string if call.args else None
        for call in t.trace.calls
        if call.name in _REQUESTS and call.callee == "production" and call is not route
        if call.in_body and not any(guard.kind == "callback" for guard in call.guards)
    ]
    if not paths or any(requested is None or not requested.startswith("/") for requested in paths):
        return False
    word, name = re.escape(path.rstrip("/").rpartition("/")[2]), re.escape(view.name)
    if any(re.search(rf"/{word}(?![\w-])", str(requested)) for requested in paths):
        return False
    # Any other mention of the path or the endpoint may be a redirect or a call.
    code = re.sub(r"(?m)^\s*#.*", "", t.text(test))
    mentions = re.findall(rf"/{word}(?![\w-])|['\".]{name}['\"]|[ (=]{name}[(,)]", code)
    return len(mentions) <= 2  # its decorator and its `def`
