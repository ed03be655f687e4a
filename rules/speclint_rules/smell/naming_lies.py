import re

from speclint import Criteria, Fail, Related, Rule, Sample, Test, TestFile, Unsure, Verdicts

from ._claims import contradictions
from ._steps import CANNOT_FAIL, own_checks
from ._untraced import copied_titles, parameters_not_used
from ._words import claim_of

_ABSENCE = r"\bnot?\b|not_|_not\b|no_|refute|nil|none|empty|\b\d\b|false|count|raise"
# What a title may promise, and the signs of it in a test's code.
_TRACES = {
    r"redirects|redirect to": r"redirect|location|30\d|found|see_other|moved|path|url|follow|page",
    r"(?:sends?|delivers?) (?:an? |the )?e?mails?": r"mail|deliver|sent|outbox|send|enqueue|job",
    r"enqueues?": r"queue|job|perform|delay|later|async|task|worker",
    r"logs (?:an? |the )?(?:warning|error|message)": r"log|output|std|warn|error|puts|print|record",
    r"(?:does not|never) creates?": _ABSENCE,
}
# Most titles hold none of the words that any check below needs.
_OUTCOME = re.compile(
    r"\d\d\d|tru|fals|valid|nil|none|rais|throw|success|found|forbid|unauth|creat|send|deliver|"
    r"enqueue|delet|destroy|add|remov|chang|updat|call|redirect|logs|"
    r"includ|reject|accept|^(?:test_)?(?:is|should)"
)
_HELP = "Rename the test if the title is wrong, or change the check if the title is right"
_SAMPLE = """RSpec.describe "Sessions" do
  it "redirects a guest" do
    get "/account"
    expect({}).to {}
  end
end
"""


class NamingLies(Rule):
    """The title promises one thing, and the assertions check another.

    ## What it does

    Reports a title that an assertion contradicts: another status, the opposite truth value, a
    change that the test rules out, or an error that it never expects.

    It asks when the title makes a specific claim of which the code shows no trace: an effect that
    nothing checks, a parameter that is never used, or a difference from a test with the same body.
    The answer says whether to rename the test, strengthen it or investigate.

    ## Why it matters

    People read titles to learn what is covered. Either this title misleads them, or the test
    enshrines the very bug that it was written to catch.

    ## Look-alikes

    Terse titles, synonyms, negative cases and words that describe the input are fine. Only the
    outcome that the title names is compared, and here no assertion agrees with it.

    ## Example

    ```ruby
    RSpec.describe Voucher do
      it "returns true once it has expired" do
        expect(Voucher.new(ends_on: Date.new(2001, 1, 1)).expired?).to be(false)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Voucher do
      it "returns true once it has expired" do
        expect(Voucher.new(ends_on: Date.new(2001, 1, 1)).expired?).to be(true)
      end
    end
    ```
    """

    slug = "naming-lies"
    yields_to = CANNOT_FAIL
    criteria = Criteria(
        1,
        "The title makes a claim of which the code shows no trace. Fail if the test could pass "
        "while the claim is false, and start the reason with `Rename` (the title is wrong), "
        "`Strengthen` (a check or an input is missing) or `Investigate` (unclear which). Pass if "
        "the code checks the claim in other words, or the title is merely terse.",
        (
            Sample("fail", "spec/session_spec.rb", _SAMPLE.format("User.count", "eq(0)")),
            Sample("pass", "spec/session_spec.rb", _SAMPLE.format("response", "bounce_to_login")),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        checks = own_checks(test) if _OUTCOME.search(test.title.lower()) else []
        if not checks or test.parameter_sets:
            return ()
        for check, promised, demanded in contradictions(test, checks):
            message = f"The title promises {promised}, but the test demands {demanded}"
            title = [Related(test.header.first_line(), "the title")]
            return (Fail(check.span.first_line(), message, _HELP, related=title),)
        claim = claim_of(test)
        for promise, signs in _TRACES.items():
            found = re.match(rf"(?:should )?({promise})\b(?! no\b)", claim)
            spans = (span for check in checks for span in (check.span, check.entry_span))
            if found and not any(re.search(signs, span.text.lower()) for span in spans):
                return (_untraced(test, found[1]),)
        return ()

    def check_file(self, file: TestFile) -> Verdicts:
        claims = dict((*parameters_not_used(file), *copied_titles(file)))
        return [_untraced(test, claim) for test, claim in claims.items()]


def _untraced(test: Test, claim: str) -> Unsure:
    message = f"The title says `{claim}`, and nothing in the test shows it"
    fault = Fail(test.header.first_line(), message, _HELP, tests=[test])
    return Unsure(
        f"The title says `{claim}`. Could the test pass if that were false?", fault, claim
    )
