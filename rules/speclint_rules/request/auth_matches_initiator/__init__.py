import re

from speclint import (
    Binding,
    Call,
    Criteria,
    Fail,
    Kind,
    Pass,
    Related,
    Request,
    Sample,
    Unsure,
    Verdicts,
)
from speclint_rules.request._shared.example import Example, RequestRule
from speclint_rules.request.auth_matches_initiator.callers import Caller, caller_of, roles_of
from speclint_rules.request.auth_matches_initiator.titles import Named, named_caller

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
_ACCESS_TOKEN = re.compile(r"(?i)authorization|api_?key|access_?token")
_CRITERIA = """The titles name who makes the request. Answer "fail" if the setup authenticates as
someone else: another role, a session in place of a token or the reverse, someone in place of nobody
or the reverse. The innermost title and the last sign-in count. Answer "pass" if they agree, or if
the person named is not the caller. "Unauthorised" may be someone signed in without permission."""


class AuthMatchesInitiator(RequestRule):
    """The titles name one caller, and the setup authenticates as another.

    ## What it does

    Takes the innermost title that names a caller: a token client, a signed-in user or role, nobody,
    or another service. It compares that with the last sign-in or sign-out before the request, and
    with the credentials that the request carries. It asks when the two seem to differ, since only
    a reader can tell what a title means. `[vocabulary]`'s `roles`, `sign-in-helpers` and
    `sign-out-helpers` name more.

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
    kinds = (Kind("other-caller", "The setup seems to sign in as someone else.", "question"),)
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
        requests = [
            request for request in example.requests if request.in_body or request is example.request
        ]
        callers = {request: caller_of(example, request) for request in requests}
        clashes = {request: _clash(example, named, caller) for request, caller in callers.items()}
        clash = clashes[example.request]
        if clash is None or None in clashes.values():
            return [Pass(f"the setup agrees with `{named.title}`")]
        fault = _fault(named, clash, example.request, callers[example.request])
        question = f'The request seems to be made {clash}. Is that who "{named.title}" names?'
        return [Unsure(question, fault)]


def _clash(example: Example, named: Named, caller: Caller) -> str | None:
    """Returns how the request seems to be made instead."""
    if named.kind == "anonymous":
        if caller.session:
            return "while signed in"
        # Credentials that are refused leave the caller anonymous.
        is_accepted = caller.token and not example.expects_refusal
        return "with a token" if is_accepted and _sends_an_access_token(example) else None
    if not caller.session and not caller.token:
        may_sign_in = named.role and caller.unknown and _setup_mentions(example, named.role)
        return None if may_sign_in else "without signing in"
    if named.kind in ("token", "service") and not caller.token:
        return "with a session"
    if named.kind == "session" and not caller.session:
        return "with a token"
    roles = roles_of(example, caller) if named.role or named.but_not else set()
    if roles == {named.but_not}:
        return f"as {named.but_not}"
    if not named.role or named.role in roles:
        return None
    if roles:
        return f"as {' or '.join(sorted(roles))}"
    return None if _setup_mentions(example, named.role) else "as someone else"


def _sends_an_access_token(example: Example) -> bool:
    """Returns False for another key, which may open one resource to anyone who holds it."""
    call = example.request.call
    terms = [term for part in call.parts() for term in (part.string or "", *part.keywords)]
    return call.name in example.words["api-requests"] or any(map(_ACCESS_TOKEN.search, terms))


def _setup_mentions(example: Example, role: str) -> bool:
    """Returns whether the role may be granted by an update, a membership, a helper or a macro."""
    test, request = example.test, example.request
    steps = [step for step in test.steps[: request.call.order] if not step.frame.root.everywhere]
    names = [step.name for step in steps if isinstance(step, Binding)]
    names += [frame.name for step in steps for frame in step.frame.chain() if frame.kind != "body"]
    parts = (part for step in steps if isinstance(step, Call) for part in (step, *step.args))
    names += [term for part in parts for term in (part.string or part.name, *part.keywords)]
    names += [macro for group in test.groups for macro in group.macros]
    return any(role in name.lower() for name in names)


def _fault(named: Named, actually: str, request: Request, caller: Caller) -> Fail:
    cause = caller.session or caller.signed_out
    label = "signed in here" if caller.session else "signed out here"
    return Fail(
        request.span.first_line(),
        f'the title says "{named.title}", but the request is made {actually}',
        "Authenticate as the caller that the title names, or change the title",
        related=[Related(cause.first_line(), label)] if cause else [],
        kind="other-caller",
    )
