from typing import Literal

from speclint import (
    Assertion,
    Call,
    Criteria,
    Fail,
    Fix,
    Kind,
    NotApplicable,
    Pass,
    Related,
    Request,
    Sample,
    Unsure,
    Verdict,
    Verdicts,
    has_role,
    same,
)
from speclint_rules.request._shared.example import Example, RequestRule, is_about_signing_in
from speclint_rules.request.reload_assertions.fix import reloading
from speclint_rules.request.reload_assertions.freshness import unwrapped
from speclint_rules.request.reload_assertions.in_memory import (
    is_starting_value,
    may_be_in_step,
    signed_in_by,
)
from speclint_rules.request.reload_assertions.stored_reads import Read, stored_reads

_SAMPLE = """RSpec.describe "Invitations" do
  it "{0}" do
    {1}
    {2} "/invitations/#{{invitation.id}}/accept"
    expect(invitation.state).to eq("sent")
  end
end
"""
_SAMPLES: list[tuple[Literal["pass", "fail"], str, str, str]] = [
    (
        "fail",
        "leaves an expired one alone",
        "invitation = Invitation.create!(expired: true)",
        "get",
    ),
    ("pass", "keeps the form's state", "invitation = unsaved_form_struct(state: 'sent')", "post"),
]
_CRITERIA = """A record that a test loaded before a request keeps its old attributes until it is
reloaded. Answer "fail" if the object is a database record and the assertion is meant to show what
the request stored, or left alone. Answer "pass" if it is not a record, if the method queries the
database each time, or if the assertion only restates the test's own setup."""


class ReloadAssertions(RequestRule):
    """An assertion reads a record that was loaded before the request and never reloaded.

    ## What it does

    Follows each record from where the example makes or finds it. After a request that writes, it
    reports an attribute or a loaded association that an assertion reads from that old copy, also
    inside `change { }` and on the signed-in record.

    It leaves alone a record that is reloaded or found again, a lazy `let` that is first used after
    the request, methods that query each time (`count`, `where`, an association that is not loaded
    yet), ids, a record that only supplies the expected value, and an old value that the example
    goes on to compare with the reloaded one. It asks unless the schema, the model or the test's
    own setup shows that the value is held in memory, since an unknown method may query each time.
    It also asks when a stub hands the record to the application or an unknown helper may reload
    it, and after a GET.

    ## Why it matters

    The controller changes its own copy of the row. A check that the old copy "did not change" can
    never fail, so that is an error. Devise hands the signed-in object itself to the controller, so
    a check that it holds a new value passes even if nothing was saved, and is a question. A check
    that it did not change is sound, and is left alone.

    ## Example

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "refuses a blank name" do
        boat = Boat.create!(name: "Tern")
        patch "/boats/#{boat.id}", params: { name: "" }
        expect(boat.name).to eq("Tern")
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "refuses a blank name" do
        boat = Boat.create!(name: "Tern")
        patch "/boats/#{boat.id}", params: { name: "" }
        expect(boat.reload.name).to eq("Tern")
      end
    end
    ```
    """

    slug = "reload-assertions"
    default = True
    priority = "high"
    kinds = (
        Kind("stale-record", "A column or a loaded association is read from an old copy."),
        Kind("signed-in-object", "It reads the very object that the request got.", "question"),
    )
    criteria = Criteria(
        1,
        _CRITERIA,
        [
            Sample(answer, "spec/requests/invitations_spec.rb", _SAMPLE.format(*parts))
            for answer, *parts in _SAMPLES
        ],
    )

    def check_example(self, example: Example) -> Verdicts:
        seen, reported = False, set()
        for assertion in example.assertions:
            if any(part.origin == "response" for part in assertion.expected):
                continue  # the record supplies what the response should say
            for read, loaded_at, is_proven in stored_reads(example, assertion):
                seen = True
                if loaded_at is None or (unwrapped(read.holder), loaded_at) in reported:
                    continue
                request = _request_between(example, loaded_at, read.order)
                if request is None or is_starting_value(example, assertion, read, request):
                    continue
                verdict = _verdict(example, assertion, read, request, is_proven)
                if verdict is None:
                    continue
                reported.add((unwrapped(read.holder), loaded_at))  # one reload mends them all
                yield verdict
                break
        if not seen:
            yield NotApplicable("no assertion reads a record's stored state")
        elif not reported:
            yield Pass("each record is reloaded, or read afresh, after the request")


