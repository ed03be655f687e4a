from collections.abc import Iterator

from speclint import Assertion, Criteria, Fail, Pass, Rule, Sample, Span, Test, Unsure, Verdicts

from ._steps import own_checks, plain
from ._words import phrase, says

_CLAIMS_COUNT = (
    r"retr(?:y|ies|ying|ied)|attempts?|cach\w+|memoi\w+|once|twice|thrice|times|each|every|all|"
    r"both|per|batch\w*|chunk\w*|pages?|pagina\w+|multiple|several|count|again|back ?off|"
    r"two|three|four|five|\d"
)
_CLAIMS_ORDER = r"order\w*|sequen\w+|before|after|then|first|last"
_RECORDED_LISTS = ("call_args_list", "mock_calls", "method_calls", "await_args_list")
_RECORDED = (*_RECORDED_LISTS, "call_args", "await_args")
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

    Reports a pinned order of messages, an exact count above one, a comparison with the whole list
    of calls, deep indexing into recorded arguments, and a stubbed chain of messages. It asks about
    a test that sets expectations on three or more collaborators.

    ## Why it matters

    The test is a transcript of the implementation. A change that keeps the behaviour still breaks
    it, so people learn to update it without reading it.

    ## Look-alikes

    One expectation on an outgoing command is fine. So is a count or an order that the title claims,
    as with retries and caching. This title makes no such claim.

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
    priority = "high"
    criteria = Criteria(
        1,
        "The test sets expectations on several collaborators. Fail if some of them are queries or "
        "internal steps that a correct rewrite could drop or replace. Pass if each is an outgoing "
        "command that the title promises.",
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
        checks = own_checks(test)
        excused = None
        for span, what, excuse in _pins(test, checks):
            if not excuse or not says(phrase(test.title), excuse):
                return (Fail(span.first_line(), f"The test pins {what}", _HELP),)
            excused = Pass(f"it pins {what}, which its title claims", near_miss=True)
        pinned = [
            one for one in checks if one.kind == "interaction" and not one.negated and one.actual
        ]
        targets = {one.actual.root.span.text for one in pinned if one.actual and _is_message(one)}
        if len(targets) > _MOST_COLLABORATORS:
            message = f"The test pins its calls to {len(targets)} collaborators"
            fault = Fail(pinned[0].span.first_line(), message, _HELP)
            return (Unsure("Does the test pin more collaborators than its title needs?", fault),)
        return (excused,) if excused else ()


def _pins(test: Test, checks: list[Assertion]) -> Iterator[tuple[Span, str, str]]:
    """Each pin, with the words of a title that would excuse it."""
    either = f"{_CLAIMS_ORDER}|{_CLAIMS_COUNT}"
    for check in checks:
        if check.negated or check.actual is None:
            continue
        links = {link.name for link in check.chain}
        path = [one.name for one in plain(check.actual).chain()]
        if check.kind == "interaction" and not links.isdisjoint(("ordered", "in_sequence")):
            yield check.span, "the order of its messages", either
        elif (count := _count(check, path)) > 1:
            yield check.span, f"an exact count of {count} calls", _CLAIMS_COUNT
        elif check.matcher in ("assert_has_calls", "assert_has_awaits"):
            several = any(len(plain(one).args) != 1 for one in check.expected[:1])
            if several and not any("any_order" in link.keywords for link in check.chain):
                yield check.span, "the order of its calls", either
        elif path[0] in _RECORDED_LISTS and check.kind in ("equality", "interaction"):
            if any(len(plain(one).args) > 1 for one in check.expected):
                yield check.span, "the whole list of calls", either
        elif _index_depth(check, path) > _DEEPEST_INDEX:
            yield check.span, "where an argument stands in a recorded call", ""
    for double in test.doubles:
        if "." not in double.method or double.frame.root.everywhere:
            continue
        is_named_so = double.chain and "chain" in double.chain[0].name
        if is_named_so or double.span.text.count("return_value") > 2:
            yield double.span, f"the chain of messages `{double.method}`", ""


def _index_depth(check: Assertion, path: list[str]) -> int:
    """How far one expression digs into a recorded call. Naming a part first starts afresh."""
    recorded = next((at for at, name in enumerate(path) if name in _RECORDED), 0)
    if not recorded or f".{path[recorded]}" not in check.actual_span.text:
        return 0
    return sum(name in ("[]", "args", "kwargs") for name in path[:recorded])


def _count(check: Assertion, path: list[str]) -> int:
    numbers = [plain(one).literal for one in check.expected[:1]]
    if check.kind == "interaction" and _is_message(check):
        names = [link.name for link in check.chain]
        if "at_least" in names or "at_most" in names:
            return 0
        numbers = [
            plain(link.args[0]).literal if link.args else {"twice": 2, "thrice": 3}.get(link.name)
            for link in check.chain
            if link.name in ("exactly", "times", "twice", "thrice")
        ]
    elif check.kind not in ("equality", "interaction") or path[0] not in (
        "call_count",
        "await_count",
    ):
        return 0
    return next((number for number in numbers if isinstance(number, int)), 0)


def _is_message(check: Assertion) -> bool:
    """Whether it is about a method call, and not about an HTTP request."""
    return "request" not in check.matcher and "made" not in check.matcher and bool(check.chain)
