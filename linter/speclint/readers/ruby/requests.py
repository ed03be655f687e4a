"""HTTP requests to the application, and stubs of those that it makes itself."""

from collections.abc import Sequence

from tree_sitter import Node

from speclint.model.steps import Double, Request
from speclint.model.values import Value
from speclint.model.vocabulary import Vocabulary
from speclint.readers.ruby import nodes
from speclint.readers.ruby.arguments import arguments
from speclint.readers.ruby.calls import record
from speclint.readers.ruby.tracer import BareHandler, Tracer

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")


def handlers(vocabulary: Vocabulary) -> dict[str, BareHandler]:
    """The receiverless calls that this module evaluates, unless the project defines them."""
    return {**dict.fromkeys(_VERBS, _request), "stub_request": _http_stub}


def _request(t: Tracer, node: Node, name: str, given: Sequence[Node], block: Node | None) -> Value:
    args, keywords, closure = arguments(t, given, block)
    call = record(t, node, name, None, args, keywords, closure, "production", "response")
    path, path_at = (args[0], nodes.code_in(given)[0]) if args else (None, None)
    request = Request(node, t.context, t.order, name.upper(), path, path_at, call)
    request.parameters = keywords.get("params") or (args[1] if len(args) > 1 else None)
    request.headers = keywords.get("headers")
    t.trace.steps.append(request)
    t.trace.requests.append(request)
    if "expected_status" in keywords:
        t.assertion(node, "status", "expected_status", call, (keywords["expected_status"],))
    return call


def _http_stub(
    t: Tracer, node: Node, name: str, given: Sequence[Node], block: Node | None
) -> Value:
    call = record(t, node, name, None, *arguments(t, given, block), "framework", "unknown")
    t.add_double(Double(node, t.context, t.order, "http", call, name))
    return call
