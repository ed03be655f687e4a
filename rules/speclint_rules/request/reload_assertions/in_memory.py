"""Why an example may read a record that it has not reloaded, and be right to."""

from speclint import Assertion, Call, Request, Value
from speclint_rules.request._shared.example import Example
from speclint_rules.request.reload_assertions.freshness import unwrapped
from speclint_rules.request.reload_assertions.stored_reads import Read


def is_starting_value(example: Example, check: Assertion, read: Read, request: Request) -> bool:
    """Returns whether the old copy is read on purpose, to set against what comes later."""
    if check.kind == "change":
        return False
    if not request.in_body and any(one.order > read.order for one in example.requests):
        return True
    holder = unwrapped(read.holder)
    later = [one for one in example.test.calls if one.order > read.order and one.receiver]
    for index, call in enumerate(later):
        if call.name == "reload" and unwrapped(call) is holder:
            if any(read.order < one.order < call.order for one in example.requests):
                return False
            again = (one for one in later[index:] if one.name == read.name and one.receiver)
            return any(one.receiver and unwrapped(one.receiver) is holder for one in again)
    return False


def signed_in_by(example: Example, read: Read, request: Request) -> Call | None:
    """Returns the Devise sign-in that hands the test's own object to the request."""
    owners = set(map(unwrapped, read.holder.chain()))
    certain = (one.order for one in example.requests if not _is_in_a_branch(one))
    since = max((order for order in certain if order < request.order), default=-1)
    calls = (one for one in example.test.calls if since < one.order < request.order)
    sign_ins = (one for one in calls if one.name in ("sign_in", "login_as"))
    return next((one for one in sign_ins if owners.intersection(map(unwrapped, one.args))), None)


def _is_in_a_branch(request: Request) -> bool:
    return any(guard.kind == "branch" for guard in request.guards)


def may_be_in_step(example: Example, read: Read) -> bool:
    """Returns whether a stub hands the object to the application, or unread code may reload it."""
    owners = {unwrapped(one) for one in read.holder.chain() if one.form != "constant"}
    returned = (one for double in example.test.doubles for one in double.returns)
    if any(not owners.isdisjoint(_held_by(one)) for one in returned):
        return True
    first = example.requests[0].order
    since = [one for one in example.test.steps if first < one.order < read.order]
    matched = (one.actual for one in since if isinstance(one, Assertion) and _is_custom(one))
    helpers = (one for one in since if isinstance(one, Call) and one.callee == "unresolved")
    given = (arg for one in helpers if not one.name.endswith(("_path", "_url")) for arg in one.args)
    return any(one is not None and unwrapped(one) in owners for one in (*matched, *given))


def _held_by(value: Value) -> list[Value]:
    members = value.args if value.form in ("list", "function") else ()
    fields = value.keywords.values() if value.form in ("double", "mapping") else ()
    return [unwrapped(one) for one in (value, *members, *fields)]


def _is_custom(check: Assertion) -> bool:
    has_arguments = any(call.args or call.keywords for call in check.chain[:1])
    is_unknown = check.kind == "other" or (check.kind == "predicate" and has_arguments)
    return is_unknown and check.matcher != "have_attributes"
