"""Why an example may read a record that it has not reloaded, and be right to."""

from speclint import Assertion, Call, Request, Value
from speclint_rules.request._shared.example import Example
from speclint_rules.request.reload_assertions.freshness import unwrapped
from speclint_rules.request.reload_assertions.stored_reads import Read


def is_starting_value(example: Example, check: Assertion, read: Read, request: Request) -> bool:
    """Returns whether the old copy is read on purpose, to set against what comes later."""
    if check.kind == "change":
        return False
    if not request.in_body and any(other.order > read.order for other in example.requests):
        return True
    holder = unwrapped(read.holder)
    later = [step for step in example.test.calls if step.order > read.order and step.receiver]
    for index, call in enumerate(later):
        if call.name == "reload" and unwrapped(call) is holder:
            if any(read.order < request.order < call.order for request in example.requests):
                return False
            again = (step for step in later[index:] if step.name == read.name and step.receiver)
            return any(step.receiver and unwrapped(step.receiver) is holder for step in again)
    return False


def signed_in_by(example: Example, read: Read, request: Request) -> Call | None:
    """Returns the Devise sign-in that hands the test's own object to the request."""
    owners = set(map(unwrapped, read.holder.chain()))
    certain = (other.order for other in example.requests if not _is_in_a_branch(other))
    since = max((order for order in certain if order < request.order), default=-1)
    calls = (call for call in example.test.calls if since < call.order < request.order)
    sign_ins = (call for call in calls if call.name in ("sign_in", "login_as"))
    return next((call for call in sign_ins if owners.intersection(map(unwrapped, call.args))), None)


def _is_in_a_branch(request: Request) -> bool:
    return any(guard.kind == "branch" for guard in request.guards)


def may_be_in_step(example: Example, read: Read) -> bool:
    """Returns whether a stub hands the object to the application, or unread code may reload it."""
    owners = {unwrapped(link) for link in read.holder.chain() if link.form != "constant"}
    returned = (value for double in example.test.doubles for value in double.returns)
    if any(not owners.isdisjoint(_held_by(value)) for value in returned):
        return True
    first = example.requests[0].order
    since = [step for step in example.test.steps if first < step.order < read.order]
    matched = (step.actual for step in since if isinstance(step, Assertion) and _is_custom(step))
    helpers = (step for step in since if isinstance(step, Call) and step.callee == "unresolved")
    given = (
        arg
        for helper in helpers
        if not helper.name.endswith(("_path", "_url"))
        for arg in helper.args
    )
    return any(value is not None and unwrapped(value) in owners for value in (*matched, *given))


def _held_by(value: Value) -> list[Value]:
    members = value.args if value.form in ("list", "function") else ()
    fields = value.keywords.values() if value.form in ("double", "mapping") else ()
    return [unwrapped(held) for held in (value, *members, *fields)]


def _is_custom(check: Assertion) -> bool:
    has_arguments = any(call.args or call.keywords for call in check.chain[:1])
    is_unknown = check.kind == "other" or (check.kind == "predicate" and has_arguments)
    return is_unknown and check.matcher != "have_attributes"
