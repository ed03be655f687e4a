"""Checks that only hear back what the test told its own doubles."""

from speclint import Assertion, Call, Double, Fail, Related, Span, Test, Value, same
from speclint_rules.smell._constants import is_fixed

_UNDOES = ("reload", "undo", "stop", "stopall")
_HELP = "Stub only collaborators, and assert on what the real code returns"


def echoed_stub(test: Test, check: Assertion) -> Fail | None:
    """The asserted value is a stub's answer, or a part of it."""
    links = check.actual.chain() if check.actual else ()
    call = next((link for link in links if isinstance(link, Call) and link.stub), None)
    if not isinstance(call, Call) or call.stub is None:
        return None
    stub, expected = call.stub, check.expected
    fixed = is_fixed(call) and all(map(is_fixed, expected))
    if _may_miss_the_stub(test, call, stub):
        return None
    is_whole = call is check.actual
    if not is_whole or any(one.form in ("list", "mapping") for one in stub.returns):
        # Production code may have been given the answer, and changed it.
        fixed = fixed and not any(_is_real(one) and one.order > stub.order for one in test.calls)
    echoes = fixed or (is_whole and any(same(a, b) for a in stub.returns for b in expected))
    if not echoes:
        return None
    source = "mock" if stub.method == "return_value" else f"stub of `{stub.method}`"
    message = f"This checks only what the test's own {source} returns"
    return _fail(check.span, message, stub)


def stubbed_action(test: Test) -> Fail | None:
    """The test calls a double itself, and the code that it is about never runs."""
    for call in test.calls:
        if call.callee != "double" or not call.in_body:
            continue
        if any(guard.kind == "callback" for guard in call.guards):
            continue
        stub = call.stub
        if call.span.path.endswith(".py") and not call.span.text.endswith(")"):
            continue  # it only reads an attribute
        if _is_inside_real_block(test, call) or (stub and _may_miss_the_stub(test, call, stub)):
            continue
        if stub and stub.frame.kind == "helper" and stub.span.path != call.span.path:
            continue  # the support code that made the stub may be what is under test
        later = [one for one in test.calls if _comes_after(one, stub)]
        real = [one for one in later if _is_real(one)]
        if stub and _is_subject(test, call.receiver):
            real = [one for one in real if one.name != "new" and _may_reach_subject(one)]
        elif not _is_watched(test, call):
            continue
        if not real and not any(call in one.args for one in later):
            called = "" if call.name == "__call__" else f"`{call.name}` on "
            message = f"The test calls {called}its own double, so no real code runs"
            if stub and called:
                message = f"The test calls `{call.name}`, but has stubbed it, so it never runs"
            return _fail(call.span, message, stub)
    return None


def _comes_after(call: Call, stub: Double | None) -> bool:
    """In the body, or as the action of the hook that made the stub."""
    if stub is None:
        return call.in_body
    return call.order > stub.order and (call.in_body or call.frame is stub.frame)


def _fail(span: Span, message: str, stub: Double | None) -> Fail:
    related = [Related(stub.span.first_line(), "stubbed here")] if stub else []
    return Fail(span.first_line(), message, _HELP, related=related)


def _is_real(call: Call) -> bool:
    is_unfollowed = call.callee in ("production", "unresolved") or call.origin == "response"
    return is_unfollowed and not call.frame.root.everywhere


def _may_miss_the_stub(test: Test, call: Call, stub: Double) -> bool:
    """Whether a stub on a class or a module may not be what answers the call."""
    if stub.target is None or stub.target.form != "constant":
        return False
    if not call.span.path.endswith(".py"):  # inside a module, `::Name` and `Name` may be two things
        is_top_level = [one.span.text.startswith("::") for one in (stub.target, call.root)]
        return len(set(is_top_level)) > 1 and b"module " in call.span.source.data
    # A function is real again after a reload, and so is one that was saved before the patch.
    between = (one for one in test.calls if stub.order < one.order < call.order)
    return stub.method not in call.span.text or any(one.name in _UNDOES for one in between)


def _is_inside_real_block(test: Test, call: Call) -> bool:
    """A double may raise only to show what the production code around it does on the way out."""
    if not call.guards or call.guards[-1].kind != "raises":
        return False
    inside = (one for one in test.calls if _is_real(one) and call.guards[-1] in one.guards)
    return any(one.span.source.data.endswith(b"with ", 0, one.span.start_byte) for one in inside)


def _is_watched(test: Test, call: Call) -> bool:
    """Whether all that the test checks is that this call was made, or that it raised."""
    for check in test.assertions:
        if check.kind == "raises" and any(guard.kind == "raises" for guard in call.guards):
            continue
        is_target = check.actual is not None and check.actual.root is call.root
        if check.kind != "interaction" or check.negated or not (is_target or call.stub):
            return False
    # A double that production code was given in a hook may have been called from there.
    return call.stub is not None or not any(map(_is_real, test.calls))


def _is_subject(test: Test, value: Value | None) -> bool:
    return value is not None and bool(test.subject) and value.root.name == test.subject


def _may_reach_subject(call: Call) -> bool:
    """Reading a record, to check it, runs nothing of the subject's."""
    return bool(call.args) or call.receiver is None or call.root.origin != "record"
