"""HTTP requests to the application, and stubs of those that it makes itself."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.languages.ruby.syntax import nodes
from speclint.languages.ruby.syntax.arguments import arguments
from speclint.languages.ruby.syntax.calls import record
from speclint.languages.ruby.tracer import BareHandler, RubyTracer
from speclint.model.steps import Double, Request
from speclint.model.values import Call, Value
from speclint.model.vocabulary import Vocabulary

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")


def handlers(vocabulary: Vocabulary) -> dict[str, BareHandler]:
    """Returns the handlers of the requests and HTTP stubs, by the name that is called."""
    return {
        **dict.fromkeys((*_VERBS, "process"), _request),
        **dict.fromkeys(vocabulary["api-requests"], _api_request),
        "stub_request": _http_stub,
    }


def _request(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    args, keywords, closure = arguments(t, given, block)
    call = record(t, node, name, None, args, keywords, closure, "production", "response")
    first = int(name == "process")
    verb = keywords.get("method") or _at(args, 0) if first else None
    request = _add(t, call, (verb.string or "" if verb else "") if first else name, given, first)
    # Rack::Test takes the parameters and the headers by position.
    request.parameters = keywords.get("params") or _at(args, first + 1)
    request.headers = keywords.get("headers") or keywords.get("env") or _at(args, first + 2)
    return call


def _api_request(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    """Records Canvas's `api_call(verb, path, params, body, headers, options)`."""
    args, keywords, closure = arguments(t, given, block)
    call = record(t, node, name, None, args, keywords, closure, "production", "response")
    first = int(name.endswith("_as_user"))
    verb = _at(args, first)
    request = _add(t, call, verb.string or "" if verb else "", given, first + 1)
    request.parameters = _at(args, first + 3) or _at(args, first + 2)
    request.headers = _at(args, first + 4)
    options = _at(args, first + 5)
    if options and (status := options.keywords.get("expected_status")):
        t.assertion(node, "status", "expected_status", call, (status,))
    return call


def _add(t: RubyTracer, call: Call, verb: str, given: Sequence[Node], index: int) -> Request:
    """Records the request whose path is the argument at `index`."""
    path, written = _at(call.args, index), nodes.code_in(given)
    path_at = written[index] if path and index < len(written) else None
    request = Request(call.at, t.context, t.order, verb.upper(), path, path_at, call)
    t.trace.steps.append(request)
    t.trace.requests.append(request)
    if status := call.keywords.get("expected_status"):
        t.assertion(call.at, "status", "expected_status", call, (status,))
    return request


def _at(args: Sequence[Value], index: int) -> Value | None:
    return args[index] if index < len(args) else None


def _http_stub(
    t: RubyTracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    call = record(t, node, name, None, *arguments(t, given, block), "framework", "unknown")
    t.add_double(Double(node, t.context, t.order, "http", call, name))
    return call
