"""Checks that only hear back what the test told its own stub."""

from speclint import Assertion, Fail, Related, Test, Unsure, has_role

from .provenance import Provenance, is_closed, production_calls

_HELP = "Stub only collaborators, and assert on what the real code returns"
_QUESTION = "This check is answered by the test's own stub. Which bug gets through?"


def stubbed_subject(
    test: Test, check: Assertion, made: Provenance, is_hollow: bool
) -> Fail | Unsure | None:
    """`is_hollow` says that no other check of the test depends on production code either."""
    call = next((call for call in made.stubbed_calls if call.stub), made.stubbed_calls[0])
    stub = call.stub
    inputs = (*made.stubbed_calls, *check.expected, *(stub.returns if stub else ()))
    since = stub.order if stub else -1
    others = (other for other in production_calls(test, inputs) if not has_role(other, "setter"))
    later = [other for other in others if other.order > since]
    if any(other.order < check.order for other in later) and (made.is_mutable or stub is None):
        return None  # production code may have changed the answer
    acts_later = any(other.order > check.order for other in later)
    is_on_a_double = stub is None or stub.target is None or stub.target.root.form == "double"
    if acts_later and not is_hollow and (is_on_a_double or not (stub and stub.in_body)):
        return None  # it confirms the setup, before the action
    name = f"stub of `{stub.method}`" if stub and stub.method != "return_value" else "double"
    if check.kind in ("raises", "change", "interaction"):
        span, message = call.span, f"The test calls its own {name}, so no real code runs"
    else:
        span, message = check.span, f"This checks only what the test's own {name} returns"
    related = [Related(stub.span.first_line(), "stubbed here")] if stub else []
    fault = Fail(span.first_line(), message, _HELP, related=related, kind="stubbed-subject")
    # A fixture or a helper that makes a double may itself be what is under test. One that stubs a
    # real object is not.
    maker, target = (stub or call.root).frame, ((stub and stub.target) or call).root
    is_real = stub is not None and stub.target is not None and has_role(stub.target, "constructor")
    is_own = maker.source is test.span.source and (
        maker.kind not in ("fixture", "helper") or (is_real and target.origin == "production")
    )
    # A stub on the standard library is more likely there for a namesake, or for a helper.
    is_on_a_library = target.form == "constant" and target.origin == "unknown"
    is_plain = all(map(is_closed, made.parts)) and not is_on_a_library
    is_plain &= not (acts_later and (made.is_mutable or stub is None))
    if is_hollow and is_own and is_plain and check.frame.kind != "helper":
        return fault
    return Unsure(_QUESTION, fault, fault.kind)
