from speclint import (
    Criteria,
    Fail,
    Kind,
    NotApplicable,
    OutboundCall,
    Pass,
    Related,
    Request,
    Sample,
    Unsure,
    Verdicts,
    route_of,
)
from speclint_rules.request._shared.example import Example, RequestRule, is_about_signing_in
from speclint_rules.request._shared.records import factory_code
from speclint_rules.request.stub_outbound.network import is_covered, network_opening

_SAMPLE = """RSpec.describe "Alerts" do
  let(:pager) {{ "https://{0}/messages" }}

  it "pages the harbour master" do
    WebMock.allow_net_connect! unless pager.start_with?("https://fake.")
    post "/alerts", params: {{ pager: pager }}
    expect(response).to have_http_status(:created)
  end
end
"""
_CRITERIA = """A call is named that would reach a real service, or let one be reached, and a branch
lies on the way to it. Follow the example's data and parameters through the code. Answer "fail" if
the call is reached, and "pass" if it is not."""


class StubOutbound(RequestRule):
    """The request makes the application call another service, and nothing stubs that call.

    ## What it does

    Follows the route to its action, and looks for a call to an HTTP client in the action, its
    filters, and the methods that they call directly. It reports a call that always happens unless
    an HTTP stub, a cassette or a double covers it, and asks about one behind a branch. It also
    reports an example that lets real connections through. `[vocabulary]`'s `http-clients` names
    the clients.

    ## Why it matters

    The spec is slow, fails when the other service does, and may send real messages.

    ## Example

    ```ruby title="spec/requests/alerts_spec.rb"
    RSpec.describe "Alerts" do
      it "pages the harbour master" do
        WebMock.allow_net_connect!
        post "/alerts"
        expect(response).to have_http_status(:created)
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/alerts_spec.rb"
    RSpec.describe "Alerts" do
      it "pages the harbour master" do
        page = stub_request(:post, "https://pager.example/messages")
        post "/alerts"
        expect(page).to have_been_requested
      end
    end
    ```
    """

    slug = "stub-outbound"
    priority = "high"
    kinds = (
        Kind("unstubbed-call", "The action makes an HTTP call that nothing stubs."),
        Kind("network-allowed", "The spec lets requests reach real services."),
    )
    criteria = Criteria(
        1,
        _CRITERIA,
        [
            Sample("fail", "spec/requests/alerts_spec.rb", _SAMPLE.format("pager.example")),
            Sample("pass", "spec/requests/alerts_spec.rb", _SAMPLE.format("fake.example")),
        ],
    )

    def check_example(self, example: Example) -> Verdicts:
        if opening := network_opening(example):
            message = f"`{opening.name}` lets the request reach real services"
            help = "Remove it, and stub each call"
            fault = Fail(opening.span.first_line(), message, help, kind="network-allowed")
            if any(guard.kind == "branch" for guard in opening.guards):
                return [Unsure(f"Does `{opening.name}` run for this example?", fault)]
            return [fault]
        others = (other for other in example.requests if other is not example.request)
        routes = {other: route_of(example.test, other) for other in others} | {
            example.request: example.route
        }
        actions = {request: example.app.action(route) for request, route in routes.items() if route}
        calls = [
            (request, call)
            for request, action in actions.items()
            if action
            for call in action.outbound
        ]
        if not calls:
            reason = (
                "the action makes no HTTP call"
                if any(actions.values())
                else "the controller is unknown"
            )
            return [NotApplicable(reason)]
        bare = [(request, call) for request, call in calls if not is_covered(example, call)]
        if not bare:
            return [Pass("each outbound call is stubbed")]
        if example.expects_refusal:
            bare = [(request, call) for request, call in bare if call.in_filter]
            if not bare:
                return [Pass("the request is refused before the action runs")]
        request, call = max(bare, key=lambda pair: pair[1].always)
        fault = _fault(request, call)
        if call.always and not _may_be_halted(example):
            return [fault]
        question = f"Does this request reach the `{call.client}` call?"
        evidence = [Related(span, "on the way") for span in call.code]
        evidence += factory_code(example, request.parameters.parts() if request.parameters else ())
        return [Unsure(question, fault, call.client, evidence)]


def _may_be_halted(example: Example) -> bool:
    """Returns whether a filter may have kept the action from running."""
    redirects = (check for check in example.assertions if check.matcher == "redirect_to")
    targets = (value for check in redirects for value in check.expected)
    return example.expects_refusal or any(map(is_about_signing_in, targets))


def _fault(request: Request, call: OutboundCall) -> Fail:
    host = f" to {call.host}" if call.host else ""
    return Fail(
        request.span.first_line(),
        f"This request makes an HTTP call{host} through `{call.client}`, and nothing stubs it",
        "Stub the call with `stub_request`, and verify it",
        related=[Related(call.span.first_line(), "the call")],
        kind="unstubbed-call",
    )
