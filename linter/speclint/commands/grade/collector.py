"""What a grade needs from the model beside the verdicts. It runs in the worker."""

from typing import Any, NamedTuple

from speclint.analysis.requests import is_request_path, is_request_spec, main_request, route_of
from speclint.model.collector import CheckedFile, DataCollector
from speclint.model.rails import RailsApp
from speclint.model.tests import Test, TestFile


class RequestSpec(NamedTuple):
    damage: list[int]  # the lines that could not be parsed
    requests: list[dict[str, Any] | None]  # each test's main request


def _request_spec(checked: CheckedFile) -> RequestSpec | None:
    """None for a file that is not a request spec."""
    document = checked.document
    if not isinstance(document, TestFile):
        return None
    if document.tests:
        wanted = any(map(is_request_spec, document.tests))
    else:
        declared = [group.metadata.get("type", "").strip(":\"'") for group in document.groups]
        wanted = "request" in declared if any(declared) else is_request_path(document.path)
    if not wanted:
        return None
    return RequestSpec(
        [span.line for span in document.damage],
        [_request(test) if test.state == "runs" else None for test in document.tests],
    )


REQUEST_SPEC = DataCollector(_request_spec)


def _request(test: Test) -> dict[str, Any] | None:
    request = main_request(test)
    if request is None:
        return None
    app = test.file.facts(RailsApp)
    route = route_of(test, request)
    action = app.action(route) if route else None
    return {
        "code": request.span.brief(100),
        "at": [request.span.path, request.span.line],
        "app": app.found,
        "route": route.row() if route else None,
        "action": [action.span.path, action.span.line] if action and action.span else None,
        "filters": action.filters if action else (),
    }