def _verdict(
    example: Example, assertion: Assertion, read: Read, request: Request, is_proven: bool
) -> Verdict | None:
    handover = signed_in_by(example, read, request)
    if handover and _expects_no_effect(assertion, read):
        return None  # what the controller did not assign to this object, it did not save
    fault = _fault(example, assertion, read, request, handover)
    name = f"{example.test.name_of(unwrapped(read.holder))}.{read.name}"
    if not is_proven or may_be_in_step(example, read):
        return Unsure(f"Is `{name}` read from a stale database record?", fault, name)
    if handover:
        return Unsure(f"Could this check pass though `{name}` was not saved?", fault, name)
    if not _writes(request):
        return Unsure(f"Is `{name}` meant to show what this GET stored?", fault, name)
    return fault


def _writes(request: Request) -> bool:
    return request.verb in ("POST", "PUT", "PATCH", "DELETE")


def _request_between(example: Example, loaded: int, read: int) -> Request | None:
    between = [
        request
        for request in example.requests
        if loaded < request.order < read
        and (request is example.requests[-1] or not is_about_signing_in(request.path))
    ]
    return next(filter(_writes, reversed(between)), between[-1] if between else None)


def _fault(
    example: Example, assertion: Assertion, read: Read, request: Request, handover: Call | None
) -> Fail:
    holder = example.test.name_of(unwrapped(read.holder))
    what = holder if read.name == "[]" else f"{holder}.{read.name}"
    edit = reloading(read)
    message = f"`{what}` is read from a copy loaded before the request, so "
    cause = Related(request.span.first_line(), "the request works on its own copy")
    hollow = _claims_no_change(assertion, read)
    if handover:
        message, hollow = f"`{what}` is read from the signed-in object in memory, so ", False
        cause = Related(handover.span.first_line(), "the request gets this very object")
    help, title = f"Read `{holder}.reload` after the request", "Add `.reload`"
    if assertion.kind == "change" and has_role(read.holder, "reload"):
        help, title = "Give `change` a block, so that it reloads each time", "Use a block"
    return Fail(
        read.span.first_line(),
        message + ("this check cannot fail" if hollow else "it does not show what was saved"),
        help,
        "not reloaded",
        [cause],
        Fix(title, [edit]) if edit else None,
        "error" if hollow else None,
        kind="signed-in-object" if handover else "stale-record",
    )


def _expects_no_effect(assertion: Assertion, read: Read) -> bool:
    """Returns whether it checks that nothing changed. Ruling out one value does not count."""
    if assertion.negated and assertion.kind in ("equality", "identity"):
        return False
    is_denial = assertion.negated or any(value.literal is False for value in assertion.expected)
    if is_denial and (read.name.endswith("?") or assertion.kind == "change"):
        return True
    return _claims_no_change(assertion, read)


def _claims_no_change(assertion: Assertion, read: Read) -> bool:
    if assertion.kind == "change":
        by_zero = [
            link.name == "by" and link.args and link.args[0].literal == 0
            for link in assertion.chain
        ]
        return assertion.negated or any(by_zero)
    if assertion.kind not in ("equality", "identity") or not assertion.expected:
        return False
    expected = assertion.expected[0]
    if assertion.negated:
        return expected.name != "nil"
    earlier = expected.receiver is read.holder and expected.name == read.name
    return earlier or same(expected, read.holder.keywords.get(read.name))
