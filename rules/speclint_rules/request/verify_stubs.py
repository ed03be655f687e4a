from speclint import Fail, NotApplicable, Pass, Related, Span, TestFile, Verdicts
from speclint_rules.request._shared.example import Example, RequestRule, example_of
from speclint_rules.request._shared.http_stubs import HttpStub, http_stubs, is_verified


class VerifyStubs(RequestRule):
    """An HTTP stub is set up, and nothing checks that it was called.

    ## What it does

    Matches each stub, made directly or by a helper, with a `have_requested`,
    `have_been_requested`, `have_been_made` or `assert_requested` that names the stub, or its verb
    and address. A check for zero calls counts. A stub in `RSpec.configure` is reported once, and
    against no example.

    A gem's helper counts as a stub if its name starts with `stub_` and speaks of an API or a
    request, or if `[vocabulary]`'s `http-stub-helpers` names it.

    ## Why it matters

    A stub only permits a call. If the application stops making it, the spec stays green.

    ## Example

    ```ruby title="spec/requests/alerts_spec.rb"
    RSpec.describe "Alerts" do
      it "pages the harbour master" do
        stub_request(:post, "https://pager.example/messages")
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
        expect(page).to have_been_requested.once
      end
    end
    ```
    """

    slug = "verify-stubs"

    def check_example(self, example: Example) -> Verdicts:
        stubs = [stub for stub in http_stubs(example) if not stub.call.frame.root.everywhere]
        if not stubs:
            return [NotApplicable("it stubs no HTTP call")]
        faults = [_fault(stub) for stub in stubs if not is_verified(example, stub)]
        return faults or [Pass("each HTTP stub is verified")]

    def check_file(self, file: TestFile) -> Verdicts:
        faults: dict[Span, Fail] = {}
        verified: set[Span] = set()
        for example in filter(None, map(example_of, file.tests)):
            for stub in http_stubs(example):
                if stub.call.frame.root.everywhere:
                    faults[stub.call.span] = faults.get(stub.call.span) or _fault(stub)
                    verified |= {stub.call.span} if is_verified(example, stub) else set()
        return [fault for span, fault in faults.items() if span not in verified]


def _fault(stub: HttpStub) -> Fail:
    call = stub.call
    entry = call.entry_span if call.frame.kind == "helper" else call.span
    what = f"of `{stub.address.span.brief()}`" if stub.address else f"from `{call.name}`"
    return Fail(
        entry.first_line(),
        f"The HTTP stub {what} is never verified, so the call may not happen at all",
        "Keep the stub in a variable, and expect it to `have_been_requested`",
        related=[Related(call.span.first_line(), "stubbed here")] if entry != call.span else [],
    )
