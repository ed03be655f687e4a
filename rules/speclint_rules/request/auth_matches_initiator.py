import re

from speclint import Criteria, Fail, Pass, Related, Request, Sample, Unsure, Verdicts
from speclint_rules.request._callers import Caller, caller_of, roles_of
from speclint_rules.request._example import Example, RequestRule
from speclint_rules.request._titles import Named, named_caller

_SAMPLE = """RSpec.describe "Berths" do
  context "as an admin" do
    it "lists them" do
      {0}
      get "/berths"
      expect(response).to have_http_status(:ok)
    end
  end
end
"""
_CRITERIA = """The titles name who makes the request. Answer "fail" if the setup authenticates as
someone else: another role, a session in place of a token or the reverse, someone in place of nobody
or the reverse. The innermost title and the last sign-in count. Answer "pass" if they agree, or if
the person named is not the caller. "Unauthorised" may be someone signed in without permission."""


class AuthMatchesInitiator(RequestRule):
    """The titles name one caller, and the setup authenticates as another.

    ## What it does

    Takes the innermost title that names a caller: a token client, a signed-in user or role, nobody,
    or another service. It compares that with the last sign-in or sign-out before the request, and
    with the credentials that the request carries. It asks when a caller is named and the mechanism
    is unknown. `[vocabulary]`'s `roles`, `sign-in-helpers` and `sign-out-helpers` name more.

    ## Why it matters

    The spec seems to cover one caller's access, and exercises another's.

    ## Example

    ```ruby title="spec/requests/berths_spec.rb"
    RSpec.describe "Berths" do
      before { sign_in create(:user) }

      context "when not signed in" do
        it "shows the plan" do
          get "/berths"
          expect(response).to have_http_status(:ok)
        end
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/berths_spec.rb"
    RSpec.describe "Berths" do
      context "when not signed in" do
        it "shows the plan" do
          get "/berths"
          expect(response).to have_http_status(:ok)
        end
      end
    end
    ```
    """

    slug = "auth-matches-initiator"
    priority = "high"
    criteria = Criteria(
        1,
        _CRITERIA,
        [
            Sample(
                "fail", "spec/requests/berths_spec.rb", _SAMPLE.format("become_ordinary_member")
            ),
            Sample("pass", "spec/requests/berths_spec.rb", _SAMPLE.format("become_superuser")),
        ],
    )

    def check_example(self, example: Example) -> Verdicts:
        named = named_caller(example)
        if named is None:
            return [Pass("no title names a caller")]
        # An earlier request may be made by someone else, to set the scene.
        requests = [one for one in example.requests if one.in_body or one is example.request]
        callers = {request: caller_of(example, request) for request in requests}
        clashes = {request: _clash(example, named, caller) for request, caller in callers.items()}
        clash = clashes[example.request]
        if clash is None or None in clashes.values():
            return [Pass(f"the setup agrees with `{named.title}`")]
        actually, certain = clash
        fault = _fault(named, actually, example.request, callers[example.request])
        if certain and not named.loosely:
            return [fault]
        return [Unsure(f'Is the request made by the caller that "{named.title}" names?', fault)]


def _clash(example: Example, named: Named, caller: Caller) -> tuple[str, bool] | None:
    """How the request is made instead, and whether that is certain."""
    if named.kind == "anonymous":
        if caller.session:
            return "while signed in", not caller.unknown
        # Credentials that are refused leave the caller anonymous.
        if not caller.token or example.expects_refusal:
            return None
        if _sends_a_bearer_token(example):
            return "with a token", True
        sent = "".join(
            one.span.text for one in (example.request, example.request.parameters) if one
        )
        return ("with a token", False) if re.search("api_?key|access_?token", sent) else None
    if not caller.session and not caller.token:
        if named.role and caller.unknown and _setup_mentions(example, named.role):
            return None
        return "without signing in", not caller.unknown and named.kind != "service"
    if named.kind in ("token", "service") and not caller.token:
        return "with a session", not caller.unknown
    if named.kind == "session" and not caller.session:
        return "with a token", not caller.unknown
    roles = roles_of(example, caller) if named.role or named.but_not else set()
    if roles == {named.but_not}:
        return f"as {named.but_not}", True
    if not named.role or named.role in roles:
        return None
    if roles:
        return f"as {' or '.join(sorted(roles))}", True
    return None if _setup_mentions(example, named.role) else ("as someone else", False)


def _sends_a_bearer_token(example: Example) -> bool:
    """As against a key in the parameters, which may open one resource to anyone who holds it."""
    request = example.request
    sent = request.headers.keywords if request.headers else {}
    return request.call.name in example.words["api-requests"] or any(
        "authorization" in key.lower() for key in sent
    )


def _setup_mentions(example: Example, role: str) -> bool:
    """A role can be granted in many ways: an update, a membership, a helper."""
    frames = [frame for frame in example.test.reaches if not frame.everywhere]
    body = example.test.body
    before = body.source.data[body.start_byte : example.request.span.start_byte] if body else b""
    # A macro at the top of a group, such as `sign_in_as_admin!`, runs no step of its own.
    macro = re.compile(rf"(?m)^ *\w*(?:sign|log)_?in\w*{role}")
    if any(macro.search(group.span.text[:400]) for group in example.test.groups):
        return True
    return role.encode() in before or any(
        role in frame.span.text.lower()
        for frame in frames
        if not frame.span.contains(example.request.span)
    )


def _fault(named: Named, actually: str, request: Request, caller: Caller) -> Fail:
    cause = caller.session or caller.signed_out
    label = "signed in here" if caller.session else "signed out here"
    return Fail(
        request.span.first_line(),
        f'the title says "{named.title}", but the request is made {actually}',
        "Authenticate as the caller that the title names, or change the title",
        related=[Related(cause.first_line(), label)] if cause else [],
    )
