"""Who an example's setup makes the caller."""

import re
from typing import NamedTuple

from speclint import (
    Binding,
    Call,
    Double,
    Request,
    Span,
    Value,
    route_helper,
    sign_in_around,
    signs_in,
    signs_out,
    text_of,
)
from speclint_rules.request._shared.example import Example, is_about_signing_in, words_in
from speclint_rules.request._shared.records import factory_call
from speclint_rules.request.auth_matches_initiator.titles import roles_in

_CREDENTIALS = re.compile(r"authorization|bearer|api[-_]?key|token|secret|signature", re.I)
_CURRENT_USER = re.compile(r"current_\w+|authenticate\w*!?|\w*signed_in\?|logged_in\?")


class Caller(NamedTuple):
    session: Span | None  # the sign-in that is in force
    token: bool
    unknown: bool  # something that cannot be read may authenticate
    who: tuple[Value | str, ...]  # what was signed in, and the name of the helper that did it
    signed_out: Span | None


def caller_of(example: Example, request: Request) -> Caller:
    test = example.test
    session = signed_out = None
    unknown = False
    who: list[Value | str] = []
    helper = None
    names = (frame.name for frame in test.trace.frames if frame.kind == "helper")
    has_helper = any(signs_in(test, name) or signs_out(test, name) for name in names)
    for step in (step for step in test.steps if step.order < request.call.order):
        frame = step.context.frame
        around = sign_in_around(test, step) if frame.caller and has_helper else None
        if around:
            if around is not helper and signs_out(test, around.name):
                session, signed_out = None, around.call_span
            elif around is not helper:
                session, signed_out, who = around.call_span, None, [around.name]
            helper = around
            who += [step.value] if isinstance(step, Binding) else []
        elif isinstance(step, Double) and _CURRENT_USER.fullmatch(step.method):
            is_nobody = any(value.form == "literal" and not value.literal for value in step.returns)
            session, unknown = None if is_nobody else step.span, True
            who = [*step.returns]
        elif isinstance(step, Request):
            is_login = step.verb == "POST" and is_about_signing_in(step.path)
            session = step.span if is_login else session
            unknown = True  # it may have signed in or out, or failed to
        elif isinstance(step, Call) and step.receiver is None and step.callee != "production":
            if signs_out(test, step.name) or step.name == "reset!":
                session, signed_out = None, step.span
            elif signs_in(test, step.name):
                session, signed_out = step.span, None
                who = [step.name, *step.args]
            else:
                is_unread = step.callee == "unresolved" and not _is_proxy(example, step)
                unknown |= is_unread or step.name in ("cookies", "session")
    token, opaque = _token(example, request)
    if request.call.name in example.words["api-requests"]:
        user = (
            request.call.args[0]
            if request.call.name.endswith("_as_user")
            else _at_user(example, request)
        )
        who = [user] if user else []
    return Caller(session, token, unknown or opaque, tuple(who), signed_out)


def _is_proxy(example: Example, call: Call) -> bool:
    """Returns whether it is an engine's routes, as `spree` is in `spree.orders_path`."""
    return any(route_helper(later) for later in example.test.calls if later.receiver is call)


def _at_user(example: Example, request: Request) -> Value | None:
    """Returns `@user`, as whom the `api-requests` helpers act."""
    bound = [
        binding
        for binding in example.test.bindings
        if binding.name == "@user" and binding.order < request.order
    ]
    return bound[-1].value if bound else None


def _token(example: Example, request: Request) -> tuple[bool, bool]:
    """Returns whether the request carries credentials, and whether it may carry unseen ones."""
    if request.call.name in example.words["api-requests"]:
        return True, False
    sent = [
        part
        for value in (request.headers, request.parameters, request.path)
        if value
        for part in _spelt_out(value)
    ]
    texts = [key for part in sent for key in part.keywords]
    texts.append(text_of(request.path, example.app).partition("?")[2] if request.path else "")
    headers = _spelt_out(request.headers) if request.headers else []
    opaque = any(header.form not in ("mapping", "literal", "template") for header in headers[:1])
    return any(map(_CREDENTIALS.search, texts)), opaque


def _spelt_out(value: Value) -> list[Value]:
    """Returns a hash, and those that are merged into it."""
    merged = [*filter(None, [value.receiver]), *value.args] if value.name == "merge" else []
    return [value, *(part for other in merged for part in _spelt_out(other))]


def roles_of(example: Example, caller: Caller) -> set[str]:
    words = [word for person in caller.who for word in _known_by(example, person)]
    return set() if "non" in words else roles_in(example.words["roles"], words)


def _known_by(example: Example, value: Value | str) -> set[str]:
    if isinstance(value, str):
        return set(words_in(value))
    names = [
        binding.name
        for binding in example.test.bindings
        if binding.value is value and binding.scope != "parameter"
    ]
    names.append(value.name)
    if made := factory_call(example, value):
        names += [arg.string or "" for arg in made.args]
    for key, given in value.keywords.items():
        names += (
            [key]
            if given.literal is True
            else [given.string or ""]
            if "role" in key or key == "type"
            else []
        )
    return {word for name in names for word in words_in(name)}
