from collections.abc import Iterator

from speclint import (
    Assertion,
    Criteria,
    Fail,
    Kind,
    Pass,
    Rule,
    Sample,
    Span,
    Test,
    Unsure,
    Value,
    Verdicts,
    has_role,
)

from ._shared.intent import states_intent
from ._shared.steps import own_checks, plain

_COUNTS = {"twice": 2, "thrice": 3}
_MOST_COLLABORATORS = 2
_DEEPEST_INDEX = 2  # `call_args[0][0]` is the usual way to name one argument
_HELP = "Check the outcome, and expect only the message that is the point of the test"
_SAMPLE = """RSpec.describe Checkout do
  it "{}" do
    expect(Stock).to receive(:{})
    expect(Bank).to receive(:{})
    expect(Mailer).to receive(:{})
    Checkout.new.run
  end
end
"""


class OverSpecifiedMock(Rule):
    """The test pins how the code talks to its collaborators, not what it achieves.

    ## What it does

    Reports a stubbed chain of messages, and deep indexing into recorded arguments. It asks about a
    pinned order of messages, an exact count above one, and expectations on three or more
    collaborators, since these can be the very point of a test.

    ## Why it matters

    The test is a transcript of the implementation. A change that keeps the behaviour still breaks
    it, so people learn to update it without reading it.

    ## Look-alikes

    One expectation on an outgoing command is fine. So is a count or an order that the title claims,
    as with retries and caching.

    ## Example

    ```ruby
    RSpec.describe Backup do
      it "stores the archive" do
        store = double
        expect(store).to receive(:open).ordered
        expect(store).to receive(:write).exactly(3).times.ordered
        Backup.new(store).run
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Backup do
      it "stores the archive" do
        store = MemoryStore.new
        Backup.new(store).run
        expect(store.names).to eq(["backup.tar"])
      end
    end
    ```
    """

    slug = "over-specified-mock"
    priority = "low"
    kinds = (
        Kind("message-chain", "It stubs a chain of messages."),
        Kind("argument-position", "It digs into a recorded call by position."),
        Kind("call-order", "It pins the order, or the whole list, of calls.", "question"),
        Kind("call-count", "It pins an exact count above one.", "question"),
        Kind("many-collaborators", "It expects calls to three or more objects.", "question"),
    )
    criteria = Criteria(
        1,
        "Where the test expects calls to several collaborators, fail if some are queries or "
        "internal steps that a correct rewrite could drop or replace. Pass if each is an outgoing "
        "command that the title promises. Where it pins an order or a count of calls, fail if a "
        "correct rewrite could change that, and pass if it is the behaviour under test.",
        (
            Sample(
                "fail",
                "spec/checkout_spec.rb",
                _SAMPLE.format("works", "lookup_table", "rate_cache", "template_for"),
            ),
            Sample(
                "pass",
                "spec/checkout_spec.rb",
                _SAMPLE.format("reserves, charges and confirms", "reserve", "charge", "confirm"),
            ),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = [check for check in own_checks(test) if check.actual and not check.negated]
        if proof := next(_proofs(test, checks), None):
            return (proof,)
        excused = []
        for fault in _pins(checks):
            claims_a_count = states_intent(test, "call-count")
            if claims_a_count or (fault.kind == "call-order" and states_intent(test, "call-order")):
                excused = [Pass("the test says that it is about its calls", near_miss=True)]
            else:
                question = f"{fault.message}. Could a correct rewrite break it?"
                return (Unsure(question, fault, fault.kind),)
        messages = [check for check in checks if _is_message(check)]
        roots = (check.actual.root for check in messages if check.actual)
        targets = {root.name if root.form == "constant" else root for root in roots}
        if len(targets) > _MOST_COLLABORATORS:
            first = next(check for check in checks if check.kind == "interaction")
            what = f"its calls to {len(targets)} collaborators"
            fault = _fault(first.span, what, "many-collaborators")
            return (Unsure("Does the test pin more collaborators than its title needs?", fault),)
        return excused


def _proofs(test: Test, checks: list[Assertion]) -> Iterator[Fail]:
    for check in checks:
        if _index_depth(check) > _DEEPEST_INDEX:
            what = "where an argument stands in a recorded call"
            yield _fault(check.span, what, "argument-position")
    for double in test.doubles:
        is_chain = "." in double.method and any(has_role(c, "call-chain") for c in double.chain)
        if (is_chain or double.method.count(".") > 1) and not double.frame.root.everywhere:
            yield _fault(double.span, f"the chain of messages `{double.method}`", "message-chain")


def _pins(checks: list[Assertion]) -> Iterator[Fail]:
    for check in checks:
        ordering = next((link for link in check.chain if has_role(link, "call-order")), None)
        listed = [plain(value) for value in check.expected if plain(value).form == "list"]
        several = not listed or len(listed[0].args) > 1
        if ordering and several and not ordering.keywords:
            yield _fault(check.span, "the order of its calls", "call-order")
        elif (count := _count(check)) > 1:
            yield _fault(check.span, f"an exact count of {count} calls", "call-count")
        elif listed and several and has_role(_links(check)[0], "call-log"):
            yield _fault(check.span, "the whole list of calls", "call-order")


def _fault(span: Span, what: str, kind: str) -> Fail:
    return Fail(span.first_line(), f"The test pins {what}", _HELP, kind=kind)


def _links(check: Assertion) -> list[Value]:
    return list(plain(check.actual).chain()) if check.actual else []


def _index_depth(check: Assertion) -> int:
    """Returns how far one expression digs into a recorded call. Naming a part starts afresh."""
    links = _links(check)
    for at, link in enumerate(links):
        if has_role(link, "call-log", "call-arguments") and check.span.contains(link.span):
            return sum(part.name in ("[]", "args", "kwargs") for part in links[:at])
    return 0


def _count(check: Assertion) -> int:
    """Returns the exact number of calls that a check demands, or 0."""
    numbers = []
    if has_role(_links(check)[0], "call-count") and check.kind in ("equality", "interaction"):
        numbers = [plain(value).literal for value in check.expected[:1]]
    elif _is_message(check) and not any(link.name.startswith("at_") for link in check.chain):
        counts = (link for link in check.chain if has_role(link, "call-count"))
        numbers = [plain(c.args[0]).literal if c.args else _COUNTS.get(c.name) for c in counts]
    return next((number for number in numbers if isinstance(number, int)), 0)


def _is_message(check: Assertion) -> bool:
    """Returns whether it is about a method call, and not about an HTTP request."""
    is_http = "request" in check.matcher or "made" in check.matcher
    return check.kind == "interaction" and bool(check.chain) and not is_http
